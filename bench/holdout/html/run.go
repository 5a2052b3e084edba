// Package html parses HTML with golang.org/x/net/html.
package html

import (
	"bytes"

	"golang.org/x/net/html"
)

// Run feeds one input to the library.
func Run(data []byte) {
	_, _ = html.Parse(bytes.NewReader(data))
}
