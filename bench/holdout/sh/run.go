// Package sh parses shell scripts with mvdan.cc/sh.
package sh

import (
	"bytes"

	"mvdan.cc/sh/v3/syntax"
)

// Run feeds one input to the library.
func Run(data []byte) {
	_, _ = syntax.NewParser().Parse(bytes.NewReader(data), "")
}
