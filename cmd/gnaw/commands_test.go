package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// commands are what scripts have besides testscript's own.
var commands = map[string]func(*testscript.TestScript, bool, []string){
	"exits":   command("CODE PROGRAM ARGS...", exits),
	"refuses": command("REGEXP ARGS...", refuses),
	"kills":   command("REGEXP ARGS...", kills),
	"capture": command("NAME REGEXP", capture),
	"copy":    command("FROM TO", copyTree),
	"zip":     command("ARCHIVE DIR", zipTree),
	"windows": command("FILES...", saveAsOnWindows),
	"await":   command("FILE", await),
	"ended":   command("FILE", ended),
}

// command checks a command's arguments against its usage.
func command(usage string, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		want, open := len(strings.Fields(usage)), strings.HasSuffix(usage, "...")
		if negated || !open && len(args) != want || len(args) < want-1 {
			ts.Fatalf("the arguments are %s, and there is no negation", usage)
		}
		run(ts, args)
	}
}

// exits is like exec, for a program that must end with exactly the given code.
func exits(ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// progressLine is what a slow machine adds to a run's messages.
var progressLine = regexp.MustCompile(`(?m)^gnaw: \d+s: .*\n`)

// refuses runs gnaw, which must exit with 2 and print nothing but one line that matches.
func refuses(ts *testscript.TestScript, args []string) {
	exits(ts, append([]string{"2", "gnaw"}, args[1:]...))
	stderr := progressLine.ReplaceAllString(ts.ReadFile("stderr"), "")
	if !regexp.MustCompile(`\Agnaw: .*`+args[0]+`.*\n\z`).MatchString(stderr) || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want only one line on stderr, which matches %#q", args[0])
	}
}

// kills runs gnaw mutate, which must exit with 0, until its output matches. Since --fuzz takes a time and no count, each
// try gets more of it, up to what only a broken search would need.
func kills(ts *testscript.TestScript, args []string) {
	want := regexp.MustCompile("(?m)" + args[0])
	for limit := 200 * time.Millisecond; limit < time.Minute; limit *= 4 {
		exits(ts, append([]string{"0", "gnaw", "mutate", "--fuzz", limit.String()}, args[1:]...))
		if want.MatchString(ts.ReadFile("stdout")) {
			return
		}
	}
	ts.Fatalf("no run prints %#q", args[0])
}

// capture sets a variable to the first group that an expression matches in the last stdout.
func capture(ts *testscript.TestScript, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no group of %#q matches stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func copyTree(ts *testscript.TestScript, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// saveAsOnWindows gives files a byte order mark and CRLF.
func saveAsOnWindows(ts *testscript.TestScript, files []string) {
	for _, name := range files {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte("\ufeff"+strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o666))
	}
}

// await waits until a file exists.
func await(ts *testscript.TestScript, args []string) {
	if !eventually(func() bool { _, err := os.Stat(ts.MkAbs(args[0])); return err == nil }) {
		ts.Fatalf("%s never appeared", args[0])
	}
}

// ended checks that the process whose ID a file holds is gone.
func ended(ts *testscript.TestScript, args []string) {
	pid, err := strconv.Atoi(ts.ReadFile(args[0]))
	ts.Check(err)
	if p, err := os.FindProcess(pid); err == nil && p.Signal(syscall.Signal(0)) == nil {
		ts.Fatalf("process %d lives on", pid)
	}
}

// eventually waits for a condition, long enough for a cold build on a busy machine.
func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(5 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// zipTree packs what a directory holds, as GitHub packs an artifact.
func zipTree(ts *testscript.TestScript, args []string) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	ts.Check(w.AddFS(os.DirFS(ts.MkAbs(args[1]))))
	ts.Check(w.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), archive.Bytes(), 0o666))
}
