package compare

import (
	"fmt"
	"go/token"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// OldDir is the directory, at the module's root, in which a build has the old revision's packages.
	OldDir = "gnawold"
	// OldMain is the name that a command's package has there, so that it can be imported.
	OldMain = "gnawmain"

	// These bound the work on one input.
	maxDifferences = 32
	maxValues      = 20_000
	maxCalls       = 100
	maxRead        = 1 << 16
)

var errorType = reflect.TypeFor[error]()

// A walker goes through two values side by side, as far as a caller can. Their types are different copies of one.
type walker struct {
	*Function
	found         []Difference
	values, calls int
	visited       map[visit]bool
}

type visit struct {
	a, b uintptr
	reflect.Type
}

// differ notes a difference unless the literals are equal. The format makes their expression of the place's.
func (w *walker) differ(p *place, format string, before, after Side) bool {
	if before.Value == after.Value {
		return false
	}
	expr, setup := p.code()
	w.found = append(w.found, Difference{Expr: fmt.Sprintf(format, expr), Setup: setup, Before: before, After: after})
	return true
}

func side[V bool | int | int64 | uint64](v V) Side { return Side{Value: fmt.Sprint(v)} }

func quoted(text string) Side { return Side{Value: strconv.Quote(text)} }

func (w *walker) walk(p *place, a, b reflect.Value) {
	if w.values++; w.values > maxValues || len(w.found) >= maxDifferences || a.Kind() != b.Kind() {
		return
	}
	before := len(w.found)
	switch kind := a.Kind(); {
	case kind == reflect.Bool && a.Bool() != b.Bool():
		w.differ(p, "%s", side(a.Bool()), side(b.Bool()))
	case a.CanInt() && a.Int() != b.Int():
		w.differ(p, "%s", side(a.Int()), side(b.Int()))
	case a.CanUint() && kind != reflect.Uintptr && a.Uint() != b.Uint():
		w.differ(p, "%s", side(a.Uint()), side(b.Uint()))
	case a.CanFloat() && a.Float() != b.Float(): // As text, NaN equals itself.
		w.differ(p, "fmt.Sprint(float64(%s))", quoted(fmt.Sprint(a.Float())), quoted(fmt.Sprint(b.Float())))
	case a.CanComplex() && a.Complex() != b.Complex():
		w.differ(p, "fmt.Sprint(complex128(%s))", quoted(fmt.Sprint(a.Complex())), quoted(fmt.Sprint(b.Complex())))
	case kind == reflect.String:
		w.text(p, "%s", a.String(), b.String())
	case kind == reflect.Slice && a.Type().Elem() == reflect.TypeFor[byte]() && b.Type().Elem() == a.Type().Elem():
		w.text(p, "string(%s)", string(a.Bytes()), string(b.Bytes()))
	case kind == reflect.Slice || kind == reflect.Array:
		for i := 0; w.sameLength(p, a, b) && i < a.Len() && w.values <= maxValues; i++ {
			w.walk(&place{parent: p, step: element, index: i}, a.Index(i), b.Index(i))
		}
	case kind == reflect.Map:
		w.entries(p, a, b)
	case kind == reflect.Struct:
		w.fields(p, a, b)
	case kind == reflect.Pointer:
		w.pointees(p, a, b)
		return
	case kind == reflect.Interface:
		w.dynamic(p, a, b)
		return
	}
	if len(w.found) == before && a.Type().PkgPath() != "" {
		w.methods(p, a, b, nil)
	}
}

// address matches what %p prints for the code and the data of a binary. Those differ between the revisions, and
// unlike the heap's are the same in each run.
var address = regexp.MustCompile(`0x[0-9a-f]{6,8}\b`)

func (w *walker) text(p *place, format, a, b string) {
	if a == b || strings.Contains(a, OldDir+"/") { // That is a stack or a package's path.
		return
	}
	mask := func(hex string) string {
		const firstAddress = 0x400000
		if n, _ := strconv.ParseUint(hex, 0, 64); n >= firstAddress && n < 2*uint64(reflect.ValueOf(&journal).Pointer()) {
			return "0x"
		}
		return hex
	}
	if a = strings.ReplaceAll(a, OldMain+".", "main."); address.ReplaceAllStringFunc(a, mask) != address.ReplaceAllStringFunc(b, mask) {
		w.differ(p, format, quoted(a), quoted(b))
	}
}

// sameLength takes nil for empty.
func (w *walker) sameLength(p *place, a, b reflect.Value) bool {
	return a.Len() == b.Len() || !w.differ(p, "len(%s)", Side{fmt.Sprint(a.Len()), brief(a)}, Side{fmt.Sprint(b.Len()), brief(b)})
}

// brief shows a list of plain values. Any other may hold addresses, or itself.
func brief(list reflect.Value) string {
	if !isPlain(list.Type().Elem().Kind()) {
		return ""
	}
	return fmt.Sprintf("%.200s", fmt.Sprintf("%#v", list))
}

func isPlain(k reflect.Kind) bool {
	return k == reflect.String || k >= reflect.Bool && k <= reflect.Complex128
}

func (w *walker) entries(p *place, a, b reflect.Value) {
	if !w.sameLength(p, a, b) || a.Len() == 0 || w.isVisited(a, b) {
		return
	}
	first := len(w.found)
	for key, value := range a.Seq2() {
		plain := key
		if key.Kind() == reflect.Interface {
			plain = key.Elem()
		}
		// The two revisions' own types are equal only once converted, and NaN is never.
		if !isPlain(plain.Kind()) || !key.CanConvert(b.Type().Key()) || plain != key && plain.Type().PkgPath() != "" || !key.Equal(key) { //nolint:gocritic // That finds NaN.
			continue
		}
		at := &place{parent: p, step: entry, key: key}
		if other := b.MapIndex(key.Convert(b.Type().Key())); other.IsValid() {
			w.walk(at, value, other)
		} else {
			expr, setup := at.code()
			w.found = append(w.found, Difference{Expr: "has", Setup: append(setup, "_, has := "+expr), Before: side(true), After: side(false)})
		}
	}
	slices.SortStableFunc(w.found[first:], func(x, y Difference) int {
		return strings.Compare(fmt.Sprint(x.Setup, x.Expr), fmt.Sprint(y.Setup, y.Expr))
	})
}

// fields compares the exported fields that both revisions have.
func (w *walker) fields(p *place, a, b reflect.Value) {
	for i := range a.NumField() {
		f := a.Type().Field(i)
		if !f.IsExported() && !f.Anonymous {
			continue
		}
		other, shared := b.Type().FieldByName(f.Name)
		if !shared {
			continue
		}
		switch value, err := b.FieldByIndexErr(other.Index); {
		case err != nil:
		case f.IsExported():
			w.walk(p.then(field, f.Name), a.Field(i), value)
		default:
			if x, y := reflect.Indirect(a.Field(i)), reflect.Indirect(value); x.Kind() == reflect.Struct && y.Kind() == reflect.Struct {
				w.fields(p, x, y) // Those are promoted.
			}
		}
	}
}

// bothSet reports whether neither value is nil, and notes a difference if only one is.
func (w *walker) bothSet(p *place, a, b reflect.Value) bool {
	if a.IsNil() != b.IsNil() {
		w.differ(p, "%s != nil", Side{fmt.Sprint(!a.IsNil()), errorText(a)}, Side{fmt.Sprint(!b.IsNil()), errorText(b)})
	}
	return !a.IsNil() && !b.IsNil()
}

func errorText(v reflect.Value) string {
	if v.IsNil() || !v.Type().Implements(errorType) {
		return ""
	}
	return fmt.Sprint(v) // This survives an Error that panics.
}

func (w *walker) pointees(p *place, a, b reflect.Value) {
	switch {
	case !w.bothSet(p, a, b) || w.isVisited(a, b):
	case a.Type().Implements(errorType):
		w.errors(p, a, b)
	case a.Elem().Kind() == reflect.Struct:
		w.walk(p, a.Elem(), b.Elem())
	default:
		w.walk(p.then(pointee, ""), a.Elem(), b.Elem())
	}
}

func (w *walker) errors(p *place, a, b reflect.Value) {
	if w.ErrorText {
		w.text(p, "%s.Error()", errorText(a), errorText(b))
	}
}

func (w *walker) isVisited(a, b reflect.Value) bool {
	if w.visited == nil {
		w.visited = map[visit]bool{}
	}
	v := visit{a.Pointer(), b.Pointer(), a.Type()}
	seen := w.visited[v]
	w.visited[v] = true
	return seen
}

// dynamic compares the values in two interfaces. One whose type has no name for callers is seen through the interface.
func (w *walker) dynamic(p *place, a, b reflect.Value) {
	if !w.bothSet(p, a, b) {
		return
	}
	switch x, y := a.Elem(), b.Elem(); {
	case a.Type().Implements(errorType) || x.Type().Implements(errorType) && y.Type().Implements(errorType) && a.NumMethod() == 0:
		w.errors(p, a, b)
	case !isNameable(x.Type()) || !isNameable(y.Type()):
		w.methods(p, reflect.Indirect(x), reflect.Indirect(y), a.Type())
	case !w.differ(p, `fmt.Sprintf("%%T", %s)`, quoted(typeName(x.Type())), quoted(typeName(y.Type()))):
		w.walk(p.then(assertion, typeName(y.Type())), x, y)
	}
}

func typeName(t reflect.Type) string { return strings.ReplaceAll(t.String(), OldMain+".", "main.") }

func isNameable(t reflect.Type) bool {
	switch {
	case t.PkgPath() != "":
		return token.IsExported(t.Name()) && !strings.Contains(t.Name(), "[")
	case t.Kind() == reflect.Map:
		return isNameable(t.Key()) && isNameable(t.Elem())
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return isNameable(t.Elem())
	}
	return true
}

// methods compares what the accessors of two values return. If through is not nil, only its methods can be called.
// A type from outside the module has its String, or what it reads.
func (w *walker) methods(p *place, a, b reflect.Value, through reflect.Type) {
	if !a.IsValid() || !b.IsValid() || !a.CanInterface() || !b.CanInterface() {
		return
	}
	typ, _, _ := strings.Cut(typeName(b.Type()), "[")
	names, isOwn := w.Accessors[typ]
	if !isOwn && a.Kind() == reflect.Struct {
		names = []string{"String"}
	}
	offers := func(name string) bool {
		if through == nil {
			return true
		}
		_, has := through.MethodByName(name)
		return has
	}
	a, b = pointerTo(a), pointerTo(b)
	called, before := false, len(w.found)
	for _, name := range names {
		x, y := a.MethodByName(name), b.MethodByName(name)
		if w.calls < maxCalls && len(w.found) == before && x.IsValid() && y.IsValid() && x.Type().NumIn() == 0 && offers(name) && !p.calls(name) {
			w.calls, called = w.calls+1, true
			w.results(p, name, call(x), call(y))
		}
	}
	x, reads := a.Interface().(io.Reader)
	if y, alsoReads := b.Interface().(io.Reader); reads && alsoReads && offers("Read") && (isOwn || !called) && p.root().name == ResultName {
		w.text(p.then(content, ""), "string(%s)", read(x), read(y))
	}
}

// ResultName is the variable of a function's first result. Only a reader there is read: an argument's is left at
// whatever place the function's buffers took it to.
const ResultName = "got"

func (p *place) root() *place {
	for p.parent != nil {
		p = p.parent
	}
	return p
}

func (w *walker) results(p *place, name string, a, b []reflect.Value) {
	if len(a) != len(b) {
		return // One panicked, which the method's own comparison shows.
	}
	for i := len(a) - 1; i >= 0; i-- { //nolint:modernize // This is compiled into modules for Go 1.18.
		if w.walk(&place{parent: p, step: result, name: name, index: i, of: len(a)}, a[i], b[i]); a[i].Type() == errorType && (!a[i].IsNil() || !b[i].IsNil()) {
			return
		}
	}
}

func pointerTo(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v.Addr()
	}
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer
}

// call returns nothing if the method panics.
func call(method reflect.Value) []reflect.Value {
	defer func() { _ = recover() }()
	return method.Call(nil)
}

func read(r io.Reader) string {
	defer func() { _ = recover() }()
	data, _ := io.ReadAll(io.LimitReader(r, maxRead)) // As much as there is.
	return string(data)
}
