// Package format writes céntimos as soles. It is the rewrite of an earlier formatter, which package formattest keeps.
package format

import "fmt"

// Soles writes an amount such as "S/ 112.50" or "S/ -0.01".
func Soles(cents int64) string {
	sign, magnitude := "", uint64(cents)
	if cents < 0 {
		sign, magnitude = "-", -magnitude
	}
	return fmt.Sprintf("S/ %s%d.%02d", sign, magnitude/100, magnitude%100)
}
