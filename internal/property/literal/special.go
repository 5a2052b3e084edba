package literal

import (
	"fmt"
	"reflect"
	"time"
	"unsafe"
)

// special writes the values that their fields would not explain: times,
// durations, and other packages' opaque values that can print themselves.
func (w *writer) special(v reflect.Value) (string, bool) {
	if v.Type() == reflect.TypeFor[time.Duration]() {
		return w.duration(time.Duration(v.Int())), true
	}
	if !w.opaque(reflect.Indirect(v)) {
		return "", false
	}
	switch value := v.Interface().(type) {
	case time.Time:
		return w.time(value), true
	case *time.Time:
		return "", false
	case error, fmt.Stringer:
		return w.inexact(fmt.Sprint(value)), true
	}
	return "", false
}

// opaque reports whether v is a struct with a field that is set, and that destPkg cannot set.
func (w *writer) opaque(v reflect.Value) bool {
	if v.Kind() != reflect.Struct {
		return false
	}
	for i := range v.NumField() {
		if !w.visible(v.Type().Field(i)) && !v.Field(i).IsZero() {
			return true
		}
	}
	return false
}

// addressable returns v in a form whose fields Unlock accepts.
func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// Unlock returns an addressable field as if it were exported.
func Unlock(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

func (w *writer) duration(d time.Duration) string {
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"}, {time.Millisecond, "Millisecond"}} {
		if d != 0 && d%unit.size == 0 {
			return fmt.Sprintf("%d*%s", d/unit.size, w.qualify("time", "time", unit.name))
		}
	}
	return w.qualify("time", "time", fmt.Sprintf("Duration(%d)", d))
}

func (w *writer) time(t time.Time) string {
	if t.Location() != time.UTC {
		return w.inexact(t.String()) // a zone's rules have no literal
	}
	return w.qualify("time", "time", fmt.Sprintf("Date(%d, time.%s, %d, %d, %d, %d, %d, time.UTC)",
		t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond()))
}
