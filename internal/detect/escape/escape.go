// Package escape steers an input out of its place in a path, a shell's command or an SQL statement, and tells whether
// it has arrived.
//
// First a plain word takes the place of a part of the input, to show where that part ends up. Then a marker does, with
// what leaves such a place in front of it. Neither names a real file or command.
package escape

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
)

// word is harmless wherever it goes.
const word = "gnawp3r"

// A Language is what a call's text is written in.
type Language struct {
	Name string // of such a text
	CWE  int
	// text returns a call's text if it is in the language.
	text func(meter.Call) (string, bool)
	// confines reports whether the code meant to keep the word in the place where a text has it.
	confines func(text, input, dir string) bool
	// exits are texts that lead out of such places, each with the marker.
	exits []string
	// escaped reports whether the marker in a text has left its place.
	escaped func(text string) bool
}

var languages = []*Language{paths, shell, sql}

// cutAtInput returns what the code itself has put before the word in a text, and all that follows the word.
func cutAtInput(text, input string) (own, rest string) {
	own, rest, _ = strings.Cut(text, word)
	given, _, _ := strings.Cut(input, word)
	for ; own != "" && strings.HasSuffix(given, own[len(own)-1:]); own = own[:len(own)-1] {
		given = given[:len(given)-1]
	}
	return own, rest
}

// Arrived returns the language of a call whose marker has left its place, or nil.
func Arrived(call meter.Call) (_ *Language, text string) {
	for _, l := range languages {
		if text, ok := l.text(call); ok && strings.Contains(text, sink.Marker) && l.escaped(text) {
			return l, text
		}
	}
	return nil, ""
}

// IsSteered reports whether an input holds a whole exit in plain, so that the rest of it can be changed safely.
func IsSteered(input corpus.Entry) bool {
	raw := input.Raw()
	return !sink.MayBeArchive(string(raw)) && slices.ContainsFunc(languages, func(l *Language) bool {
		return slices.ContainsFunc(l.exits, func(exit string) bool { return bytes.Contains(raw, []byte(exit)) })
	})
}

// A Run returns the calls that an input makes, of which none takes effect outside the test's own files.
type Run func(ctx context.Context, input corpus.Entry) ([]meter.Call, error)

// Steer returns a variation of an input whose marker arrives outside its place, or nil. Dir is where the target runs.
func Steer(ctx context.Context, run Run, input corpus.Entry, dir string) (corpus.Entry, error) {
	calls, err := run(ctx, input)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(calls, func(c meter.Call) bool { l, _ := Arrived(c); return l != nil }) {
		return input, nil // It is another store's finding.
	}
	for _, put := range placesIn(input, calls) {
		probe := put(word)
		calls, err := run(ctx, probe)
		if err != nil {
			return nil, err
		}
		for _, l := range languages {
			if !slices.ContainsFunc(calls, func(c meter.Call) bool {
				text, ok := l.text(c)
				return ok && strings.Contains(text, word) && l.confines(text, string(probe.Raw()), dir)
			}) {
				continue
			}
			if steered, err := l.tryExits(ctx, run, put); steered != nil || err != nil {
				return steered, err
			}
		}
	}
	return nil, nil
}

func (l *Language) tryExits(ctx context.Context, run Run, put place) (corpus.Entry, error) {
	arrives := func(text string) (bool, error) {
		calls, err := run(ctx, put(text))
		return slices.ContainsFunc(calls, func(c meter.Call) bool { arrived, _ := Arrived(c); return arrived == l }), err
	}
	// Code that takes a whole path as it is has the job of opening any, and its directory is only a default.
	if l == paths {
		if anyPath, err := arrives("/" + sink.Marker); anyPath || err != nil {
			return nil, err
		}
	}
	for _, exit := range l.exits {
		if ok, err := arrives(exit); err != nil {
			return nil, err
		} else if ok {
			return put(exit), nil
		}
	}
	return nil, nil
}
