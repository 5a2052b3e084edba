package literal

import (
	"fmt"
	"go/token"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

func (w *writer) typeName(t reflect.Type) string {
	switch {
	case t.Name() != "":
		return w.declaredName(t)
	case t == reflect.TypeFor[[]byte]():
		return "[]byte"
	case t == reflect.TypeFor[any]():
		return "any"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + w.typeName(t.Elem())
	case reflect.Slice:
		return "[]" + w.typeName(t.Elem())
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), w.typeName(t.Elem()))
	case reflect.Map:
		return fmt.Sprintf("map[%s]%s", w.typeName(t.Key()), w.typeName(t.Elem()))
	case reflect.Struct:
		return w.structName(t)
	}
	return w.inexact(t.String())
}

func (w *writer) structName(t reflect.Type) string {
	var fields []string
	for i := range t.NumField() {
		field := t.Field(i)
		w.exact = w.exact && w.visible(field)
		text := w.typeName(field.Type)
		if !field.Anonymous {
			text = field.Name + " " + text
		}
		if field.Tag != "" {
			text += " " + strconv.Quote(string(field.Tag))
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

// typeArgument matches a declared type as reflect prints it within brackets: with its whole import path.
var typeArgument = regexp.MustCompile(`([\w./~-]+)\.([\pL\d_]+)`)

func (w *writer) declaredName(t reflect.Type) string {
	if t.PkgPath() == "" {
		return t.Name()
	}
	packageName, _, _ := strings.Cut(t.String(), ".")
	name, arguments, generic := strings.Cut(t.Name(), "[")
	if name = w.qualify(t.PkgPath(), packageName, name); !generic {
		return name
	}
	return name + "[" + typeArgument.ReplaceAllStringFunc(arguments, func(argument string) string {
		m := typeArgument.FindStringSubmatch(argument)
		// The name of a third package is not on record, and its path may mislead.
		w.exact = w.exact && (m[1] == w.destPkg || m[1] == t.PkgPath() || !strings.ContainsAny(m[1], "./"))
		if m[1] == t.PkgPath() {
			return w.qualify(m[1], packageName, m[2])
		}
		return w.qualify(m[1], path.Base(m[1]), m[2])
	})
}

// qualify returns how destPkg refers to a name of the package with this path.
func (w *writer) qualify(path, packageName, name string) string {
	if path == w.destPkg {
		return name
	}
	if other, taken := w.packages[packageName]; taken && other != path || !token.IsExported(name) {
		w.exact = false
	}
	w.packages[packageName] = path
	return packageName + "." + name
}
