package choice

import (
	"math"
	"math/bits"
	"unicode/utf8"
)

// The shares, in percent, of random values that are not plainly random.
const (
	// A bug that needs two equal or adjacent values gets about eight chances of
	// each sort in a run of 100 cases.
	echoPercent = 18
	// Each bound then comes up a few times in 100 cases.
	edgePercent = 14
	// Limits and halves lie at round numbers, and at what earlier values add up to. A narrow range has those anyway.
	sumPercent   = 12
	roundPercent = 8
	// These are shares of the cases.
	allRoundPercent, allBoundsPercent = 15, 5
)

// below returns a random number under n, or any number if n is zero.
func (s *Source) below(n uint64) uint64 {
	if n == 0 {
		return s.rng.Uint64()
	}
	hi, _ := bits.Mul64(s.rng.Uint64(), n)
	return hi
}

// Intn returns a random number under n without recording a choice. It serves
// to shape the distribution of random cases.
func (s *Source) Intn(n int) int { return int(s.below(uint64(n))) }

func (s *Source) chance(percent uint64) bool { return s.below(100) < percent }

// copyEarlier copies into c the value of an earlier choice of its kind, preferring one with the same bounds.
func (s *Source) copyEarlier(c *Choice) (found bool) {
	const tries = 6 // in a list of small structs, about one choice in six is the same field
	earlier := s.record.Choices[:s.Len()-1]
	for range min(tries, 2*len(earlier)) {
		e := &earlier[s.Intn(len(earlier))]
		if e.Kind != c.Kind || e.Role != Value {
			continue
		}
		if c.N, c.Text, found = e.N, e.Text, true; e.Lo == c.Lo && e.Hi == c.Hi {
			break
		}
	}
	return found
}

// nudge returns a small step up or down, most often of one.
func (s *Source) nudge() uint64 {
	steps := [...]int64{1, -1, 1, -1, 1, -1, 1, -1, 2, -2, 3, -3}
	return uint64(steps[s.Intn(len(steps))])
}

func (s *Source) randomInt(c *Choice) {
	const narrow = 255 // up to here, uniform values already include small ones
	switch roll := s.below(100); {
	case s.allRound && c.Hi-c.Lo > narrow:
		s.randomRound(c)
	case s.allBounds && c.Hi-c.Lo > narrow:
		c.N = [...]uint64{c.Lo, c.Hi}[roll%2]
	case roll < echoPercent && s.copyEarlier(c):
		if roll%2 == 0 {
			c.N += s.nudge()
		}
	case roll >= echoPercent && roll < echoPercent+edgePercent:
		c.N = [...]uint64{c.Lo, c.Hi, c.Origin()}[s.below(3)]
		if s.chance(30) {
			c.N += s.nudge()
		}
	case roll >= 100-sumPercent && c.Hi-c.Lo > narrow && s.combineEarlier(c):
	case roll >= 100-sumPercent-roundPercent && c.Hi-c.Lo > narrow:
		s.randomRound(c)
	case roll%2 == 0 && c.Hi-c.Lo > narrow:
		s.randomMagnitude(c)
	default:
		c.N = c.Lo + s.below(c.Hi-c.Lo+1)
	}
	if !c.within(c.N) {
		c.N = c.Lo + s.below(c.Hi-c.Lo+1)
	}
}

// combineEarlier gives c the sum or the difference of two earlier values, or a neighbour of that.
func (s *Source) combineEarlier(c *Choice) (found bool) {
	if !s.copyEarlier(c) {
		return false
	}
	first := c.N
	if s.copyEarlier(c); s.chance(50) {
		c.N += first
	} else if c.N -= first; !c.within(c.N) {
		c.N = -c.N
	}
	if s.chance(50) {
		c.N += s.nudge()
	}
	return true
}

// randomRound gives c one or two digits and then zeros, or a neighbour of that. Many have a 5, as a half does.
func (s *Source) randomRound(c *Choice) {
	n := [...]uint64{1, 1, 5, 5, 25, 1 + s.below(9), 5 + 10*s.below(10), 1 + s.below(99)}[s.below(8)]
	digits := 1 + bits.Len64(c.Hi-c.Lo)*3/10
	for zeros := s.Intn(digits - s.Intn(digits)/2); zeros > 0 && n <= (c.Hi-c.Lo)/10; zeros-- {
		n *= 10
	}
	if !s.allRound && s.chance(40) {
		n += s.nudge()
	}
	if c.N = n; c.Signed && int64(c.Lo) < 0 && s.chance(30) {
		c.N = -n
	}
}

// roundTo makes c a multiple of unit, if that is within its bounds. Some are then what a clock makes round if the unit is
// a second, and some are one unit off.
func (s *Source) roundTo(c *Choice, unit int64) {
	units := int64(c.N) / unit
	if s.chance(30) {
		minutes := [...]int64{1, 5, 10, 15, 30, 60, 12 * 60, 24 * 60, 7 * 24 * 60, 30 * 24 * 60}
		if round := 60 * minutes[s.Intn(len(minutes))]; c.within(uint64(round * unit)) {
			units = round
		}
	}
	if s.chance(30) {
		units += int64(s.nudge())
	}
	if c.within(uint64(units * unit)) {
		c.N = uint64(units * unit)
	}
}

// randomMagnitude makes every number of digits likely, and the limits of narrower types too.
func (s *Source) randomMagnitude(c *Choice) {
	width := bits.Len64(c.Hi - c.Lo)
	if s.chance(40) {
		width = 6 // everyday numbers
	}
	limit := uint64(1) << (1 + s.Intn(width))
	distance := s.below(limit)
	if s.chance(15) {
		distance = limit - s.below(2)
	}
	origin := c.Origin()
	if origin == c.Hi || origin != c.Lo && s.chance(50) {
		distance = -distance
	}
	c.N = origin + distance
}

func (s *Source) randomFloat(c *Choice) {
	lo, hi := c.floatBounds()
	sign := float64(1 - 2*s.Intn(2))
	switch roll := s.below(100); {
	case roll < echoPercent && s.copyEarlier(c):
		if c.SetFloat(math.Float64frombits(c.N)); roll%2 == 0 {
			c.stepFloat(sign)
		}
	case roll >= echoPercent && roll < echoPercent+edgePercent:
		c.SetFloat([...]float64{lo, hi, sign * 0}[s.below(3)])
		if s.chance(30) {
			c.stepFloat(sign)
		}
	case roll < 40 && c.NaN && s.chance(25):
		c.SetFloat(math.NaN())
	case roll < 55: // numbers as people write them
		c.SetFloat(sign * float64(s.below(1<<(1+s.below(16)))) / math.Pow10(s.Intn(3)))
	case roll < 70: // every exponent
		if c.N = s.rng.Uint64(); c.Narrow {
			c.SetFloat(float64(math.Float32frombits(uint32(c.N))))
		}
	default:
		c.interpolate(s.share())
	}
	if !c.Valid() {
		c.interpolate(s.share())
	}
}

// share returns a random number in [0, 1).
func (s *Source) share() float64 { return float64(s.below(1<<53)) / (1 << 53) }

// stepFloat moves to the next number in the direction of sign.
func (c *Choice) stepFloat(sign float64) {
	v, towards := math.Float64frombits(c.N), math.Inf(int(sign))
	if c.Narrow {
		c.SetFloat(float64(math.Nextafter32(float32(v), float32(towards))))
	} else {
		c.SetFloat(math.Nextafter(v, towards))
	}
}

// randomLength favours short collections, which are quick and find most bugs, and both bounds.
func (s *Source) randomLength(minLen, maxLen int) int {
	const (
		short   = 8
		long    = 100
		longest = 1024 // a larger maxLen means "no limit" rather than a bound worth testing
		crowded = 2000 // choices after which nested collections must stop multiplying
	)
	spare := maxLen - minLen
	switch roll := s.below(100); {
	case s.Len() > crowded:
		spare = min(spare, 2)
	case roll < 5:
		return minLen
	case roll < 9 && spare <= longest:
		return maxLen
	case roll < 25:
		spare = min(spare, long)
	default:
		spare = min(spare, short)
	}
	return minLen + s.Intn(spare+1)
}

func (s *Source) randomText(c *Choice) {
	if roll := s.below(100); roll < echoPercent && s.copyEarlier(c) && c.Valid() {
		if roll%3 == 0 {
			s.editText(c)
		}
		return
	}
	text := make([]byte, 0, 128) // on the stack, for most texts
	style := s.below(100)
	for range s.randomLength(int(c.Lo), int(c.Hi)) {
		if c.Kind == Bytes {
			text = append(text, s.randomByte(style))
		} else {
			text = utf8.AppendRune(text, s.randomRune(c.Alphabet, style))
		}
	}
	c.Text = string(text)
}

// editText adds, drops or changes one letter.
func (s *Source) editText(c *Choice) {
	letters := c.Letters()
	switch n, edit := uint64(len(letters)), s.below(3); {
	case edit == 0 && n < c.Hi:
		letters = append(letters, 0)
	case edit == 1 && n > c.Lo:
		letters = letters[:n-1]
	case n > 0:
		letters[s.below(n)]++
	}
	c.SetLetters(letters)
}

// printable is the number of printable ASCII characters, which come first in an alphabet.
const printable = 95

// awkward holds the runes that text handling most often gets wrong: controls, quotes, odd
// spaces, a combining mark, letters whose case changes their length, a BOM and U+FFFD.
var awkward = []rune("\x00\t\n\r \"'\\\u00a0\u00df\u00f1\u0130\u0301\u200b\u2028\u202e\u212a\ufeff\ufffd\U0001f600")

// randomRune draws in one style for a whole string, so that strings of one sort occur.
func (s *Source) randomRune(a *Alphabet, style uint64) rune {
	switch {
	case style < 15: // repetitive
		return a.at(s.below(3))
	case style < 65 || s.chance(50):
		return a.at(s.below(min(a.size, printable)))
	case s.chance(40):
		if r := awkward[s.Intn(len(awkward))]; a.index(r) >= 0 {
			return r
		}
	}
	r := a.ranges[s.Intn(len(a.ranges))]
	return r.Lo + rune(s.Intn(int(r.Hi-r.Lo)+1))
}

func (s *Source) randomByte(style uint64) byte {
	switch {
	case style < 30: // binary formats, whose lengths and counts must be small
		if s.chance(75) {
			return 0
		}
		return byte(s.below(8))
	case style < 55:
		return ' ' + byte(s.below(printable))
	case s.chance(20):
		return [...]byte{0, 0x7f, 0x80, 0xff}[s.below(4)]
	}
	return byte(s.rng.Uint64())
}
