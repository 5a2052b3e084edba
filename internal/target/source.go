package target

import (
	"bytes"
	"fmt"
	"go/ast"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// scan returns the functions in one of p's files that isTarget accepts, and the file's build constraint.
func scan(tool *toolchain.Tool, p toolchain.Package, path string, isTarget func(*ast.FuncDecl) bool) (targets []Target, needs string, err error) {
	text, err := tool.ReadFile(path)
	if err != nil || !bytes.Contains(text, []byte("Fuzz")) {
		return nil, "", err
	}
	file, err := gosrc.Parse(path, text)
	if err != nil {
		return nil, "", err
	}
	for _, fn := range file.Funcs() {
		if !isTarget(fn) {
			continue
		}
		t := Target{Key: Key{p.ImportPath, fn.Name.Name}, Dir: p.Dir, File: path, Line: file.Line(fn.Pos()), GoFuzz: gosrc.IsGoFuzz(fn)}
		if p.Module != nil {
			t.ModuleDir = p.Module.Dir
		}
		if fn.Doc != nil {
			for _, c := range fn.Doc.List {
				if strings.TrimSpace(c.Text) == GeneratedComment {
					t.Generated = true
				} else if err := t.setComment(c.Text); err != nil {
					return nil, "", fmt.Errorf("%s: %w", file.Position(c.Pos()), err)
				}
			}
		}
		targets = append(targets, t)
	}
	return targets, file.Constraint(), nil
}

// setComment applies a comment such as //gnaw:timeout=30s, and ignores any that is not gnaw's.
func (t *Target) setComment(comment string) error {
	setting, ok := strings.CutPrefix(comment, "//gnaw:")
	if !ok {
		return nil
	}
	name, value, _ := strings.Cut(setting, "=")
	if name = strings.TrimSpace(name); name == "detect" || name == "no-detect" {
		t.Detect.Set(value, name == "detect")
	} else if err := t.Limits.Set(name, strings.TrimSpace(value)); err != nil {
		return fmt.Errorf("%s: %w", strings.TrimSpace(comment), err)
	}
	return nil
}
