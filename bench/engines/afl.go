package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

//go:embed afl.c.txt
var aflShim []byte

func buildAFL(s *subject, binary string) error {
	if err := cmp.Or(buildArchive(s, binary), os.WriteFile(binary+".c", aflShim, 0o666)); err != nil {
		return err
	}
	// AFL++'s runtime comes first, so that it forks before Go starts its threads.
	_, err := command(s.dir(), "clang", "-O2", "-o", binary, "/usr/lib/afl/afl-compiler-rt.o", binary+".c", binary+".a")
	return err
}

var aflExecutions = regexp.MustCompile(`execs_done +: (\d+)`)

func fuzzAFL(s session) (outcome, error) {
	seeds, err := s.seeded("seeds")
	if err != nil {
		return outcome{}, err
	}
	results := filepath.Join(s.dir, "default")
	args := []string{"env", "AFL_NO_UI=1", "AFL_NO_AFFINITY=1", "AFL_SKIP_CPUFREQ=1", "AFL_FAST_CAL=1", "AFL_MAP_SIZE=65536"}
	if s.untilFailure {
		args = append(args, "AFL_BENCH_UNTIL_CRASH=1")
	}
	o := outcome{began: time.Now(), corpus: filepath.Join(results, "queue"), seconds: s.length.Seconds()}
	// -c and -l turn on CmpLog, with arithmetic and transformations.
	args = append(args, "afl-fuzz", "-i", seeds, "-o", s.dir, "-x", s.binary+".dict", "-c", "0", "-l", "2AT", "-t", "1000",
		"-s", fmt.Sprint(s.seed), "-V", fmt.Sprint(o.seconds), "--", s.binary)
	if _, err := s.pinned(context.Background(), s.dir, args...); err != nil {
		return o, err
	}
	stats, err := os.ReadFile(filepath.Join(results, "fuzzer_stats"))
	o.executions = lastNumber(aflExecutions, string(stats))
	if stderr, _ := os.ReadFile(filepath.Join(s.dir, "stderr")); s.isSought(string(stderr)) {
		o.firstFailure = firstWritten(filepath.Join(results, "crashes"), o.began)
	}
	return o, err
}
