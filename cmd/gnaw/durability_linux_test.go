//go:build integration

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

// A sandbox is a copy of testdata/durable. Every process that works there has its path among its arguments.
type sandbox struct {
	*testing.T
	dir string
}

func newSandbox(t *testing.T) sandbox {
	s := sandbox{t, t.TempDir()}
	s.check(os.CopyFS(s.dir, os.DirFS("testdata/durable")))
	s.check(os.Mkdir(s.path(".tmp"), 0o777))
	return s
}

func (s sandbox) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) path(name string) string { return filepath.Join(s.dir, name) }

// start starts gnaw. Its stderr may be read once it has been waited for.
func (s sandbox) start(args ...string) (*exec.Cmd, *bytes.Buffer) {
	stderr := new(bytes.Buffer)
	cmd := exec.CommandContext(s.Context(), "gnaw", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = s.dir, stderr, append(os.Environ(), "TMPDIR="+s.path(".tmp"))
	s.check(cmd.Start())
	return cmd, stderr
}

// whole checks that every file of the store can be read, and returns its findings by ID.
func (s sandbox) whole() map[string]finding.Finding {
	s.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("gnaw", "findings", "--json")
	cmd.Dir, cmd.Stderr = s.dir, &stderr
	stdout, err := cmd.Output()
	var list struct{ Findings []finding.Finding }
	if err := errors.Join(err, json.Unmarshal(stdout, &list)); err != nil || stderr.Len() > 0 {
		s.Fatalf("the store is damaged: %v\n%s", err, &stderr)
	}
	entries, _ := filepath.Glob(s.path(".gnaw/corpus/durable/*/*"))
	for _, path := range entries {
		_, err := corpus.ReadFile(path)
		s.check(err)
	}
	byID := map[string]finding.Finding{}
	for _, f := range list.Findings {
		byID[f.ID] = f
	}
	return byID
}

// processes returns the IDs of the live processes whose arguments hold a text.
func processes(text string) []int {
	var pids []int
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if args, _ := os.ReadFile(path); bytes.Contains(args, []byte(text)) {
			pid, _ := strconv.Atoi(strings.Split(path, "/")[2])
			pids = append(pids, pid)
		}
	}
	return pids
}

// killTestBinary kills one of the sandbox's workers or replays, and reports whether there was one.
func (s sandbox) killTestBinary(r *rand.Rand) bool {
	pids := slices.DeleteFunc(processes(s.dir), func(pid int) bool {
		exe, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/exe")
		return !strings.HasPrefix(exe, s.path(".gnaw"))
	})
	return len(pids) > 0 && unix.Kill(pids[r.IntN(len(pids))], unix.SIGKILL) == nil
}

// startBugs starts a short run on a target with four bugs, and waits until the first test binary has started.
func (s sandbox) startBugs() (*exec.Cmd, *bytes.Buffer) {
	s.check(os.RemoveAll(s.path(".tmp/started")))
	defer s.await(".tmp/started")
	return s.start("run", "--target", "Bugs", "--time", "300ms", "--timeout", "1h", "--workers", "2")
}

var announcement = regexp.MustCompile(`found ([0-9a-f]{12})`)

// Each round kills a worker at one random moment, if one is running, and the command at another.
func TestKillLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	cmd, _ := s.startBugs()
	_ = cmd.Wait() // It finds bugs.
	bugs := s.whole()
	// Now that the caches are warm, a whole run shows over what time to spread the kills.
	s.check(os.RemoveAll(s.path(".gnaw")))
	cmd, _ = s.startBugs()
	began := time.Now()
	_ = cmd.Wait()
	length := time.Since(began)

	r := rand.New(rand.NewPCG(1, 2))
	var announced, workers int
	for round := range 100 {
		if round%2 == 0 { // The other rounds go on from what a kill has left.
			s.check(os.RemoveAll(s.path(".gnaw")))
		}
		cmd, stderr := s.startBugs()
		moment := time.Duration(r.Int64N(int64(length)))
		time.Sleep(moment * 9 / 10)
		if s.killTestBinary(r) {
			workers++
		}
		time.Sleep(moment / 10)
		_, _ = cmd.Process.Kill(), cmd.Wait() // It may have ended.

		if !eventually(func() bool { return len(processes(s.dir)) == 0 }) {
			t.Fatalf("round %d: the processes %v live on", round, processes(s.dir))
		}
		stored := s.whole()
		for _, m := range announcement.FindAllStringSubmatch(stderr.String(), -1) {
			if announced++; stored[m[1]].ID == "" {
				t.Errorf("round %d: %s was announced and is lost", round, m[1])
			}
		}
		for id, f := range stored {
			if bugs[id].ID == "" || f.Status != finding.Failing && f.Status != finding.Unconfirmed {
				t.Errorf("round %d: a kill left the finding %+v", round, f)
			}
		}
	}
	t.Logf("%d findings were announced, and %d test binaries killed", announced, workers)
	if len(bugs) != 4 || announced == 0 || workers == 0 {
		t.Errorf("a whole run finds %d bugs, want 4; and some kills must come while it does", len(bugs))
	}

	cmd, _ = s.startBugs()
	_ = cmd.Wait()
	if left, _ := filepath.Glob(s.path(".gnaw/tmp/*/*")); len(left) > 0 || len(s.whole()) != len(bugs) {
		t.Errorf("a whole run afterwards leaves %q, and %d findings", left, len(s.whole()))
	}
}

func TestAWorkerThatHangsEndsWithTheCommand(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	cmd, _ := s.start("run", "--target", "Spins", "--timeout", "1h")
	s.await("spinning")
	s.check(cmd.Process.Kill())
	_ = cmd.Wait()
	if !eventually(func() bool { return len(processes(s.dir)) == 0 }) {
		t.Errorf("the processes %v live on", processes(s.dir))
	}
}

func (s sandbox) await(name string) {
	if !eventually(func() bool { _, err := os.Stat(s.path(name)); return err == nil }) {
		s.Fatalf("%s never appeared", name)
	}
}

// A limit on the size of files stands for the full disk: it cuts a write short in the same way, and needs no mount.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	cmd, _ := s.start("run", "--target", "Bugs", "--time", "1000x")
	_ = cmd.Wait()
	before := s.whole()

	cmd, stderr := s.start("run", "--target", "Later", "--time", "0")
	s.await("fuzzing")
	s.check(unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 10, Max: 10}, nil))
	s.check(os.WriteFile(s.path("full"), nil, 0o666))
	_ = cmd.Wait()

	if want := "cannot use the store: .*file too large: make room"; !regexp.MustCompile(want).Match(stderr.Bytes()) {
		t.Errorf("stderr does not match %q:\n%s", want, stderr)
	}
	if code := cmd.ProcessState.ExitCode(); code == exitClean {
		t.Error("the run passed")
	}
	if after := s.whole(); len(after) != len(before) || len(before) == 0 {
		t.Errorf("the store had %d findings, and has %d", len(before), len(after))
	}
}
