package search

const (
	// maxUnswept makes a sweep of the cold counters cost about as much for each input as reading the hot ones.
	maxUnswept = 32
	// runsPerUnswept bounds the runs that are repeated after a sweep to one in so many. A slow target makes so few runs
	// that it is swept after each, which costs little beside a run.
	runsPerUnswept = 256
	// maxRecycled keeps the buffers from all growing to the longest input ever tried.
	maxRecycled = 64 << 10
)

// recent holds the inputs that have run since the last sweep of the cold counters.
type recent struct {
	inputs     [maxUnswept][]byte
	n          int
	sinceFound int // runs since a sweep last found something
}

// buffer returns memory for the next input.
func (r *recent) buffer() []byte {
	if cap(r.inputs[r.n]) > maxRecycled {
		return nil
	}
	return r.inputs[r.n][:0]
}

// add notes a run, and reports whether a sweep is due.
func (r *recent) add(input []byte) bool {
	r.inputs[r.n] = input
	r.n++
	r.sinceFound++
	return r.n == maxUnswept || r.n > r.sinceFound/runsPerUnswept
}

// swept returns the inputs, and forgets them.
func (r *recent) swept(found bool) [][]byte {
	inputs := r.inputs[:r.n]
	r.n = 0
	if found {
		r.sinceFound = 0
	}
	return inputs
}
