// Package signless has a planted bug: its rewrite of the formatter gives no thought to refunds.
package signless

import "fmt"

// Soles writes an amount such as "S/ 112.50".
func Soles(cents int64) string {
	return fmt.Sprintf("S/ %d.%02d", cents/100, cents%100)
}
