package campaign

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A Budget is how long to fuzz: a time on the clock for the whole run, or a count of inputs for each target.
// The zero Budget has no end.
type Budget struct {
	Time   time.Duration
	Inputs uint64
}

// ParseBudget reads a duration such as 30s, a count such as 100000x, or 0.
func ParseBudget(text string) (Budget, error) {
	if digits, ok := strings.CutSuffix(text, "x"); ok {
		if n, err := strconv.ParseUint(digits, 10, 63); err == nil && n > 0 {
			return Budget{Inputs: n}, nil
		}
	} else if d, err := time.ParseDuration(text); err == nil && d >= 0 {
		return Budget{Time: d}, nil
	}
	return Budget{}, errors.New("want a duration such as 30s, a count such as 100000x, or 0 to run until interrupted")
}

func (b Budget) String() string {
	if b.Inputs > 0 {
		return strconv.FormatUint(b.Inputs, 10) + "x"
	}
	return b.Time.String()
}
