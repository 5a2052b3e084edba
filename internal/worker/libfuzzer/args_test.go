//go:build unix

package libfuzzer

import (
	"strings"
	"testing"
)

func TestSplitArgs(t *testing.T) {
	for _, c := range []struct{ args, libFuzzer, test string }{
		{"./f", "./f -len_control=100 -artifact_prefix=/w/", ""},
		{"f -- -runs=4 new /old", "f -len_control=100 -artifact_prefix=/w/ -- -runs=4 /w/new /old", ""},
		{"f -artifact_prefix=out/ -dict=d", "f -len_control=100 -artifact_prefix=/w/ -artifact_prefix=/w/out/ -dict=d", ""},
		{"f c " + RestFlag + " -test.short x", "f -len_control=100 -artifact_prefix=/w/ /w/c " + RestFlag + " -test.short x", "-test.short x"},
	} {
		libFuzzer, test := SplitArgs(strings.Fields(c.args), "/w")
		if strings.Join(libFuzzer, " ") != c.libFuzzer || strings.Join(test, " ") != c.test {
			t.Errorf("%s: got %q and %q, want %q and %q", c.args, libFuzzer, test, c.libFuzzer, c.test)
		}
	}
}
