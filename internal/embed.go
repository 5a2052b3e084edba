// Package internal carries the source of the packages that are compiled into a target's test binary.
//
// It sits here because an embed pattern cannot reach a sibling directory.
package internal

import "embed"

// WorkerSources holds package worker and all that it imports outside the standard library.
//
//go:embed worker/*.go worker/*/*.go
var WorkerSources embed.FS

// CompareSources holds package compare.
//
//go:embed target/compare/*.go
var CompareSources embed.FS
