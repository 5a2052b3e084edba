package fuzz

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// diff returns how got differs from want, or "" if it does not.
func diff[V any](want, got V, options []cmp.Option) string {
	if reflect.DeepEqual(want, got) {
		return "" // much faster than go-cmp, and the usual outcome
	}
	if options == nil {
		options = []cmp.Option{cmpopts.EquateNaNs(), cmpopts.EquateEmpty()}
	}
	return cmp.Diff(want, got, cmp.Options(options), cmp.Exporter(func(reflect.Type) bool { return true }))
}

// Equal fails the case with a diff unless got equals want.
//
// Like every oracle it compares with go-cmp, unexported fields included, and
// honours Equal methods. Without options, NaN equals NaN and an empty slice or
// map equals nil. Options replace those two rules.
func Equal[V any](t *T, got, want V, options ...cmp.Option) {
	if d := diff(want, got, options); d != "" {
		t.Fatalf("the values differ (-want +got):\n%s", d)
	}
}

// RoundTrip requires that decode gives back what encode was given, with no error from either.
func RoundTrip[V, E any](t *T, value V, encode func(V) (E, error), decode func(E) (V, error), options ...cmp.Option) {
	encoded, err := encode(value)
	if err != nil {
		t.Fatalf("round trip: encoding failed: %v", err)
	}
	decoded, err := decode(encoded)
	if err != nil {
		t.Fatalf("round trip: decoding %s failed: %v", t.show(encoded), err)
	}
	if d := diff(value, decoded, options); d != "" {
		t.Fatalf("round trip through %s changed the value (-before +after):\n%s", t.show(encoded), d)
	}
}

// Infallible adapts a function that cannot fail to an oracle that expects an error result.
func Infallible[I, O any](f func(I) O) func(I) (O, error) {
	return func(input I) (O, error) { return f(input), nil }
}

// Agrees requires that the system gives the same answer as a simpler model.
// The model goes first, so the system may modify the input.
func Agrees[I, O any](t *T, input I, system, model func(I) O, options ...cmp.Option) {
	want := model(input)
	if d := diff(want, system(input), options); d != "" {
		t.Fatalf("the system disagrees with the model (-model +system):\n%s", d)
	}
}

// Equivalent requires that two implementations behave alike: both return equal
// values, or errors with the same text, or both panic with the same text.
// The reference goes first, so the candidate may modify the input.
func Equivalent[I, O any](t *T, input I, candidate, reference func(I) (O, error), options ...cmp.Option) {
	want, wantEnding := behaviour(t, reference, input)
	got, gotEnding := behaviour(t, candidate, input)
	if gotEnding != wantEnding {
		t.Fatalf("the implementations end differently (-reference +candidate):\n- %s\n+ %s",
			wantEnding.describe(t.show(want)), gotEnding.describe(t.show(got)))
	}
	if gotEnding != (ending{}) {
		return // a value beside an error means nothing
	}
	if d := diff(want, got, options); d != "" {
		t.Fatalf("the implementations differ (-reference +candidate):\n%s", d)
	}
}

// ending is an error or a panic. The zero value is a plain return.
type ending struct{ kind, text string }

func (e ending) describe(value string) string {
	if e.kind == "" {
		return "returns " + value
	}
	return e.kind + ": " + plain(e.text)
}

func behaviour[I, O any](t *T, f func(I) (O, error), input I) (output O, end ending) {
	defer func() {
		if t.stopped.Load() {
			return // f itself ended the case
		}
		if value := recover(); value != nil {
			end = ending{"panic", fmt.Sprint(value)}
		}
	}()
	output, err := f(input)
	if err != nil {
		end = ending{"error", err.Error()}
	}
	return output, end
}

// Metamorphic requires that changing the input changes the output as related
// allows. If related is nil, the output must stay the same.
func Metamorphic[I, O any](t *T, input I, f func(I) O, change func(I) I, related func(before, after O) bool) {
	before := f(input)
	changed := change(input)
	after := f(changed)
	if related != nil && related(before, after) {
		return
	}
	if d := diff(before, after, nil); d != "" {
		t.Fatalf("the relation fails when the input becomes %s (-before +after):\n%s", t.show(changed), d)
	} else if related != nil {
		t.Fatalf("the relation fails when the input becomes %s: the output stays %s", t.show(changed), t.show(after))
	}
}

// Idempotent requires that applying f twice gives the same as applying it once.
// If f works in place, give it a copy: otherwise both results are one value.
func Idempotent[V any](t *T, input V, f func(V) V, options ...cmp.Option) {
	once := f(input)
	if d := diff(once, f(once), options); d != "" {
		t.Fatalf("a second application changed the result (-once +twice):\n%s", d)
	}
}

// OnlyErrors requires that f either succeeds or returns one of the allowed
// errors, as [errors.Is] or [ErrorType] judges, and that it does not panic.
// It returns f's results for further checks.
func OnlyErrors[I, O any](t *T, input I, f func(I) (O, error), allowed ...error) (O, error) {
	output, err := f(input)
	if err != nil && !slices.ContainsFunc(allowed, func(target error) bool {
		var class errorType
		if errors.As(target, &class) {
			return class.holds(err)
		}
		return errors.Is(err, target)
	}) {
		t.Fatalf("an error that is not allowed (-allowed +got):\n- %q\n+ %T: %s", allowed, err, plain(err.Error()))
	}
	return output, err
}

// ErrorType stands for every error of type E, wrapped or not, in a call of [OnlyErrors].
func ErrorType[E error]() error {
	return errorType{reflect.TypeFor[E](), func(err error) bool { return errors.As(err, new(E)) }}
}

type errorType struct {
	typ   reflect.Type
	holds func(error) bool
}

func (e errorType) Error() string { return "any " + e.typ.String() }
