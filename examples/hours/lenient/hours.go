// Package lenient has a planted bug. It is the parser of package unchecked with the panic
// fixed, and it still takes "abc-def" for a range.
package lenient

import (
	"strings"

	"github.com/gnaw-fuzz/gnaw/examples/hours"
	"github.com/gnaw-fuzz/gnaw/examples/hours/unchecked"
	"github.com/gnaw-fuzz/gnaw/parsers"
)

// Parse reads a range such as "18-20".
func Parse(text string) (parsers.HourRange, error) {
	if strings.Count(text, "-") != 1 {
		return parsers.HourRange{}, hours.ErrSyntax
	}
	return unchecked.Parse(text)
}
