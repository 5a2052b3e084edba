package cause

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	got := Parse("bad key %-8q at line %[2]d: %w\nsee 100%% of it")
	if want := (Message{"bad key", "at line", "see 100", "of it"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFind(t *testing.T) {
	var messages []Message
	for _, literal := range []string{
		"unknown key %q at line %d", "duplicate key %q at line %d", "at line %d", "read header: %w", "read body: %w",
		"unexpected EOF", "EOF", "decoding failed: %v",
	} {
		messages = append(messages, Parse(literal))
	}
	x := NewIndex(messages)
	for _, tt := range []struct{ name, text, input, cause, echo string }{
		{"values are no part", `unknown key "a" at line 1`, "a", "unknown key … at line", ""},
		{"another message", `duplicate key "b c" at line 22`, "b c", "duplicate key … at line", ""},
		{"wrapping counts", "read header: unexpected EOF", "", "read header:; unexpected EOF", ""},
		{"its depth does not", "read body: read header: read body: EOF", "", "EOF; read body:; read header:", ""},
		{"the line's own words", "decoding failed: EOF", "", "EOF", ""},
		{"only values", `got "THEOFFICE", want 3`, "", "", ""},
		{"quoted from the input", `unknown key "unexpected EOF" at line 1`, "unexpected EOF=1", "unknown key … at line", "unexpected EOF"},
		{"a label wins", "read body: EOF\n    " + Label + "status 500\n", "", "status 500", ""},
		{"inside a line it is text", "> " + Label + "EOF", "", "EOF", ""},
	} {
		if cause, echo := x.Find(tt.text, []byte(tt.input), Parse("decoding failed: %v")); cause != tt.cause || echo != tt.echo {
			t.Errorf("%s: %q has the cause %q and the echo %q, want %q and %q", tt.name, tt.text, cause, echo, tt.cause, tt.echo)
		}
	}
}
