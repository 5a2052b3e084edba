package detect

import (
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/testrun"
)

var race = &Detector{
	Kind:        "race",
	Description: "An input causes a data race",
	recognize:   recognizeRace,
	WholeOutput: true,
	Test: Test{
		Flags: []string{"-race"},
		Guard: func(s Scope) string {
			return s.TB + `.Log("this test sees its data race only under go test -race")` + "\n"
		},
	},
}

const (
	raceBanner = "==================\nWARNING: DATA RACE"
	// raceExit is the status with which the race detector ends a process.
	raceExit = 66
)

func recognizeRace(e *evidence) *diagnosis {
	at := strings.LastIndex(e.Output, raceBanner)
	if at < 0 || e.Code != raceExit {
		return nil
	}
	var accesses [][]site
	for _, g := range testrun.ParseGoroutines(e.Output[at:]) {
		if sites := e.userSites(g); len(sites) > 0 {
			accesses = append(accesses, sites)
		}
	}
	d := &diagnosis{message: "data race"}
	if len(accesses) > 0 {
		// Which access comes first is chance.
		d.blame(slices.MinFunc(accesses, func(a, b []site) int { return strings.Compare(a[0].place(), b[0].place()) }))
	}
	return d
}
