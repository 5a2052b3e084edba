package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/dict"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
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

// buildArchive builds the fastest harness that libFuzzer can have, with no package testing and no sanitizer, and writes
// the tokens that gnaw takes from the source as its dictionary.
func buildArchive(s *subject, binary string) error {
	ctx := context.Background()
	tool, err := toolchain.Find(ctx, s.dir())
	if err != nil {
		return err
	}
	source, err := dict.FromSource(ctx, tool, target.Target{Key: target.Key{Package: s.importPath()}})
	if err != nil {
		return err
	}
	dir, err := s.addPackage("libfuzzer.go", []byte(libFuzzerEntry))
	if err != nil {
		return err
	}
	_, err = command(dir, "go", "build", "-buildmode=c-archive", "-tags=libfuzzer", "-o", binary+".a",
		"-gcflags=all=-d=libfuzzer", "-gcflags=syscall=", "-gcflags=runtime/...=")
	return cmp.Or(err, os.WriteFile(binary+".dict", dict.Format(source.Tokens), 0o666))
}

func buildLibFuzzer(s *subject, binary string) error {
	if err := buildArchive(s, binary); err != nil {
		return err
	}
	_, err := command(s.dir(), "clang++", "-fsanitize=fuzzer", "-o", binary, binary+".a")
	return err
}

var libFuzzerExecutions = regexp.MustCompile(`(?m)^(?:#|stat::number_of_executed_units: )(\d+)`)

func fuzzLibFuzzer(s session, valueProfile int) (outcome, error) {
	dir, err := s.seeded("corpus")
	return s.restarting(dir, libFuzzerExecutions, func(left time.Duration, round int) []string {
		return []string{
			// It stops only once this many whole seconds have been exceeded.
			s.binary, fmt.Sprint("-max_total_time=", max(1, int(left.Seconds()-0.5))),
			"-dict=" + s.binary + ".dict", fmt.Sprint("-use_value_profile=", valueProfile),
			"-timeout=10", "-print_final_stats=1", fmt.Sprint("-seed=", s.seed+1000*round), dir,
		}
	}), err
}
