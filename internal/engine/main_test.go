package engine

import (
	"encoding/gob"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// toolEnv holds the script of a fake libFuzzer or go-fuzz.
const toolEnv = "GNAW_TEST_TOOL"

// TestMain lets the test binary stand in for the processes that an engine starts.
func TestMain(m *testing.M) {
	switch script := os.Getenv(toolEnv); {
	case script != "":
		fakeTool(script)
	case slices.Contains(os.Args, "-test.fuzzworker"):
		fakeWorker()
	default:
		os.Setenv("GORACE", "atexit_sleep_ms=0") // Each of those would otherwise linger for a second.
		m.Run()
	}
}

// fakeTool prints a script's lines, except for the commands "save INPUT" and "exit CODE". Without an exit it runs until
// it is killed.
func fakeTool(script string) {
	for line := range strings.SplitSeq(script, "\n") {
		switch command, value, _ := strings.Cut(line, " "); command {
		case "save":
			must(os.WriteFile(argsAfter("-exact_artifact_path=")[0], []byte(value), 0o666))
		case "exit":
			os.Exit(int(number(value)))
		default:
			fmt.Fprintln(os.Stderr, line)
		}
	}
	time.Sleep(time.Hour)
}

// fakeWorker speaks the wire protocol for a target of one string. It mutates nothing, and does what each input says.
// The arguments add=SEED, setup=ACTION and teardown=ACTION give the rest of the target.
func fakeWorker() {
	orders, events := gob.NewDecoder(os.NewFile(wire.OrdersFD, "")), gob.NewEncoder(os.NewFile(wire.EventsFD, ""))
	hello := wire.Hello{Signature: arg.Signature{arg.String}, Problem: strings.Join(argsAfter("problem="), "")}
	for _, seed := range argsAfter("add=") {
		hello.Seeds = append(hello.Seeds, []byte(seed))
	}
	act(argsAfter("setup=")...)
	must(events.Encode(wire.Event{Hello: &hello}))
	var start wire.Start
	if orders.Decode(&start) != nil {
		return
	}
	mem, _, err := wire.Map(os.NewFile(wire.SharedFD, ""))
	must(err)
	shared := wire.NewShared(mem)

	var failed []string
	for turn := (wire.Turn{}); orders.Decode(&turn) == nil; turn = (wire.Turn{}) {
		repeats := make([]int, len(failed))
		for _, input := range turn.Try[:min(len(turn.Try), int(turn.Inputs))] {
			shared.Tried++
			shared.Begin(input)
			switch action, value, _ := strings.Cut(string(input), " "); action {
			case "edge":
				edge, _ := strconv.Atoi(value)
				must(events.Encode(wire.Event{Found: &wire.Entry{Input: input, Features: []edges.Feature{edges.Feature(8 * edge)}}}))
			case "fail":
				if i := slices.Index(failed, value); i >= 0 {
					repeats[i]++
					break
				}
				failed, repeats = append(failed, value), append(repeats, 0)
				must(events.Encode(wire.Event{Failed: &wire.Failure{Input: input, Output: value}}))
			case "skip":
				shared.Skips++
			case "fast":
				shared.Executions += 1e9
			case "attempt":
				shared.Attempts.Comparisons[0]++
			case "state":
				fmt.Fprintf(os.Stderr, "attempts=%d stack=%d", shared.Attempts.Comparisons[0], start.MaxStack)
				os.Exit(3)
			case "late": // A goroutine ends the process once its input has returned.
				shared.Running = false
				os.Exit(3)
			default:
				act(action)
			}
			shared.Running = false
		}
		must(events.Encode(wire.Event{Paused: &wire.Paused{Repeats: repeats}}))
	}
	act(argsAfter("teardown=")...)
}

// act does those of the actions that keep a process from going on.
func act(actions ...string) {
	for _, action := range actions {
		switch action {
		case "exit":
			fmt.Fprintln(os.Stderr, "no database")
			os.Exit(3)
		case "overflow":
			fmt.Fprintln(os.Stderr, "runtime: goroutine stack exceeds 1000000000-byte limit")
			os.Exit(2)
		case "kill":
			self, _ := os.FindProcess(os.Getpid())
			must(self.Kill())
			fallthrough
		case "hang":
			time.Sleep(time.Hour)
		}
	}
}

func argsAfter(prefix string) (values []string) {
	for _, a := range os.Args {
		if value, ok := strings.CutPrefix(a, prefix); ok {
			values = append(values, value)
		}
	}
	return values
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// newJob returns a job in an empty module, with a timeout that no test waits for.
func newJob(t *testing.T) Job {
	t.Helper()
	dir := t.TempDir()
	must(os.CopyFS(dir, fstest.MapFS{"go.mod": {Data: []byte("module m\n")}}))
	ws, err := workspace.Open(t.Context(), workspace.Options{Dir: dir, Access: workspace.Build})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.Close() })
	return Job{
		Workspace:  ws,
		Target:     target.Target{Key: target.Key{Package: "m", Name: "FuzzA"}, Dir: dir},
		Conditions: target.Conditions{Limits: target.Limits{Timeout: time.Hour, MaxLen: 64}},
		Warn:       func(text string) { t.Errorf("warned: %s", text) },
	}
}

func testBinary() string {
	path, err := os.Executable()
	must(err)
	return path
}

func filesOf(texts ...string) (files []corpus.File) {
	for _, text := range texts {
		files = append(files, corpus.File{Path: text, Entry: corpus.Entry{corpus.ValueOf(text)}})
	}
	return files
}

func textsOf(entries []corpus.Entry) (texts []string) {
	for _, e := range entries {
		texts = append(texts, string(e.Raw()))
	}
	slices.Sort(texts)
	return texts
}

// failuresIn writes each failure of a report as its input, its count and what is special about it.
func failuresIn(r Report) string {
	var lines []string
	for _, f := range r.Failures {
		line := fmt.Sprintf("%q x%d", f.Input.Raw(), f.Count)
		if f.Result != nil && f.Result.TimedOut {
			line += " hung"
		}
		if f.Doubtful {
			line += " doubtful"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}
