package importer

import (
	"context"
	"fmt"
	"slices"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

const layoutAdvice = "say which builder wrote it with --layout: raw for `gnaw build` and go-fuzz, " +
	"v1 for compile_native_go_fuzzer, v2 for compile_native_go_fuzzer_v2"

// decodeCrasher returns the arguments that a raw crasher stands for, or nil if it fails in no layout.
// No file records its layout, so it is replayed in each, and only the right one is expected to fail.
func (s *targetImport) decodeCrasher(ctx context.Context, it item) (corpus.Entry, error) {
	layout := s.in.Layout
	if layout == "" {
		failing, oneBug, err := s.failingLayouts(ctx, it)
		switch {
		case err != nil || len(failing) == 0:
			return nil, err
		case len(failing) > 1 && (failing[0] != Raw || !oneBug):
			return nil, fmt.Errorf("%s fails in the layouts %s: %s", it.shown, join(failing, " and "), layoutAdvice)
		case len(failing) == 1 && !slices.Contains(s.proven, failing[0]):
			s.proven = append(s.proven, failing[0])
		}
		layout = failing[0]
	}
	s.Layout = layout
	return layout.Decode(it.raw, s.signature), nil
}

// failingLayouts returns the layouts in which a crasher fails, and whether it is by the same bug in all.
func (s *targetImport) failingLayouts(ctx context.Context, it item) (failing []Layout, oneBug bool, err error) {
	if slices.Contains(s.signature, arg.Bytes) {
		// The binaries of `gnaw build` and go-fuzz leave a []byte no spare capacity, and some bugs need that.
		if err := s.runner.Clip(ctx); err != nil {
			return nil, false, err
		}
	}
	var first *detect.Failure
	oneBug = true
	for _, l := range layouts {
		input := l.Decode(it.raw, s.signature)
		if input == nil {
			continue
		}
		outcome, err := s.runner.Run(ctx, input)
		switch {
		case err != nil:
			return nil, false, err
		case len(outcome.Failures) == 0:
			continue
		case l == Raw && it.origin == own:
			return []Layout{Raw}, true, nil
		case first == nil:
			first = &outcome.Failures[0]
		}
		failing, oneBug = append(failing, l), oneBug && first.Same(outcome.Failures[0])
	}
	return failing, oneBug, nil
}

// layoutOf returns the layout of a raw file that does not fail, and so cannot tell its own.
func (s *targetImport) layoutOf(it item) (Layout, error) {
	lone := len(s.signature) == 1 && s.signature[0].Width() == 0
	switch {
	case s.in.Layout != "":
		return s.in.Layout, nil
	case len(s.proven) == 1:
		return s.proven[0], nil
	case len(s.proven) == 0 && (it.origin == own || it.origin == unnamed && lone):
		return Raw, nil
	}
	return "", fmt.Errorf("%s does not fail, so replay cannot tell its layout: %s", it.shown, layoutAdvice)
}
