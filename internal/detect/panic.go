package detect

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

var panics = &Detector{
	Kind:        "panic",
	Description: "An input makes the code panic",
	recognize:   recognizePanic,
	symptom:     panicSymptom,
	intended:    refusesArgument,
	Recoverable: true,
	Test: Test{
		Guard: recoverPanic,
		// No recover catches a panic in another goroutine, whose stack has no frame of the test's.
		NeedsChild: func(f Failure) bool { return !slices.ContainsFunc(f.Frames, Frame.InTest) },
		Shows: func(output string, f Failure) bool {
			if len(f.Frames) == 0 || f.Frames[0].InTest() {
				return showsMessage(output, f)
			}
			return strings.Contains(output, fmt.Sprintf("%s:%d", path.Base(f.Frames[0].File), f.Frames[0].Line))
		},
	},
}

// runtimeError matches the constant words that start the message of one of Go's own panics.
var runtimeError = regexp.MustCompile(`^(?:runtime error: ([a-z:]+(?: [a-z:]+)*)|(assignment to entry in nil map|interface conversion|close of \w+ channel|send on closed channel))`)

func recognizePanic(e *evidence) *diagnosis {
	if !e.endedBy("panic") || e.calledExit() {
		return nil
	}
	d := &diagnosis{message: e.traceback.Message}
	sites := e.userSites(e.traceback.Goroutines[0].SincePanic())
	d.blame(sites)
	if m := runtimeError.FindStringSubmatch(d.message); m != nil {
		d.class = strings.TrimSuffix(m[1]+m[2], ":")
		d.class, _, _ = strings.Cut(strings.TrimPrefix(d.class, "invalid memory address or "), " type")
		d.summary = d.class
	} else {
		d.printedBy(sites)
	}
	// A message may quote the input, which the search fills with the source's own words.
	input := strings.ToLower(string(e.Input))
	d.confesses = slices.ContainsFunc(confession.FindAllString(strings.ToLower(d.message), -1), func(word string) bool { return !strings.Contains(input, word) })
	return d
}

var (
	// complaint matches a message that is meant for the caller: a sentence, or a few words of the usual kind.
	complaint  = regexp.MustCompile(`(?i)(\S+ +){3}\S|\b(must|invalid|illegal|bad|malformed|wrong|can|expect|require|not? |nil|empty|negative|missing|unknown|unsupported|duplicate|too )`)
	confession = regexp.MustCompile(`\b(bug|internal|unreachable|impossible|never|not happen|n't happen|report|invariant|assert)`)
	mustCall   = regexp.MustCompile(`\bMust\w*\(`)
)

// refusesArgument reports whether a panic is how a function turns down its argument: it says so, or it cannot return
// an error. A runtime error never is.
func refusesArgument(d *diagnosis, called api) bool {
	passesOn := slices.ContainsFunc(d.printers, func(s site) bool { return s.passesError }) || mustCall.MatchString(d.sites[0].Source)
	complains := len(d.printers) > 0 && complaint.MatchString(d.message)
	return d.class == "" && (called.mayPanic || !called.returnsError && (passesOn || complains)) && !d.confesses
}

// panicSymptom is the title without the method of a type, and without how a bound was passed. One missing check lets
// bad data reach many lines.
func panicSymptom(f Failure) string {
	owner := f.Frames[0].Func
	what := strings.TrimSuffix(f.Title, " in "+owner)
	if strings.Count(owner, ".") > 1 {
		owner = owner[:strings.LastIndexByte(owner, '.')]
	}
	if what == "index out of range" || what == "slice bounds out of range" {
		what = "out of range"
	}
	return what + " in " + owner
}

func recoverPanic(s Scope) string {
	if s.InChild || s.Property {
		return ""
	}
	return fmt.Sprintf(`defer func() {
		if r := recover(); r != nil {
			%s.Fatalf("panic: %%v\n%%s", r, debug.Stack())
		}
	}()
`, s.T)
}
