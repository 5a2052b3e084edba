package httpfuzz_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/httpfuzz"
	"github.com/gnaw-fuzz/gnaw/internal/property"
)

// plantBug is the environment variable that gives FuzzAsked's handler a bug.
const plantBug = "HTTPFUZZ_TEST_PLANT_BUG"

// FuzzAsked is the property that TestFindingReadsAsRequestsAndReplies asks about. Without the bug it must pass rather
// than skip: a run of this repository's targets fails if one of them cannot run.
func FuzzAsked(f *testing.F) {
	mux := http.NewServeMux()
	mux.Handle("/", answer(201, jsonType, `{"id":7,"key":"`+session+`"}`))
	if os.Getenv(plantBug) != "" {
		mux.HandleFunc("DELETE /", explode)
	}
	fuzz.Check(f, func(t *fuzz.T) {
		login := httpfuzz.Requests("POST /login", httpfuzz.Field("key", fuzz.OneOf(session))).Draw(t, "login")
		client := httpfuzz.NewClient(t, mux, httpfuzz.Options{Header: credentials})
		client.Do(login)
		deletions := httpfuzz.Requests("DELETE /notes/{{1.id}}", httpfuzz.Header("X-Why", fuzz.OneOf("old")))
		fuzz.Machine{
			Commands: []fuzz.Command{
				{Name: "page", Run: func(t *fuzz.T) {
					client.Do(httpfuzz.Request{Path: fmt.Sprint("/notes?page=", fuzz.OneOf(2).Draw(t, "n"))})
				}},
				{Name: "delete", Run: func(t *fuzz.T) { client.Do(deletions.Draw(t, "request")) }},
			},
			Observe: func(*fuzz.T) { client.Do(root) },
		}.Run(t)
	})
}

func TestFindingReadsAsRequestsAndReplies(t *testing.T) {
	dir := t.TempDir()
	entries, request := filepath.Join(dir, "testdata", "fuzz", "FuzzAsked"), property.Request{Reply: filepath.Join(dir, "reply")}
	const twoSteps = "go test fuzz v1\n" + `[]byte("\x01\x00\x01\x01")` + "\n"
	for _, err := range []error{
		os.MkdirAll(entries, 0o777), os.WriteFile(filepath.Join(entries, "case"), []byte(twoSteps), 0o666), request.Save(filepath.Join(dir, "request")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(binary, "-test.run=FuzzAsked/case")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), plantBug+"=1", property.Env+"="+filepath.Join(dir, "request"))
	output, _ := cmd.CombinedOutput()
	reply, err := request.ReadReply()
	if err != nil || !reply.Failed {
		t.Fatalf("the case did not fail: %v\n%s", err, output)
	}
	var got []string
	for _, d := range reply.Draws {
		got = append(got, d.Name+" = "+d.Value)
	}
	const created = `reply = 201 {"id":7,"key":"$HEADER_COOKIE"}`
	want := []string{
		`login = POST /login {"key":"$HEADER_COOKIE"}`, created,
		"step 1 = page(n: 2)", "request = GET /notes?page=2", created,
		"step 2 = DELETE /notes/7 [X-Why: old]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the draws are:\n%s", strings.Join(got, "\n"))
	}
	wantNoSecret(t, fmt.Sprint(string(output), reply.Options, reply.Fallback))
	if example := reply.Options[0]; !strings.Contains(example, `fuzz.Choices("login", "")`) || !strings.Contains(example, `Path: "/notes/{{1.id}}"`) {
		t.Errorf("the example is:\n%s", example)
	}
}
