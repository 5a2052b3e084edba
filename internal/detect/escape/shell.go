package escape

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gnaw-fuzz/gnaw/internal/worker/meter"
	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
)

var shell = &Language{
	Name: "command", CWE: 78,
	text: func(c meter.Call) (string, bool) {
		script, ok := sink.Script(string(c.Text))
		return script, ok && c.Op == sink.Exec
	},
	confines: func(script, input, _ string) bool {
		own, rest := cutAtInput(script, input)
		return own != "" && !isCommand(own+word, word) && !isCommand(own+word+rest, word)
	},
	// Each leaves the script's quotes in balance. Code may refuse some characters and forget others.
	exits: []string{
		"$(" + sink.Marker + ")", "';" + sink.Marker + " '", "'$(" + sink.Marker + ")'", `";` + sink.Marker + ` "`,
		";" + sink.Marker + " ", "`" + sink.Marker + "`", "\n" + sink.Marker + " ", "|" + sink.Marker + " ", " >" + sink.Marker + " ",
	},
	escaped: func(script string) bool { return isCommand(script, sink.Marker) || isRedirection(script) },
}

// isCommand reports whether a script runs a command whose name starts with the given text.
func isCommand(script, name string) bool {
	return hasNode(script, func(n syntax.Node) bool {
		call, ok := n.(*syntax.CallExpr)
		return ok && len(call.Args) > 0 && strings.HasPrefix(call.Args[0].Lit(), name)
	})
}

// isRedirection does not count a marker that is only part of the word which the script itself redirects to.
func isRedirection(script string) bool {
	return hasNode(script, func(n syntax.Node) bool {
		r, ok := n.(*syntax.Redirect)
		return ok && r.Word.Lit() == sink.Marker && strings.HasPrefix(script[r.OpPos.Offset():], ">"+sink.Marker)
	})
}

func hasNode(script string, is func(syntax.Node) bool) (found bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err == nil {
		syntax.Walk(file, func(n syntax.Node) bool { found = found || is(n); return !found })
	}
	return found
}
