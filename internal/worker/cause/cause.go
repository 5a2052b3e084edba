// Package cause tells apart the failures that end on one line, such as one t.Fatal(err).
//
// A failure's text mixes constant words with values that come from the input. The constant words are those that the
// program's source spells out, so a cause is the set of the source's messages that the text holds.
package cause

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Label starts a line in which a library names a failure's cause itself. The rest of the text is then not read.
const Label = "gnaw cause: "

// A Message is the constant pieces of a string literal: what lies between its formatting verbs and line breaks.
type Message []string

var gap = regexp.MustCompile(`%[-+# 0-9.*\[\]]*[a-zA-Z%]|\n`)

// Parse returns the message of a literal's value.
func Parse(literal string) Message {
	var m Message
	for _, piece := range gap.Split(literal, -1) {
		if piece = strings.TrimSpace(piece); strings.ContainsFunc(piece, unicode.IsLetter) {
			m = append(m, piece)
		}
	}
	return m
}

func (m Message) String() string { return strings.Join(m, " … ") }

// Words returns the runs of letters in the message.
func (m Message) Words() []string { return slices.Collect(words(m.String())) }

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// cut returns text without the message's pieces, or false if it does not hold them all in order.
func (m Message) cut(text string) (string, bool) {
	var rest []string
	for _, piece := range m {
		before, after, found := strings.Cut(text, piece)
		if !found {
			return "", false
		}
		rest, text = append(rest, before), after
	}
	return strings.Join(append(rest, text), "\n"), true
}

// isIn reports whether the input holds the message's longest piece.
func (m Message) isIn(input []byte) bool {
	return bytes.Contains(input, []byte(slices.MaxFunc(m, func(a, b string) int { return cmp.Compare(len(a), len(b)) })))
}

// An Index finds a program's messages in a text.
type Index struct {
	messages []Message        // the longest first
	byWord   map[string][]int // each message is under its rarest word
}

// NewIndex returns an index of the given messages, each of which has a word.
func NewIndex(messages []Message) *Index {
	x := &Index{messages: slices.Clone(messages), byWord: map[string][]int{}}
	size := func(m Message) (n int) {
		for _, piece := range m {
			n += len(piece)
		}
		return n
	}
	slices.SortFunc(x.messages, func(a, b Message) int { return cmp.Or(cmp.Compare(size(b), size(a)), slices.Compare(a, b)) })
	x.messages = slices.CompactFunc(x.messages, slices.Equal)
	uses := map[string]int{}
	for _, m := range x.messages {
		for _, word := range m.Words() {
			uses[word]++
		}
	}
	for i, m := range x.messages {
		rarest := slices.MinFunc(m.Words(), func(a, b string) int { return cmp.Or(cmp.Compare(uses[a], uses[b]), cmp.Compare(len(b), len(a))) })
		x.byWord[rarest] = append(x.byWord[rarest], i)
	}
	return x
}

// Messages returns what the index holds.
func (x *Index) Messages() []Message { return x.messages }

// Find returns the cause that a failure's text names, or "". It passes over the messages in known, which the failing
// line prints whatever the cause. A message that the input holds too may only be quoted from there, so it is no part
// of the cause; quoted is the longest such.
func (x *Index) Find(text string, input []byte, known ...Message) (cause, quoted string) {
	if cause, ok := labelled(text); ok {
		return cause, ""
	}
	for _, m := range known {
		if rest, ok := m.cut(text); ok {
			text = rest
		}
	}
	var candidates []int
	for _, word := range slices.Compact(slices.Sorted(words(text))) {
		candidates = append(candidates, x.byWord[word]...)
	}
	slices.Sort(candidates)

	// Taking the longest first keeps a message from also counting as the shorter ones inside it.
	var found []string
	for _, i := range candidates {
		m := x.messages[i]
		rest, holds := m.cut(text)
		if !holds {
			continue
		}
		for again := true; again; rest, again = m.cut(text) {
			text = rest
		}
		if m.isIn(input) {
			quoted = cmp.Or(quoted, m.String())
		} else {
			found = append(found, m.String())
		}
	}
	// The order and depth in which errors wrap each other depend on the input.
	slices.Sort(found)
	return strings.Join(found, "; "), quoted
}

// labelled returns what follows each [Label] that starts a line.
func labelled(text string) (string, bool) {
	var causes []string
	for line := range strings.Lines(text) {
		if cause, ok := strings.CutPrefix(strings.TrimSpace(line), Label); ok {
			causes = append(causes, cause)
		}
	}
	return strings.Join(causes, "; "), len(causes) > 0
}
