// Package gofuzz says which target owns the findings and the corpus of a package's go-fuzz functions.
package gofuzz

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/finding/replay"
	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// Find lists the owners in those of the packages that have a func Fuzz([]byte) int. A package's owner is the native
// target of raw bytes that filter selects, or its only one. With none, each function is its own owner.
// Finding nothing at all is an error.
func Find(ctx context.Context, ws *workspace.Workspace, patterns []string, filter *regexp.Regexp) (target.Listing, error) {
	patterns = ws.Tool.Patterns(patterns)
	functions, err := target.SearchGoFuzz(ctx, ws.Tool, patterns)
	if err != nil {
		return target.Listing{}, err
	}
	native, err := target.Search(ctx, ws.Tool, patterns)
	if err != nil {
		return target.Listing{}, err
	}
	l := target.Listing{Broken: functions.Broken}
	for _, first := range slices.CompactFunc(slices.Clone(functions.Targets), samePackage) {
		selected := func(targets []target.Target) []target.Target {
			return slices.DeleteFunc(slices.Clone(targets), func(t target.Target) bool {
				return !samePackage(t, first) || filter != nil && !t.Matches(filter)
			})
		}
		// Whether a native target owns the package cannot be told from tests that cannot be read.
		if i := slices.IndexFunc(native.Broken, func(b target.Broken) bool { return b.Package == first.Package }); i >= 0 {
			l.Broken = append(l.Broken, native.Broken[i])
			continue
		}
		switch owner, err := nativeOwner(ctx, ws, selected(native.Targets), filter != nil); {
		case err != nil:
			l.Broken = append(l.Broken, target.Broken{Package: first.Package, Err: err})
		case owner != nil:
			l.Targets = append(l.Targets, *owner)
		default:
			l.Targets = append(l.Targets, selected(functions.Targets)...)
		}
	}
	switch where := strings.Join(patterns, " "); {
	case len(l.Targets)+len(l.Broken) > 0:
		return l, nil
	case len(functions.Targets) > 0:
		return l, fmt.Errorf("--target %q names no go-fuzz function in %s, and no target of one []byte beside one", filter, where)
	default:
		return l, fmt.Errorf("no func Fuzz(data []byte) int in %s, and go-fuzz runs nothing else", where)
	}
}

func samePackage(a, b target.Target) bool { return a.Package == b.Package }

// nativeOwner returns the one target that takes raw bytes, or nil. One that the user has named may take a string.
func nativeOwner(ctx context.Context, ws *workspace.Workspace, targets []target.Target, named bool) (*target.Target, error) {
	var owner *target.Target
	var names []string
	for _, t := range targets {
		fits, err := takesRawBytes(ctx, ws, t, named && len(targets) == 1)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		} else if fits {
			owner, names = &t, append(names, t.Name)
		}
	}
	if len(names) > 1 {
		return nil, fmt.Errorf("%s each take a []byte: say with --target which one go-fuzz's inputs belong to", strings.Join(names, ", "))
	}
	return owner, nil
}

func takesRawBytes(ctx context.Context, ws *workspace.Workspace, t target.Target, orString bool) (bool, error) {
	runner, err := replay.New(ctx, ws, t, target.Conditions{Build: ws.Tool.Options})
	if err != nil {
		return false, err
	}
	defer runner.Close()
	signature, err := runner.Signature(ctx)
	if err != nil || !slices.Equal(signature, arg.Signature{arg.Bytes}) {
		return orString && slices.Equal(signature, arg.Signature{arg.String}), err
	}
	// A property's bytes encode its choices, and are not what the code under test sees.
	_, err = runner.Describe(ctx, corpus.Entry{corpus.ValueOf([]byte{})}, 0)
	if errors.Is(err, property.ErrNotProperty) {
		return true, nil
	}
	return false, err
}
