package corpus

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/arg"
)

// Parse reads a `go test fuzz v1` file. It accepts all that Go's own reader does, and a leading byte order mark.
func Parse(data []byte) (Entry, error) {
	first, rest, _ := strings.Cut(strings.TrimPrefix(string(data), "\ufeff"), "\n")
	if strings.TrimSuffix(first, "\r") != header {
		return nil, fmt.Errorf("the first line is not %q", header)
	}
	var e Entry
	number := 1
	for line := range strings.Lines(rest) {
		number++
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		v, err := parseValue(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		e = append(e, v)
	}
	if len(e) == 0 {
		return nil, errors.New("no value follows the first line")
	}
	return e, nil
}

// UnmarshalText reads one line of a `go test fuzz v1` file, such as `int(-3)`.
func (v *Value) UnmarshalText(line []byte) (err error) {
	*v, err = parseValue(string(line))
	return err
}

func parseValue(line string) (Value, error) {
	expr, err := parser.ParseExpr(line)
	call, ok := expr.(*ast.CallExpr)
	if err != nil || !ok || len(call.Args) != 1 {
		return Value{}, errors.New(`want a type and one literal, such as string("a")`)
	}
	name := types.ExprString(call.Fun)
	v, ok := convert(name, literalOf(call.Args[0]))
	if !ok {
		return Value{}, fmt.Errorf("%.40q is not a value of type %.40q", types.ExprString(call.Args[0]), name)
	}
	return v, nil
}

// A literal is a basic literal or an identifier, with its sign. Anything else has the kind token.ILLEGAL.
type literal struct {
	kind token.Token
	text string
}

func literalOf(expr ast.Expr) literal {
	switch x := expr.(type) {
	case *ast.BasicLit:
		return literal{x.Kind, x.Value}
	case *ast.Ident:
		return literal{token.IDENT, x.Name}
	case *ast.UnaryExpr:
		lit := literalOf(x.X)
		if x.Op == token.SUB || x.Op == token.ADD && lit.text == "Inf" {
			return literal{lit.kind, x.Op.String() + lit.text}
		}
	}
	return literal{}
}

// convert evaluates the conversion name(lit).
func convert(name string, lit literal) (Value, bool) {
	switch name {
	case "math.Float32frombits":
		return lit.integer(arg.Float32)
	case "math.Float64frombits":
		return lit.integer(arg.Float64)
	case "[]uint8":
		return Value{}, false
	}
	k, ok := arg.KindNamed(name)
	switch {
	case !ok:
		return Value{}, false
	case k.Width() == 0:
		text, err := strconv.Unquote(lit.text)
		return Value{k, text}, lit.kind == token.STRING && err == nil
	case k == arg.Bool:
		return ValueOf(lit.text == "true"), lit.text == "true" || lit.text == "false"
	case k.Float():
		return lit.float(k)
	case lit.kind == token.CHAR && (name == "byte" || name == "rune"):
		r, _, _, err := strconv.UnquoteChar(lit.text[1:], '\'')
		return bitsValue(k, uint64(r)), err == nil && (name == "rune" || r <= math.MaxUint8)
	}
	return lit.integer(k)
}

// integer reads the literal as the bits of a value of kind k.
func (lit literal) integer(k arg.Kind) (Value, bool) {
	if k.Signed() {
		n, err := strconv.ParseInt(lit.text, 0, 8*k.Width())
		return bitsValue(k, uint64(n)), err == nil
	}
	n, err := strconv.ParseUint(lit.text, 0, 8*k.Width())
	return bitsValue(k, n), err == nil
}

func (lit literal) float(k arg.Kind) (Value, bool) {
	if lit.kind == token.IDENT && lit.text != "NaN" && lit.text != "+Inf" && lit.text != "-Inf" {
		return Value{}, false
	}
	x, err := strconv.ParseFloat(lit.text, 8*k.Width())
	return floatValue(k, x), err == nil
}
