//go:build gofuzz

package parsers

// Fuzz is FuzzDate for dvyukov/go-fuzz. It returns 1 for a date, to have such
// inputs mutated first, and 0 for anything else.
func Fuzz(data []byte) int {
	isDate, err := checkDate(string(data))
	if err != nil {
		panic(err)
	}
	if isDate {
		return 1
	}
	return 0
}
