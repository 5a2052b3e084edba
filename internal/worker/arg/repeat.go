package arg

// A Repeat makes a long input of a short one: some spans of one string or []byte each stand Count times in a row.
// It is stored data.
type Repeat struct {
	Arg   int    `json:"arg"`
	Spans []Span `json:"spans"` // in order; none is empty, and none overlaps another
	Count int    `json:"count"`
}

// A Span is the bytes from Start up to End.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Unit returns how many bytes each further repeat adds.
func (r Repeat) Unit() (n int) {
	for _, s := range r.Spans {
		n += s.End - s.Start
	}
	return n
}

// Fits reports whether the spans are valid for an argument of n bytes.
func (r Repeat) Fits(n int) bool {
	end := 0
	for _, s := range r.Spans {
		if s.Start < end || s.End <= s.Start {
			return false
		}
		end = s.End
	}
	return len(r.Spans) > 0 && end <= n
}

// Pieces cuts an argument at the spans. The pieces with an odd index are those that repeat.
func (r Repeat) Pieces(data []byte) (pieces [][]byte) {
	end := 0
	for _, s := range r.Spans {
		pieces, end = append(pieces, data[end:s.Start:s.Start], data[s.Start:s.End:s.End]), s.End
	}
	return append(pieces, data[end:])
}

// JoinPieces undoes [Repeat.Pieces]. A piece that is empty gets no span.
func JoinPieces(pieces [][]byte) (data []byte, spans []Span) {
	for i, piece := range pieces {
		if i%2 == 1 && len(piece) > 0 {
			spans = append(spans, Span{len(data), len(data) + len(piece)})
		}
		data = append(data, piece...)
	}
	return data, spans
}

// Apply appends the long form of an argument to dst.
func (r Repeat) Apply(dst, data []byte) []byte {
	end := 0
	for _, s := range r.Spans {
		dst, end = append(dst, data[end:s.End]...), s.End
		// Doubling what is there takes a few copies, where a million appends would outlast the target's run.
		start, size := len(dst)-(s.End-s.Start), r.Count*(s.End-s.Start)
		for have := len(dst) - start; have < size; have = len(dst) - start {
			dst = append(dst, dst[start:start+min(have, size-have)]...)
		}
	}
	return append(dst, data[end:]...)
}
