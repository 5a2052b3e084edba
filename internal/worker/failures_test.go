package worker

import (
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/cause"
)

func TestFailedChecksDifferByLinesAndCause(t *testing.T) {
	const first = "a.go:7: no account 12\n"
	for _, tt := range []struct {
		output string
		isNew  bool
	}{
		{"a.go:7: no account 99\n", false},
		{first + first, false},
		{"a.go:70: no account 12\n", true},
		{"a.go:7: overdrawn by 12\n", true},
		{"a.go:5: 12\n" + first, true},
	} {
		f := failures{messages: cause.NewIndex([]cause.Message{cause.Parse("no account %d"), cause.Parse("overdrawn by %d")})}
		f.add(nil, nil, first)
		if isNew := f.add(nil, nil, tt.output) != nil; isNew != tt.isNew {
			t.Errorf("%q is new after %q: %v", tt.output, first, isNew)
		}
	}
}

func TestAPanicReadsAsTheRuntimePrintsIt(t *testing.T) {
	var f failures
	defer func() {
		got := f.add(nil, f.catch(recover()), "logged\n").Output
		if !strings.HasPrefix(got, "logged\npanic: two\n\tlines\n\ngoroutine ") || !strings.Contains(got, t.Name()+"(") {
			t.Errorf("the output is:\n%s", got)
		}
	}()
	panic("two\nlines")
}
