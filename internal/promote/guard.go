package promote

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/crash"
	"github.com/gnaw-fuzz/gnaw/internal/literal"
)

// The code that keeps a failure within its test. It has to compile with Go 1.18, under any go line.
const (
	recoverCode = `defer func() {
		if r := recover(); r != nil {
			%s.Fatalf("panic: %%v\n%%s", r, debug.Stack())
		}
	}()
`
	raceCode = `%s.Log("this test sees its data race only under go test -race")
`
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
	// Sys counts what the runtime has mapped, touched or not, as gnaw's own limit does. It never falls, so the last
	// look also catches what came and went between two others.
	memoryCode = `%[1]s := func() {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if stats.Sys > %[2]d<<20 {
			debug.SetTraceback("all")
			panic("took more than %[2]d MiB of memory")
		}
	}
	defer %[1]s()
	go func() {
		for range time.Tick(10 * time.Millisecond) {
			%[1]s()
		}
	}()
`
)

// guard returns the code that goes between the set-up and the input.
func (r *rewrite) guard(recovers bool) string {
	var code string
	switch {
	case r.isolated:
		code = fmt.Sprintf(timeoutCode, literal.Of(r.limits.Timeout, "").Text, r.limits.Timeout)
		if r.finding.Kind == crash.Memory {
			code += fmt.Sprintf(memoryCode, r.variable("checkMemory"), max(1, r.limits.Memory>>20))
		}
	case r.finding.Kind == crash.Race:
		code = fmt.Sprintf(raceCode, r.tb())
	case r.finding.Kind == crash.Panic && recovers:
		code = fmt.Sprintf(recoverCode, r.t)
	default:
		return ""
	}
	return r.imports.qualify(code, "runtime", "runtime/debug", "time") + "\n"
}

// tb returns the name of the function's testing.TB if it has one, and else that of its *testing.T.
func (r *rewrite) tb() string {
	for param := range r.info.Defs[r.decl.Name].(*types.Func).Signature().Params().Variables() {
		if isTB(param.Type()) {
			return param.Name()
		}
	}
	return r.t
}

// isolate makes a test start by running itself in a child process.
func (r *rewrite) isolate() {
	var args strings.Builder
	for _, arg := range r.finding.Args.Public().Usable() {
		args.WriteString(", " + strconv.Quote(arg))
	}
	var setup string
	if r.folder.mentions("os.Chdir") {
		setup = chdirCode // TestMain may have moved, and will again.
	}
	if !r.finding.Args.Public().Complete() {
		setup += flagsCode // Their values must not be written down.
	}
	code := r.imports.qualify(fmt.Sprintf(childCode, r.t, &args, setup), "flag", "strings", "os", "os/exec")
	r.edits = append(r.edits, insert(r.decl.Body.Lbrace+1, code))
}
