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
package fuzz
