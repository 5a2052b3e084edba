// Package goroot tells the files of the standard library from the user's, by the paths that a binary has for them.
package goroot

import "strings"

// Linked is the name of a GOROOT that gnaw makes of links, in a new scratch directory for each command.
const Linked = "_goroot"

// Holds reports whether a file is below src, a GOROOT's directory of sources with a slash at its end, or below that of
// any [Linked] one. Go's cache keeps an overlaid file under the path that it had for the command that first compiled it.
func Holds(src, file string) bool {
	return strings.HasPrefix(file, src) || strings.Contains(file, "/"+Linked+"/src/")
}
