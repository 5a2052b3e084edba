package finding

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// KeptDir returns the directory in which a package keeps the findings that only gnaw can check. Go does not run its files.
func KeptDir(t target.Target) string { return filepath.Join(t.Dir, "testdata", "gnaw") }

// Kept returns the file that keeps a finding in the user's tree. It is stored data, and holds nothing of the machine.
func (f Finding) Kept() []byte {
	f.Frames = slices.DeleteFunc(slices.Clone(f.Frames), func(at detect.Frame) bool { return filepath.IsAbs(at.File) })
	if f.Schedule != nil {
		f.Schedule = &Schedule{Switches: f.Schedule.Switches, Unsteady: f.Schedule.Unsteady}
	}
	f.Message, f.Output, f.Introduced, f.Status = "", "", nil, Failing
	text, _ := json.MarshalIndent(stored(f), "", "\t") // It has been stored before.
	return append(text, '\n')
}

// readKept reads such a file.
func readKept(path string) (f Finding, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &f)
	}
	if err == nil && (!isID(f.ID) || len(f.Input) == 0 || !f.Pattern().Valid()) {
		err = errors.New("it holds no finding")
	}
	if err != nil {
		return f, fmt.Errorf("reading %s: %w", path, err)
	}
	return f, nil
}

// CheckKept runs the finding in a file of a [KeptDir].
func CheckKept(ctx context.Context, ws *workspace.Workspace, path string, given target.Conditions) (Verdict, error) {
	f, err := readKept(path)
	if err != nil {
		return Verdict{}, err
	}
	t, err := Locate(ctx, ws, f.Key(), f.Build)
	if err != nil {
		return Verdict{}, fmt.Errorf("%s: %w", path, err)
	}
	return Check(ctx, ws, t, f, given), nil
}

// withKept adds to some findings those that a target's package keeps, unless they are there.
func withKept(findings []Finding, t target.Target, warn func(string)) []Finding {
	files, _ := os.ReadDir(KeptDir(t)) // Most packages keep none.
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" {
			continue
		}
		if f, err := readKept(filepath.Join(KeptDir(t), file.Name())); err != nil {
			warn("skipping a file: " + err.Error())
		} else if !slices.ContainsFunc(findings, func(known Finding) bool { return known.ID == f.ID }) {
			findings = append(slices.Clip(findings), f)
		}
	}
	return findings
}
