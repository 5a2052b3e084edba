package main

import (
	_ "github.com/Rhymond/go-money"   // The imports keep the subjects in go.mod.
	_ "github.com/dustin/go-humanize" // Their source is what is used.
)

var subjects = []string{"github.com/Rhymond/go-money", "github.com/dustin/go-humanize"}
