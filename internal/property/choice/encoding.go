package choice

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"unicode/utf8"
)

// Users commit cases in this encoding, so it may never change. It is
// specified in the package's documentation.
//
// A text ends at a mark rather than after a length, so that a fuzzer can put a
// longer word in its place without mending anything else. UTF-8 uses neither byte.
const (
	escape    = 0xfc
	endOfText = 0xfd
)

// A More choice ends its collection at one byte value in stopEvery, which
// gives random bytes collections of a useful length.
const stopEvery = 8

// Encode returns the bytes that decode to these choices.
func Encode(choices []Choice) []byte {
	data := []byte{}
	for i := range choices {
		data = choices[i].appendTo(data)
	}
	return data
}

func (c *Choice) appendTo(data []byte) []byte {
	if c.Kind != String && c.Kind != Bytes {
		n := c.N
		if c.Narrow {
			n = uint64(math.Float32bits(float32(math.Float64frombits(n))))
		}
		return binary.LittleEndian.AppendUint64(data, n)[:len(data)+c.width()]
	}
	if c.Lo == c.Hi {
		return append(data, c.Text...)
	}
	for i := range len(c.Text) {
		if c.Text[i] == escape || c.Text[i] == endOfText {
			data = append(data, escape)
		}
		data = append(data, c.Text[i])
	}
	return append(data, endOfText)
}

// width is the number of bytes in an Int, Bool or Float.
func (c *Choice) width() int {
	switch {
	case c.Lo == c.Hi:
		return 0
	case c.Narrow:
		return 4
	case c.Kind == Float:
		return 8
	}
	width := 1
	for c.extend(c.Lo, width) != c.Lo || c.extend(c.Hi, width) != c.Hi {
		width *= 2
	}
	return width
}

// extend widens the low bytes of n to 64 bits. Only a range with negative numbers needs a sign.
func (c *Choice) extend(n uint64, width int) uint64 {
	spare := 64 - 8*width
	if c.Signed && int64(c.Lo) < 0 {
		return uint64(int64(n<<spare) >> spare)
	}
	return n << spare >> spare
}

// decode gives c a value from the start of data, and returns the rest.
func (c *Choice) decode(data []byte) []byte {
	switch c.Kind {
	case String:
		return c.decodeString(data)
	case Bytes:
		return c.decodeBytes(data)
	}
	var word [8]byte
	width := c.width()
	data = data[copy(word[:width], data):]
	switch raw := binary.LittleEndian.Uint64(word[:]); {
	case raw == 0:
		c.SetRank(0)
	case c.Kind == Float:
		c.decodeFloat(raw, width)
	case c.Role == More:
		c.N = min(raw%stopEvery, 1)
	default:
		if c.N = c.extend(raw, width); !c.within(c.N) {
			c.N = c.Lo + raw%c.Size()
		}
	}
	return data
}

func (c *Choice) decodeFloat(raw uint64, width int) {
	if c.N = raw; c.Narrow {
		c.SetFloat(float64(math.Float32frombits(uint32(raw))))
	}
	if !c.Valid() {
		c.interpolate(math.Ldexp(float64(raw), -8*width))
	}
}

func (c *Choice) decodeBytes(data []byte) []byte {
	field, rest := data, []byte(nil)
	if c.Lo != c.Hi {
		field, rest = cutText(data)
	} else if uint64(len(data)) > c.Hi {
		rest = data[c.Hi:]
	}
	n := min(uint64(len(field)), c.Hi)
	c.Text = string(field[:n]) + string(make([]byte, c.Lo-min(n, c.Lo)))
	return rest
}

func (c *Choice) decodeString(data []byte) []byte {
	field, rest := data, []byte(nil)
	if c.Lo != c.Hi {
		field, rest = cutText(data)
	}
	text := make([]byte, 0, 64) // on the stack, for most strings
	n := uint64(0)
	for ; n < c.Hi && len(field) > 0; n++ {
		r, size := utf8.DecodeRune(field)
		if r == utf8.RuneError && size == 1 {
			r = rune(field[0])
		}
		if c.Alphabet.index(r) < 0 {
			r = c.Alphabet.at(uint64(r))
		}
		text, field = utf8.AppendRune(text, r), field[size:]
	}
	for ; n < c.Lo; n++ {
		text = c.appendLetter(text, 0)
	}
	if c.Text = string(text); c.Lo == c.Hi {
		return field
	}
	return rest
}

// cutText splits data at the first end mark that is not escaped, and removes the escapes.
func cutText(data []byte) (field, rest []byte) {
	field, rest, _ = bytes.Cut(data, []byte{endOfText})
	if bytes.IndexByte(field, escape) < 0 {
		return field, rest
	}
	field = nil
	for i := 0; i < len(data); i++ {
		if data[i] == endOfText {
			return field, data[i+1:]
		}
		if data[i] == escape && i+1 < len(data) && (data[i+1] == escape || data[i+1] == endOfText) {
			i++
		}
		field = append(field, data[i])
	}
	return field, nil
}

// Starters returns fixed inputs from which a fuzzer can search any property.
// Comparison feedback replaces a value where it finds it in the input, so they
// hold enough bytes for several draws, and values that occur only once.
func Starters() [][]byte {
	const size, wordLen = 96, 11 // a word is longer than an integer, so one may precede a string
	rng := rand.NewPCG(1, 1)
	words, small := make([]byte, size), make([]byte, size)
	for i := range size {
		words[i] = 'a' + byte(rng.Uint64()%26)
		if i%(wordLen+1) == wordLen {
			words[i] = endOfText
		}
		small[i] = byte(rng.Uint64() % 4)
	}
	return append([][]byte{{}, make([]byte, size/4), words, small}, sequences(rng)...)
}

// sequences returns random bytes in which texts end soon. Elsewhere the first text takes the
// rest of the input, and a sequence of steps is then too short to build up any state.
func sequences(rng *rand.PCG) [][]byte {
	// Most end within stopEvery steps, so it takes this many for a few to be long.
	const count, size, textLen = 48, 240, 8
	inputs := make([][]byte, count)
	for i := range inputs {
		for range size {
			b := byte(rng.Uint64())
			if rng.Uint64()%textLen == 0 {
				b = endOfText
			}
			inputs[i] = append(inputs[i], b)
		}
	}
	return inputs
}
