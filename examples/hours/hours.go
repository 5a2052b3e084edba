// Package hours reads an hour range in the one form that the club's own programs write.
// For text that people type, see [parsers.ParseHourRange].
package hours

import (
	"errors"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/parsers"
)

// ErrSyntax is the only error of Parse.
var ErrSyntax = errors.New("want a range such as 18-20")

// Parse reads a range such as "18-20", which starts at 18 and lasts two hours. It does not judge whether it can be booked.
func Parse(text string) (parsers.HourRange, error) {
	from, to, _ := strings.Cut(text, "-")
	start, startOK := hour(from)
	end, endOK := hour(to)
	if !startOK || !endOK {
		return parsers.HourRange{}, ErrSyntax
	}
	return parsers.HourRange{Start: start, Hours: end - start}, nil
}

// hour takes no sign and no leading zero.
func hour(text string) (int, bool) {
	n, err := strconv.ParseUint(text, 10, 8)
	return int(n), err == nil && (text[0] != '0' || text == "0")
}
