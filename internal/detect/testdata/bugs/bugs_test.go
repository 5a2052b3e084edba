package bugs

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"
)

func checkEmpty(t *testing.T, s string) {
	t.Helper()
	if s != "" {
		t.Errorf("not empty: %s", s)
	}
}

func FuzzBug(f *testing.F) {
	debug.SetMaxStack(1 << 20)
	f.Fuzz(func(t *testing.T, shape, s string) {
		switch shape {
		case "inlined":
			Inlined(s)
		case "generic":
			new(Stack[string]).Top()
		case "closure":
			Closure(s)
		case "twins":
			Twins(s)
		case "say":
			Say(s)
		case "print and say":
			fmt.Print(s)
			Say(s)
		case "rethrow":
			Rethrow(s)
		case "must":
			Must(s)
		case "background":
			Background(s)
		case "panic in subtest":
			t.Run(s, func(*testing.T) { Say(s) })
		case "panic in cleanup":
			t.Cleanup(func() { Say(s) })
		case "recovered":
			defer func() { t.Fatalf("panic: %v\n\n%s", recover(), debug.Stack()) }()
			Inlined(s)
		case "fatal":
			fmt.Print(s)
			t.Log("before")
			defer t.Log("after")
			t.Fatalf("got %s", s)
		case "helper":
			checkEmpty(t, s)
		case "helper again":
			checkEmpty(t, s+s)
		case "fatal in subtest":
			t.Run(s, func(t *testing.T) { t.Fatal("in a subtest") })
		case "error in cleanup":
			t.Cleanup(func() { t.Error("in a cleanup") })
		case "fail":
			t.Fail()
		case "log and fail":
			t.Log("gave up on", s)
			t.FailNow()
		case "recurse":
			Recurse(s)
		case "unlock":
			Unlock()
		case "spin":
			Spin(s)
		case "idle":
			Idle(s)
		case "block":
			Block()
		case "hoard":
			Hoard(s)
		case "quit":
			Quit(s)
		case "print and exit":
			fmt.Println(s)
			os.Exit(4)
		}
	})
}
