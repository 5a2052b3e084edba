package detect_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain/proc"
)

// Whatever a process prints, its failure gets a name that is bounded and that survives being stored.
func FuzzName(f *testing.F) {
	diagnoser := detect.NewDiagnoser(&toolchain.Tool{Root: "/module", GOROOT: "/goroot"})
	f.Fuzz(func(t *testing.T, output string, code int8, timedOut bool) {
		c := diagnoser.Diagnose(detect.Run{Target: target.Target{Dir: "/module"}, Result: proc.Result{Output: output, Code: int(code), TimedOut: timedOut}})[0]
		if c.Title == "" || !strings.HasPrefix(c.Bug, string(c.Kind)+"|") || !utf8.ValidString(c.Output) {
			t.Errorf("named it %+v", c)
		}
		if c.Kind.Detector().Slow && !timedOut {
			t.Errorf("a process that ended in time is a hang: %+v", c)
		}
		var stored detect.Failure
		if data, err := json.Marshal(c); err != nil || json.Unmarshal(data, &stored) != nil || stored.Bug != c.Bug {
			t.Errorf("the bug %q is stored as %q (error %v)", c.Bug, stored.Bug, err)
		}
	})
}
