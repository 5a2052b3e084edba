// Package bugs fails in the many shapes that a traceback can take.
package bugs

import (
	"errors"
	"log"
	"os"
	"sync"
)

func at(s string, i int) byte { return s[i] }

// Inlined fails in a function that has no frame of its own.
func Inlined(s string) byte { return at(s, len(s)) }

// A Stack has a generic method that fails.
type Stack[T any] struct{ items []T }

// Top fails on an empty stack.
func (s *Stack[T]) Top() T { return s.items[len(s.items)-1] }

// Closure fails in a function literal.
func Closure(s string) {
	var seen map[string]bool
	mark := func() { seen[s] = true }
	mark()
}

// Twins has two bugs on lines that read alike.
func Twins(s string) {
	if s == "first" {
		panic("bad")
	}
	if s == "second" {
		panic("bad")
	}
}

// Say panics with its input.
func Say(s string) {
	if s != "" {
		panic("said " + s)
	}
}

// Rethrow turns a panic into another.
func Rethrow(s string) {
	defer func() {
		if r := recover(); r != nil {
			panic(r)
		}
	}()
	Inlined(s)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// Must has two bugs behind one helper.
func Must(s string) {
	if s == "open" {
		must(errors.New("cannot open"))
	}
	must(errors.New("cannot close"))
}

// Background fails in a goroutine that no test started.
func Background(s string) {
	go func() { Say(s) }()
	select {}
}

func even(n int) int { return odd(n+1) + 1 }
func odd(n int) int  { return even(n+1) + 1 }

// Recurse enters a cycle at either of its functions.
func Recurse(s string) int {
	if len(s)%2 == 0 {
		return even(0)
	}
	return odd(0)
}

// Unlock fails in a way that cannot be recovered.
func Unlock() {
	var mu sync.Mutex
	mu.Unlock()
}

// Spin never leaves its loop, and spends its time in other functions.
func Spin(s string) {
	for s != "" {
		Twins(s + "?")
	}
}

// Block waits for ever.
func Block() { <-make(chan int) }

// Hoard asks for more memory than any limit of the tests allows.
func Hoard(s string) []byte { return make([]byte, len(s)<<32) }

// Quit ends the process.
func Quit(s string) {
	switch s {
	case "zero":
		os.Exit(0)
	case "three":
		os.Exit(3)
	}
	log.Fatalf("bad header %q", s)
}

// Idle has a loop to which the compiler gives no line. Inlined, half of it would take the place of whatever code
// happens to lie before it.
//
//go:noinline
func Idle(s string) {
	if s == "a" {
		for {
		}
	}
}
