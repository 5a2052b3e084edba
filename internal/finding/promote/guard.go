package promote

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// The code that keeps a failure within its test. It has to compile with Go 1.18, under any go line.
const (
	childCode = `
	// This failure would stop all other tests, so the test runs itself in a child process.
	if os.Getenv("TEST_IN_CHILD") != %[1]s.Name() {
		cmd := exec.Command(os.Args[0], "-test.run=^"+%[1]s.Name()+"$", "-test.paniconexit0"%[2]s)
		cmd.Env = append(os.Environ(), "TEST_IN_CHILD="+%[1]s.Name())%[3]s
		if out, err := cmd.CombinedOutput(); err != nil {
			%[1]s.Fatalf("%%v\n%%s", err, out)
		}
		return
	}

`
	chdirCode = `
		cmd.Dir = os.Getenv("PWD") // where go test started this process`
	flagsCode = `
		flag.Visit(func(given *flag.Flag) {
			if !strings.HasPrefix(given.Name, "test.") {
				cmd.Args = append(cmd.Args, "-"+given.Name+"="+given.Value.String())
			}
		})`
	timeoutCode = `defer time.AfterFunc(%s, func() {
		debug.SetTraceback("all")
		panic("still running after %v")
	}).Stop()
`
)

// guard returns the code that goes between the set-up and the input, which may be a property's.
func (r *rewrite) guard(property bool) string {
	var code string
	if r.isolated {
		code = fmt.Sprintf(timeoutCode, literal.Of(r.limits.Timeout, "").Text, r.limits.Timeout)
	}
	if guard := r.finding.Kind.Detector().Test.Guard; guard != nil {
		code += guard(detect.Scope{T: r.t, TB: r.tb(), Variable: r.variable, Limits: r.limits, InChild: r.isolated, Property: property})
	}
	if code == "" {
		return ""
	}
	return r.imports.qualify(code, "runtime", "runtime/debug", "time") + "\n"
}

// tb returns the name of the function's testing.TB if it has one, and else that of its *testing.T.
func (r *rewrite) tb() string {
	for param := range r.Info.Defs[r.decl.Name].(*types.Func).Signature().Params().Variables() {
		if isTB(param.Type()) {
			return param.Name()
		}
	}
	return r.t
}

// runInChild makes a test start by running itself in a child process.
func (r *rewrite) runInChild() {
	var args strings.Builder
	for _, arg := range r.finding.Args.Public().Usable() {
		args.WriteString(", " + strconv.Quote(arg))
	}
	var setup string
	if r.goFiles.mentions("os.Chdir") {
		setup = chdirCode // TestMain may have moved, and will again.
	}
	if !r.finding.Args.Public().Complete() {
		setup += flagsCode // Their values must not be written down.
	}
	code := r.imports.qualify(fmt.Sprintf(childCode, r.t, &args, setup), "flag", "strings", "os", "os/exec")
	r.edits = append(r.edits, r.file.Insert(r.decl.Body.Lbrace+1, code))
}
