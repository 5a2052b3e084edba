package parsers

// This file, hours.go and hours_fuzz_test.go keep to Go 1.18 and its standard
// library, so that they can be copied into a module of that age.

import (
	"errors"
	"fmt"
)

// Causes that every parser shares, to be matched with [errors.Is].
var (
	ErrSyntax  = errors.New("syntax error")
	ErrTooLong = errors.New("input too long")
)

// MaxValueLen is the most bytes that are read as an hour range or a date.
// It leaves room for "Wednesday, September 30th, 2026 12:00:00 AM".
const MaxValueLen = 64

// An Error says where and why an input was refused.
type Error struct {
	Line   int   // of a ledger, from 1; 0 for an hour range or a date on its own
	Column int   // in bytes, from 1
	Err    error // the cause
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("column %d: %v", e.Column, e.Err)
	}
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// errorAt returns the error for a fault where rest, a suffix of text, begins.
func errorAt(text, rest string, cause error) error {
	return &Error{Column: len(text) - len(rest) + 1, Err: cause}
}

func checkValueLen(text string) error {
	if len(text) > MaxValueLen {
		return errorAt(text, text[MaxValueLen:], tooLong(MaxValueLen))
	}
	return nil
}

func tooLong(limit int) error {
	return fmt.Errorf("%w: the limit is %d bytes", ErrTooLong, limit)
}
