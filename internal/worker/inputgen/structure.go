package inputgen

import (
	"bytes"
	"strings"
)

// These operators move whole parts of a text, which keeps most languages' syntax intact without a grammar.

const openers, closers = "([{", ")]}"

// part returns the range of a word, a quoted string, brackets with their content, or an XML element.
// It is empty if b has none after a random place.
func (m *Mutator) part(b []byte) (from, to int) {
	from = m.intn(len(b))
	if m.oneIn(2) { // Most bytes of a text are in its words.
		from += max(0, bytes.IndexAny(b[from:], openers+"<"))
	}
	for ; from < len(b); from++ {
		if isWordByte(b[from]) {
			from, to = runAt(b, from, isWordByte)
			if from > 0 && to < len(b) && b[from-1] == b[to] && isQuote(b[to]) {
				return from - 1, to + 1
			}
			return from, to
		}
		if n := enclosed(b[from:]); n > 0 {
			return from, from + n
		}
	}
	return len(b), len(b)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// enclosed returns the length of what the first byte of b opens, or 0.
func enclosed(b []byte) int {
	if b[0] == '<' {
		tag := bytes.IndexByte(b, '>') + 1
		if _, to := runAt(b, 1, isWordByte); tag > 0 && to <= tag && isWordByte(b[1]) {
			for at := tag; at+to+1 < len(b); at++ {
				if b[at] == '<' && b[at+1] == '/' && bytes.HasPrefix(b[at+2:], b[1:to]) && b[at+to+1] == '>' {
					return at + to + 2
				}
			}
		}
		return tag
	}
	kind, depth := strings.IndexByte(openers, b[0]), 0
	for i := 0; kind >= 0 && i < len(b); i++ {
		switch b[i] {
		case openers[kind]:
			depth++
		case closers[kind]:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// replacePart puts another part in the place of one: one of the same text, which may hold it, a donor's, or a new one.
func (m *Mutator) replacePart(i int, b []byte) []byte {
	source := b
	switch m.intn(4) {
	case 0:
		m.scratch = m.value(m.scratch[:0], 2)
	case 1, 2:
		source = m.donorArg(i)
		fallthrough
	default:
		from, to := m.part(source)
		m.scratch = append(m.scratch[:0], source[from:to]...)
	}
	from, to := m.part(b)
	return replace(b, from, to, m.scratch)
}

// addPart puts a copy of a part, or a donor's, beside it in its list.
func (m *Mutator) addPart(i int, b []byte) []byte {
	from, to := m.part(b)
	other := b[from:to]
	if m.oneIn(2) {
		donor := m.donorArg(i)
		from, to := m.part(donor)
		other = donor[from:to]
	}
	m.scratch = m.scratch[:0]
	switch {
	case to < len(b) && strings.IndexByte(",; \n|&", b[to]) >= 0:
		m.scratch = append(m.scratch, b[to])
	case to < len(b) && strings.IndexByte(closers, b[to]) >= 0:
		m.scratch = append(m.scratch, ',')
	}
	return replace(b, to, to, append(m.scratch, other...))
}

// key returns the name of a field.
func (m *Mutator) key() []byte {
	if len(m.Keys) > 0 && m.oneIn(2) {
		return pick(m, m.Keys)
	}
	return m.token()
}

// value appends a value in JSON's syntax, which many languages share.
func (m *Mutator) value(dst []byte, depth int) []byte {
	json := pairStyles[0]
	switch n := m.intn(8); {
	case n < 2:
		return m.numeral(dst)
	case n < 4:
		return json.appendQuoted(dst, m.token())
	case n == 4 || depth == 0:
		return append(dst, pick(m, []string{"true", "null", "[]", "{}", `""`, "[{}]"})...)
	case n == 5:
		return append(m.value(append(dst, '['), depth-1), ']')
	}
	return append(m.value(append(json.appendQuoted(append(dst, '{'), m.key()), ':'), depth-1), '}')
}

// insertElement adds an XML element or attribute.
func (m *Mutator) insertElement(_ int, b []byte) []byte {
	at := m.intn(len(b))
	end := bytes.IndexByte(b[at:], '>')
	if end < 0 && !m.oneIn(4) {
		return b
	}
	m.scratch = append(m.scratch[:0], m.key()...)
	key, piece := m.scratch, m.scratch[len(m.scratch):]
	if at += max(0, end); end >= 0 && m.oneIn(3) {
		piece = pairStyles[0].appendQuoted(append(append(append(piece, ' '), key...), '='), m.token())
	} else {
		at = min(at+1, len(b))
		piece = append(append(append(append(piece, '<'), key...), '>'), m.token()...)
		piece = append(append(append(piece, "</"...), key...), '>')
	}
	return replace(b, at, at, piece)
}
