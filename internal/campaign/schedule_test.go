package campaign

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/engine"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/build"
)

func TestWorkersBuildDifferentPackages(t *testing.T) {
	c := &campaign{Options: Options{Workers: 4, Budget: Budget{Time: time.Minute}}, elapsed: make([]time.Duration, 4)}
	for _, key := range []target.Key{{Package: "a", Name: "1"}, {Package: "a", Name: "2"}, {Package: "b", Name: "1"}, {Package: "c", Name: "1"}} {
		c.runs = append(c.runs, &run{c: c, engine: fake, Status: Status{Key: key}})
	}
	var got []string
	for worker := range c.Workers {
		r, _ := c.next(worker)
		got = append(got, r.Package+r.Name)
	}
	if want := []string{"a1", "b1", "c1", "a2"}; !slices.Equal(got, want) {
		t.Errorf("the workers took %q, want %q", got, want)
	}
}

// A buildingFuzzer asks for its binary before each turn, as gnaw's engine does.
type buildingFuzzer struct {
	engine.Fuzzer
	build func() error
}

func (f buildingFuzzer) Fuzz(ctx context.Context, turn engine.Turn) (engine.Report, error) {
	if err := f.build(); err != nil {
		return engine.Report{}, err
	}
	return f.Fuzzer.Fuzz(ctx, turn)
}

func TestBinariesOfManyTargetsGoOnceTheyAreDone(t *testing.T) {
	var many []string
	for i := range maxIdleWorkers + 1 {
		many = append(many, fmt.Sprint(i))
	}
	// Of 66 targets, each has the time for this many turns of 8 s.
	turns := func(n float64) Budget { return Budget{Time: time.Duration(n * 66 * 8 * float64(time.Second))} }
	for _, tt := range []struct {
		name   string
		budget Budget
		later  string // the target of the package that comes after those
		builds int    // of the first package
		kept   bool   // while the later one has its first turn
	}{
		{"one turn each", turns(0.5), "A", 1, false},
		{"a count", Budget{Inputs: 1}, "A", 1, false},
		{"several turns each", turns(3), "A", 1, true},
		{"time is left over", turns(0.5), "Dies", 2, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			ws := openModule(t, many...)
			if err := os.CopyFS(ws.Tool.Root, fstest.MapFS{"later/m_test.go": {Data: targetsNamed(tt.later)}}); err != nil {
				t.Fatal(err)
			}
			var last string
			var builds int
			building := fake
			building.Open = func(ctx context.Context, job engine.Job) (engine.Fuzzer, error) {
				fuzzer, err := fake.Open(ctx, job)
				if job.Target.Package == "m/later" {
					if _, err := os.Stat(last); (err == nil) != tt.kept {
						t.Errorf("looking for the first binary gives %v, want it kept: %v", err, tt.kept)
					}
					return fuzzer, err
				}
				return buildingFuzzer{fuzzer, func() error {
					binary, err := ws.Builder.Build(ctx, job.Target, build.Recipe{Name: build.WorkerRecipe})
					if binary != last {
						last, builds = binary, builds+1
					}
					if err == nil {
						_, err = os.Stat(binary)
					}
					return err
				}}, err
			}
			got, _ := runIn(t, ws, Options{Engine: building, Workers: 1, Budget: tt.budget})
			for _, name := range many {
				if got[name].Error != "" {
					t.Fatal(got[name].Error)
				}
			}
			if builds != tt.builds {
				t.Errorf("it was built %d times, want %d", builds, tt.builds)
			}
		})
	}
}
