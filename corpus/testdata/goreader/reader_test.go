// Package goreader shows what Go's own reader makes of corpus files.
package goreader

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
)

var examples = []any{
	[]byte{}, "", false, float32(0), float64(0),
	int(0), int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
}

// FuzzRead takes arguments of the types in $TYPES, and prints each with all of its bits.
func FuzzRead(f *testing.F) {
	in := []reflect.Type{reflect.TypeFor[*testing.T]()}
	for name := range strings.FieldsSeq(strings.ReplaceAll(os.Getenv("TYPES"), "byte", "uint8")) {
		for _, example := range examples {
			if t := reflect.TypeOf(example); t.String() == name {
				in = append(in, t)
			}
		}
	}
	f.Fuzz(reflect.MakeFunc(reflect.FuncOf(in, nil, false), func(args []reflect.Value) []reflect.Value {
		for _, arg := range args[1:] {
			switch v := arg.Interface().(type) {
			case float32:
				fmt.Printf("read %#v\n", math.Float32bits(v))
			case float64:
				fmt.Printf("read %#v\n", math.Float64bits(v))
			default:
				fmt.Printf("read %#v\n", v)
			}
		}
		return nil
	}).Interface())
}
