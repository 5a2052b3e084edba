package auto

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gnaw-fuzz/gnaw/internal/git"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Change is two revisions of a module.
type Change struct {
	Old, New *toolchain.Tool
	Lines    git.Changes // of the new one
}

// A revisions holds a program as it is and as it was, and the declarations in which they differ.
type revisions struct {
	*program
	old     *program
	changed map[*node]bool
	// causes names, for each function of the old program by its key, what has changed of it or of the values that it names.
	causes          map[string][]string
	changedPackages map[string]bool
}

// load reads both revisions of the packages that the patterns name, and the new tests of some targets.
func (c Change) load(ctx context.Context, patterns []string, written []target.Target) (*revisions, error) {
	r := &revisions{changed: map[*node]bool{}, causes: map[string][]string{}, changedPackages: map[string]bool{}}
	var err error
	if r.program, err = list(ctx, c.New, patterns); err != nil || len(r.wanted) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("no package in %s", strings.Join(patterns, " ")))
	}
	var loading errgroup.Group
	loading.Go(func() (err error) {
		if r.old, err = list(ctx, c.Old, r.wantedPaths()); err == nil {
			r.old.loadAll(nil)
		}
		return err
	})
	r.loadAll(written)
	if err := loading.Wait(); err != nil {
		return nil, fmt.Errorf("reading the old revision: %w", err)
	}
	r.findChanges(c.Lines)
	return r, nil
}

// Reaching reports which targets can reach code that has changed, their own included.
func (c Change) Reaching(ctx context.Context, targets []target.Target) (map[target.Key]bool, error) {
	written := slices.DeleteFunc(slices.Clone(targets), func(t target.Target) bool { return t.Draft != nil })
	r, err := c.load(ctx, c.New.AllPackages(), written)
	if err != nil {
		return nil, err
	}
	at := map[target.Call]*node{}
	for obj, f := range r.functions {
		at[f.call()] = r.node(obj)
	}
	reaching := map[target.Key]bool{}
	for _, t := range targets {
		root := at[target.Call{File: t.File, Line: t.Line}]
		reaching[t.Key] = root == nil || r.distance(root) >= 0
	}
	return reaching, nil
}

// calledByStandard matches the methods that the standard library calls through an interface.
var calledByStandard = regexp.MustCompile(`^(String|GoString|Error|Format|Unwrap|Is|As|(Unm|M)arshal\w+|Append(Text|Binary)|Gob\w+|Len|Less|Swap|Push|Pop|Read\w*|Write\w*|Close|Scan|Value|ServeHTTP)$`)

// distance returns how many declarations are nearer to the roots than any changed one, or -1 if they reach none.
func (r *revisions) distance(roots ...*node) int {
	reached := r.reach(roots...)
	var methods []*node
	for _, n := range reached {
		if name, ok := n.object.(*types.TypeName); ok {
			for _, m := range methodsOf(name) {
				if calledByStandard.MatchString(m.Name()) {
					methods = append(methods, r.node(m))
				}
			}
		}
	}
	// A type that has changed is seldom the cause, where its methods or the code around it have changed too.
	reached = append(reached, r.reach(methods...)...)
	if i := slices.IndexFunc(reached, func(n *node) bool { _, isType := n.object.(*types.TypeName); return r.changed[n] && !isType }); i >= 0 {
		return i
	} else if slices.ContainsFunc(reached, func(n *node) bool { return r.changed[n] }) {
		return len(reached)
	}
	return -1
}

// findChanges compares all that does not lie in one directory for both revisions, as a dependency of one version does.
// Tests have no old revision, so for them the changed lines decide.
func (r *revisions) findChanges(lines git.Changes) {
	mayDiffer := func(path string) bool { return r.graph[path].Dir != r.old.graph[path].Dir }
	now, before := r.declarations(mayDiffer), r.old.declarations(mayDiffer)
	for key, d := range now {
		var causes []string
		switch old := before[key]; {
		case d.file.IsTest():
			r.changed[r.node(d.object)] = lines.HasAny(d.file.Path, d.file.Line(d.syntax[0].Pos()), d.file.Line(d.syntax[0].End()))
			continue
		case old == nil || r.fingerprint(d) != r.old.fingerprint(old):
			causes = []string{shortName(d.object)}
		default:
			was := r.old.constantsIn(old)
			for name, value := range r.constantsIn(d) {
				if was[name] != value {
					causes = append(causes, name)
				}
			}
		}
		if len(causes) > 0 {
			r.changed[r.node(d.object)], r.changedPackages[d.object.Pkg().Path()], r.causes[key] = true, true, causes
		}
	}
	own := maps.Clone(r.causes)
	for obj := range r.old.functions {
		for _, used := range r.old.node(obj).uses {
			if _, isVar := used.object.(*types.Var); isVar {
				r.causes[keyOf(obj)] = slices.Concat(r.causes[keyOf(obj)], own[keyOf(used.object)])
			}
		}
	}
}

// before returns the old revision of a package's object, a method or a field of owner, or nil.
func (r *revisions) before(obj types.Object, owner *types.Named) types.Object {
	if obj.Pkg() == nil || r.graph[obj.Pkg().Path()].Standard {
		return obj
	}
	if owner == nil {
		if pkg := r.old.packages[obj.Pkg().Path()]; pkg != nil {
			return pkg.Scope().Lookup(obj.Name())
		}
		return nil
	}
	if old := r.before(owner.Obj(), nil); old != nil {
		member, _, _ := types.LookupFieldOrMethod(old.Type(), true, nil, obj.Name())
		return member
	}
	return nil
}

// isKept reports whether the old revision has an object too, with the same type.
func (r *revisions) isKept(obj types.Object, owner *types.Named) bool {
	old := r.before(obj, owner)
	return old != nil && typeText(old.Type()) == typeText(obj.Type())
}

// typeText is the same for a type in both revisions, whatever its parameters are called.
func typeText(t types.Type) string {
	text := spelling(t)
	if sig, ok := t.(*types.Signature); ok {
		text = fmt.Sprint(shape(sig), sig.Variadic())
	}
	return strings.ReplaceAll(text, "interface{}", "any")
}
