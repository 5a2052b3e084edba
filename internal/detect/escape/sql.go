package escape

import (
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
)

var sql = &Language{
	Name: "statement", CWE: 89,
	text: func(c meter.Call) (string, bool) { return string(c.Text), c.Op == sink.SQL },
	confines: func(statement, input, _ string) bool {
		own, rest := cutAtInput(statement, input)
		return !strings.Contains(quoted[0].ReplaceAllString(own+word+rest, " "), word) || beforeValue.MatchString(own)
	},
	exits: []string{"' OR " + sink.Marker + "='", `" OR ` + sink.Marker + `="`, "` OR " + sink.Marker + "=`", "0 OR " + sink.Marker + "=0"},
	// Quoting that is right for one database is no finding.
	escaped: func(statement string) bool {
		for _, dialect := range quoted {
			if !strings.Contains(strings.ToLower(dialect.ReplaceAllString(statement, "?")), " or "+sink.Marker) {
				return false
			}
		}
		return true
	},
}

// quoted matches the literals, the quoted names and the comments of a statement: first without backslash escapes, and
// then with them. A doubled quote is two literals in a row.
var quoted = []*regexp.Regexp{
	regexp.MustCompile(`(?s)'[^']*'?|"[^"]*"?|` + neverEscaped),
	regexp.MustCompile(`(?s)'(\\.|[^'\\])*'?|"(\\.|[^"\\])*"?|` + neverEscaped),
}

const neverEscaped = "`[^`]*`?" + `|\[[^\]]*\]|\$\w*\$.*?\$\w*\$|--[^\n]*|/\*.*?\*/`

// beforeValue matches a statement up to where one value belongs. After WHERE, say, the caller may be meant to write any condition.
var beforeValue = regexp.MustCompile(`(?i)([=<>,]|\b(IN|VALUES)\s*\(|\b(LIKE|LIMIT|OFFSET|BY))\s*$`)
