package libfuzzer

import (
	"path/filepath"
	"slices"
	"strings"
)

// RestFlag ends libFuzzer's own arguments. Those after it are for the test.
const RestFlag = "-ignore_remaining_args=1"

// pathFlags name the files that libFuzzer opens after it has run an input.
var pathFlags = []string{
	"-artifact_prefix", "-exact_artifact_path", "-features_dir", "-merge_control_file", "-mutation_graph_file", "-stop_file",
}

// SplitArgs divides a command line between libFuzzer and the test.
//
// A target runs in its package's directory, and a process has only one. So libFuzzer gets each of its paths made
// absolute against dir, where the process was started.
func SplitArgs(args []string, dir string) (libFuzzer, test []string) {
	own := len(args)
	if i := slices.Index(args, RestFlag); i >= 0 {
		own, test = i, args[i+1:]
	}
	// Of two values of a flag, the later holds. The slow growth of inputs is libFuzzer's default, until it meets a
	// custom mutator such as the [ArgPicker].
	libFuzzer = []string{args[0], "-len_control=100", "-artifact_prefix=" + absolute("", dir)}
	for _, a := range args[1:own] {
		switch name, value, _ := strings.Cut(a, "="); {
		case !strings.HasPrefix(a, "-"):
			a = absolute(a, dir)
		case slices.Contains(pathFlags, name):
			a = name + "=" + absolute(value, dir)
		}
		libFuzzer = append(libFuzzer, a)
	}
	return append(libFuzzer, args[own:]...), test
}

// absolute does not clean the path, because a prefix's last slash counts.
func absolute(path, dir string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}
