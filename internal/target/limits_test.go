package target

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

func TestLimitComments(t *testing.T) {
	for comment, want := range map[string]Limits{
		"//gnaw:timeout=1m30s":   {Timeout: 90 * time.Second},
		"//gnaw:memory = 64MiB ": {Memory: 64 << 20},
		"//gnaw:max-len=1":       {MaxLen: 1},
		"//gnaw:max-len=64MiB":   {MaxLen: 64 << 20},
		"// gnaw:timeout=1s":     {},
		"//go:noinline":          {},
	} {
		var got Limits
		if err := got.setComment(comment); err != nil || got != want {
			t.Errorf("%s gives %+v, %v; want %+v", comment, got, err, want)
		}
	}
	for _, setting := range []string{
		"timeout", "timeout=0s", "timeout=-1s", "timeout=10", "memory=63MiB", "memory=8EiB", "max-len=0", "max-len=65MiB", "speed=1",
	} {
		var got Limits
		if err := got.setComment("//gnaw:" + setting); err == nil || got != (Limits{}) {
			t.Errorf("%s gives %+v, %v; want an error", setting, got, err)
		}
	}
}

func TestCommentsBeatFlagsWhichBeatDefaults(t *testing.T) {
	flags := Conditions{Limits: Limits{Timeout: time.Second, Memory: 1 << 30}}
	got := flags.For(Target{Limits: Limits{Timeout: time.Minute}}).Limits
	if want := (Limits{Timeout: time.Minute, Memory: 1 << 30, MaxLen: 1 << 20}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOrFillsInOnlyWhatIsUnset(t *testing.T) {
	stored := Conditions{Limits{time.Second, 1 << 30, 10}, toolchain.Options{Tags: "old", Race: true}, Args{"-old"}}
	if diff := cmp.Diff(stored, Conditions{}.Or(stored)); diff != "" {
		t.Errorf("with nothing set (-want +got):\n%s", diff)
	}
	given := Conditions{Limits{MaxLen: 20}, toolchain.Options{Tags: "new"}, Args{"-new"}}
	want := Conditions{Limits{time.Second, 1 << 30, 20}, toolchain.Options{Tags: "new", Race: true}, Args{"-new"}}
	if diff := cmp.Diff(want, given.Or(stored)); diff != "" {
		t.Errorf("with some set (-want +got):\n%s", diff)
	}
}
