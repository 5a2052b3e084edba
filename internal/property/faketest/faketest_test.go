package faketest

import "testing"

func TestFatalEndsTheTestAndRunsItsDeferredCalls(t *testing.T) {
	got := Run(func(tb testing.TB) {
		defer tb.Logf("deferred")
		tb.Logf("step %d", 1)
		tb.Fatal("100% wrong")
		tb.Logf("not reached")
	})
	if want := "step 1\n100% wrong\ndeferred\n"; !got.failed || got.String() != want {
		t.Errorf("failed = %v with the log %q, want a failure with %q", got.failed, got, want)
	}
}

// Other packages' tests assert through these two methods, so neither may accept too much.
func TestRequirements(t *testing.T) {
	passing := Run(func(tb testing.TB) { tb.Logf("one two") })
	failing := Run(func(tb testing.TB) { tb.Fatalf("one two") })
	for _, tt := range []struct {
		name    string
		require func(testing.TB, ...string)
		texts   []string
		met     bool
	}{
		{"a pass", passing.Passed, []string{"one", "two"}, true},
		{"a failure", failing.FailedWith, []string{"one", "two"}, true},
		{"no pass", failing.Passed, nil, false},
		{"no failure", passing.FailedWith, nil, false},
		{"a missing text", passing.Passed, []string{"three"}, false},
		{"another order", failing.FailedWith, []string{"two", "one"}, false},
		{"a text twice", passing.Passed, []string{"one", "one"}, false},
	} {
		if got := Run(func(tb testing.TB) { tt.require(tb, tt.texts...) }); got.failed == tt.met {
			t.Errorf("%s: failed = %v, with the log %q", tt.name, got.failed, got)
		}
	}
}
