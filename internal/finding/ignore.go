package finding

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// IgnoreFile lies at a module's root. Each line holds a finding's ID and a reason, or a comment that starts with #.
const IgnoreFile = "gnaw.ignore"

// Ignored gives the reason why each ID does not count as found.
type Ignored map[string]string

// Reason returns why the finding is ignored, or "".
func (ig Ignored) Reason(f Finding) string {
	return cmp.Or(ig[f.ID], ig[f.OwnID()], ig[f.LineID()], ig[idOf(f.Key(), cmp.Or(f.Reporter, f.Bug))])
}

// Has reports whether the finding is ignored.
func (ig Ignored) Has(f Finding) bool { return ig.Reason(f) != "" }

// OwnID returns the ID that ignores this finding and no other. It differs from ID where a stored finding keeps the ID
// of its whole line.
func (f Finding) OwnID() string {
	if f.ID == f.LineID() {
		return f.newID()
	}
	return f.ID
}

// LoadIgnored reads the ignore file of the module at root, if it has one.
func LoadIgnored(root string) (Ignored, error) {
	path := filepath.Join(root, IgnoreFile)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	ignored, err := parseIgnored(data)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return ignored, nil
}

func parseIgnored(data []byte) (Ignored, error) {
	ignored := Ignored{}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		number++
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		id := strings.ToLower(words[0])
		if !isID(id) || len(words) == 1 {
			return nil, fmt.Errorf("%d: want a finding's whole ID and then a reason", number)
		}
		ignored[id] = strings.Join(words[1:], " ")
	}
	return ignored, nil
}

// Ignore adds a finding to the ignore file of the module at root, and reports whether it was not there yet.
func Ignore(root string, f Finding, reason string) (added bool, err error) {
	if reason = strings.Join(strings.Fields(reason), " "); reason == "" {
		return false, errors.New("say why with --reason: the file is for your team to read")
	}
	path := filepath.Join(root, IgnoreFile)
	// The file is changed in place and under a lock, so a link stays one, and commands at the same time lose nothing.
	err = lockedfile.Transform(path, func(data []byte) ([]byte, error) {
		ignored, err := parseIgnored(data)
		if err != nil {
			return nil, fmt.Errorf("%s:%w", path, err)
		}
		if added = !ignored.Has(f); !added {
			return data, nil
		}
		return withEntry(data, fmt.Sprintf("\n# %s %q\n%s %s\n", f.Key(), f.Title, f.OwnID(), reason)), nil
	})
	return added && err == nil, err
}

// withEntry returns a file's contents with an entry at the end, in the file's own line ends.
func withEntry(data []byte, entry string) []byte {
	switch {
	case len(data) == 0:
		entry = "# Findings that gnaw does not count: an ID and a reason on each line.\n" + entry
	case !bytes.HasSuffix(data, []byte("\n")):
		entry = "\n" + entry
	}
	if bytes.Contains(data, []byte("\r\n")) {
		entry = strings.ReplaceAll(entry, "\n", "\r\n")
	}
	return slices.Concat(data, []byte(entry))
}
