package ossfuzz

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
)

// unsafeInName matches what OSS-Fuzz allows in no binary's name, and the dash that stands for a slash.
var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_/]`)

// Name returns the name of a target's binary, such as net-url-FuzzParse for FuzzParse in the module's net/url.
//
// The name keys the target's corpus in ClusterFuzzLite, so it is stored data, and depends on no other target.
// Where characters had to be replaced, a hash keeps two targets from sharing it.
func Name(t target.Target) string {
	path := t.Name
	if dir := packageDir(t); dir != "." {
		path = dir + "/" + t.Name
	}
	safe := unsafeInName.ReplaceAllString(path, "_")
	if safe != path {
		safe += fmt.Sprintf("/%.3x", sha256.Sum256([]byte(path)))
	}
	return strings.ReplaceAll(safe, "/", "-")
}

// packageDir returns the package's directory within its module, with slashes.
func packageDir(t target.Target) string {
	dir, _ := filepath.Rel(t.ModuleDir, t.Dir) // Both are absolute.
	return filepath.ToSlash(dir)
}

func modulePath(t target.Target) string { return strings.TrimSuffix(t.Package, "/"+packageDir(t)) }
