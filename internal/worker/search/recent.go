package search

const (
	// Remembered is how many of the last inputs are kept. It also bounds the runs between two sweeps of the cold
	// counters, and makes a sweep cost about as much for each input as reading the hot ones.
	Remembered = 32
	// runsPerUnswept bounds the runs that are repeated after a sweep to one in so many. A slow target makes so few runs
	// that it is swept after each, which costs little beside a run.
	runsPerUnswept = 256
	// maxRecycled keeps the buffers from all growing to the longest input ever tried.
	maxRecycled = 64 << 10
)

// recent holds the last inputs that passed, in a ring.
type recent struct {
	inputs     [Remembered][]byte
	added      uint
	unswept    int // of those, how many have run since the last sweep of the cold counters
	sinceFound int // runs since a sweep last found something
}

// buffer returns memory for the next input.
func (r *recent) buffer() []byte {
	oldest := &r.inputs[r.added%Remembered]
	if *oldest = (*oldest)[:0]; cap(*oldest) > maxRecycled {
		*oldest = nil
	}
	return *oldest
}

// add notes a run, and reports whether a sweep is due.
func (r *recent) add(input []byte) bool {
	r.inputs[r.added%Remembered] = input
	r.added++
	r.unswept++
	r.sinceFound++
	return r.unswept == Remembered || r.unswept > r.sinceFound/runsPerUnswept
}

// swept returns how many inputs had run since the sweep before.
func (r *recent) swept(found bool) (n int) {
	n, r.unswept = r.unswept, 0
	if found {
		r.sinceFound = 0
	}
	return n
}

// last returns copies of the last n inputs.
func (r *recent) last(n int) (inputs [][]byte) {
	for i := r.added - min(r.added, uint(n)); i < r.added; i++ {
		inputs = append(inputs, append([]byte(nil), r.inputs[i%Remembered]...))
	}
	return inputs
}
