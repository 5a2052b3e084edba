package auto

import (
	"go/types"
	"slices"
	"strings"
)

// An outcome is how code takes a call's results: in which variables, and which checks tell that the call failed.
type outcome struct {
	variables []string
	failures  [][2]string // each as it is written to ask for a failure, and for a success
}

// outcomeOf returns the outcome that keeps a function's first result under the given name, which may be blank.
func outcomeOf(sig *types.Signature, name string, checkNil bool) outcome {
	o := outcome{variables: slices.Repeat([]string{"_"}, sig.Results().Len())}
	last := len(o.variables) - 1
	switch {
	case last < 0:
		return o
	case returnsError(sig):
		o.variables[last], o.failures = "err", [][2]string{{"err != nil", "err == nil"}}
	case isBool(lastResult(sig)):
		o.variables[last], o.failures = "ok", [][2]string{{"!ok", "ok"}}
	case last > 0 && spelling(lastResult(sig)) == "[]error":
		o.variables[last], o.failures = "errs", [][2]string{{"len(errs) > 0", "len(errs) == 0"}}
	}
	if name != "_" {
		if o.variables[0] = name; checkNil && mayBeNil(sig.Results().At(0).Type()) {
			o.failures = append(o.failures, [2]string{name + " == nil", name + " != nil"})
		}
	}
	return o
}

func (o outcome) condition(success int, join string) string {
	var checks []string
	for _, f := range o.failures {
		checks = append(checks, f[success])
	}
	return strings.Join(checks, join)
}

// orLeave returns the lines that make a call, and leave by the given statement if it failed.
func (o outcome) orLeave(call, leave string) []string {
	assign := strings.Join(o.variables, ", ") + " := " + call
	switch {
	case len(o.failures) == 0:
		return []string{assign}
	case slices.Equal(o.variables, []string{"ok"}):
		return []string{"if !" + call + " {", leave, "}"}
	case o.variables[0] == "_" || len(o.variables) == 1 && o.variables[0] == "err":
		return []string{"if " + assign + "; " + o.condition(0, " || ") + " {", leave, "}"}
	}
	return []string{assign, "if " + o.condition(0, " || ") + " {", leave, "}"}
}

// then returns the lines that make a call, and run the given ones if it succeeded.
func (o outcome) then(call string, lines []string) []string {
	assign := strings.Join(o.variables, ", ") + " := " + call
	if len(o.failures) == 0 {
		return append([]string{assign}, lines...)
	}
	return block("if "+assign+"; "+o.condition(1, " && "), lines)
}

// discard returns the line that makes a call and drops its results.
func discard(sig *types.Signature, call string) string {
	if n := sig.Results().Len(); n > 0 {
		return strings.Repeat("_, ", n-1) + "_ = " + call
	}
	return call
}

// block returns lines in braces after a header, or none if there are none.
func block(header string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return slices.Concat([]string{header + " {"}, lines, []string{"}"})
}
