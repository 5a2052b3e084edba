package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/mutation"
	"github.com/gnaw-fuzz/gnaw/internal/testrun"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// pick takes n mutants at random, from each pair of operator and verdict in turn. An even draw would be mostly
// surviving strings of one table.
func pick(all []mutation.Mutant, n int) []mutation.Mutant {
	all = slices.Clone(all)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	taken, turn := map[string]int{}, map[string]int{}
	for _, m := range all {
		group := m.Operator + string(m.Status)
		turn[m.ID] = taken[group]
		taken[group]++
	}
	slices.SortStableFunc(all, func(a, b mutation.Mutant) int { return cmp.Compare(turn[a.ID], turn[b.ID]) })
	return all[:min(n, len(all))]
}

func verify(ctx context.Context, dir string, mutants []mutation.Mutant) error {
	agree := 0
	for _, m := range mutants {
		got, err := edit(ctx, dir, m)
		if err != nil {
			return err
		}
		if got == m.Status || got == mutation.Survived && m.Undetected() {
			agree++
		} else {
			fmt.Printf("  %s:%d %s: gnaw says %s, go test says %s\n", m.File, m.Line, m.Name, m.Status, got)
		}
	}
	fmt.Printf("  %d of %d verdicts equal those of editing the file %v\n", agree, len(mutants), mutation.Count(mutants))
	if agree < len(mutants) {
		return errors.New("some verdicts differ")
	}
	return nil
}

// edit makes a mutant's change on disk, and returns what go test makes of it.
func edit(ctx context.Context, dir string, m mutation.Mutant) (status mutation.Status, err error) {
	path := filepath.Join(dir, m.File)
	source, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.WriteFile(path, source, 0o600)) }()
	if err := os.WriteFile(path, []byte(m.Apply(string(source))), 0o600); err != nil {
		return "", err
	}
	r, err := testrun.RunOnce(ctx, proc.Spec{
		Path: "go", Args: []string{"test", "-vet=off", "-count=1", "-timeout=10s", m.Package}, Dir: dir, Memory: 4 << 30,
	}, testrun.Options{Timeout: 5 * time.Minute})
	switch says := func(text string) bool { return strings.Contains(r.Output, text) }; {
	case r.Code == 0:
		return mutation.Survived, err
	case says("[build failed]") || says("[setup failed]"):
		return mutation.Error, err
	case !says("--- FAIL") && (says("test timed out") || says("out of memory")):
		return mutation.Timeout, err
	}
	return mutation.Killed, err
}
