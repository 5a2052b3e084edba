// Package durable has targets that keep the store busy, and that say when to strike.
package durable

import (
	"os"
	"strconv"
	"testing"
)

func FuzzBugs(f *testing.F) {
	if starts, err := os.OpenFile(os.TempDir()+"/starts", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o666); err == nil {
		starts.WriteString(".")
		starts.Close()
	}
	for _, seed := range []string{"panic, at length", "fatal, at length", "index, at length", "exit, at length"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		strconv.ParseFloat(s, 64) // for a corpus that grows
		switch (s + " ")[0] {
		case 'p':
			panic("one")
		case 'f':
			t.Fatal("two")
		case 'i':
			_ = s[len(s)]
		case 'e':
			os.Exit(4)
		}
	})
}

func FuzzSpins(f *testing.F) {
	f.Fuzz(func(*testing.T, string) {
		os.Mkdir("spinning", 0o777)
		for {
		}
	})
}

func FuzzLater(f *testing.F) {
	f.Fuzz(func(t *testing.T, s string) {
		os.Mkdir("fuzzing", 0o777)
		if _, err := os.Stat("full"); err == nil {
			t.Fatal("too late to be stored")
		}
	})
}
