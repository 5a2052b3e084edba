package finding

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// IgnoreFile lies at a module's root. Each line holds a finding's ID and a reason, or a comment that starts with #.
const IgnoreFile = "gnaw.ignore"

// Ignored gives the reason why each ID does not count as found.
type Ignored map[string]string

// Has reports whether the finding is ignored.
func (ig Ignored) Has(f Finding) bool { return ig[f.ID] != "" }

// LoadIgnored reads the ignore file of the module at root, if it has one.
func LoadIgnored(root string) (Ignored, error) {
	ignored, _, err := readIgnored(filepath.Join(root, IgnoreFile))
	return ignored, err
}

func readIgnored(path string) (Ignored, []byte, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	ignored, err := parseIgnored(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s:%w", path, err)
	}
	return ignored, data, nil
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
	ignored, data, err := readIgnored(path)
	if err != nil || ignored.Has(f) {
		return false, err
	}
	addition := fmt.Sprintf("\n# %s %q\n%s %s\n", f.Key(), f.Title, f.ID, reason)
	switch {
	case len(data) == 0:
		addition = "# Findings that gnaw does not count: an ID and a reason on each line.\n" + addition
	case !bytes.HasSuffix(data, []byte("\n")):
		addition = "\n" + addition
	}
	if bytes.Contains(data, []byte("\r\n")) {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return true, maybe.WriteFile(path, append(data, addition...), 0o666)
}
