package crash

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// assertion blames the last entry of the test's log that does more than log.
func (n *Namer) assertion(t target.Target, output string) diagnosis {
	d := diagnosis{kind: Assertion, message: "the test failed"}
	for _, e := range slices.Backward(parseLog(output)) {
		if !filepath.IsAbs(e.file) {
			e.file = filepath.Join(t.Dir, e.file) // Before Go 1.21 a log has base names only.
		}
		s, found := n.sources.site(e.file, e.line)
		switch message := strings.TrimSpace(strings.Join(e.text, "\n")); {
		case !found || n.isStandard(e.file):
		case !s.logs:
			d.message = message
			d.blame([]site{s})
			return d
		case d.sites == nil:
			// A bare t.Fail tells no place. What was logged last describes it, but is too loose to identify it.
			d.message, d.sites = message, []site{s}
		}
	}
	return d
}

// A logEntry is what one call of a method such as t.Log or t.Error printed.
type logEntry struct {
	file string
	line int
	text []string
}

// entryStart matches the first line of an entry, perhaps after the target's unfinished one.
var entryStart = regexp.MustCompile(`^.*?( {4,})(\S.*?\.go):(\d+): ?(.*)`)

func parseLog(output string) []logEntry {
	var entries []logEntry
	var indent string // of the lines that continue the last entry, which may quote a position too
	for line := range strings.SplitSeq(output, "\n") {
		if rest, continues := strings.CutPrefix(line, indent); continues && indent != "" {
			last := &entries[len(entries)-1]
			last.text = append(last.text, rest)
			continue
		}
		indent = ""
		if m := entryStart.FindStringSubmatch(line); m != nil {
			number, _ := strconv.Atoi(m[3]) // No file has a line whose number overflows.
			entries, indent = append(entries, logEntry{m[2], number, []string{m[4]}}), m[1]+"    "
		}
	}
	return entries
}
