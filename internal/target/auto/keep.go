package auto

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

const keptComment = `// These targets were written by gnaw generate, and are yours to edit.
//
// Under gnaw, a target with the ` + target.GeneratedComment + ` comment cannot write, delete, start a process or connect.
// Nothing stops that under go test -fuzz.

`

// Keep returns the file for some drafts that share one, with a call of f.Add for each of a draft's seeds.
func Keep(drafts []target.Target, seeds map[target.Key][]corpus.Entry) ([]byte, error) {
	first := drafts[0].Draft
	file, err := gosrc.Parse(first.FileName, first.Files[first.FileName])
	if err != nil {
		return nil, err
	}
	var functions []string
	for _, fn := range file.Funcs() {
		i := slices.IndexFunc(drafts, func(t target.Target) bool { return t.Name == fn.Name.Name })
		if i < 0 {
			continue
		}
		var adds strings.Builder
		for _, seed := range seeds[drafts[i].Key] {
			fmt.Fprintf(&adds, "\nf.Add(%s)", strings.Join(literals(seed), ", "))
		}
		functions = append(functions, file.Edited(gosrc.Span(fn.Doc.Pos(), fn.End()), file.Insert(fn.Body.Lbrace+1, adds.String()))+"\n")
	}
	byName, ownNames := map[string]string{}, map[string]string{}
	for _, spec := range file.Syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
		if spec.Name != nil {
			byName[spec.Name.Name] = importPath
		} else {
			byName[path.Base(importPath)], ownNames[importPath] = importPath, path.Base(importPath)
		}
	}
	source, _, err := render(file.Syntax.Name.Name, file.Constraint(), keptComment, strings.Join(functions, "\n"), byName,
		func(importPath string) string { return ownNames[importPath] })
	return source, err
}

// literals returns an entry's values as a person would write them.
func literals(e corpus.Entry) (values []string) {
	for _, v := range e {
		if text, ok := corpus.As[string](v); ok {
			values = append(values, strconv.Quote(text))
		} else if flag, ok := corpus.As[bool](v); ok {
			values = append(values, strconv.FormatBool(flag))
		} else if n, ok := corpus.As[uint8](v); ok {
			values = append(values, fmt.Sprintf("uint8(%d)", n))
		} else {
			values = append(values, v.String())
		}
	}
	return values
}
