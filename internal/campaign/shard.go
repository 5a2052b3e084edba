package campaign

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/auto"
	"github.com/gnaw-fuzz/gnaw/internal/workspace"
)

// A Shard is one of Count parts of the targets, and its Index counts from 1. The zero Shard has them all.
type Shard struct{ Index, Count int }

// ParseShard reads a shard such as 2/4.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, err1 := strconv.Atoi(first)
	count, err2 := strconv.Atoi(second)
	if err1 != nil || err2 != nil || index < 1 || index > count {
		return Shard{}, errors.New("want I/N with I from 1 to N, such as 2/4")
	}
	return Shard{index, count}, nil
}

// Of deals the targets out in turn, and then the packages that cannot be read. So each is in exactly one shard, and no
// shard has two more than another. A shard that gets nothing is an error, as any run over nothing is.
func (s Shard) Of(l target.Listing) (target.Listing, error) {
	if s == (Shard{}) {
		return l, nil
	}
	part := target.Listing{Hidden: l.Hidden, Generates: l.Generates, Skipped: l.Skipped}
	total := len(l.Targets) + len(l.Broken)
	if s.Index > total {
		return part, fmt.Errorf("shard %d/%d has no target: use no more shards than targets, of which there are %d", s.Index, s.Count, total)
	}
	for i := range total {
		switch {
		case i%s.Count != s.Index-1:
		case i < len(l.Targets):
			part.Targets = append(part.Targets, l.Targets[i])
		default:
			part.Broken = append(part.Broken, l.Broken[i-len(l.Targets)])
		}
	}
	return part, nil
}

// find lists what the campaign is to run.
func (o Options) find(ctx context.Context, ws *workspace.Workspace) (l target.Listing, err error) {
	switch {
	case o.Listing != nil:
		l = *o.Listing
	case o.Engine.Find != nil:
		l, err = o.Engine.Find(ctx, ws, o.Patterns, o.Filter)
	default:
		l, err = auto.Searcher(o.Auto).Find(ctx, ws.Tool, o.Patterns, o.Filter)
	}
	if err != nil {
		return l, err
	}
	return o.Shard.Of(l)
}
