package build

import (
	"fmt"
)

// CorpusDirEnv names a directory that a test binary uses in place of its target's testdata/fuzz/<Target>. So gnaw can
// give it inputs while it runs in the package's own directory, and Go saves no crasher there.
const CorpusDirEnv = "GNAW_CORPUS_DIR"

// corpusDirOverlay makes test binaries obey [CorpusDirEnv].
func (b *Builder) corpusDirOverlay() (Overlay, error) {
	const setParam = ` if d := os.Getenv(%q); d != "" { %s = d };`
	return b.prependCode("testing/internal/testdeps/deps.go", map[string]string{
		"TestDeps.ReadCorpus":        fmt.Sprintf(setParam, CorpusDirEnv, "dir"),
		"TestDeps.CoordinateFuzzing": fmt.Sprintf(setParam, CorpusDirEnv, "corpusDir"),
	})
}
