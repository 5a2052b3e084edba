package main

import (
	"path/filepath"
	"regexp"
	"time"
)

func buildGo(s *subject, binary string) error {
	_, err := command(s.dir(), "go", "test", "-c", "-fuzz=.", "-o", binary)
	return err
}

var goExecutions = regexp.MustCompile(`execs: (\d+)`)

func fuzzGo(s session, flags ...string) (outcome, error) {
	cache := filepath.Join(s.dir, "cache")
	return s.restarting(filepath.Join(cache, s.subject.target), goExecutions, func(left time.Duration, _ int) []string {
		return append([]string{
			s.binary, "-test.run=^$", "-test.fuzz=" + s.subject.pattern(), "-test.parallel=1",
			"-test.fuzzcachedir=" + cache, "-test.fuzztime=" + left.String(),
		}, flags...)
	}), nil
}
