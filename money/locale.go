package money

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bojanz/currency"
	"golang.org/x/text/language"
)

// bojanz/currency keeps its separators and patterns unexported. This file
// learns them by having it format probe amounts.

// languages are those in bojanz/currency's data, which answers for any other
// in English. A script is named as parseLocale names it.
var languages = strings.Fields(`
	af ak am ar as az be bg bn bs ca chr cs cv cy da de dsb el en es et eu fa fi fil fr ga gd gl gu ha he hi hi-Latn
	hr hsb hu hy id ig is it ja jv ka kk kk-Arab km kn ko kok ky lo lt lv mk ml mn mr ms my nb ne nl nn no pa pcm pl
	ps pt qu ro ru sd si sk sl so sq sr-Cyrl sr-Latn sv sw ta te th tk tr uk ur uz vi yo yue-Hans yue-Hant zh-Hans
	zh-Hant zu`)

// maxLocale is several times the longest tag in use. Parsing one takes time that grows with the square of its length.
const maxLocale = 255

// parseLocale turns a BCP 47 tag into the name that CLDR files its data under.
func parseLocale(id string) (currency.Locale, error) {
	if len(id) > maxLocale {
		return currency.Locale{}, fmt.Errorf("money: %w %.64q: it is longer than %d bytes", ErrUnknownLocale, id, maxLocale)
	}
	tag, err := language.Parse(id)
	if err != nil {
		return currency.Locale{}, fmt.Errorf("money: %w %.64q: %w", ErrUnknownLocale, id, err)
	}
	base, written, region := tag.Raw()
	if base == (language.Base{}) {
		return currency.Locale{}, fmt.Errorf("money: %w %.64q: it names no language", ErrUnknownLocale, id)
	}
	if tag.TypeForKey("nu") != "" {
		return currency.Locale{}, fmt.Errorf("money: %w %.64q: its digits cannot be chosen", ErrUnknownLocale, id)
	}
	locale := currency.Locale{Language: base.String()}
	// CLDR names a script that is not the language's usual one: it has hi-Latn, but
	// en-IN for en-Latn-IN. For three languages it always does: zh-TW is zh-Hant-TW.
	script, _ := tag.Script()
	usual, _ := language.Make(locale.Language).Script()
	if locale.Language == "ms" && written == (language.Script{}) {
		script = usual // x/text infers Arabic for ms-ID, which CLDR writes in Latin
	}
	if script != usual || slices.Contains([]string{"sr", "yue", "zh"}, locale.Language) {
		locale.Script = script.String()
	}
	if !slices.Contains(languages, locale.String()) {
		return currency.Locale{}, fmt.Errorf("money: %w %.64q: there is no data for the language %v", ErrUnknownLocale, id, locale)
	}
	if region != (language.Region{}) {
		locale.Territory = region.String()
	}
	return locale, nil
}

// probe formats a decimal number. The callers' numbers are constants and their
// codes are known or empty, which leaves NewAmount nothing to refuse.
func probe(f *currency.Formatter, number, code string) string {
	amount, _ := currency.NewAmount(number, code)
	return f.Format(amount)
}

// learnNotation finds how a locale writes numbers.
func learnNotation(locale currency.Locale) notation {
	f := currency.NewFormatter(locale)
	f.CurrencyDisplay = currency.DisplayNone
	number := func(s string) string { return strings.TrimFunc(probe(f, s, "USD"), isNotDigit) }

	zero := []rune(number("0"))
	n := notation{zero: zero[0], decimal: zero[1]}
	whole := func(digits int) string {
		s, _, _ := strings.Cut(number(strings.Repeat("1", digits)), string(n.decimal))
		return s
	}
	long := whole(maxDigits)
	groups := strings.FieldsFunc(long, isNotDigit)
	if len(groups) > 1 {
		n.group, _ = utf8.DecodeRuneInString(long[len(groups[0]):])
		n.primary = utf8.RuneCountInString(groups[len(groups)-1])
		n.secondary = utf8.RuneCountInString(groups[len(groups)-2])
		n.groupFrom = n.primary + 1
		for !strings.ContainsRune(whole(n.groupFrom), n.group) {
			n.groupFrom++
		}
	}
	return n
}

func isNotDigit(r rune) bool { return !unicode.IsDigit(r) }

// affixes are what stands around a number: the sign, the symbol, spaces and direction marks.
type affixes struct{ prefix, suffix string }

// learnAffixes finds what a locale puts around a number, which is "1" or "-1".
func learnAffixes(locale currency.Locale, accounting bool, symbol, number string) affixes {
	// The generic currency sign shows where the symbol goes, and draws no space.
	const placeholder = "¤"
	f := currency.NewFormatter(locale)
	f.AccountingStyle = accounting
	f.SymbolMap["USD"] = placeholder
	text := probe(f, number, "USD")
	prefix := text[:strings.IndexFunc(text, unicode.IsDigit)]
	suffix := text[len(strings.TrimRightFunc(text, isNotDigit)):]

	if last, _ := utf8.DecodeLastRuneInString(symbol); strings.HasSuffix(prefix, placeholder) {
		prefix += spacing(last)
	}
	if first, _ := utf8.DecodeRuneInString(symbol); strings.HasPrefix(suffix, placeholder) {
		suffix = spacing(first) + suffix
	}
	return affixes{strings.Replace(prefix, placeholder, symbol, 1), strings.Replace(suffix, placeholder, symbol, 1)}
}

// spacing returns what CLDR puts between a digit and the rune of a currency
// symbol that would touch it. bojanz/currency spaces only letters, and so
// writes one guilder as "Cg.1.00".
func spacing(r rune) string {
	if unicode.In(r, unicode.S, unicode.Z) {
		return ""
	}
	return "\u00a0"
}
