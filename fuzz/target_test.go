package fuzz_test

import (
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gnaw-fuzz/gnaw/internal/property"
)

const targetsDir = "testdata/targets"

// binary is the test binary of the package in targetsDir.
type binary string

func build(t *testing.T, flags ...string) binary {
	t.Helper()
	path := filepath.Join(t.TempDir(), "targets.exe")
	if out, err := exec.Command("go", slices.Concat([]string{"test", "-c", "-vet=off", "-o", path}, flags, []string{"./" + targetsDir})...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary(path)
}

func (b binary) run(env string, args ...string) *result {
	cmd := exec.Command(string(b), args...)
	cmd.Dir, cmd.Env = targetsDir, append(os.Environ(), env)
	out, err := cmd.CombinedOutput()
	r := &result{failed: err != nil}
	r.Write(out)
	return r
}

func (b binary) ask(t *testing.T, run string, request property.Request) property.Reply {
	t.Helper()
	path := filepath.Join(t.TempDir(), "request.json")
	request.Reply = path + ".reply"
	if err := request.Save(path); err != nil {
		t.Fatal(err)
	}
	r := b.run(property.Env+"="+path, "-test.run", run)
	reply, err := request.ReadReply()
	if err != nil {
		t.Fatalf("%v\n%s", err, r)
	}
	return reply
}

func TestTargets(t *testing.T) {
	b := build(t)
	t.Run("which cases run", b.testWhichCasesRun)
	t.Run("failures", b.testFailures)
	t.Run("bubbles", b.testBubbles)
	t.Run("requests", b.testRequests)
	t.Run("promotion", b.testPromotion)
}

func (b binary) testWhichCasesRun(t *testing.T) {
	for _, c := range []struct{ env, run, want string }{
		{"", "FuzzPasses", `^-1 7 9 \d+ \d+ \d+`},
		{"", "TestOther/sub|FuzzPass(es|/)", `^-1 7 9 \d+`},
		{"GNAW_CASES=0", "FuzzPasses", `^-1 7 9$`},
		{"", "^FuzzPasses$/^seven$", `^7$`},
		{"GNAW_REPLAY=v1.BQA", "FuzzPasses", `^5$`},
	} {
		r := b.run(c.env, "-test.run", c.run)
		r.want(t, false)
		var cases []string
		for _, m := range regexp.MustCompile(`(?m)^case (\S+)`).FindAllStringSubmatch(r.String(), -1) {
			cases = append(cases, m[1])
		}
		if got := strings.Join(cases, " "); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s -run %s ran %s, want %s", c.env, c.run, got, c.want)
		}
	}
	b.run("", "-test.run", "FuzzPasses").want(t, false, "warning in FuzzPasses/unfit: the saved case no longer fits")
	b.run("", "-test.v", "-test.run", "FuzzPasses/unfit").want(t, false, "--- SKIP: FuzzPasses/unfit")
}

func (b binary) testFailures(t *testing.T) {
	b.run("", "-test.run", "FuzzAsserts").want(t, true, "failed on a saved case", "n = 6\n", "-run '^FuzzAsserts$'")
	b.run("", "-test.run", "FuzzPanics").want(t, true, "n = 6\n", "panic: runtime error: index out of range [6]", "FAIL\n")

	// One entry is not shrunk, and fails as a plain target would.
	r := b.run("", "-test.run", "FuzzAsserts/hundred")
	r.want(t, true, "n = 100\n", "targets_test.go:26: the values differ")
	if entries := regexp.MustCompile(`\w+\.go:\d+: `).FindAllString(r.String(), -1); len(entries) != 1 {
		t.Errorf("the output has the entries %q", entries)
	}
	b.run("", "-test.run", "FuzzPanics/hundred").want(t, true,
		"cleaned up", "n = 100\n", "panic: runtime error: index out of range [100]", "goroutine", "targets.explode")
}

func (b binary) testRequests(t *testing.T) {
	type summary struct {
		Input, Value string
		Failed, Done bool
	}
	for _, c := range []struct {
		run    string
		shrink time.Duration
		want   summary
	}{
		{"FuzzAsserts/hundred", 0, summary{"\x64\x00", "100", true, true}},
		{"FuzzAsserts/hundred", time.Minute, summary{"\x06\x00", "6", true, true}},
		{"FuzzPanics/hundred", time.Minute, summary{"\x06\x00", "6", true, true}},
		{"FuzzPasses/seven", time.Minute, summary{"\x07\x00", "7", false, true}},
		{"FuzzExits/hundred", 0, summary{"\x64\x00", "100", false, false}},
	} {
		reply := b.ask(t, c.run, property.Request{Shrink: c.shrink})
		if got := (summary{string(reply.Input), reply.Draws[0].Value, reply.Failed, reply.Done}); got != c.want {
			t.Errorf("%s with %v: got %+v, want %+v", c.run, c.shrink, got, c.want)
		}
	}
	reply := b.ask(t, "FuzzPasses", property.Request{Survey: [][]byte{{1}, {9}, {200}}})
	if reply.Cases != 2 || reply.Labels["large"] != 1 {
		t.Errorf("the survey is %+v", reply)
	}
}

// testPromotion compiles the options of a reply, and expects the same failure of them.
func (b binary) testPromotion(t *testing.T) {
	reply := b.ask(t, "FuzzEverything/long", property.Request{Shrink: time.Minute})
	options, err := format.Source([]byte(reply.Options[0]))
	if err != nil {
		t.Fatal(err)
	}
	const want = `fuzz.Example(
	fuzz.Value("booking", booking{team: "a", hours: []time.Duration{time.Duration(0)}}),
	fuzz.Choices("limit", "\x01"), // 1
	fuzz.Step("pay", fuzz.Value("amount", int64(1))),
	fuzz.Step("pay", fuzz.Value("amount", int64(1))),
)`
	if diff := cmp.Diff(want, string(options)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}

	var source strings.Builder
	source.WriteString("package targets\nimport \"testing\"\n")
	for _, path := range reply.Imports {
		fmt.Fprintf(&source, "import %q\n", path)
	}
	tests := map[string][]string{"TestOptions": reply.Options, "TestFallback": reply.Fallback}
	for name, options := range tests {
		fmt.Fprintf(&source, "func %s(t *testing.T) { fuzz.Check(t, everything, %s) }\n", name, strings.Join(options, ", "))
	}
	promoted := build(t, "-overlay", overlay(t, filepath.Join(targetsDir, "promoted_test.go"), source.String()))
	for name := range tests {
		promoted.run("", "-test.run", name).want(t, true, "the example at promoted_test.go", "paid 2\n")
	}
}

// overlay returns the path of an overlay that adds one file to a build.
func overlay(t *testing.T, name, content string) string {
	file := filepath.Join(t.TempDir(), "file")
	index, err := json.Marshal(map[string]map[string]string{"Replace": {name: file}})
	if err != nil {
		t.Fatal(err)
	}
	for path, data := range map[string][]byte{file: []byte(content), file + ".json": index} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return file + ".json"
}
