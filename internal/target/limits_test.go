package target

import (
	"strings"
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
		var got Target
		if err := got.setComment(comment); err != nil || got.Limits != want {
			t.Errorf("%s gives %+v, %v; want %+v", comment, got, err, want)
		}
	}
	for want, settings := range map[string][]string{
		"want a positive duration":                  {"timeout", "timeout=0s", "timeout=-1s", "timeout=10"},
		"want a size of 64MiB or more":              {"memory=63MiB", "memory=8EiB"},
		"want a size from 1 to 64MiB":               {"max-len=0", "max-len=65MiB"},
		"the settings are timeout, memory, max-len": {"speed=1"},
	} {
		for _, setting := range settings {
			var got Target
			if err := got.setComment("//gnaw:" + setting); err == nil || !strings.Contains(err.Error(), want) || got.Limits != (Limits{}) {
				t.Errorf("%s gives %+v, %v; want an error with %q", setting, got, err, want)
			}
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
	stored := Conditions{Limits{time.Second, 1 << 30, 10}, toolchain.Options{Tags: "old", Race: true}, Args{"-old"}, nil}
	if diff := cmp.Diff(stored, Conditions{}.Or(stored)); diff != "" {
		t.Errorf("with nothing set (-want +got):\n%s", diff)
	}
	given := Conditions{Limits{MaxLen: 20}, toolchain.Options{Tags: "new"}, Args{"-new"}, nil}
	want := Conditions{Limits{time.Second, 1 << 30, 20}, toolchain.Options{Tags: "new", Race: true}, Args{"-new"}, nil}
	if diff := cmp.Diff(want, given.Or(stored)); diff != "" {
		t.Errorf("with some set (-want +got):\n%s", diff)
	}
}

func TestACommentBeatsTheFlagThatSwitchesItsKind(t *testing.T) {
	var commented Target
	for _, comment := range []string{"//gnaw:no-detect=slow, leak", "//gnaw:detect=memory"} {
		if err := commented.setComment(comment); err != nil {
			t.Fatal(err)
		}
	}
	got := Conditions{Detect: Switches{"slow": true, "memory": false, "fatal": false}}.For(commented).Detect
	if diff := cmp.Diff(Switches{"slow": false, "leak": false, "memory": true, "fatal": false}, got); diff != "" {
		t.Error(diff)
	}
}
