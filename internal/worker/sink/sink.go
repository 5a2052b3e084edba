// Package sink names the calls at which an input's text becomes a path, a command or a statement, and at which its
// arithmetic wraps. A patched standard library shows them to a worker and to the meter.
package sink

import (
	"slices"
	"strings"
)

// The operations that are not on a file. Those that are have the path as their text.
const (
	Exec = "exec" // its text is the arguments, with a zero byte between them
	SQL  = "sql"
	Wrap = "wrap" // its text is the expression, a zero byte, and the same with its operands' values
	Open = "open" // the only one on a file that changes nothing
)

const (
	// Marker is in each input that is steered out of its place. It names no file and no command, and every call that
	// holds it is stopped.
	Marker = "gnawx7q"
	// Nowhere is the directory that a generated target unpacks into. No file can exist there.
	Nowhere = "/dev/null/gnaw"
)

// Hook is the patched package os's variable for the function that sees each call. It is nil in any other binary.
var Hook *func(op, text string) error

// Script returns what a command has a shell run, if it does.
func Script(command string) (script string, ok bool) {
	args := strings.Split(command, "\x00")
	if !slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, args[0][strings.LastIndexByte(args[0], '/')+1:]) {
		return "", false
	}
	for i := 1; i+1 < len(args) && strings.HasPrefix(args[i], "-"); i++ {
		if !strings.HasPrefix(args[i], "--") && strings.HasSuffix(args[i], "c") {
			return args[i+1], true
		}
	}
	return "", false
}

// MayBeArchive reports whether some data holds the mark of zip, gzip or tar.
func MayBeArchive(data string) bool {
	return strings.Contains(data, "PK\x03\x04") || strings.Contains(data, "\x1f\x8b\x08") || strings.Contains(data, "ustar")
}
