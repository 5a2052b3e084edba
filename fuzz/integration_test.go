//go:build integration

package fuzz_test

import (
	"os/exec"
	"testing"
)

func TestUnderGoFuzz(t *testing.T) {
	b := build(t, "-fuzz", ".")
	search := func(target, time string) *result {
		cmd := exec.Command(string(b), "-test.run", "^$", "-test.fuzz", target, "-test.fuzztime", time, "-test.parallel", "1", "-test.fuzzcachedir", "cache")
		cmd.Dir = t.TempDir() // without saved cases, and with room for new ones
		out, err := cmd.CombinedOutput()
		r := &result{failed: err != nil}
		r.Write(out)
		return r
	}
	search("FuzzPasses", "2000x").want(t, false, "PASS")
	search("FuzzEverything", "60s").want(t, true, "the case was:", "step 2 = pay(", "targets_test.go:59: paid")
	search("FuzzPanics", "60s").want(t, true, "n = ", "panic: runtime error: index out of range", "targets.explode")
}
