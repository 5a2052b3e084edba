package crash

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/proc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

var (
	// lastWords matches the line with which the runtime starts a traceback, perhaps after the target's unfinished one.
	// A tab indents the further lines of a panic's message, and a panic that follows another.
	lastWords = regexp.MustCompile(`(?m)^(?:[^\t\n].*?)??(panic|fatal error|SIGQUIT|^SIG[A-Z]+): (.*)$`)
	recovered = regexp.MustCompile(`(?s) \[recovered[^\]]*\].*|\n\[signal .*|\s*\n\s*(goroutine \d+ .*|runtime stack:.*)`)
	// runtimeError matches the constant words that start the message of one of Go's own panics.
	runtimeError = regexp.MustCompile(`^(?:runtime error: ([a-z:]+(?: [a-z:]+)*)|(assignment to entry in nil map|interface conversion|close of \w+ channel|send on closed channel))`)
	outOfMemory  = regexp.MustCompile(`out of memory|cannot allocate memory|ThreadSanitizer failed to allocate`)
	// logLine matches what package log prints.
	logLine = regexp.MustCompile(`(?m)^.*\d\d:\d\d:\d\d(?:\.\d+)? (.*)\s*\z`)
)

const raceBanner = "==================\nWARNING: DATA RACE"

// The statuses with which Go's runtime and its race detector end a process.
const (
	runtimeExit = 2
	raceExit    = 66
)

func (n *Namer) diagnose(t target.Target, r proc.Result) diagnosis {
	if at := strings.LastIndex(r.Output, raceBanner); at >= 0 && r.Code == raceExit {
		return n.race(t, r.Output, at)
	}
	// Only words that a traceback follows are the runtime's, and not an echo of the input.
	end := len(r.Output)
	for _, m := range slices.Backward(lastWords.FindAllStringSubmatchIndex(r.Output, -1)) {
		start, cause := m[2], r.Output[m[2]:m[3]]
		goroutines := slices.DeleteFunc(parseTraceback(r.Output[start:end]), n.isForeign)
		if len(goroutines) == 0 {
			end = start // No text is parsed twice, however often a target prints such words.
			continue
		}
		message := recovered.ReplaceAllString(r.Output[m[4]:], "")
		var d diagnosis
		switch {
		case cause == "SIGQUIT" && r.TimedOut:
			d = n.hang(t, goroutines)
		case strings.HasPrefix(cause, "SIG") && r.Starved():
			d = n.memory(t, goroutines)
		case cause != "panic":
			d = n.fatal(t, cause, message, goroutines)
		case strings.HasPrefix(message, "unexpected call to os.Exit"):
			d = exit(r, message, r.Output[:start])
			sites := n.userSites(t, goroutines[0])
			if d.blame(sites); len(sites) > 0 && !strings.Contains(sites[0].Source, "os.Exit") {
				d.printedBy(sites)
			}
		default:
			d = n.panic(t, message, goroutines[0])
		}
		d.output = r.Output[:start]
		return d
	}
	return n.withoutTraceback(t, r)
}

func (n *Namer) withoutTraceback(t target.Target, r proc.Result) diagnosis {
	d := diagnosis{}
	switch {
	case r.TimedOut:
		d = n.hang(t, nil)
	case r.Signal != "":
		d = diagnosis{kind: Fatal, message: "ended by a signal: " + r.Signal, class: r.Signal}
	case strings.Contains(r.Output, "--- FAIL: "):
		d = n.assertion(t, r.Output)
	case outOfMemory.MatchString(r.Output) && (r.Code == runtimeExit || r.Code == raceExit):
		d = diagnosis{kind: Memory, message: "out of memory"}
	default:
		d = exit(r, "", r.Output)
	}
	d.output = r.Output
	return d
}

func (n *Namer) panic(t target.Target, message string, g goroutine) diagnosis {
	d := diagnosis{kind: Panic, message: message}
	if m := runtimeError.FindStringSubmatch(message); m != nil {
		d.class = strings.TrimSuffix(m[1]+m[2], ":")
		d.class, _, _ = strings.Cut(strings.TrimPrefix(d.class, "invalid memory address or "), " type")
		d.summary = d.class
	}
	sites := n.userSites(t, g.sincePanic())
	if d.blame(sites); d.class == "" {
		d.printedBy(sites)
	}
	return d
}

func (n *Namer) fatal(t target.Target, cause, message string, goroutines []goroutine) diagnosis {
	message, _, _ = strings.Cut(message, "\n")
	if cause != "fatal error" {
		message = cause + ": " + message
	}
	if outOfMemory.MatchString(message) {
		return n.memory(t, goroutines)
	}
	sites := n.firstUserSites(t, goroutines)
	if message == "stack overflow" {
		return overflow(sites)
	}
	d := diagnosis{kind: Fatal, message: message, class: message}
	d.blame(sites)
	return d
}

func (n *Namer) memory(t target.Target, goroutines []goroutine) diagnosis {
	// When it is the collector that runs out, goroutines that only wait come before the one at fault.
	goroutines = slices.DeleteFunc(goroutines, func(g goroutine) bool { return !g.busy && !g.runsInput() })
	sites := n.firstUserSites(t, goroutines)
	if len(sites) > deepStack && recursion(sites) >= 0 {
		// An endless recursion is the same bug whichever limit its stack reaches first.
		return overflow(sites)
	}
	d := diagnosis{kind: Memory, message: "out of memory"}
	d.blameFunc(sites, culprit(sites))
	return d
}

func overflow(sites []site) diagnosis {
	d := diagnosis{kind: Fatal, message: "stack overflow", class: "stack overflow"}
	d.blameFunc(sites, recursion(sites))
	return d
}

func (n *Namer) hang(t target.Target, goroutines []goroutine) diagnosis {
	d := diagnosis{kind: Hang, message: "the input did not finish in time", summary: "hang"}
	for _, g := range goroutines {
		sites := n.userSites(t, g)
		switch {
		case len(sites) == 0:
		case g.busy:
			d.blameFunc(sites, culprit(sites))
			return d
		case g.runsInput():
			d.blame(sites) // It is blocked, and so stands still.
		}
	}
	return d
}

func (n *Namer) race(t target.Target, output string, at int) diagnosis {
	d := diagnosis{kind: Race, message: "data race", output: output}
	// Which access comes first is chance.
	var accesses [][]site
	for _, g := range parseTraceback(output[at:]) {
		if sites := n.userSites(t, g); len(sites) > 0 {
			accesses = append(accesses, sites)
		}
	}
	if len(accesses) > 0 {
		d.blame(slices.MinFunc(accesses, func(a, b []site) int { return strings.Compare(a[0].place(), b[0].place()) }))
	}
	return d
}

func exit(r proc.Result, message, output string) diagnosis {
	if strings.Contains(message, "os.Exit(0)") {
		r.Code = 0 // `go test` turns this exit into a panic.
	}
	d := diagnosis{kind: Exit, message: fmt.Sprintf("exit status %d", r.Code), class: strconv.Itoa(r.Code)}
	if m := logLine.FindStringSubmatch(lastLines(output)); m != nil {
		d.message += ": " + m[1]
	}
	return d
}
