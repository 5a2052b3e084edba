// Package choice represents a property's case as a sequence of typed, bounded
// choices, and supplies them at random, from a fuzzer's bytes or from a script.
//
// # The byte encoding
//
// To a fuzzer, a property is a target with one []byte. Entries in testdata/fuzz, GNAW_REPLAY (after "v1.", in unpadded
// URL-safe base64) and fuzz.Choices all hold this encoding, so it does not change. The bytes hold only the values, one
// after another; the generators supply the types and bounds as they run.
//
//   - Every byte string decodes, to choices within their bounds. Bytes left over are ignored.
//   - Missing bytes give the simplest value.
//   - Every case encodes, and decodes to itself again.
//   - Strings and wide integers appear verbatim, so comparison feedback can replace them.
//
// A number whose bounds are equal takes no bytes. One that is cut short is padded with zero bytes, and one whose bytes
// are all zero takes its simplest value: the one nearest to zero.
//
//   - An integer is little-endian, in the least of 1, 2, 4 or 8 bytes that holds both bounds, and in two's complement
//     if the lower bound is negative. Out of bounds it is lo + raw % (hi - lo + 1), with raw unsigned.
//   - A boolean is one byte, and true if that is odd.
//   - "One more element" is one byte, and no if that is a multiple of 8. It takes none while a length bound forces the
//     answer.
//   - A float is IEEE 754, little-endian, in 4 or 8 bytes. Out of bounds it is the point raw / 2^bits of the way from
//     lo to hi.
//   - A string is UTF-8, and then FD or the end of the input.
//   - Bytes are themselves, and then FD or the end of the input. FC FD is a literal FD, FC FC is FC, and any other FC
//     is itself.
//   - A string or bytes of one length is exactly that many runes or bytes, with no end mark and no escapes.
//
// A text that is too long is cut, and one that is too short is padded with its simplest letter. In a string, a byte
// that is not UTF-8 stands for the rune with its value, and a rune r outside the alphabet for the letter at index r %
// size. Alphabets are in the order a to z, A to Z, 0 to 9, the rest of printable ASCII, then all other runes.
//
// Int(0, 100_000), String(0, 9) and Slice(Bool(), 0, 9) read 1, "año" and [true] from:
//
//	01 00 00 00   61 C3 B1 6F FD   01 01 00
//
// # The choices of each generator
//
//	Int, Duration           an integer
//	Time                    integers for the Unix seconds and the nanoseconds
//	Rune                    a string of one rune
//	OneOf                   the index
//	Either, Weighted        the index among those with a weight, then that generator's choices
//	Slice, Distinct, MapOf  "one more element" before each element and at the end; a key precedes its value
//	Pointer, Recursive      a boolean, true for a value or a branch, then its choices
//	Permutation             for each place but the last, the distance to the element that is swapped into it
//	Struct                  the fields in order, also the unexported ones of the type's package that stay zero
//	Matching                the pattern's parts in order; a repeated character class is one string
//	Machine                 for each step "one more element", the command's index, then its draws
//
// A command that is not allowed gives way to the next that is. A value that Filter or Distinct rejects is skipped, and
// the next is read, up to 100 times. Past the end of the input, each try moves the value's first choice one place
// further from the simplest. If none passes, the case is discarded, or the collection ends if it is long enough. An
// element that Distinct needs for its least length gets 100 tries for each element so far, and from the hundredth on
// they move its later choices too.
package choice
