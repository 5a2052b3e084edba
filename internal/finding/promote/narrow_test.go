package promote

import (
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

const draftSource = `package p_test

func FuzzAuto_Parse(f *testing.F) {
	f.Fuzz(func(t *testing.T, chosen uint32, s string, mode uint8, strict bool, quiet bool, width uint8) {
		var options []p.Option
		if chosen&(1<<0) != 0 {
			options = append(options, p.A())
		}
		if chosen&(1<<1) != 0 {
			options = append(options, p.B())
		}
		doc, err := p.Parse(s, []p.Mode{p.Fast, p.Slow}[mode%2], p.Config{
			Strict: strict,
			Quiet:  quiet,
		}, 1+int(width%64), options...)
		if err != nil {
			return
		}
		_ = doc.Title()
		for _, item := range doc.Items() {
			if text, err := item.Text(); err == nil {
				_ = text.Len()
			}
			_ = item.Name()
		}
		_ = doc.String()
	})
}
`

func TestNarrow(t *testing.T) {
	input := corpus.Entry{
		corpus.ValueOf(uint32(2)), corpus.ValueOf("x"), corpus.ValueOf(uint8(3)), corpus.ValueOf(true), corpus.ValueOf(false), corpus.ValueOf(uint8(66)),
	}
	some := []string{"a", "b"}
	params := []target.Param{
		{Name: "chosen", Choices: some}, {Name: "s"}, {Name: "mode", Choices: some}, {Name: "strict"}, {Name: "quiet"}, {Name: "width", Choices: some},
	}
	const (
		options = "var options []p.Option options = append(options, p.B()) "
		call    = "p.Parse(s, p.Slow, p.Config{ Strict: true, }, 3, options...)"
		parsed  = options + "doc, err := " + call + " if err != nil { return } "
	)
	for failing, want := range map[string]string{
		"doc, err := p.Parse(s, []p.Mode{p.Fast, p.Slow}[mode%2], p.Config{": options + "_, _ = " + call,

		"_ = doc.String()":                          parsed + "_ = doc.String()",
		"for _, item := range doc.Items() {":        parsed + "_ = doc.Items()",
		"_ = item.Name()":                           parsed + "for _, item := range doc.Items() { _ = item.Name() }",
		"if text, err := item.Text(); err == nil {": parsed + "for _, item := range doc.Items() { _, _ = item.Text() }",
		"_ = text.Len()":                            parsed + "for _, item := range doc.Items() { if text, err := item.Text(); err == nil { _ = text.Len() } }",
	} {
		_, body, _ := strings.Cut(string(narrow([]byte(draftSource), "FuzzAuto_Parse", choices(params, input), failing)), "width uint8) {")
		if got := strings.TrimSuffix(strings.Join(strings.Fields(body), " "), " }) }"); got != want {
			t.Errorf("for a failure at %s\n got %s\nwant %s", failing, got, want)
		}
	}
}
