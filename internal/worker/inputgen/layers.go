package inputgen

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/worker/layer"
	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

// maxContents is how many contents of layers are kept to splice from.
const maxContents = 256

// layers are those that the focus has entered.
type layers struct {
	arg      int
	entered  []*layer.Layer // the outermost first
	contents [][]byte       // of recent ones; another input is no donor here, being wrapped
	buffers  [2][]byte
}

// Enter narrows the focus to the content of a layer that some call in its log has unwrapped, and then to layers within
// that, up to a depth. Mutants are wrapped again, and so pass the decoders. It reports whether there is such a layer.
func (m *Mutator) Enter(log trace.Log, depth int) bool {
	l := &m.layers
	if l.arg = pick(m, m.choice); m.Signature[l.arg].Width() > 0 {
		return false
	}
	for calls := log.Unwrappings; len(l.entered) < depth && len(calls) > 0; {
		found, call := m.findLayer(m.parent[l.arg], calls)
		if found == nil {
			break
		}
		// A layer is unwrapped before those within it.
		l.entered, m.parent[l.arg], calls = append(l.entered, found), found.Content, calls[call+1:]
	}
	if len(l.entered) > 0 {
		l.contents = append(l.contents[max(0, len(l.contents)-maxContents):], slices.Clone(m.parent[l.arg]))
	}
	return len(l.entered) > 0
}

func (m *Mutator) findLayer(text []byte, calls []trace.Unwrapping) (found *layer.Layer, call int) {
	for _, call := range m.Rand.Perm(len(calls)) {
		if found := layer.Find(text, &calls[call], m.Rand); found != nil {
			return found, call
		}
	}
	return layer.Around(text, calls[0].Format), 0
}

// wrap returns the argument that holds some content. It is valid until the next call.
func (l *layers) wrap(content []byte) []byte {
	for i, entered := range slices.Backward(l.entered) {
		l.buffers[i%2] = entered.Wrap(l.buffers[i%2][:0], content)
		content = l.buffers[i%2]
	}
	return content
}
