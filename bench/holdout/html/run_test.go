package html

import "testing"

func FuzzRun(f *testing.F) {
	f.Add([]byte("a"))
	f.Fuzz(func(_ *testing.T, data []byte) { Run(data) })
}
