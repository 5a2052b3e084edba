package build

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2/maybe"
)

// maxReused is how many binaries are kept for later commands. Each takes several megabytes.
const maxReused = 16

// A reusable is where one kind of binary of one package is kept between commands. Go's cache holds no binaries, but the go
// command does not link when the output's build ID is up to date, and linking is most of a warm build.
//
// A failure here only costs that link, so none is reported.
type reusable string

// reusableFor returns a place in Go's build cache, which is trusted as a store that came from elsewhere is not.
// It is empty for a binary that is not to be kept.
func (b *Builder) reusableFor(key binaryKey) reusable {
	if key.variant != "" || b.reused.Add(1) > maxReused {
		return ""
	}
	return reusable(filepath.Join(b.Tool.BuildCache, "gnaw-binaries", fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, b.Tool.Root, key)))))
}

// around calls build with the kept binary at the output's path, and then keeps what is there.
func (r reusable) around(output string, build func() error) error {
	if r == "" {
		return build()
	}
	old, err := os.ReadFile(string(r))
	if err == nil && os.WriteFile(output, old, 0o777) != nil {
		_ = os.Remove(output) // Its start would pass for all of it.
	}
	if err := build(); err != nil {
		return err
	}
	if built, err := os.ReadFile(output); err == nil && !slices.Equal(built, old) {
		_ = os.MkdirAll(filepath.Dir(string(r)), 0o777)
		_ = maybe.WriteFile(string(r), built, 0o666)
		r.removeOldest()
	}
	return nil
}

func (r reusable) removeOldest() {
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(string(r)), "[0-9a-f]*"))
	written := map[string]time.Time{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			written[path] = info.ModTime()
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	for _, path := range paths[min(len(paths), maxReused):] {
		_ = os.Remove(path)
	}
}
