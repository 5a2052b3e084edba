package main

import (
	"fmt"
	"regexp"
	"time"
)

const libFuzzerEntry = `package main

// #include <stdint.h>
import "C"

import (
	"unsafe"

	subject "SUBJECT"
)

//export LLVMFuzzerTestOneInput
func LLVMFuzzerTestOneInput(data *C.char, size C.size_t) C.int {
	subject.Run(C.GoBytes(unsafe.Pointer(data), C.int(size)))
	return 0
}

func main() {}
`

// buildLibFuzzer builds the fastest harness that libFuzzer can have: no package testing, and no sanitizer.
func buildLibFuzzer(s *subject, binary string) error {
	dir, err := s.addPackage("libfuzzer.go", []byte(libFuzzerEntry))
	if err != nil {
		return err
	}
	if _, err := command(dir, "go", "build", "-buildmode=c-archive", "-tags=libfuzzer", "-o", binary+".a",
		"-gcflags=all=-d=libfuzzer", "-gcflags=syscall=", "-gcflags=runtime/...="); err != nil {
		return err
	}
	_, err = command(dir, "clang++", "-fsanitize=fuzzer", "-o", binary, binary+".a")
	return err
}

var libFuzzerExecutions = regexp.MustCompile(`(?m)^(?:#|stat::number_of_executed_units: )(\d+)`)

func fuzzLibFuzzer(s session) (outcome, error) {
	dir, err := s.seeded("corpus")
	return s.restarting(dir, libFuzzerExecutions, func(left time.Duration, round int) []string {
		return []string{
			// It stops only once this many whole seconds have been exceeded.
			s.binary, fmt.Sprint("-max_total_time=", max(1, int(left.Seconds()-0.5))),
			"-timeout=10", "-print_final_stats=1", fmt.Sprint("-seed=", s.seed+1000*round), dir,
		}
	}), err
}
