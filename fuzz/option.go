package fuzz

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"
)

// An Option changes how [Check] runs a property.
type Option func(*config)

type config struct {
	cases      int
	seed       uint64
	shrinkTime time.Duration
	verbose    bool
	bubble     bool
	examples   []example
	replay     []byte // nil unless GNAW_REPLAY is set
	unwanted   bool   // the code itself asks for no random cases
}

// Cases sets the number of random cases, which is 100 by default. GNAW_CASES
// overrides it, unless n is 0: such a check runs only its examples and saved cases.
func Cases(n int) Option {
	return func(c *config) { c.cases = n }
}

// Seed fixes the random cases, which by default differ in each run. GNAW_SEED overrides it.
func Seed(seed uint64) Option {
	return func(c *config) { c.seed = seed }
}

// ShrinkTime bounds the time spent on shrinking a failure, which is 30 seconds by default.
// GNAW_SHRINK_TIME overrides it.
func ShrinkTime(d time.Duration) Option {
	return func(c *config) { c.shrinkTime = d }
}

// Verbose makes a failure list each case on the way to the simplest, as GNAW_VERBOSE=1 does.
func Verbose() Option {
	return func(c *config) { c.verbose = true }
}

// replayPrefix names the encoding, and keeps GNAW_REPLAY from being empty for the simplest case.
const replayPrefix = "v1."

func newConfig(options []Option) (config, error) {
	c := config{cases: 100, seed: rand.Uint64(), shrinkTime: 30 * time.Second}
	for _, option := range options {
		option(&c)
	}
	if c.cases < 0 {
		return c, fmt.Errorf("Cases(%d): the number of cases is negative", c.cases)
	}
	c.unwanted = c.cases == 0
	for _, v := range []struct {
		name, want string
		set        func(string) error
	}{
		{"GNAW_CASES", "a number of cases", c.setCases},
		{"GNAW_SEED", "a whole number of 64 bits", c.setSeed},
		{"GNAW_SHRINK_TIME", "a duration", c.setShrinkTime},
		{"GNAW_VERBOSE", "1 or 0", c.setVerbose},
		{"GNAW_REPLAY", "a case as a failure prints it", c.setReplay},
	} {
		if text := strings.TrimSpace(os.Getenv(v.name)); text != "" && v.set(text) != nil {
			return c, fmt.Errorf("%s is %q, but must be %s", v.name, text, v.want)
		}
	}
	return c, nil
}

func (c *config) setCases(text string) error {
	n, err := strconv.ParseUint(text, 10, 31)
	if !c.unwanted {
		c.cases = int(n)
	}
	return err
}

func (c *config) setSeed(text string) (err error) {
	if signed, err := strconv.ParseInt(text, 10, 64); err == nil {
		c.seed = uint64(signed)
		return nil
	}
	c.seed, err = strconv.ParseUint(text, 10, 64)
	return err
}

func (c *config) setShrinkTime(text string) (err error) {
	c.shrinkTime, err = time.ParseDuration(text)
	return err
}

func (c *config) setVerbose(text string) (err error) {
	c.verbose, err = strconv.ParseBool(text)
	return err
}

func (c *config) setReplay(text string) (err error) {
	text, ok := strings.CutPrefix(text, replayPrefix)
	if !ok {
		return strconv.ErrSyntax
	}
	c.replay, err = base64.RawURLEncoding.DecodeString(text)
	return err
}
