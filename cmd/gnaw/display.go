package main

import (
	"cmp"
	"os"
	"runtime"

	"golang.org/x/term"

	"github.com/gnaw-fuzz/gnaw/internal/campaign"
	"github.com/gnaw-fuzz/gnaw/internal/cover"
	"github.com/gnaw-fuzz/gnaw/internal/report"
)

// A display shows progress on standard error. It must be closed before results are printed.
type display interface {
	campaign.Observer
	cover.Observer
	Close()
}

// newDisplay returns a live table on a terminal that obeys escape sequences, and plain lines elsewhere.
func newDisplay() display {
	fd := int(os.Stderr.Fd())
	// A Windows console obeys them only after a program has asked it to.
	if !term.IsTerminal(fd) || os.Getenv("TERM") == "dumb" || runtime.GOOS == "windows" {
		return report.NewLog(os.Stderr)
	}
	size := func() (int, int) {
		width, height, _ := term.GetSize(fd) // A terminal that was never given a size says zero.
		return cmp.Or(width, 80), cmp.Or(height, 24)
	}
	return report.NewLive(os.Stderr, size, os.Getenv("NO_COLOR") == "")
}
