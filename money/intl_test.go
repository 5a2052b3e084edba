//go:build integration

package money_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bojanz/currency"

	"github.com/gnaw-fuzz/gnaw/money"
)

// intlLocales are compared in their own currency and in five foreign ones.
var intlLocales = strings.Fields(`
	af-ZA ar-DZ ar-EG ar-KW ar-SA bg-BG bn-BD bn-IN cs-CZ da-DK de-AT de-CH de-DE el-GR en-AU en-CA en-GB en-IN
	en-US en-ZA es-AR es-CL es-CO es-ES es-MX es-PA es-PE es-PY et-EE fa-IR fi-FI fr-CA fr-CH fr-FR gl-ES he-IL
	hi-IN hu-HU id-ID it-IT ja-JP km-KH ko-KR mr-IN ms-MY my-MM nb-NO ne-NP nl-NL pl-PL pt-BR pt-PT ro-RO ru-RU
	sr-ME sv-SE sw-KE ta-IN th-TH tr-TR uk-UA ur-PK uz-UZ vi-VN zh-CN zh-HK zh-TW`)

// A difference excuses one locale, in one style or currency if it names one.
// Each must still be needed, so the list cannot outlive its reasons.
type difference struct{ locale, style, code, reason string }

// differences holds for Node on CLDR 48, and bojanz/currency on CLDR 49.
var differences = []difference{
	{locale: "bn-IN", reason: "CLDR 49 has ASCII digits here, and 48 Bengali ones"},
	{locale: "fr-CH", reason: "CLDR 49 groups with an apostrophe, and 48 with U+202F"},
	{locale: "gl-ES", reason: "CLDR 49 groups with U+00A0, and 48 with a dot"},
	{locale: "ta-IN", reason: "CLDR 49 groups in threes and spaces the symbol, and 48 groups in lakhs"},
	{locale: "da-DK", code: "USD", reason: `CLDR 49 no longer has 48's "US$"`},
	{locale: "fa-IR", style: "accounting", reason: "CLDR 49 puts the symbol last, and 48 first"},
	{locale: "uz-UZ", style: "accounting", reason: "CLDR 49 puts the symbol last, and 48 first"},

	// These two do not come from a version.
	{locale: "en-IN", style: "accounting", reason: "bojanz/currency has one grouping a locale, and this style's is in threes"},
	{locale: "tr-TR", style: "accounting", reason: "Intl drops the parentheses for tr-TR, though it writes them for tr"},
}

func (d difference) covers(c intlCase) bool {
	return d.locale == c.Locale && (d.style == "" || d.style == c.Style) && (d.code == "" || d.code == c.Code)
}

// An intlCase is one amount for testdata/intl.js to format.
type intlCase struct {
	Locale, Style, Code string
	Minor               int64 `json:",string"`
	Digits              int
}

func TestFormatAgreesWithIntl(t *testing.T) {
	cases := intlCases()
	cldr, answers := askNode(t, cases)
	needed, excused, lent := map[difference]bool{}, 0, 0
	for i, c := range cases {
		amount, want := money.New(c.Minor, currencyOf(c.Code)), answers[i]
		got := formatter(c.Locale, c.Style).Format(amount)
		known := slices.IndexFunc(differences, func(d difference) bool { return d.covers(c) })
		switch {
		case got == want:
			if back, err := formatter(c.Locale, "code").Parse(want, amount.Currency()); back != amount {
				t.Errorf("%+v: %q reads back as %v, %v", c, want, back, err)
			}
		case lendsEnglishSymbol(c, amount, want):
			lent++
		case known >= 0:
			needed[differences[known]] = true
			excused++
		default:
			t.Errorf("%+v: got %q, Intl on CLDR %s gives %q", c, got, cldr, want)
		}
	}
	for _, d := range differences {
		if !needed[d] {
			t.Errorf("%+v is no difference from Intl on CLDR %s", d, cldr)
		}
	}
	t.Logf("%d amounts in %d locales: %d with an English symbol, %d listed differences", len(cases), len(intlLocales), lent, excused)
}

// lendsEnglishSymbol reports whether Intl's answer is ours with the code in place
// of the symbol. Where CLDR shows a code, bojanz/currency prefers the English
// symbol on purpose: "$" for "USD" in es-PE.
func lendsEnglishSymbol(c intlCase, amount money.Amount, want string) bool {
	english, _ := currency.GetSymbol(c.Code, currency.NewLocale("en"))
	withCode := map[string]string{"symbol": "code", "accounting": "accounting code"}[c.Style]
	return withCode != "" && english != c.Code && formatter(c.Locale, withCode).Format(amount) == want
}

func intlCases() []intlCase {
	var cases []intlCase
	for _, locale := range intlLocales {
		own, _ := currency.ForCountryCode(currency.NewLocale(locale).Territory)
		for _, code := range []string{own, "USD", "EUR", "JPY", "KWD", "CLF"} {
			for _, style := range []string{"symbol", "code", "accounting"} {
				for _, minor := range []int64{0, -1, 123450, -1234567, 123456789, math.MinInt64, math.MaxInt64} {
					cases = append(cases, intlCase{locale, style, code, minor, currencyOf(code).Digits()})
				}
			}
		}
	}
	return cases
}

func askNode(t *testing.T, cases []intlCase) (cldr string, answers []string) {
	t.Helper()
	node := exec.CommandContext(t.Context(), "node", "testdata/intl.js")
	node.Stdin, node.Stderr = bytes.NewReader(must(json.Marshal(cases))), t.Output()
	out, err := node.Output()
	if err != nil {
		t.Fatalf("this test needs Node 20 or later: %v", err)
	}
	var reply struct {
		CLDR    string
		Answers []string
	}
	if err := json.Unmarshal(out, &reply); err != nil || len(reply.Answers) != len(cases) {
		t.Fatalf("got %d answers to %d cases: %v", len(reply.Answers), len(cases), err)
	}
	return reply.CLDR, reply.Answers
}
