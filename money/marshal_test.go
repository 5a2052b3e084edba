package money_test

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/money"
)

func TestMarshal(t *testing.T) {
	tests := []struct {
		amount     money.Amount
		text, json string
	}{
		{pen(11250), "112.50 PEN", `{"amount":"112.50","currency":"PEN"}`},
		{pen(math.MinInt64), "-92233720368547758.08 PEN", `{"amount":"-92233720368547758.08","currency":"PEN"}`},
		{money.New(0, currencyOf("JPY")), "0 JPY", `{"amount":"0","currency":"JPY"}`},
		{money.New(-1, currencyOf("KWD")), "-0.001 KWD", `{"amount":"-0.001","currency":"KWD"}`},
	}
	for _, tt := range tests {
		if got, err := tt.amount.MarshalText(); string(got) != tt.text {
			t.Errorf("MarshalText = %s, %v; want %s", got, err, tt.text)
		}
		if got, err := json.Marshal(tt.amount); string(got) != tt.json {
			t.Errorf("json.Marshal = %s, %v; want %s", got, err, tt.json)
		}
		var fromText, fromJSON money.Amount
		err := errors.Join(fromText.UnmarshalText([]byte(tt.text)), json.Unmarshal([]byte(tt.json), &fromJSON))
		if fromText != tt.amount || fromJSON != tt.amount || err != nil {
			t.Errorf("%v came back as %v from text and %v from JSON: %v", tt.amount, fromText, fromJSON, err)
		}
	}
}

func TestMarshalWithoutACurrency(t *testing.T) {
	if got, err := json.Marshal(money.Amount{}); string(got) != "null" {
		t.Errorf("the zero Amount in JSON = %s, %v; want null", got, err)
	}
	stray := money.New(5, money.Currency{})
	if _, err := stray.MarshalText(); !errors.Is(err, money.ErrUnknownCurrency) {
		t.Errorf("MarshalText: %v, want ErrUnknownCurrency", err)
	}
	if _, err := json.Marshal(stray); !errors.Is(err, money.ErrUnknownCurrency) {
		t.Errorf("json.Marshal: %v, want ErrUnknownCurrency", err)
	}
}

func TestUnmarshalKeepsTheAmountOnBadInput(t *testing.T) {
	for data, cause := range map[string]error{
		`null`:                                             nil,
		`{"amount":"1.15"}`:                                money.ErrUnknownCurrency,
		`{"amount":"1 PEN","currency":"USD"}`:              money.ErrUnknownCurrency,
		`{"currency":"USD"}`:                               money.ErrNoDigits,
		`{"amount":"1.155","currency":"USD"}`:              money.ErrDecimals,
		`{"amount":"1,155","currency":"USD"}`:              money.ErrDecimalMark,
		`{"amount":"1e3","currency":"USD"}`:                money.ErrSyntax,
		`{"amount":"922337203685477581","currency":"USD"}`: money.ErrOverflow,
	} {
		a := pen(7)
		if err := json.Unmarshal([]byte(data), &a); !errors.Is(err, cause) || a != pen(7) {
			t.Errorf("%s left %v, %v; want %v", data, a, err, cause)
		}
	}
	var a money.Amount
	err := json.Unmarshal([]byte(`{"amount":1.15,"currency":"USD"}`), &a)
	if !errors.As(err, new(*json.UnmarshalTypeError)) {
		t.Errorf("a JSON number gave %v, %v; want an UnmarshalTypeError", a, err)
	}
}

func TestUnmarshalTextPlacesItsErrors(t *testing.T) {
	for _, tt := range []struct {
		text   string
		offset int
		cause  error
	}{
		{"1.15 ZZZ", 5, money.ErrUnknownCurrency},
		{strings.Repeat("0", 253) + " USD", 256, money.ErrTooLong},
	} {
		err := new(money.Amount).UnmarshalText([]byte(tt.text))
		var e *money.ParseError
		if !errors.As(err, &e) || e.Offset != tt.offset || !errors.Is(e, tt.cause) {
			t.Errorf("got %v, want %q at offset %d", err, tt.cause, tt.offset)
		}
	}
}

func TestCurrencyInJSON(t *testing.T) {
	type account struct {
		Home, Unset money.Currency
		Limits      map[money.Currency]int
	}
	const text = `{"Home":"PEN","Unset":null,"Limits":{"JPY":5}}`
	want := account{Home: currencyOf("PEN"), Limits: map[money.Currency]int{currencyOf("JPY"): 5}}
	if got, err := json.Marshal(want); string(got) != text {
		t.Errorf("json.Marshal = %s, %v; want %s", got, err, text)
	}
	var got account
	if err := json.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("json.Unmarshal gave %v, %v; want %v", got, err, want)
	}
}

func TestCurrencyRefusesWhatIsNoCode(t *testing.T) {
	for _, data := range []string{`"ZZZ"`, `""`, `{}`, `604`} {
		c := currencyOf("PEN")
		if err := json.Unmarshal([]byte(data), &c); err == nil || c != currencyOf("PEN") {
			t.Errorf("%s left %v, %v; want PEN and an error", data, c, err)
		}
	}
	if _, err := (money.Currency{}).MarshalText(); !errors.Is(err, money.ErrUnknownCurrency) {
		t.Errorf("the zero Currency as text: %v, want ErrUnknownCurrency", err)
	}
}
