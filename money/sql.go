package money

import (
	"database/sql/driver"
	"encoding"
	"fmt"
)

// Value stores the amount as text, such as "112.50 PEN", and the zero Amount as NULL.
func (a Amount) Value() (driver.Value, error) { return columnValue(a) }

// Scan reads what [Amount.Value] stores. A number is an error, since it has no
// currency. An error leaves a unchanged.
func (a *Amount) Scan(src any) error { return scanColumn(a, src) }

// Value stores the currency's code, and the zero Currency as NULL.
func (c Currency) Value() (driver.Value, error) { return columnValue(c) }

// Scan reads what [Currency.Value] stores. An error leaves c unchanged.
func (c *Currency) Scan(src any) error { return scanColumn(c, src) }

func columnValue[T interface {
	comparable
	encoding.TextMarshaler
}](v T) (driver.Value, error) {
	var zero T
	if v == zero {
		return nil, nil
	}
	text, err := v.MarshalText()
	if err != nil {
		return nil, err
	}
	return string(text), nil // bytes would be stored as a blob, which equals no text
}

func scanColumn[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](dst P, src any) error {
	switch src := src.(type) {
	case nil:
		// Not left unchanged as in JSON: one variable often takes row after row.
		var zero T
		*dst = zero
		return nil
	case string:
		return dst.UnmarshalText([]byte(src))
	case []byte:
		return dst.UnmarshalText(src)
	}
	return fmt.Errorf("money: %w: a %T is stored as text, not as the %T %v", ErrArgument, *dst, src, src)
}
