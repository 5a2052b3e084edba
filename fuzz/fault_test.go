package fuzz_test

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// givesUpEarly tries each of five writes twice.
func givesUpEarly(t *fuzz.T) {
	for range 5 {
		err := t.Fault("disk")
		if err != nil {
			err = t.Fault("disk")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestFaultsShrinkToTheFewest(t *testing.T) {
	for seed := range uint64(20) {
		if got := check(givesUpEarly, fuzz.Seed(seed), fuzz.Cases(1000)).draws(); got != "disk = call 1 fails; disk = call 2 fails" {
			t.Errorf("seed %d ends at %q", seed, got)
		}
	}
}

func TestFaultsAsExample(t *testing.T) {
	run := func(faults ...fuzz.Drawn) *result { return check(givesUpEarly, fuzz.Example(faults...), fuzz.Cases(0)) }
	run(fuzz.Fault("disk", 2), fuzz.Fault("disk", 4)).want(t, false)
	run(fuzz.Fault("disk", 3), fuzz.Fault("disk", 4)).want(t, true, "disk: a fault of the test's making")
	run(fuzz.Fault("disk", 9)).want(t, true, `never came to "disk"`)
}

func TestFaultFromAnotherGoroutineShowsInItsStep(t *testing.T) {
	r := check(func(t *fuzz.T) {
		fuzz.Machine{Commands: []fuzz.Command{{Name: "send", Run: func(t *fuzz.T) {
			reply := make(chan error)
			go func() { reply <- t.Fault("mail") }()
			if err := <-reply; err != nil {
				t.Fatal(err)
			}
		}}}}.Run(t)
	})
	if got := r.draws(); got != "step 1 = send(mail: call 1 fails)" {
		t.Errorf("it ends at %q", got)
	}
}
