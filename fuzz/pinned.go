package fuzz

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// Drawn is one draw or step of an [Example].
type Drawn struct {
	name      string
	kind      drawnKind
	value     any
	encoding  string
	arguments []Drawn
	call      int // of a fault
}

type drawnKind int

const (
	drawnValue drawnKind = iota
	drawnChoices
	drawnStep
	drawnFault
)

// Value gives the draw with this name a fixed value, even one outside its
// generator's bounds. A number or string converts to the generator's type if
// nothing is lost.
func Value(name string, value any) Drawn { return Drawn{name: name, value: value} }

// Choices gives the draw with this name the value that its generator makes from
// these bytes. The gnaw command writes it for a value that has no Go literal.
func Choices(name, encoding string) Drawn {
	return Drawn{name: name, kind: drawnChoices, encoding: encoding}
}

// Step is one step of a [Machine]: a command's name, and the draws that it makes.
func Step(command string, draws ...Drawn) Drawn {
	return Drawn{name: command, kind: drawnStep, arguments: draws}
}

// Example adds a fixed case, given as the property's draws in order. Examples
// run before all other cases.
//
// An example fails if it no longer fits: a name or type differs, a value is
// left over, or the case is discarded. Draws after its last take their simplest
// values, since a property that has been fixed may get further than it did.
func Example(draws ...Drawn) Option {
	e := example{site: newEvent("")}
	for _, d := range draws {
		e.draws = append(append(e.draws, d), d.arguments...)
	}
	return func(c *config) { c.examples = append(c.examples, e) }
}

type example struct {
	site  *event
	draws []Drawn // with each step's arguments after it
}

// pinned is the rest of an example that is running.
type pinned struct {
	example
	missing []string // the draws that it had no value for
}

func (c *check) runExamples(tb testing.TB) {
	for _, e := range c.examples {
		t := untilFailure(knownRuns, func() *T {
			t := c.newT(tb)
			t.example, t.drawLog = &pinned{example: e}, &drawLog{testPkg: c.testPkg}
			t.run(c.property)
			return t
		})
		switch rest := t.example.draws; {
		case t.failure != nil:
		case t.discarded != nil:
			t.misfit("%s at %v discarded it", t.discarded.text, t.userLine(t.discarded))
		case len(rest) > 0:
			t.misfit("the property never came to %q", rest[0].name)
		}
		if missing := t.example.missing; missing != nil {
			warn(tb, t.userLine(e.site), "the example has no value for "+strings.Join(missing, ", ")+", and used the simplest")
		}
		if t.failure != nil {
			c.fail(t, fmt.Sprintf("the example at %v failed:\n%v", t.userLine(e.site), t.drawLog))
		}
	}
}

// misfit fails the running example at its own line.
func (t *T) misfit(format string, args ...any) {
	t.stopped.Store(false)
	t.record(&event{text: "the example no longer fits: " + fmt.Sprintf(format, args...), stack: t.example.site.stack}, true)
}

// pin returns a generator of the example's next value, which must have this name.
func pin[V any](t *T, name string, g Gen[V]) Gen[V] {
	t.source.Decode(nil)
	if len(t.example.draws) == 0 {
		t.example.missing = append(t.example.missing, fmt.Sprintf("%q", name))
		return g
	}
	d := t.example.draws[0]
	t.example.draws = t.example.draws[1:]
	if d.name != name || d.kind == drawnStep || d.kind == drawnFault {
		t.misfit("it has %q where the property draws %q", d.name, name)
		t.stop()
	}
	if d.kind == drawnChoices {
		t.source.Decode([]byte(d.encoding))
		return Map(g, func(v V) V {
			if !strings.HasPrefix(string(choice.Encode(t.source.Case().Choices)), d.encoding) {
				t.misfit("the generator of %q no longer makes these choices", name)
				t.stop()
			}
			return v
		})
	}
	v, ok := convert[V](d.value)
	if !ok {
		t.misfit("%q is %s, but the property draws a value of type %v", name, literal.Of(d.value, t.drawLog.testPkg).Text, reflect.TypeFor[V]())
		t.stop()
	}
	return OneOf(v)
}

// convert treats value as the compiler treats an untyped constant.
func convert[V any](value any) (V, bool) {
	v, ok := value.(V)
	if ok {
		return v, true
	}
	from, to := reflect.ValueOf(value), reflect.ValueOf(&v).Elem()
	if value == nil {
		kind := to.Kind()
		return v, kind == reflect.Interface || kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Func
	}
	number := func(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }
	if !from.CanConvert(to.Type()) || from.Kind() != to.Kind() && (!number(from) || !number(to)) {
		return v, false
	}
	to.Set(from.Convert(to.Type()))
	if !number(from) || from.CanFloat() && to.CanFloat() {
		return v, true
	}
	negative := func(v reflect.Value) bool { return v.Convert(reflect.TypeFor[float64]()).Float() < 0 }
	return v, to.Convert(from.Type()).Equal(from) && negative(from) == negative(to)
}
