package corpus_test

import (
	"fmt"
	"log"

	"github.com/gnaw-fuzz/gnaw/corpus"
)

func ExampleParse() {
	e, err := corpus.Parse([]byte("go test fuzz v1\nstring(\"9-17\")\nint(0x10)\n"))
	if err != nil {
		log.Fatal(err)
	}
	n, _ := corpus.As[int](e[1])
	fmt.Println(e.Types(), n)
	// Output: [string int] 16
}

func ExampleEntry_Marshal() {
	e := corpus.Entry{corpus.ValueOf([]byte("a\n")), corpus.ValueOf(1.5)}
	fmt.Printf("%s:\n%s", e.Name(), e.Marshal())
	// Output:
	// 1172f64dac4f43fd:
	// go test fuzz v1
	// []byte("a\n")
	// float64(1.5)
}

// A crasher from libFuzzer becomes an entry once the target's types are known.
func ExampleFromRaw() {
	e, err := corpus.FromRaw([]byte("\x2c\x01EUR"), "string", "uint16")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(e)
	// Output: [string("EUR") uint16(300)]
}
