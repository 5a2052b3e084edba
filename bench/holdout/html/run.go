package html

import (
	"bytes"

	"golang.org/x/net/html"
)

// Run feeds one input to the library.
func Run(data []byte) {
	_, _ = html.Parse(bytes.NewReader(data))
}
