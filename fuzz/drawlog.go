package fuzz

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// A drawLog holds the named draws and steps of a case. Each value is written down as
// it is drawn, before the property can modify it.
type drawLog struct {
	testPkg string
	draws   []loggedDraw
	secrets secrets // hidden when the log is written, since a draw may come before them
	inStep  bool
	onDraw  func() // if set, called after each draw or step

	exchanges  []exchange
	observing  bool   // a machine's Observe is running
	onExchange func() // if set, called as each exchange begins
}

type loggedDraw struct {
	name     string
	value    literal.Literal
	encoding []byte
	fault    int  // the number of the call that it fails, if it is one
	step     bool // name is a command's, and there is no value
	argument bool // it was drawn within the last step
	sent     bool // it is the request of an exchange
}

// drawAndLog draws from g and records the result, even if g ends the case.
func drawAndLog[V any](t *T, name string, g Gen[V]) V {
	start, finished := t.source.Len(), false
	note := func(value literal.Literal) {
		encoding := choice.Encode(t.source.Case().Choices[start:])
		t.drawLog.draws = append(t.drawLog.draws, loggedDraw{name: name, value: value, encoding: encoding, argument: t.drawLog.inStep})
	}
	defer func() {
		if !finished {
			note(literal.Literal{Text: "(the case ended within this draw)"})
		}
	}()
	v := g.generate(t)
	finished = true
	note(literal.Of(v, t.drawLog.testPkg))
	t.drawLog.notify()
	return v
}

// show writes a value for a message.
func (t *T) show(value any) string {
	testPkg := ""
	if t.drawLog != nil {
		testPkg = t.drawLog.testPkg
	}
	return literal.Of(value, testPkg).Text
}

func (l *drawLog) beginStep(command string) {
	l.draws, l.inStep = append(l.draws, loggedDraw{name: command, step: true}), true
	l.notify()
}

func (l *drawLog) notify() {
	if l.onDraw != nil {
		l.onDraw()
	}
}

// groups splits the log into single draws, and steps followed by their arguments.
func (l *drawLog) groups() [][]loggedDraw {
	var groups [][]loggedDraw
	for _, d := range l.draws {
		if d.argument {
			groups[len(groups)-1] = append(groups[len(groups)-1], d)
		} else {
			groups = append(groups, []loggedDraw{d})
		}
	}
	return groups
}

// named returns each draw as a name and a value, and each step as a call.
func (l *drawLog) named() []property.Draw {
	var draws []property.Draw
	steps := 0
	for _, group := range l.groups() {
		if !group[0].step {
			draws = append(draws, property.Draw{Name: plain(group[0].name), Value: l.secrets.hide(group[0].value.Text)})
			continue
		}
		var arguments []string
		for _, d := range group[1:] {
			arguments = append(arguments, plain(d.name)+": "+l.secrets.hide(d.value.Text))
		}
		steps++
		call := plain(group[0].name) + "(" + strings.Join(arguments, ", ") + ")"
		draws = append(draws, property.Draw{Name: fmt.Sprint("step ", steps), Value: call})
	}
	return draws
}

// plain quotes a name or label only if it could disturb a terminal.
func plain(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) || r == '\ufffd' }) {
		return strconv.Quote(text)
	}
	return text
}

func (l *drawLog) lines() []string {
	var lines []string
	for _, d := range l.named() {
		lines = append(lines, d.Name+" = "+d.Value)
	}
	if lines == nil {
		return []string{"(no draws)"}
	}
	return lines
}

func (l *drawLog) String() string { return "    " + strings.Join(l.lines(), "\n    ") }

func (l *drawLog) reply(input []byte) property.Reply {
	imports := []string{reflect.TypeFor[T]().PkgPath()}
	for _, d := range l.draws {
		if l.secrets.hide(d.value.Text) == d.value.Text { // otherwise its literal is not used
			imports = append(imports, d.value.Imports...)
		}
	}
	slices.Sort(imports)
	return property.Reply{
		Input:    input,
		Draws:    l.withExchanges(),
		Options:  []string{l.source(true), "fuzz.Cases(0)"},
		Imports:  slices.Compact(imports),
		Fallback: []string{l.source(false), "fuzz.Cases(0)"},
	}
}

// source writes the log as a call of Example, with literals where there are some and they are wanted.
func (l *drawLog) source(literals bool) string {
	var arguments []argument
	for _, group := range l.groups() {
		if !group[0].step {
			arguments = append(arguments, group[0].source(literals, l.secrets))
			continue
		}
		step := []argument{{code: strconv.Quote(group[0].name)}}
		for _, d := range group[1:] {
			step = append(step, d.source(literals, l.secrets))
		}
		arguments = append(arguments, argument{code: call("fuzz.Step", step, false)})
	}
	return call("fuzz.Example", arguments, len(arguments) > 1)
}

type argument struct{ code, comment string }

func (d loggedDraw) source(literals bool, hidden secrets) argument {
	if d.fault > 0 {
		return argument{code: fmt.Sprintf("fuzz.Fault(%q, %d)", d.name, d.fault)}
	}
	text := hidden.hide(d.value.Text)
	if literals && d.value.Exact && text == d.value.Text {
		return argument{code: fmt.Sprintf("fuzz.Value(%q, %s)", d.name, text)}
	}
	return argument{fmt.Sprintf("fuzz.Choices(%q, %+q)", d.name, hidden.hide(string(d.encoding))), text}
}

// call writes a call, with a line for each argument if tall or if one has a comment.
func call(function string, arguments []argument, tall bool) string {
	var inline, lines []string
	for _, a := range arguments {
		inline = append(inline, a.code)
		if a.comment == "" {
			lines = append(lines, a.code+",\n")
		} else {
			lines, tall = append(lines, a.code+", // "+a.comment+"\n"), true
		}
	}
	if tall {
		return function + "(\n" + strings.Join(lines, "") + ")"
	}
	return function + "(" + strings.Join(inline, ", ") + ")"
}
