package escape

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
)

// A place returns an input with some text where a part of it was.
type place func(text string) corpus.Entry

const (
	// maxPlaces bounds the processes that one input costs.
	maxPlaces = 6
	// Only the start of a long text is searched for parts of the input.
	maxSearched = 1 << 10
)

// placesIn returns the places of an input that may get into some calls: the entry of an archive, the longest parts that
// the calls hold too, and each argument's end.
func placesIn(input corpus.Entry, calls []meter.Call) (places []place) {
	type span struct{ arg, start, end int }
	var spans []span
	for i, v := range input {
		data := corpus.Entry{v}.Raw()
		if v.Type() != "string" && v.Type() != "[]byte" {
			continue
		}
		if pack := archiveLike(data); pack != nil {
			places = append(places, func(name string) corpus.Entry { return with(input, i, pack(name)) })
			continue
		}
		for _, call := range calls {
			for _, part := range sharedParts(data[:min(len(data), maxSearched)], call.Text[:min(len(call.Text), maxSearched)]) {
				spans = append(spans, span{i, part[0], part[1]})
			}
		}
		spans = append(spans, span{i, len(data), len(data)})
	}
	// What a call has by chance is short. An end comes early, since an empty part leaves no other trace.
	length := func(s span) int { return cmp.Or(s.end-s.start, 3) }
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(length(b), length(a)), cmp.Compare(a.arg, b.arg), cmp.Compare(b.start, a.start))
	})
	for _, s := range slices.Compact(spans) {
		data := corpus.Entry{input[s.arg]}.Raw()
		places = append(places, func(text string) corpus.Entry {
			return with(input, s.arg, slices.Concat(data[:s.start], []byte(text), data[s.end:]))
		})
	}
	return places[:min(len(places), maxPlaces)]
}

// sharedParts returns the start and the end of each part of data that text has too, and that is in no longer such part.
func sharedParts(data, text []byte) (parts [][2]int) {
	for start, end := 0, 0; start < len(data); start++ {
		before := end
		for end = max(end, start); end < len(data) && bytes.Contains(text, data[start:end+1]); {
			end++
		}
		if end > max(before, start) {
			parts = append(parts, [2]int{start, end})
		}
	}
	return parts
}

func with(input corpus.Entry, arg int, data []byte) corpus.Entry {
	value, _ := corpus.FromRaw(data, input[arg].Type()) // A value's type is a known one.
	return slices.Concat(input[:arg], value, input[arg+1:])
}
