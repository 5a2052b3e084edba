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

func (s sandbox) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "gnaw", args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "TMPDIR="+s.path(".tmp"))
	return cmd
}

// start starts gnaw. Its stderr may be read once it has been waited for.
func (s sandbox) start(args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd, stderr := s.command(args...), new(bytes.Buffer)
	cmd.Stderr = stderr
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
func (s sandbox) killTestBinary() bool {
	pids := slices.DeleteFunc(processes(s.dir), func(pid int) bool {
		exe, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/exe")
		return !strings.HasPrefix(exe, s.path(".gnaw"))
	})
	return len(pids) > 0 && unix.Kill(pids[rand.IntN(len(pids))], unix.SIGKILL) == nil
}

// A bugsRun is a short run on a target with four bugs, whose progress can be watched.
type bugsRun struct {
	sandbox
	cmd   *exec.Cmd
	ended chan struct{}
}

func (s sandbox) startBugs() bugsRun {
	s.check(os.RemoveAll(s.path(".tmp/starts")))
	stderr, err := os.Create(s.path(".tmp/stderr"))
	s.check(err)
	defer stderr.Close()
	run := bugsRun{s, s.command("run", "--target", "Bugs", "--time", "300ms", "--timeout", "1h", "--workers", "2"), make(chan struct{})}
	run.cmd.Stderr = stderr
	s.check(run.cmd.Start())
	go func() {
		_ = run.cmd.Wait() // It finds bugs, or is killed.
		close(run.ended)
	}()
	return run
}

// until waits for a condition, and reports whether it held before the run ended.
func (r bugsRun) until(holds func() bool) bool {
	for !holds() {
		select {
		case <-r.ended:
			return false
		case <-time.After(time.Millisecond):
		}
	}
	return true
}

var announcement = regexp.MustCompile(`found ([0-9a-f]{12})`)

// announced returns the IDs of the findings that the run has told of.
func (r bugsRun) announced() (ids []string) {
	stderr, _ := os.ReadFile(r.path(".tmp/stderr"))
	for _, m := range announcement.FindAllSubmatch(stderr, -1) {
		ids = append(ids, string(m[1]))
	}
	return ids
}

func (r bugsRun) announcements() int { return len(r.announced()) }

// starts counts the test binaries that have started, whether to fuzz, to confirm or to minimize.
func (r bugsRun) starts() int {
	marks, _ := os.ReadFile(r.path(".tmp/starts"))
	return len(marks)
}

// files counts the stored findings and inputs. A file counts from its first byte on, so a kill may cut its write short.
func (r bugsRun) files() int {
	findings, _ := filepath.Glob(r.path(".gnaw/findings/*"))
	inputs, _ := filepath.Glob(r.path(".gnaw/corpus/durable/*/*"))
	return len(findings) + len(inputs)
}

// Each round kills the command at a random count of one kind of event, and some kill a test binary on the way there.
func TestKillLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	run := s.startBugs()
	<-run.ended
	bugs := s.whole()
	if len(bugs) != 4 || run.announcements() != 4 {
		t.Fatalf("a whole run stores %d bugs and announces %d, want 4", len(bugs), run.announcements())
	}
	events := []struct {
		count func(bugsRun) int
		total int
	}{{bugsRun.announcements, run.announcements()}, {bugsRun.starts, run.starts()}, {bugsRun.files, run.files()}}

	var announced, binaries int
	for round := range 48 {
		if round%2 == 0 { // The other rounds go on from what a kill has left.
			s.check(os.RemoveAll(s.path(".gnaw")))
		}
		event := events[round%len(events)]
		n := 1 + rand.IntN(event.total)
		run = s.startBugs()
		// Files that an earlier round left must not end this one while it still builds.
		reach := func(n int) bool { return run.until(func() bool { return run.starts() > 0 && event.count(run) >= n }) }
		if round%4 < 2 && reach(n/2) && run.until(s.killTestBinary) {
			binaries++
		}
		reach(n)
		_ = run.cmd.Process.Kill() // It may have ended.
		<-run.ended

		if !eventually(func() bool { return len(processes(s.dir)) == 0 }) {
			t.Fatalf("round %d: the processes %v live on", round, processes(s.dir))
		}
		stored := s.whole()
		for _, id := range run.announced() {
			if announced++; stored[id].ID == "" {
				t.Errorf("round %d: %s was announced and is lost", round, id)
			}
		}
		for id, f := range stored {
			if bugs[id].ID == "" || f.Status != finding.Failing && f.Status != finding.Unconfirmed {
				t.Errorf("round %d: a kill left the finding %+v", round, f)
			}
		}
	}
	if announced == 0 || binaries == 0 {
		t.Errorf("%d findings were announced and %d test binaries killed, want some of each", announced, binaries)
	}

	<-s.startBugs().ended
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
