package promote

import (
	"bytes"
	"fmt"
	"go/types"
	"strconv"
	"strings"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// The code that keeps a failure within its test. It has to compile with Go 1.18, under any go line.
const (
	childCode = `
	// This failure would stop all other tests, so the test runs itself in a child process.
	if os.Getenv("TEST_IN_CHILD") != %[1]s.Name() {
		%[2]s
		cmd.Env = append(os.Environ(), "TEST_IN_CHILD="+%[1]s.Name())
		if out, err := cmd.CombinedOutput(); err != nil {
			%[1]s.Fatalf("%%v\n%%s", err, out)
		}
		return
	}

`
	commandStart = `cmd := exec.Command(os.Args[0], `
	commandCode  = commandStart + `"-test.run=^"+%s.Name()+"$", "-test.paniconexit0"%s)`
	chdirCode    = `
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
		timeout := r.limits.Timeout
		if r.finding.Sign() != 0 {
			timeout = max(timeout, time.Minute) // Such an input takes its time, and more on a busy machine.
		}
		code = fmt.Sprintf(timeoutCode, literal.Of(timeout, "").Text, timeout)
	}
	if guard := r.finding.Detector().Test.Guard; guard != nil {
		scope := r.scope()
		scope.Property = property
		code += guard(scope)
	}
	if code == "" {
		return ""
	}
	return r.imports.qualify(code, detect.TestImports...) + "\n"
}

func (r *rewrite) scope() detect.Scope {
	s := detect.Scope{T: r.t, TB: r.tb(), Variable: r.variable, Limits: r.limits, InChild: r.isolated, Cost: r.finding.Cost}
	if r.finding.Repeat != nil {
		s.Repeats = r.finding.Repeat.Count
	}
	return s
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
	command := fmt.Sprintf(commandCode, r.t, &args)
	if r.goFiles.mentions("os.Chdir") {
		command += chdirCode // TestMain may have moved, and will again.
	}
	if !r.finding.Args.Public().Complete() {
		command += flagsCode // Their values must not be written down.
	}
	code := fmt.Sprintf(childCode, r.t, command)
	if parent := r.finding.Detector().Test.Parent; parent != nil {
		scope := r.scope()
		r.repeats = r.variable("repeats")
		scope.Command, scope.RepeatsVariable = command, r.repeats
		code = parent(scope)
	}
	r.edits = append(r.edits, r.file.Insert(r.decl.Body.Lbrace+1, r.imports.qualify(code, detect.TestImports...)))
}

// startsChild reports whether a test runs itself in a child process. The same words in its input never start a line.
func startsChild(source []byte) bool { return bytes.Contains(source, []byte("\t"+commandStart)) }
