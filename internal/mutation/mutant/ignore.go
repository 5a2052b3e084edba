package mutant

import (
	"errors"
	"fmt"
	"go/ast"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

var ignoreComment = regexp.MustCompile(`^//\s*gnaw:ignore(?:\s+(\S+)(.*)|\s*)$`)

// applyIgnores marks the mutants that the file's comments name, and returns an error for each comment that names none.
func applyIgnores(file *gosrc.File, mutants []*Mutant, want func(line int) bool) (errs []error) {
	for _, group := range file.Syntax.Comments {
		for _, c := range group.List {
			match := ignoreComment.FindStringSubmatch(c.Text)
			line := subjectLine(file, c, group)
			if match == nil || !want(line) {
				continue
			}
			if err := ignore(mutants, line, match[1], strings.TrimSpace(match[2])); err != nil {
				errs = append(errs, fmt.Errorf("%s:%d: %w", filepath.Base(file.Path), file.Line(c.Pos()), err))
			}
		}
	}
	return errs
}

// subjectLine returns the line that a comment is about: its own if it follows code, or else the one below its group.
func subjectLine(f *gosrc.File, c *ast.Comment, group *ast.CommentGroup) int {
	at := f.Position(c.Pos())
	if strings.TrimSpace(f.Source[at.Offset-(at.Column-1):at.Offset]) != "" {
		return at.Line
	}
	return f.Line(group.End()) + 1
}

func ignore(mutants []*Mutant, line int, name, reason string) error {
	if reason == "" {
		return errors.New("//gnaw:ignore needs a change and a reason, as in `//gnaw:ignore boundary both sides give zero`")
	}
	var names []string
	for _, m := range mutants {
		if m.Line != line {
			continue
		}
		if m.Name == name {
			m.Ignored = reason
			return nil
		}
		names = append(names, m.Name)
	}
	if names == nil {
		return fmt.Errorf("//gnaw:ignore names the change %q, but line %d has no mutant", name, line)
	}
	return fmt.Errorf("//gnaw:ignore names the change %q, but line %d has only %s", name, line, strings.Join(names, ", "))
}
