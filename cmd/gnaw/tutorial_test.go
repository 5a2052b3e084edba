//go:build integration

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// fenced matches a block of a page, with the paragraph before it.
	fenced   = regexp.MustCompile("(?s)((?:[^\n`][^\n]*\n|`[^`][^\n]*\n)*)\n```(go|console)\n(.*?)```\n")
	fileName = regexp.MustCompile("`(\\w+\\.go)`")
	// shownID matches a finding's ID on the page, and its prefix in a command.
	shownID = regexp.MustCompile(`f85c(8f8dfd4f)?`)
)

// TestTutorial follows docs/tutorial.md: it saves each Go block, runs each command, and compares what that prints.
func TestTutorial(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	r := reader{T: t, dir: t.TempDir()}
	repo, err := filepath.Abs("../..")
	r.check(err)
	r.check(os.Symlink(repo, filepath.Join(r.dir, "gnaw")))

	blocks := fenced.FindAllStringSubmatch(string(page), -1)
	if want := strings.Count(string(page), "\n```") / 2; len(blocks) != want {
		t.Fatalf("only %d of the page's %d blocks are go or console", len(blocks), want)
	}
	for _, block := range blocks {
		paragraph, language, text := block[1], block[2], block[3]
		if language == "go" {
			r.save(paragraph, text)
			continue
		}
		for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
			command, output, _ := strings.Cut(strings.TrimSuffix(step, "\n"), "\n")
			r.run(command, output)
		}
	}
}

// reader does as the page says.
type reader struct {
	*testing.T
	dir string
	id  string // what this run calls the page's finding
}

func (r *reader) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// save writes code to the file that the paragraph names. Code without a package clause replaces one function.
func (r *reader) save(paragraph, code string) {
	name := fileName.FindStringSubmatch(paragraph)
	if name == nil {
		r.Fatalf("no file is named before:\n%s", code)
	}
	path := filepath.Join(r.dir, name[1])
	if !strings.HasPrefix(code, "package ") {
		old, err := os.ReadFile(path)
		r.check(err)
		signature, _, _ := strings.Cut(code, "\n")
		before, function, _ := strings.Cut(string(old), signature)
		_, after, _ := strings.Cut(function, "\n}\n")
		code = before + code + after
	}
	r.check(os.WriteFile(path, []byte(code), 0o666))
}

func (r *reader) run(command, shown string) {
	if dir, ok := strings.CutPrefix(command, "cd "); ok {
		r.dir = filepath.Join(r.dir, dir)
		return
	}
	cmd := exec.Command("sh", "-c", shownID.ReplaceAllString(command, r.id))
	cmd.Dir = r.dir
	output, err := cmd.CombinedOutput()
	fails := strings.Contains(shown, "--- FAIL") || strings.Contains(command, "--fail-fast")
	if code := cmd.ProcessState.ExitCode(); fails && code != 1 || !fails && code != 0 {
		r.Fatalf("$ %s\n%s\nended with: %v", command, output, err)
	}
	match := outputPattern(shown).FindSubmatch(output)
	if match == nil {
		r.Fatalf("$ %s\n%s\nbut the page shows:\n%s", command, output, shown)
	}
	if r.id == "" && len(match) > 1 {
		r.id = string(match[1])
	}
}

// outputPattern lets "..." stand for any lines if it is a line of its own, and otherwise for the rest of one.
func outputPattern(shown string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line = strings.TrimSuffix(line, "\n"); line == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*") + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + shownID.ReplaceAllString(pattern.String(), "([0-9a-f]{12})") + `\z`)
}
