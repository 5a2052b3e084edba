package parsers_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/parsers"
)

// readDate reads a ledger whose one row has this date.
func readDate(text string, order parsers.DateOrder) (parsers.Date, error) {
	options := peru
	options.DateOrder = order
	entries, errs := readAll(strings.NewReader(header+`"`+text+`",,1`), options)
	if errs != nil {
		return parsers.Date{}, errs[0]
	}
	return entries[0].Date, nil
}

func TestSpellingsThatNeedNoOrder(t *testing.T) {
	for _, text := range []string{
		"2026-03-09", "2026/3/9", "2026. 03. 09.", "20260309", "2026-Mar-09", "9 March 2026", "09-MAR-2026",
		"Mar. 9th, 2026", "March 9 26", "Monday, March 9, 2026", "Mon 9 Mar 2026",
		"2026-03-09 00:00:00", "2026-03-09T23:30:00.000-05:00", "2026-03-09 6:30\u202fPM ",
	} {
		for order := range parsers.YearFirst + 1 {
			if got, err := readDate(text, order); got != today {
				t.Errorf("%q in order %d = %v, %v; want %v", text, order, got, err, today)
			}
		}
	}
}

func TestDateOrder(t *testing.T) {
	tests := []struct {
		text  string
		order parsers.DateOrder
		want  string
		cause error
	}{
		{text: "03/04/05", order: parsers.DayFirst, want: "2005-04-03"},
		{text: "03/04/05", order: parsers.MonthFirst, want: "2005-03-04"},
		{text: "03/04/05", order: parsers.YearFirst, want: "2003-04-05"},
		{text: "3/9/2026 0:00", order: parsers.MonthFirst, want: "2026-03-09"},
		{text: "09-Mar-26", want: "2026-03-09"},
		{text: "09-Mar-26", order: parsers.YearFirst, want: "2009-03-26"},
		{text: "13.03.2026", want: "2026-03-13"},
		{text: "3/13/2026", want: "2026-03-13"},
		{text: "3/3/2026", want: "2026-03-03"},
		{text: "Mon 9/3/2026", want: "2026-03-09"},
		{text: "Sept 1 2026", want: "2026-09-01"},
		{text: "1st May 2026", want: "2026-05-01"},
		{text: "2nd May 2026", want: "2026-05-02"},
		{text: "3rd May 00", want: "2000-05-03"},
		{text: "20261109", want: "2026-11-09"},
		{text: "2026-03-09 00:00 UTC ", want: "2026-03-09"},
		{text: "2026-03-09" + strings.Repeat(" ", 54), want: "2026-03-09"},
		{text: "31/12/68", want: "2068-12-31"},
		{text: "31/12/69", want: "1969-12-31"},
		{text: "03/04/2026", cause: parsers.ErrAmbiguousDate},
		{text: "13/03/26", cause: parsers.ErrAmbiguousDate},
		{text: "3/13/2026", order: parsers.DayFirst, cause: parsers.ErrNoSuchDate},
		{text: "2026-13-03", cause: parsers.ErrNoSuchDate},
		{text: "Tuesday, March 9, 2026", cause: parsers.ErrNoSuchDate},
		{text: "9x Mar 2026", cause: parsers.ErrNoSuchDate},
		{text: "13/3/026", cause: parsers.ErrNoSuchDate},
		{text: "13/3/xx", cause: parsers.ErrNoSuchDate},
		{text: "13/3/+026", cause: parsers.ErrNoSuchDate},
		{text: "13/+3/2026", cause: parsers.ErrNoSuchDate},
		{text: "Mo 9 Mar 2026", cause: parsers.ErrNoSuchDate},
		{text: "1 9 Mar 2026", cause: parsers.ErrSyntax},
		{text: "March 9", cause: parsers.ErrSyntax},
		{text: "46090", cause: parsers.ErrSyntax},
		{text: "", cause: parsers.ErrSyntax},
		{text: strings.Repeat("1", 65), cause: parsers.ErrTooLong},
	}
	for _, tt := range tests {
		got, err := readDate(tt.text, tt.order)
		if !errors.Is(err, tt.cause) || err == nil && got.String() != tt.want {
			t.Errorf("%q in order %d = %v, %v; want %q, %v", tt.text, tt.order, got, err, tt.want, tt.cause)
		}
	}
}
