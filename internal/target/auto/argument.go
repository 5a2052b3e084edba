package auto

import (
	"cmp"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// standardValues has an ordinary value for the standard types that many functions take.
var standardValues = map[string]string{
	"context.Context":         "context.Background()",
	"io.Writer":               "io.Discard",
	"*bytes.Buffer":           "new(bytes.Buffer)",
	"*strings.Builder":        "new(strings.Builder)",
	"*bufio.Writer":           "bufio.NewWriter(io.Discard)",
	"time.Time":               "time.Date(2020, 2, 29, 12, 0, 0, 0, time.UTC)",
	"time.Duration":           "time.Second",
	"*time.Location":          "time.UTC",
	"*log.Logger":             `log.New(io.Discard, "", 0)`,
	"*log/slog.Logger":        "slog.New(slog.NewTextHandler(io.Discard, nil))",
	"*net/url.URL":            `&url.URL{Scheme: "https", Host: "example.com", Path: "/a"}`,
	"net/http.ResponseWriter": "httptest.NewRecorder()",
	"net/http.Handler":        "http.NotFoundHandler()",
	"net/http.HandlerFunc":    "http.NotFound",
}

// maxConstants bounds a choice, so that a target stays readable.
const maxConstants = 24

// argument returns argument i of a function, or "" for a variadic one that is left out.
func (s *script) argument(c *callee, i int) (string, error) {
	p := c.sig.Params().At(i)
	t, name := p.Type(), paramName(p)
	if s.comparing != nil {
		if value, ok := s.comparedArgument(c, i, name); ok {
			return value, nil
		}
	}
	if c.sig.Variadic() && i == c.sig.Params().Len()-1 {
		return s.variadic(c, i), nil
	}
	if form, ok := s.textFormOf(t); ok {
		return s.text(c, i, form)
	}
	if value, ok := standardValues[spelling(t)]; ok {
		return value, nil
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if constants := s.constants(namedOf(t)); len(constants) > 0 {
			return s.oneOf(name, t, constants), nil
		} else if u.Info()&types.IsBoolean != 0 {
			return s.convert(t, s.flag(name)), nil
		} else if u.Info()&(types.IsInteger|types.IsFloat) != 0 && u.Kind() != types.Uintptr {
			return s.number(c, i, name)
		}
	case *types.Interface:
		if u.Empty() {
			return s.anyValue(c, i)
		}
	case *types.Signature:
		if value, ok := s.callback(u); ok {
			return value, nil
		}
	case *types.Map:
		if namedOf(t) == nil {
			return s.typeName(t) + "{}", nil
		}
	}
	if spelling(t) == requestType {
		return s.request(c.argument(i))
	}
	if value, err := s.construct(t, asArgument); err == nil {
		return value, nil
	}
	return "", fmt.Errorf("gnaw cannot make its argument %s, a %s", name, types.TypeString(t, (*types.Package).Name))
}

func paramName(p *types.Var) string { return cmp.Or(strings.Trim(p.Name(), "_"), "arg") }

// asksToQuit matches the name of a setting with which a panic or an exit is what the caller asked for.
var asksToQuit = regexp.MustCompile(`Panic|Exit|Fatal|Abort|Crash|Unsafe[A-Z]|Unchecked|NoCheck|Trusted|Assume|(Skip|No|Disable)Validat`)

// constants returns the exported constants of a type, which may be nil, in the order of their declarations.
func (g *generator) constants(named *types.Named) (constants []types.Object) {
	if named == nil || named.Obj().Pkg() == nil {
		return nil
	}
	for _, obj := range g.exported(named.Obj().Pkg()) {
		if _, ok := obj.(*types.Const); ok && types.Identical(obj.Type(), named) && !asksToQuit.MatchString(obj.Name()) {
			constants = append(constants, obj)
		}
	}
	slices.SortStableFunc(constants, func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return constants[:min(len(constants), maxConstants)]
}

// oneOf returns an expression with which the fuzzer picks one of a type's constants.
func (s *script) oneOf(name string, t types.Type, constants []types.Object) string {
	var values []string
	for _, constant := range constants {
		values = append(values, s.mention(constant))
	}
	return s.choice(name, s.typeName(t), values)
}

// flag returns a bool that the fuzzer sets.
func (s *script) flag(name string) string {
	if asksToQuit.MatchString(strings.ToUpper(name[:1]) + name[1:]) {
		return "false"
	} else if s.fixed {
		return "true"
	}
	return s.param(name, target.Param{Type: "bool"})
}

// convert returns a value of a basic type as one of t, which may have a name.
func (s *script) convert(t types.Type, value string) string {
	if namedOf(t) == nil {
		return value
	}
	return s.typeName(t) + "(" + value + ")"
}

var (
	positionName = regexp.MustCompile(`^([ijkp]|idx|ix|off|at|from|to|lo|hi|low|high|row|col|line)$|(?i)(index|pos|position|offset|start|begin|end|stop|cursor|column)\d?$`)
	lengthName   = regexp.MustCompile(`(?i)(size|len|length)$`)
)

// number returns a small positive number. Any other is the caller's to avoid, as is a position outside the text.
func (s *script) number(c *callee, i int, name string) (string, error) {
	t := c.sig.Params().At(i).Type()
	texts := s.texts()
	switch {
	case s.fixed:
		return "", errFixed
	case i > 0 && s.isReader(c.sig.Params().At(i-1).Type()) && lengthName.MatchString(name):
		return fmt.Sprintf("%s(len(%s))", s.typeName(t), texts[len(texts)-1].Name), nil
	case s.indexesBy(c, i) || positionName.MatchString(name) && !returnsError(c.sig):
		return "", fmt.Errorf("%s is a position, which is the caller's duty", name)
	case positionName.MatchString(name):
		return "0", nil
	case (name == "code" || strings.HasPrefix(name, "status")) && t.String() == "int":
		return "200", nil
	case name == "base" || name == "radix":
		return s.choice(name, s.typeName(t), []string{"10", "16", "2"}), nil
	case strings.HasPrefix(name, "bit"):
		return s.choice(name, s.typeName(t), []string{"64", "32"}), nil
	case t.String() == "rune" || t.String() == "byte":
		return s.choice(name, t.String(), []string{"','", "' '", "'a'"}), nil
	}
	var numbers []string
	for n := range 64 {
		numbers = append(numbers, strconv.Itoa(1+n))
	}
	return fmt.Sprintf("1 + %s(%s%%64)", s.typeName(t), s.param(name, target.Param{Type: "uint8", Choices: numbers})), nil
}

var (
	decodingName    = regexp.MustCompile(`Unmarshal|Decode|Parse|Read|Load|Scan|Bind|Unpack`)
	destinationName = regexp.MustCompile(`(?i)^(v|x|i|o|e|val|value|obj|object|out|output|dst|dest|destination|into|ptr|target|result|cfg|config)?$`)
	wantsStruct     = regexp.MustCompile(`(?i)\bstruct`)
	allowsAny       = regexp.MustCompile(`(?i)\b(maps?|interface|any)\b`)
)

// anyValue returns an argument of type any. Only a function that can return an error is expected to cope with each.
func (s *script) anyValue(c *callee, i int) (string, error) {
	name := c.sig.Params().At(i).Name()
	switch {
	case s.fixed:
		return "", errFixed
	case takesBytesAsAny(c, c.sig.Params().At(i)):
		return s.text(c, i, textForms["[]byte"])
	case !returnsError(c.sig):
		return "", fmt.Errorf("nothing says which types %s may have", cmp.Or(name, "its argument"))
	case !decodingName.MatchString(c.Name()) || !destinationName.MatchString(name):
		return fmt.Sprintf(`map[string]%s{"a": "b", "n": 1.5, "list": []%[1]s{"c", 2.0}}`, s.any), nil
	}
	values := []string{"new(" + s.any + ")", "new(map[string]" + s.any + ")", "new(struct {\nA string\nB int\nC []float64\nD map[string]string\nE *struct{ A bool }\n})"}
	if doc := c.doc(); wantsStruct.MatchString(doc) && !allowsAny.MatchString(doc) {
		values = values[2:]
	}
	return s.choice("destination", s.any, values), nil
}

// callback returns a function that does nothing, if its results leave no doubt about what that means.
func (s *script) callback(sig *types.Signature) (string, bool) {
	var rest string
	switch result := lastResult(sig); {
	case sig.Variadic() || sig.Results().Len() > 1:
		return "", false
	case sig.Results().Len() == 0:
		rest = "{}"
	case isError(result):
		rest = "error { return nil }"
	case isBool(result):
		rest = "bool { return true }"
	case gosrc.IsBasic(result, types.IsString):
		rest = s.typeName(result) + ` { return "a" }`
	default:
		return "", false
	}
	return s.literalStart(sig) + " " + rest, true
}

// literalStart returns a function literal up to its results, with parameters that have no names.
func (s *script) literalStart(sig *types.Signature) string {
	var params []string
	for p := range sig.Params().Variables() {
		params = append(params, s.typeName(p.Type()))
	}
	return "func(" + strings.Join(params, ", ") + ")"
}
