// Package cbor decodes and encodes CBOR with fxamacker/cbor.
package cbor

import "github.com/fxamacker/cbor/v2"

// Run feeds one input to the library.
func Run(data []byte) {
	var v any
	if cbor.Unmarshal(data, &v) == nil {
		_, _ = cbor.Marshal(v)
	}
}
