package campaign

import (
	"fmt"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

func TestShardsCoverEachTargetOnce(t *testing.T) {
	l := target.Listing{Broken: []target.Broken{{Package: "broken"}}}
	for total := 1; total < 10; total++ {
		for count := 1; count < 12; count++ {
			runs := map[string]int{}
			for index := 1; index <= count; index++ {
				part, err := Shard{index, count}.Of(l)
				size := len(part.Targets) + len(part.Broken)
				if (err != nil) != (size == 0) || size < total/count || size > (total+count-1)/count {
					t.Errorf("shard %d/%d has %d of %d, and the error %v", index, count, size, total, err)
				}
				for _, fuzz := range part.Targets {
					runs[fuzz.Name]++
				}
				for _, b := range part.Broken {
					runs[b.Package]++
				}
			}
			for name, n := range runs {
				if n != 1 {
					t.Errorf("%s is in %d of %d shards", name, n, count)
				}
			}
			if len(runs) != total {
				t.Errorf("%d shards have %d of %d", count, len(runs), total)
			}
		}
		l.Targets = append(l.Targets, target.Target{Key: target.Key{Name: fmt.Sprint("Fuzz", total)}})
	}
}
