package build

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/gosrc"
)

// noIntrinsics makes a package call the functions of sync/atomic, which the compiler otherwise writes out in place.
const noIntrinsics = "-d=ssa/intrinsics/off"

// schedulerOverlay patches the runtime, sync and sync/atomic to obey glue/scheduler.go.txt.
func (b *Builder) schedulerOverlay() (Overlay, error) {
	if !b.Tool.AtLeast(OldestForLeaks) {
		return nil, fmt.Errorf("schedules need Go 1.26 or later, not %s", b.Tool.Version)
	}
	inRuntime := func(op string) string { return fmt.Sprintf(" GnawPoint(%q, 0);", op) }
	point := func(op string) string { return fmt.Sprintf(" gnawPoint(%q, nil);", op) }
	lock := func(name, op string) string {
		return fmt.Sprintf(" gnawPoint(%q, unsafe.Pointer(%s)); defer gnawPoint(%q, unsafe.Pointer(%[2]s));", op, name, op+"ed")
	}
	unlock := func(name string) string { return fmt.Sprintf(` gnawPoint("unlock", unsafe.Pointer(%s));`, name) }
	each := func(typ, op string, methods ...string) map[string]string {
		code := map[string]string{}
		for _, method := range methods {
			code[typ+"."+method] = point(op)
		}
		return code
	}
	const pointSource = "package %s\n\nimport (\n\t\"runtime\"\n\t\"unsafe\"\n)\n\nfunc gnawPoint(op string, p unsafe.Pointer) { runtime.GnawPoint(op, uintptr(p)) }\n"
	overlay := Overlay{
		b.stdPath("runtime/gnaw_scheduler.go"):      glueFile("scheduler"),
		b.stdPath("internal/fuzz/gnaw_schedule.go"): glueFile("schedule"),
		b.stdPath("sync/gnaw.go"):                   fmt.Appendf(nil, pointSource, "sync"),
		b.stdPath("sync/atomic/gnaw.go"):            fmt.Appendf(nil, pointSource, "atomic"),
	}
	err := b.patchAll(overlay, map[string]filePatch{
		"runtime/chan.go":   {prepend: map[string]string{"chansend": inRuntime("send"), "chanrecv": inRuntime("receive"), "closechan": inRuntime("close")}},
		"runtime/select.go": {prepend: map[string]string{"selectgo": inRuntime("select")}, edit: renameCalls("cheaprandn", "gnawShuffle")},
		"runtime/debug.go":  {prepend: map[string]string{"GOMAXPROCS": " if gnaw.active { return 1 };"}},
		"runtime/proc.go": {
			prepend: map[string]string{"Gosched": " if gnaw.active && gnawGosched() { return };", "gdestroy": " gnawExit(gp);"},
			edit:    patchProc,
		},
		"runtime/runtime2.go": {edit: extendG},
		"sync/mutex.go":       {prepend: map[string]string{"Mutex.Lock": lock("m", "lock"), "Mutex.TryLock": point("try"), "Mutex.Unlock": unlock("m")}, edit: importing("unsafe", "unsafe")},
		"sync/rwmutex.go": {prepend: map[string]string{
			"RWMutex.Lock": lock("rw", "lock"), "RWMutex.RLock": lock("rw", "rlock"), "RWMutex.Unlock": unlock("rw"), "RWMutex.RUnlock": unlock("rw"),
			"RWMutex.TryLock": point("try"), "RWMutex.TryRLock": point("try"),
		}},
		"sync/waitgroup.go":     {prepend: each("WaitGroup", "group", "Add", "Done", "Wait", "Go")},
		"sync/once.go":          {prepend: each("Once", "once", "Do")},
		"sync/cond.go":          {prepend: each("Cond", "cond", "Wait", "Signal", "Broadcast")},
		"sync/map.go":           {prepend: each("Map", "map", "Load", "Store", "Clear", "LoadOrStore", "LoadAndDelete", "Delete", "Swap", "CompareAndSwap", "CompareAndDelete", "Range")},
		"sync/atomic/value.go":  {prepend: each("Value", "atomic", "Load", "Store", "Swap", "CompareAndSwap")},
		"sync/atomic/type.go":   {prepend: each("Pointer", "atomic", "Load", "Store", "Swap", "CompareAndSwap")},
		"sync/atomic/doc.go":    {edit: wrapAtomics},
		"sync/atomic/doc_64.go": {edit: wrapAtomics},
	})
	if err != nil {
		return nil, err
	}
	assembly, err := b.Tool.ReadFile(b.stdPath("sync/atomic/asm.s"))
	overlay[b.stdPath("sync/atomic/asm.s")] = regexp.MustCompile(`TEXT ·(`+integerAtomic+`)\(`).ReplaceAll(assembly, []byte("TEXT ·gnaw$1("))
	return overlay, err
}

// integerAtomic matches the functions of sync/atomic that get a point. The runtime calls those on a uintptr between a
// write barrier and its write, where no other goroutine may run.
const integerAtomic = `\w+[iI]nt(?:32|64)`

// wrapAtomics gives each such function a body, which calls its assembly under another name.
func wrapAtomics(f *gosrc.File) (edits []gosrc.Edit) {
	for _, fn := range f.Funcs() {
		if !regexp.MustCompile(`^` + integerAtomic + `$`).MatchString(fn.Name.Name) {
			continue
		}
		var args []string
		for _, field := range fn.Type.Params.List {
			for _, name := range field.Names {
				args = append(args, name.Name)
			}
		}
		call := "gnaw" + fn.Name.Name + "(" + strings.Join(args, ", ") + ")"
		if fn.Type.Results != nil {
			call = "return " + call
		}
		edits = append(edits, f.Insert(fn.Name.Pos(), "gnaw"), f.Insert(fn.End(), fmt.Sprintf(`; %s { gnawPoint("atomic", nil); %s }`, f.Text(fn), call)))
	}
	return edits
}

// patchProc renames the functions that the glue wraps, and adds a point after each go statement.
func patchProc(f *gosrc.File) (edits []gosrc.Edit) {
	for _, fn := range f.Funcs() {
		switch fn.Name.Name {
		case "findRunnable", "newproc1":
			edits = append(edits, f.Insert(fn.Name.End(), "Original"))
		case "newproc":
			edits = append(edits, f.Insert(fn.Body.Rbrace, `GnawPoint("go", 0) `))
		}
	}
	return edits
}

// extendG adds a field at the end of the struct, since assembly knows where its first ones are.
func extendG(f *gosrc.File) (edits []gosrc.Edit) {
	for n := range ast.Preorder(f.Syntax) {
		if spec, ok := n.(*ast.TypeSpec); ok && spec.Name.Name == "g" {
			edits = append(edits, f.Insert(spec.Type.End()-1, "gnaw gnawG "))
		}
	}
	return edits
}

func renameCalls(from, to string) func(*gosrc.File) []gosrc.Edit {
	return func(f *gosrc.File) (edits []gosrc.Edit) {
		for n := range ast.Preorder(f.Syntax) {
			if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == from {
				edits = append(edits, f.Replace(call.Fun, to))
			}
		}
		return edits
	}
}
