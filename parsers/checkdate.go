package parsers

import (
	"fmt"
	"strings"
	"time"
)

// checkDate is the body of FuzzDate and of Fuzz, and is no test file because
// go-fuzz builds none. It reports whether text is a date, and fails unless
// ParseDate agrees with package time on that and on how the date is written.
func checkDate(text string) (isDate bool, failure error) {
	trimmed := strings.TrimSpace(text)
	t, err := time.Parse(time.DateOnly, trimmed)
	isDate = err == nil && t.Year() > 0 && len(text) <= MaxValueLen

	got, err := ParseDate(text)
	if (err == nil) != isDate || isDate && (got != DateOf(t) || got.String() != trimmed) {
		return isDate, fmt.Errorf("ParseDate(%q) = %v, %w; package time says %v, a date: %t", text, got, err, DateOf(t), isDate)
	}
	return isDate, nil
}
