package escape

import (
	"path/filepath"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
)

// climb is more levels than any directory is deep. So the marker ends at the root, whichever machine the input runs on.
const climb = 24

var paths = &Language{
	Name: "path", CWE: 22,
	text: func(c meter.Call) (string, bool) { return string(c.Text), c.Op != sink.Exec && c.Op != sink.SQL },
	confines: func(path, input, dir string) bool {
		before, _, _ := strings.Cut(path, word)
		own := filepath.Dir(before + "x")
		// What the input itself holds of the directory is not the code's.
		for own != filepath.Dir(own) && strings.Contains(input, filepath.Base(own)+"/") {
			own = filepath.Dir(own)
		}
		return own != filepath.Dir(own) && own != dir && filepath.Base(own) != ".."
	},
	// The second is for a name that is put behind a prefix, and the third for code that deletes each "../" once.
	exits: []string{
		strings.Repeat("../", climb) + sink.Marker,
		"/" + strings.Repeat("../", climb) + sink.Marker,
		strings.Repeat("....//", climb) + sink.Marker,
	},
	escaped: func(path string) bool {
		path = filepath.ToSlash(filepath.Clean(path))
		if strings.HasPrefix(path, "../") {
			path = "/" + strings.TrimLeft(path, "./")
		}
		return strings.HasPrefix(path, "/"+sink.Marker)
	},
}
