package inputgen

import (
	"slices"
	"strconv"
	"unicode/utf8"
)

// maxLearned bounds the tokens taken from comparisons; some are only pieces of earlier inputs.
const maxLearned = 512

// A tokenSet keeps distinct tokens. Once it is full, each new one displaces the oldest.
type tokenSet struct {
	list [][]byte
	has  map[string]bool
	next int
}

func (s *tokenSet) add(token []byte) {
	if s.has[string(token)] {
		return
	}
	if s.has == nil {
		s.has = map[string]bool{}
	}
	s.has[string(token)] = true
	if len(s.list) < maxLearned {
		s.list = append(s.list, slices.Clone(token))
		return
	}
	delete(s.has, string(s.list[s.next]))
	s.list[s.next] = slices.Clone(token)
	s.next = (s.next + 1) % maxLearned
}

// awkwardRunes often break decoders: the first of each encoded length, spaces and line ends outside ASCII,
// letters whose other case has another length, a digit outside ASCII, the byte order mark and the last rune.
var awkwardRunes = []rune{
	0x80, 0x800, 0x10000, 0x85, 0xa0, 0x2028, 0x2029, 0x3000,
	'é', 'İ', 'ſ', 0x212a, '٣', '世', 0x301, 0xfeff, utf8.RuneError, utf8.MaxRune,
}

// token returns a word that the target may know. It is valid until the next call.
func (m *Mutator) token() []byte {
	switch n := m.intn(16); {
	case n < 4 && len(m.compares.wanted) > 0:
		return pick(m, m.compares.wanted)
	case n < 6 && len(m.learned.list) > 0:
		return pick(m, m.learned.list)
	case n < 14 && len(m.Tokens) > 0:
		// The dictionary starts with what is nearest to the target.
		return m.Tokens[m.intn(len(m.Tokens)>>m.intn(2)>>m.intn(2))]
	case n%2 == 0:
		return utf8.AppendRune(m.word[:0], pick(m, awkwardRunes))
	}
	return m.numeral(m.word[:0])
}

func (m *Mutator) insertToken(_ int, b []byte) []byte {
	at := m.insertionPoint(b)
	if m.oneIn(8) {
		const separators = " \n,.:=/"
		b = replace(b, at, at, []byte{separators[m.intn(len(separators))]})
		at += m.intn(2)
	}
	return replace(b, at, at, m.token())
}

func (m *Mutator) overwriteToken(_ int, b []byte) []byte {
	at, token := m.intn(len(b)), m.token()
	return replace(b, at, min(len(b), at+len(token)), token)
}

func (m *Mutator) replaceWord(i int, b []byte) []byte {
	from, to := m.run(b, isWordByte)
	if m.oneIn(4) {
		return replace(b, from, to, m.donorArg(i))
	}
	return replace(b, from, to, m.token())
}

func (m *Mutator) replaceDigits(_ int, b []byte) []byte {
	from, to := m.run(b, isDigit)
	return replace(b, from, to, m.numeral(m.word[:0]))
}

// run returns a whole run of bytes of one class, or an empty range at the end if there is none after a random place.
func (m *Mutator) run(b []byte, inClass func(byte) bool) (from, to int) {
	return runAt(b, m.intn(len(b)), inClass)
}

func runAt(b []byte, at int, inClass func(byte) bool) (from, to int) {
	for from = at; from < len(b) && !inClass(b[from]); {
		from++
	}
	for to = from; to < len(b) && inClass(b[to]); {
		to++
	}
	for from > 0 && inClass(b[from-1]) {
		from--
	}
	return from, to
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf
}

// numeral appends a number as text.
func (m *Mutator) numeral(dst []byte) []byte {
	if numbers := m.compares.numbers; len(numbers) > 0 && m.oneIn(3) {
		return strconv.AppendInt(dst, numbers[m.intn(len(numbers)>>m.intn(4))], 10)
	}
	switch m.intn(8) {
	case 0:
		return strconv.AppendFloat(dst, m.anyFloat(), 'g', -1, 64)
	case 1:
		return strconv.AppendUint(dst, m.edgeInteger(8), 10)
	case 2:
		return strconv.AppendInt(dst, int64(m.edgeInteger(8)), 10)
	case 3:
		// Dates, times and escapes need a certain count of digits.
		for range 1 + m.intn(4<<m.intn(2)) {
			dst = append(dst, byte('0'+m.intn(1+m.intn(10))))
		}
		return dst
	}
	return strconv.AppendInt(dst, int64(m.intn(4<<m.intn(6))-m.intn(2)*m.intn(10)), 10)
}

// enclose puts brackets or quotes around a part, since inserting only one of a pair brings no new coverage.
func (m *Mutator) enclose(_ int, b []byte) []byte {
	const pairs = `()[]{}<>""''` + "``"
	from, to := m.span(b)
	switch m.intn(3) {
	case 0:
		from, to = 0, len(b)
	case 1:
		from, to = m.run(b, isWordByte)
	}
	pair := pairs[2*m.intn(len(pairs)/2):]
	return replace(replace(b, to, to, []byte{pair[1]}), from, from, []byte{pair[0]})
}

// A pairStyle is one way to write a key with its value among others.
type pairStyle struct{ quote, assign, separator string }

func (s pairStyle) appendQuoted(dst, word []byte) []byte {
	return append(append(append(dst, s.quote...), word...), s.quote...)
}

var pairStyles = []pairStyle{{`"`, ":", ","}, {"", "=", "\n"}, {"", ": ", "\n"}, {"", "=", "&"}, {"", "=", " "}}

// insertPair adds a key and a value, the unit of most configuration and interchange formats.
func (m *Mutator) insertPair(i int, b []byte) []byte {
	style := pick(m, pairStyles)
	if len(b) > 0 && b[0] == '{' && m.oneIn(2) {
		style = pairStyles[0]
	}
	pair := append(style.appendQuoted(m.scratch[:0], m.key()), style.assign...)
	switch m.intn(6) {
	case 0, 1:
		pair = m.numeral(pair)
	case 2, 3:
		pair = style.appendQuoted(pair, m.token())
	case 4:
		pair = m.value(pair, 2)
	default:
		pair = append(pair, m.donorArg(i)...)
	}

	// It goes after an opening brace or a separator, or else at the start.
	at := m.insertionPoint(b)
	for at > 0 && b[at-1] != '{' && b[at-1] != style.separator[0] {
		at--
	}
	if at < len(b) && b[at] != '}' {
		pair = append(pair, style.separator...)
	}
	m.scratch = pair
	return replace(b, at, at, pair)
}
