package detect

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/testrun"
)

var exit = &Detector{
	Kind:         "exit",
	Description:  "An input ends the process",
	recognize:    recognizeExit,
	sameUnplaced: func(a, b Failure) bool { return exitWords.FindString(a.Message) == exitWords.FindString(b.Message) },
	intended:     func(_ *diagnosis, called api) bool { return !called.returnsError },
	EndsProcess:  true,
}

var (
	// lastLogged matches the last line of an output, if package log printed it.
	lastLogged = regexp.MustCompile(`(?m)^.*\d\d:\d\d:\d\d(?:\.\d+)? (.*)\s*\z`)
	// exitWords matches an exit's status and the first words that it logged, which seldom come from the input.
	exitWords = regexp.MustCompile(`^exit status \d+(:( [A-Za-z]+){0,2})?`)
)

func recognizeExit(e *evidence) *diagnosis {
	code := e.Code
	if e.calledExit() && strings.Contains(e.traceback.Message, "os.Exit(0)") {
		code = 0
	}
	d := &diagnosis{message: fmt.Sprintf("exit status %d", code), class: strconv.Itoa(code)}
	if m := lastLogged.FindStringSubmatch(testrun.Tail(e.ownOutput())); m != nil {
		d.message += ": " + m[1]
	}
	if e.calledExit() {
		sites := e.userSites(e.traceback.Goroutines[0])
		if d.blame(sites); len(sites) > 0 && !strings.Contains(sites[0].Source, "os.Exit") {
			d.printedBy(sites)
		}
	}
	return d
}

// calledExit reports whether the traceback is of os.Exit. `go test` turns os.Exit(0) into a panic, and a worker prints
// any exit in that form.
func (e *evidence) calledExit() bool {
	return e.endedBy("panic") && strings.HasPrefix(e.traceback.Message, "unexpected call to os.Exit")
}
