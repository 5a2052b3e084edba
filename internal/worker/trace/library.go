package trace

import "unsafe"

// Some functions of the standard library compare where the compiler has no hook, or decode what is then compared.
// They are patched to call these. None may be inlined there, where being traced would count as new coverage.

// Search records that a text was searched for a part.
//
//go:norace
//go:noinline
func Search(text, part string) {
	if on && len(part) > 1 {
		suggest(text, part)
	}
}

// SearchBytes is [Search] for slices.
//
//go:norace
//go:noinline
func SearchBytes(text, part []byte) {
	if on {
		Search(unsafe.String(unsafe.SliceData(text), len(text)), unsafe.String(unsafe.SliceData(part), len(part)))
	}
}

//go:norace
func suggest(have, want string) {
	Text(have, want, Place{})
	texts[(nTexts-1)%maxTexts].Suggested = true
}

// Scan records that fmt has scanned a text by a format.
//
//go:norace
//go:noinline
func Scan(text, format string) {
	if !on {
		return
	}
	var example []byte
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			example = append(example, format[i])
			continue
		}
		width := 0
		for i++; i < len(format)-1 && '0' <= format[i] && format[i] <= '9'; i++ {
			width = min(10*width+int(format[i]-'0'), MaxText)
		}
		switch format[min(i, len(format)-1)] {
		case '%':
			example = append(example, '%')
		case 'q':
			example = append(example, `"a"`...)
		default: // This passes for a number in any base, a bool and a word.
			for range max(1, width) {
				example = append(example, '1')
			}
		}
	}
	suggest(text, string(example))
}

// These bound what one log takes of maps.
const (
	maxLookups = 32
	maxListed  = 4096
)

var lookups, listed uint64

// WantsKeys reports whether a lookup in a map of so many strings is to be recorded, by a [Keys].
//
//go:norace
func WantsKeys(n uint64) bool { return on && lookups < maxLookups && n <= (maxListed-listed)/2 }

// Keys samples the keys of a map. Each log has other ones, which do not depend on the map's order.
type Keys struct {
	keys  [4]string
	ranks [4]uint64
}

// Add offers a key.
//
//go:norace
func (k *Keys) Add(key string) {
	listed++
	rank := logs<<8 | lookups
	for i := range min(len(key), MaxText) {
		rank = (rank ^ rank>>29 ^ uint64(key[i])) * 0x9e3779b97f4a7c15
	}
	for i := range k.keys {
		if rank > k.ranks[i] {
			k.keys[i], k.ranks[i], key, rank = key, rank, k.keys[i], k.ranks[i]
		}
	}
}

// Record records that any of the sample could have been looked up in the place of a key.
//
//go:norace
func (k *Keys) Record(key string) {
	lookups++
	for _, other := range k.keys {
		if other != "" {
			suggest(key, other)
		}
	}
}

// A Format is a way to wrap bytes.
type Format uint8

// The formats.
const (
	Base64 Format = iota
	Base32
	Hex
	Gzip
	Zlib
	Zip
	Tar
)

// An Unwrapping is one call of a decoder. Only those of text say what they were given.
type Unwrapping struct {
	Format
	Size   int // of the source
	Padded bool
	texts  TextCompare
}

// Source returns the start of the source, and the encoding's alphabet.
func (u *Unwrapping) Source() (start, alphabet []byte) { return u.texts.Operands() }

var (
	unwrappings  [16]Unwrapping
	nUnwrappings int
)

// Unwrap records a call of a decoder.
//
//go:norace
//go:noinline
func Unwrap(f Format, source, alphabet []byte, padded bool) {
	if n := nUnwrappings; on && n < len(unwrappings) {
		u := &unwrappings[n]
		u.Format, u.Size, u.Padded = f, len(source), padded
		u.texts.aLen, u.texts.bLen = keep(&u.texts.a, source), keep(&u.texts.b, alphabet)
		nUnwrappings = n + 1
	}
}
