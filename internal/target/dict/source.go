package dict

import (
	"context"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
	"github.com/gnaw-fuzz/gnaw/internal/worker/wire"
)

const (
	// maxFiles bounds the time spent reading a large tree of dependencies, and maxValues keeps each token's chance useful.
	maxFiles  = 400
	maxValues = 4096
	// maxFromFile keeps one generated table from crowding out the keywords of all other files.
	maxFromFile = 200
	// maxToken is the longest token that libFuzzer takes.
	maxToken = 64
)

// FromSource collects the literals of a target's package and of the packages outside the standard library that it
// depends on, the nearest first. They cover what comparison hooks do not see, such as map keys and strings.Index.
func FromSource(ctx context.Context, tool *toolchain.Tool, t target.Target) (wire.Dictionary, error) {
	graph, err := tool.Graph(ctx, t.Package)
	if err != nil {
		return wire.Dictionary{}, err
	}
	paths := []string{t.File}
	graph.Walk(t.Package, func(p toolchain.Package) bool {
		if p.ImportPath == t.Package {
			paths = slices.Concat(paths, p.SourcePaths(), p.TestPaths())
			return true
		}
		wanted := !p.Standard && !target.IsLibrary(p.ImportPath) && len(paths) < maxFiles
		if wanted {
			paths = append(paths, p.SourcePaths()...)
		}
		return wanted
	})
	c := collector{seen: map[string]bool{}}
	for _, path := range paths {
		// The build reports a file that does not parse.
		if file, err := gosrc.Read(tool, path); err == nil {
			c.addFile(file.Syntax)
		}
	}
	return c.Dictionary, nil
}

type collector struct {
	wire.Dictionary
	seen map[string]bool // by a value's exact text
}

var (
	// reporting matches the functions whose string arguments are messages for people.
	reporting = regexp.MustCompile(`(?i)(^|\.)(panic|\w*err(or)?|fatal|log|skip|\w*fail|print|bug|warn|debug)(f|ln)?$`)
	sentence  = regexp.MustCompile(`[a-z]{2} [a-z]+ [a-z]{2}`)
	// tagName matches the name in a struct tag such as json:"name,omitempty".
	tagName = regexp.MustCompile(`:"([^",]+)`)
	// alternative matches the plain pieces of a regular expression.
	alternative = regexp.MustCompile(`[^|()\\?*+\[\]{}]{2,}`)
)

func (c *collector) addFile(file *ast.File) {
	var values []constant.Value
	tags := map[*ast.BasicLit]bool{}
	addStrings := func(texts ...string) {
		for _, text := range texts {
			values = append(values, constant.MakeString(text))
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.CallExpr:
			return !reporting.MatchString(types.ExprString(n.Fun))
		case *ast.Field:
			if n.Tag == nil {
				break
			}
			for _, match := range tagName.FindAllStringSubmatch(n.Tag.Value, -1) {
				addStrings(match[1])
				c.addKey(match[1])
			}
			tags[n.Tag] = true
		case *ast.BasicLit:
			if tags[n] {
				break
			}
			v := constant.MakeFromLiteral(n.Value, n.Kind, 0)
			if r, _ := constant.Int64Val(constant.ToInt(v)); n.Kind == token.CHAR {
				v = constant.MakeString(string(rune(r)))
			}
			values = append(values, v)
			if v.Kind() == constant.String && strings.Contains(n.Value, "|") {
				addStrings(alternative.FindAllString(constant.StringVal(v), -1)...)
			}
		}
		return true
	})
	tokens, integers := len(c.Tokens), len(c.Integers)
	for _, v := range values {
		if v.Kind() == constant.String && len(c.Tokens)-tokens < maxFromFile ||
			v.Kind() != constant.String && len(c.Integers)-integers < maxFromFile {
			c.add(v)
		}
	}
}

func (c *collector) add(v constant.Value) {
	if c.seen[v.ExactString()] {
		return
	}
	c.seen[v.ExactString()] = true
	switch v.Kind() {
	case constant.String:
		if s := constant.StringVal(v); s != "" && len(s) <= maxToken && !sentence.MatchString(s) && len(c.Tokens) < maxValues {
			c.Tokens = append(c.Tokens, []byte(s))
		}
	case constant.Int, constant.Float:
		if n, exact := constant.Uint64Val(constant.ToInt(v)); exact && len(c.Integers) < maxValues {
			c.Integers = append(c.Integers, n)
		}
		if x, _ := constant.Float64Val(v); v.Kind() == constant.Float && len(c.Floats) < maxValues {
			c.Floats = append(c.Floats, x)
		}
	}
}

func (c *collector) addKey(name string) {
	if !slices.ContainsFunc(c.Keys, func(key []byte) bool { return string(key) == name }) && len(c.Keys) < maxFromFile {
		c.Keys = append(c.Keys, []byte(name))
	}
}
