// Package unchecked has a planted bug: it takes for granted that the text holds a hyphen.
package unchecked

import (
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/parsers"
)

// Parse reads a range such as "18-20".
func Parse(text string) (parsers.HourRange, error) {
	parts := strings.Split(text, "-")
	start, _ := strconv.Atoi(parts[0])
	end, _ := strconv.Atoi(parts[1])
	return parsers.HourRange{Start: start, Hours: end - start}, nil
}
