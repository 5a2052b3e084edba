package m

import (
	"os"
	"testing"
)

// FuzzDo does what its input says.
func FuzzDo(f *testing.F) {
	if os.Getenv("SETUP") == "fail" {
		f.Fatal("no database")
	}
	f.Add("pass", uint8(1))
	f.Add("exit", uint8(2))
	f.Fuzz(func(t *testing.T, what string, _ uint8) {
		switch {
		case what == "skip" || os.Getenv("SETUP") == "skip":
			t.Skip()
		case what == "fail":
			t.Error("failed")
		case what == "exit":
			os.Exit(3)
		}
	})
}
