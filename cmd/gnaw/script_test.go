package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gnaw": main})
}

// TestScript drives the real command on real modules.
func TestScript(t *testing.T) {
	runScripts(t, "testdata/script")
}

// runScripts runs the scripts in dir, with [commands]. They share the user's build and module caches.
// $REPO is this repository, and $GNAW_DIR holds the command and nothing else.
func runScripts(t *testing.T, dir string) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	inherited := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GONOSUMDB", "GOSUMDB", "GOFLAGS", "GOTOOLCHAIN"}
	values, err := exec.Command("go", append([]string{"env"}, inherited...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(string(values), "\n")[:len(inherited)] {
				env.Setenv(inherited[i], value)
			}
			env.Setenv("REPO", repo)
			env.Setenv("GNAW_DIR", filepath.SplitList(env.Getenv("PATH"))[0])
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".tmp"))
			return nil
		},
		Cmds: commands,
	})
}
