package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

var toolexec = regexp.MustCompile(`\B-toolexec=\S+`)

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
			// A -toolexec only makes builds cheaper, so it also holds where a script empties GOFLAGS.
			env.Setenv("GOENV", filepath.Join(env.WorkDir, ".tmp", "goenv"))
			return os.WriteFile(env.Getenv("GOENV"), []byte("GOFLAGS="+toolexec.FindString(env.Getenv("GOFLAGS"))), 0o666)
		},
		Cmds: commands,
	})
}
