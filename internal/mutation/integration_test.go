//go:build integration

package mutation

import "testing"

func TestSlowTraps(t *testing.T) {
	t.Setenv("SHARED", t.TempDir())
	checkVerdicts(t, mutateIn(t, extract(t, "slow.txtar"), Options{Workers: 2}), 0)
}
