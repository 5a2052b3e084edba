// Package fuzz states a property once, and runs it under go test, go test
// -fuzz and gnaw run.
//
// A property is a function that draws named values from generators and then
// asserts, as any test does:
//
//	func FuzzSplit(f *testing.F) {
//		fuzz.Check(f, func(t *fuzz.T) {
//			total := fuzz.Int(0, 100_000).Draw(t, "total")
//			players := fuzz.Int(1, 22).Draw(t, "players")
//			if got := sum(Split(total, players)); got != total {
//				t.Fatalf("the parts sum to %d", got)
//			}
//		})
//	}
//
// Plain go test runs the property's examples, its saved cases and then random
// cases, and shrinks a failure to the simplest case that fails in the same
// place. A fuzzer searches the same generators, guided by coverage.
//
// A property must take all its randomness from its draws, and must not depend
// on earlier cases.
//
// # Environment
//
//	GNAW_CASES        the number of random cases; 0 runs only examples and saved cases
//	GNAW_SEED         the seed of the random cases; without it each run has a new one
//	GNAW_REPLAY       one case to run, as a failure prints it
//	GNAW_SHRINK_TIME  the most time to spend on shrinking a failure, such as 5s
//	GNAW_VERBOSE      if 1, a failure lists each case on the way to the simplest
//
// # Counting cases
//
// More discarded cases than passing ones is a warning. Ten times the number wanted, and at least 1,000, is a failure.
// When a class of [T.Cover] is short of its percentage, Check doubles the number of cases until the class reaches it or
// a Wilson interval at six standard deviations decides. Nine tenths of the percentage may pass, but an exhaustive run
// is judged exactly. With 0 percent, the class must be in one of 1,000 cases.
//
// A saved case that is discarded is skipped with a warning, and one whose draws take more or fewer bytes than it has
// gets a line in the log. Warnings go to standard error, or to the log under -v.
//
// # Limits
//
// A case holds up to 1,048,576 choices and nests 1,000 generators. An exhaustive run has up to 131,072 cases, counting
// the values that a filter rejects, and no [Machine]. A random length exceeds the least by at most 100, or is the
// greatest if that is within 1,024 of it; a fuzzer has no such limit.
//
// Plain go test cannot shrink a hang, an exit, another goroutine's panic or a failure that is reported to the enclosing
// *testing.T. With -v it prints the seed first.
package fuzz
