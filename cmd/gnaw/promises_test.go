package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/gnaw-fuzz/gnaw/"

var promise = flag.Bool("promise", false, "add what is new to the lists in testdata/promises")

// holdPromises compares what gnaw offers with a list of what users may rely on. Nothing ever leaves such a list.
func holdPromises(t *testing.T, name string, offered []string) {
	t.Helper()
	path := filepath.Join("testdata", "promises", name)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("%s promises what is gone: %s", path, line)
		}
	}
	for _, line := range offered {
		if !slices.Contains(promised, line) && !*promise {
			t.Errorf("%s lacks %s; if it is to stay for good, run this test with -promise", path, line)
		}
	}
	if *promise {
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, offered))))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// commandsUnder returns a command and all below it.
func commandsUnder(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, commandsUnder(sub)...)
	}
	return all
}

func TestPromisedFlags(t *testing.T) {
	lines := []string{fmt.Sprintf("exit codes: clean %d, found %d, incomplete %d", exitClean, exitFound, exitIncomplete)}
	for _, cmd := range commandsUnder(newRoot()) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("the help of %s has no example", cmd.CommandPath())
		}
		lines = append(lines, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			value, _ := pflag.UnquoteUsage(f)
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s --%s %s", cmd.CommandPath(), f.Name, value)))
		})
	}
	holdPromises(t, "flags.txt", lines)
}

func load(t *testing.T, patterns ...string) []*packages.Package {
	t.Helper()
	mode := packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: "../.."}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("loading the packages: ", err)
	}
	return loaded
}

func TestPromisedAPI(t *testing.T) {
	var lines []string
	for _, p := range load(t, "./corpus/...", "./fuzz/...", "./money/...", "./parsers/...") {
		for _, name := range p.Types.Scope().Names() {
			if obj := p.Types.Scope().Lookup(name); obj.Exported() {
				for _, line := range declarations(obj) {
					lines = append(lines, strings.TrimPrefix(p.PkgPath, module)+": "+line)
				}
			}
		}
	}
	holdPromises(t, "api.txt", lines)
}

// declarations returns a line for an exported name, and one for each of its exported fields and methods.
func declarations(obj types.Object) []string {
	local := types.RelativeTo(obj.Pkg())
	line := types.ObjectString(obj, local)
	if c, ok := obj.(*types.Const); ok {
		return []string{line + " = " + c.Val().ExactString()}
	}
	if _, ok := obj.(*types.TypeName); !ok {
		return []string{line}
	}
	lines := []string{line}
	if s, ok := obj.Type().Underlying().(*types.Struct); ok {
		lines[0], _, _ = strings.Cut(line, "{")
		for f := range s.Fields() {
			if f.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", obj.Name(), f.Name(), types.TypeString(f.Type(), local)))
			}
		}
	}
	if types.Comparable(obj.Type()) {
		lines = append(lines, "comparable "+obj.Name())
	}
	for m := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
		// A method of another package's type comes and goes with that package.
		if m.Obj().Exported() && m.Obj().Pkg() == obj.Pkg() {
			lines = append(lines, types.ObjectString(m.Obj(), local))
		}
	}
	return lines
}

// printers names the command for each function that prints a JSON document.
var printers = map[string]string{
	"List": "list", "finish": "run|diff", "newFindings": "findings", "newShow": "show", "newReplay": "replay",
	"newPromote": "promote", "newImport": "import", "newCover": "cover", "Binaries": "build", "Init": "init",
	"print": "mutate", "newVet": "vet", "CorpusStats": "corpus stats", "CorpusEntries": "corpus show",
	"CorpusChanges": "corpus prune|export", "Merged": "corpus merge", "Generated": "generate",
	"newBisect": "bisect",
}

// TestPromisedJSON reads the documents' types off the calls of report.JSON, so that no command can be forgotten.
func TestPromisedJSON(t *testing.T) {
	fields := map[string]bool{}
	for _, p := range load(t, "./cmd/gnaw", "./internal/report") {
		for id, instance := range p.TypesInfo.Instances {
			if fn, ok := p.TypesInfo.Uses[id].(*types.Func); !ok || fn.FullName() != module+"internal/report.JSON" {
				continue
			}
			command := printers[enclosing(p, id)]
			if command == "" {
				t.Errorf("%s: add the function to printers", p.Fset.Position(id.Pos()))
			}
			addJSON(fields, command+": ", instance.TypeArgs.At(0))
		}
	}
	holdPromises(t, "json.txt", slices.Sorted(maps.Keys(fields)))
}

func enclosing(p *packages.Package, id *ast.Ident) string {
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Pos() <= id.Pos() && id.End() <= fn.End() {
				return fn.Name.Name
			}
		}
	}
	return ""
}

// addJSON adds the path and the kind of each value that encoding/json writes for a type.
func addJSON(fields map[string]bool, path string, typ types.Type) {
	if m, _, _ := types.LookupFieldOrMethod(typ, true, nil, "MarshalText"); m != nil {
		typ = types.Typ[types.String]
	}
	switch typ := typ.Underlying().(type) {
	case *types.Pointer:
		addJSON(fields, path, typ.Elem())
	case *types.Slice:
		addJSON(fields, path+"[]", typ.Elem())
	case *types.Map:
		addJSON(fields, path+".*", typ.Elem())
	case *types.Struct:
		for i := range typ.NumFields() {
			f := typ.Field(i)
			switch name, _, _ := strings.Cut(reflect.StructTag(typ.Tag(i)).Get("json"), ","); {
			case name == "" && f.Embedded():
				addJSON(fields, path, f.Type())
			case name == "" && f.Exported():
				addJSON(fields, path+"."+f.Name(), f.Type())
			case name != "" && name != "-":
				addJSON(fields, path+"."+name, f.Type())
			}
		}
	case *types.Basic:
		if typ.Info()&types.IsNumeric != 0 {
			fields[path+" number"] = true
		} else {
			fields[path+" "+typ.Name()] = true
		}
	}
}
