package promote

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

func failure(summary, function, file string) finding.Finding {
	return finding.Finding{ID: "0123456789ab", Target: "FuzzSplit", Failure: detect.Failure{
		Kind:   "panic",
		Title:  summary + " in " + function,
		Frames: []detect.Frame{{Func: function, File: file}},
	}}
}

func TestTestName(t *testing.T) {
	taken := map[string]bool{"TestParseBoom": true, "TestParseBang": true, "TestParseBang2": true}
	for want, f := range map[string]finding.Finding{
		"TestParserNextIndexOutOfRange":       failure("index out of range", "p.Parser.next", "p.go"),
		"TestSplitGotWant":                    failure(`got "a b", want [1 x]`, "p.FuzzSplit", "p_test.go"),
		"TestSplitThePartsSumTo":              failure("the parts sum to 0x1f", "p.check", "p_test.go"),
		"TestParseCantRead":                   failure("can't read 'x'", "p.Parse", "p.go"),
		"TestDecodeHeaderUnexpectedRemainder": failure("unexpected remainder following header", "p.DecodeHeader", "p.go"),
		"TestConsumeAnyStackOverflow":         failure("stack overflow", "p.parserState.consumeAny", "p.go"),
		"TestTrimTreePrefixTimeOutgrows":      failure("time outgrows the input", "p.trimTreePrefix", "p.go"),
		"TestParsePanic":                      failure("\x1b/../日本語", "p.Parse", "p.go"),
		"TestParseBoom2":                      failure("boom", "p.Parse", "p.go"),
		"TestParseBang3":                      failure("bang", "p.Parse", "p.go"),
	} {
		if got := testName(f, func(name string) bool { return taken[name] }); got != want {
			t.Errorf("%q is named %s, want %s", f.Title, got, want)
		}
	}
}

func TestTestPathKeepsPlatform(t *testing.T) {
	for file, want := range map[string]string{
		"p_test.go":             "parse_windows_0123456789ab_test.go",
		"linux_test.go":         "parse_windows_0123456789ab_test.go",
		"p_linux_fuzz_test.go":  "parse_windows_0123456789ab_test.go",
		"p_linux_test.go":       "parse_windows_0123456789ab_linux_test.go",
		"p_linux_arm64_test.go": "parse_windows_0123456789ab_linux_arm64_test.go",
	} {
		if got := testPath(failure("windows", "p.Parse", "p.go"), file); got != want {
			t.Errorf("beside %s: got %s, want %s", file, got, want)
		}
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		`got "é"`:          `got "é"`,
		"a\nfunc init() {": `"a\nfunc init() {"`,
		"\x1b\ufeff\xff":   `"\x1b\ufeff\xff"`,
		"+build ignore":    `"\x2bbuild ignore"`,
	} {
		if got := printable(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Users have committed files in these forms, so each must be recognised for good.
func TestEarlierWorkIsRecognised(t *testing.T) {
	for _, c := range []struct{ file, code, want string }{
		{"a_test.go", "func TestA(t *T) {}\n// B keeps an input (gnaw finding 0123456789ab):\nfunc TestB(t *T) {}", "TestB"},
		{"a_test.go", "func TestA(t *T) {\n// 0123456789ab\n}", "TestA"},
		{"a_test.go", "// 0123456789ab\nfunc TestA(t *T) { if", "TestA"},
		{"a_0123456789ab_test.go", "func helper() {}\nfunc TestA(t *T) {}", "TestA"},
		{"a_test.go", "// It found 0123456789ab.\nfunc FuzzA(f *F) {}\nfunc TestA(t *T) {}", ""},
		{"a.go", "// 0123456789ab\nfunc TestA() {}", ""},
	} {
		_, got, ok := goFiles{c.file: []byte("package p\n" + c.code)}.testOf("0123456789ab")
		if got != c.want || ok != (c.want != "") {
			t.Errorf("in %s with %q: found %q, want %q", c.file, c.code, got, c.want)
		}
	}
}
