package auto

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"strings"
)

// An effect is something that a generated target must not do.
type effect struct {
	action string // such as "delete files"
	by     string // such as os.Remove
}

const (
	deletesFiles = "delete files"
	writesFiles  = "write files"
)

// effects match the names of standard functions and variables, as package path, type and name joined by dots.
var effects = []struct {
	action string
	names  *regexp.Regexp
}{
	{deletesFiles, regexp.MustCompile(`^(os\.(Root\.)?Remove(All)?|(syscall|.*/unix)\.(Unlink(at)?|Rmdir))$`)},
	{writesFiles, regexp.MustCompile(`^(os\.(Root\.|File\.)?(Create|OpenFile|WriteFile|Mkdir|Rename|L?[cC]h(mod|own|times|dir)|Link|Symlink|Truncate|CopyFS|NewFile)\w*` +
		`|io/ioutil\.(WriteFile|Temp\w+)|(syscall|.*/unix)\.(Creat|Mkdir|Mknod|Mkfifo|Rename|F?[cC]h(mod|own)|Link|Symlink|F?[tT]runcate|Mount)\w*)$`)},
	{"start a process", regexp.MustCompile(`^(os\.StartProcess|os/exec\.Cmd\.(Run|Start|Output|CombinedOutput)|syscall\.(Exec|ForkExec|StartProcess))$`)},
	{"send a signal", regexp.MustCompile(`^(os\.Process\.(Kill|Signal)|(syscall|.*/unix)\.(Kill|Tgkill))$`)},
	{"use the network", regexp.MustCompile(`^((net|crypto/tls|net/rpc|net/smtp|net/textproto|log/syslog)\.(Dialer\.|Resolver\.|ListenConfig\.)?(Dial|Listen[A-Z]|Lookup|Resolve[A-Z]|SendMail|Interface[A-Z])\w*` +
		`|(net|crypto/tls)\.(ListenConfig\.)?Listen|net\.Interfaces|(syscall|.*/unix)\.(Socket|Connect)|log/syslog\.New|net/http\.(Client\.)?(Get|Head|Post|PostForm|Do)` +
		`|net/http\.(Server\.)?(ListenAnd)?Serve(TLS)?|net/http\.(Transport\.RoundTrip|DefaultTransport)|net/http/httptest\.New\w*Server` +
		`|net/http/httputil\.(ReverseProxy\.ServeHTTP|NewSingleHostReverseProxy))$`)},
	{"use a database", regexp.MustCompile(`^database/sql\.(Open|(DB|Conn|Tx|Stmt)\.(Exec|Query|Begin|Ping|Prepare)\w*)$`)},
	{"make a system call that the guard does not see", regexp.MustCompile(`^.*/unix\.(Raw)?SyscallNoError$`)},
	{"call C", regexp.MustCompile(`^plugin\.Open$`)},
	{"wait for the terminal", regexp.MustCompile(`^(os\.Stdin|fmt\.Scan(f|ln)?)$`)},
	{"change the environment", regexp.MustCompile(`^os\.(Setenv|Unsetenv|Clearenv)$`)},
}

// effectPackages are the names of the packages in effects. Asking this first saves nearly all the matching.
var effectPackages = regexp.MustCompile(`^(os|exec|ioutil|syscall|unix|net|tls|rpc|smtp|textproto|syslog|http\w*|sql|plugin|fmt)$`)

// directEffect returns the first effect that some syntax names, or the zero effect.
func directEffect(info *types.Info, syntax ast.Node) (found effect) {
	ast.Inspect(syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if opensToRead(info, n) {
				return false
			}
			if fun, ok := n.Fun.(*ast.SelectorExpr); ok && found == (effect{}) && isC(info, fun.X) {
				found = effect{"call C", types.ExprString(fun)}
			}
		case *ast.Ident:
			if found == (effect{}) {
				found = effectOf(info.Uses[n])
			}
		}
		return found == effect{}
	})
	return found
}

func effectOf(obj types.Object) effect {
	_, isFunc := obj.(*types.Func)
	if v, isVar := obj.(*types.Var); !isFunc && (!isVar || v.IsField()) || obj.Pkg() == nil || !effectPackages.MatchString(obj.Pkg().Name()) {
		return effect{}
	}
	name := localName(obj)
	for _, e := range effects {
		if e.names.MatchString(obj.Pkg().Path() + "." + name) {
			return effect{e.action, obj.Pkg().Name() + "." + name}
		}
	}
	return effect{}
}

// localName returns an object's name, or Type.Method.
func localName(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		if named := namedOf(fn.Signature().Recv().Type()); named != nil {
			return named.Obj().Name() + "." + obj.Name()
		}
	}
	return obj.Name()
}

func isC(info *types.Info, x ast.Expr) bool {
	id, _ := x.(*ast.Ident)
	pkg, ok := info.Uses[id].(*types.PkgName)
	return ok && pkg.Imported().Path() == "C"
}

// opensToRead reports whether a call is one of OpenFile with the flags O_RDONLY, which are zero.
func opensToRead(info *types.Info, call *ast.CallExpr) bool {
	fun, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || fun.Sel.Name != "OpenFile" || len(call.Args) != 3 {
		return false
	}
	flags := info.Types[call.Args[1]].Value
	return flags != nil && flags.Kind() == constant.Int && constant.Sign(flags) == 0
}

// firstEffect returns the effect of the first node that has one, in words, or "".
func firstEffect(reached []*node) string {
	for _, n := range reached {
		// Package unix is judged by the names of its functions, as the standard library is.
		if e := n.effect; e != (effect{}) && !strings.HasSuffix(n.object.Pkg().Path(), "/sys/unix") {
			return "it can " + e.action + " (" + e.by + " in " + shortName(n.object) + ")"
		}
	}
	return ""
}

// readsFiles matches the functions that take a file's name.
var readsFiles = regexp.MustCompile(`^(os\.(Open|OpenFile|ReadFile|ReadDir|Readlink|OpenRoot|DirFS|L?[sS]tat)|io/ioutil\.Read(File|Dir)|` +
	`path/filepath\.(Glob|Walk\w*)|(html|text)/template\.Parse(Glob|Files)|archive/zip\.OpenReader|crypto/tls\.LoadX509KeyPair)$`)

func readsFile(n *node) bool {
	return n.object.Pkg() != nil && readsFiles.MatchString(n.object.Pkg().Path()+"."+n.object.Name())
}
