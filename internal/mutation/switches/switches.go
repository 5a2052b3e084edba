// Package switches turns one mutant on inside a program that holds them all.
//
// This file is copied into the user's module, so it keeps to Go 1.18 and the standard library. Being a package of its
// own, it is initialized before any variable of the package under test, and none of the user's names can shadow its.
package switches

import (
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
)

// dir holds the files below. It is filled in for each build: unlike the environment, that reaches every child process.
const dir = ""

const (
	// SettingsFile holds three numbers: the mutant to turn on, from 1; the steps after which to end the process; and,
	// to ask for a trace, the number of the last mutant. Zero means none.
	SettingsFile = "settings"
	// TraceFile gains a line for each mutant reached, and for the steps taken, negated.
	TraceFile = "trace"
)

// OutOfSteps is the last line of a process that ran out of steps.
const OutOfSteps = "gnaw: the mutant ran out of steps"

// True turns a bool into an untyped boolean when compared with it, and so into any named boolean type.
const True = true

// maxStack ends an endless recursion in a sixteenth of the time and memory that Go's 1 GB would take.
const maxStack = 64 << 20

var (
	active int
	trace  *os.File
	seen   []uint32

	// A step is a turn of a loop or a use of a switch. Unlike time, steps do not depend on the machine's load.
	// Goroutines may lose each other's counts, which only delays the limit.
	steps, checkpoint int64
)

func init() {
	if dir == "" {
		return // This is gnaw itself.
	}
	text, err := os.ReadFile(dir + "/" + SettingsFile)
	if err != nil {
		panic(err)
	}
	var settings [3]int64
	for i, field := range strings.Fields(string(text)) {
		settings[i], _ = strconv.ParseInt(field, 10, 64) // gnaw wrote it.
	}
	active, checkpoint = int(settings[0]), settings[1]
	if last := settings[2]; last > 0 {
		// The mode is target.OwnFileMode, with which a generated target's guard lets the call through.
		if trace, err = os.OpenFile(dir+"/"+TraceFile, os.O_WRONLY|os.O_APPEND, 0o001); err != nil {
			panic(err)
		}
		seen, checkpoint = make([]uint32, last+1), 1024
	}
	if active != 0 || trace != nil {
		debug.SetMaxStack(maxStack)
	}
}

// On reports whether mutant n is the one switched on.
//
//go:noinline
func On(n int) bool {
	if n != active && trace == nil {
		return false
	}
	Step()
	if trace != nil && atomic.LoadUint32(&seen[n]) == 0 {
		atomic.StoreUint32(&seen[n], 1)
		record(int64(n))
	}
	return n == active
}

// Step counts one step.
//
//go:norace
func Step() {
	if steps++; steps == checkpoint {
		passCheckpoint()
	}
}

//go:norace
func passCheckpoint() {
	if trace == nil {
		_, _ = os.Stderr.WriteString("\n" + OutOfSteps + "\n")
		os.Exit(3)
	}
	// A test binary has no hook at its exit, so the trace gets an upper bound each time the count doubles.
	checkpoint = 2 * steps
	record(-checkpoint)
}

func record(n int64) {
	var buf [24]byte
	if _, err := trace.Write(append(strconv.AppendInt(buf[:0], n, 10), '\n')); err != nil {
		panic(err)
	}
}

type (
	integer interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
	}
	numeric interface {
		integer | ~float32 | ~float64 | ~complex64 | ~complex128
	}
	ordered interface {
		integer | ~float32 | ~float64 | ~string
	}
)

// Pick returns a constant, or what mutant n makes of it.
//
//go:noinline
func Pick[T any](n int, original, mutated T) T {
	if On(n) {
		return mutated
	}
	return original
}

// Not returns b, or !b under mutant n.
func Not[T ~bool](n int, b T) T { return b != T(On(n)) }

// Neg returns x, or -x under mutant n.
func Neg[T numeric](n int, x T) T { return Pick(n, x, -x) }

// Add returns a + b, or a - b under mutant n.
func Add[T numeric](n int, a, b T) T { return Pick(n, a+b, a-b) }

// Sub returns a - b, or a + b under mutant n.
func Sub[T numeric](n int, a, b T) T { return Pick(n, a-b, a+b) }

// Mul returns a * b, or a / b under mutant n.
func Mul[T numeric](n int, a, b T) T {
	if On(n) {
		return a / b
	}
	return a * b
}

// Quo returns a / b, or a * b under mutant n.
func Quo[T numeric](n int, a, b T) T {
	if On(n) {
		return a * b
	}
	return a / b
}

// Rem returns a % b, or a * b under mutant n.
func Rem[T integer](n int, a, b T) T {
	if On(n) {
		return a * b
	}
	return a % b
}

// And returns a & b, or a | b under mutant n.
func And[T integer](n int, a, b T) T { return Pick(n, a&b, a|b) }

// Or returns a | b, or a & b under mutant n.
func Or[T integer](n int, a, b T) T { return Pick(n, a|b, a&b) }

// Xor returns a ^ b, or a & b under mutant n.
func Xor[T integer](n int, a, b T) T { return Pick(n, a^b, a&b) }

// AndNot returns a &^ b, or a & b under mutant n.
func AndNot[T integer](n int, a, b T) T { return Pick(n, a&^b, a&b) }

// Shl returns a << b, or a >> b under mutant n.
func Shl[T, S integer](n int, a T, b S) T { return Pick(n, a<<b, a>>b) }

// Shr returns a >> b, or a << b under mutant n.
func Shr[T, S integer](n int, a T, b S) T { return Pick(n, a>>b, a<<b) }

// Lss returns a < b, or a <= b under mutant n.
func Lss[T ordered](n int, a, b T) bool { return Pick(n, a < b, a <= b) }

// Leq returns a <= b, or a < b under mutant n.
func Leq[T ordered](n int, a, b T) bool { return Pick(n, a <= b, a < b) }

// Gtr returns a > b, or a >= b under mutant n.
func Gtr[T ordered](n int, a, b T) bool { return Pick(n, a > b, a >= b) }

// Geq returns a >= b, or a > b under mutant n.
func Geq[T ordered](n int, a, b T) bool { return Pick(n, a >= b, a > b) }
