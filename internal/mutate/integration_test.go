//go:build integration

package mutate

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSlowTraps(t *testing.T) {
	dir := extract(t, "slow.txtar")
	checkVerdicts(t, mutateIn(t, dir, Options{Workers: 2}), 0)
	if _, err := os.Stat(filepath.Join(dir, "litter", "saved")); err == nil {
		t.Error("a mutant left a file in the user's tree")
	}
}
