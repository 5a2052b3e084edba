package detect

var hang = &Detector{
	Kind:        "hang",
	Description: "An input runs past the time limit",
	recognize:   recognizeHang,
	// A method may wait for something that its caller was to start first.
	intended:    func(d *diagnosis, called api) bool { return d.blocked && called.isMethod || expandsValue(d, called) },
	EndsProcess: true,
	Slow:        true,
	Exhausts:    true,
}

func recognizeHang(e *evidence) *diagnosis {
	if !e.TimedOut || e.traceback != nil && !e.endedBy("SIGQUIT") {
		return nil
	}
	d := &diagnosis{message: "the input did not finish in time", summary: "hang"}
	if e.traceback == nil {
		return d
	}
	for _, g := range e.traceback.Goroutines {
		switch sites := e.userSites(g); {
		case len(sites) == 0:
		case g.Busy:
			d.blocked, d.within = false, sites
			d.blameFunc(sites, outermostLoop(sites))
			return d
		case g.RunsTest():
			d.blocked = true
			d.blame(sites) // It is blocked, so its line is the same each time.
		}
	}
	return d
}
