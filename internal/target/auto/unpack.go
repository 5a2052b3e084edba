package auto

import (
	"go/types"
	"regexp"
	"slices"
	"strconv"

	"github.com/gnaw-fuzz/gnaw/internal/target/archives"
	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
)

var directoryName = regexp.MustCompile(`(?i)^(to|into|path|location|root\w*|dst\w*|dest\w*|target\w*|out\w*|\w*(dir|directory|folder))$`)

// unpacksInto returns the parameter that names the directory into which a function unpacks an archive from memory, or -1.
// Such a function can be fuzzed although it writes files: it gets [sink.Nowhere], and the guard stops it anywhere else.
func (g *generator) unpacksInto(c *callee) int {
	params := slices.Collect(c.sig.Params().Variables())
	if g.comparing != nil || !slices.ContainsFunc(params, func(p *types.Var) bool { return g.isReader(p.Type()) || isBytes(p.Type()) }) {
		return -1
	}
	i := slices.IndexFunc(params, func(p *types.Var) bool { return spelling(p.Type()) == "string" && directoryName.MatchString(p.Name()) })
	if i < 0 || !slices.ContainsFunc(g.reachOf(c), readsArchive) || !slices.ContainsFunc(g.reachOf(c), changesFiles) {
		return -1
	}
	return i
}

func readsArchive(n *node) bool {
	return n.object.Pkg() != nil && n.object.Name() == "NewReader" && (n.object.Pkg().Name() == "tar" || n.object.Pkg().Name() == "zip")
}

func changesFiles(n *node) bool {
	return n.effect.action == writesFiles || n.effect.action == deletesFiles
}

// effectOfCalling returns the first effect among some nodes that a target of the function must not have, or "".
func (g *generator) effectOfCalling(c *callee, reached []*node) string {
	if g.unpacksInto(c) >= 0 {
		reached = slices.DeleteFunc(slices.Clone(reached), changesFiles)
	}
	return firstEffect(reached)
}

var nowhere = strconv.Quote(sink.Nowhere + "/unpacked")

// harmlessArchives are what such a function starts from.
func harmlessArchives() []string {
	const name = "a.txt"
	return []string{string(archives.Zip(name)), string(archives.Tar(name)), string(archives.Gzip(archives.Tar(name)))}
}
