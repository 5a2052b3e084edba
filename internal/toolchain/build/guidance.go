package build

import (
	"fmt"
	"runtime"
	"strings"
)

// addGuidance patches the functions of the standard library that have a hook in worker/trace/library.go, and one that is slow.
func (b *Builder) addGuidance(overlay Overlay) {
	call := func(code string, funcs ...string) filePatch {
		p := filePatch{prepend: map[string]string{}, edit: importing("gnawtrace", workerRoot+"worker/trace")}
		for _, name := range funcs {
			p.prepend[name] = " " + code + ";"
		}
		return p
	}
	unwrap := func(format, arguments, name string) filePatch {
		return call(fmt.Sprintf("gnawtrace.Unwrap(gnawtrace.%s, %s)", format, arguments), name)
	}
	const stream, encoding = "nil, nil, false", "src, enc.encode[:], enc.padChar != NoPadding"
	inStrings := call("gnawtrace.Search(s, substr)", "Index", "LastIndex")
	inStrings.prepend["Cut"] = " gnawtrace.Search(s, sep);"
	patches := map[string]filePatch{
		"strings/strings.go":                       inStrings,
		"bytes/bytes.go":                           call("gnawtrace.SearchBytes(s, sep)", "Index", "LastIndex"),
		"fmt/scan.go":                              call("gnawtrace.Scan(str, format)", "Sscanf"),
		"encoding/base64/base64.go":                unwrap("Base64", encoding, "Encoding.Decode"),
		"encoding/base32/base32.go":                unwrap("Base32", encoding, "Encoding.decode"),
		"encoding/hex/hex.go":                      unwrap("Hex", "src, nil, false", "Decode"),
		"compress/gzip/gunzip.go":                  unwrap("Gzip", stream, "Reader.Reset"),
		"compress/zlib/reader.go":                  unwrap("Zlib", stream, "reader.Reset"),
		"archive/zip/reader.go":                    unwrap("Zip", stream, "Reader.init"),
		"archive/tar/reader.go":                    unwrap("Tar", stream, "NewReader"),
		"internal/runtime/maps/runtime_faststr.go": call(lookup, "runtime_mapaccess1_faststr", "runtime_mapaccess2_faststr"),
	}
	if runtime.GOOS == "linux" {
		patches["runtime/malloc.go"] = filePatch{prepend: map[string]string{"memclrNoHeapPointersChunked": clearLazily}}
	}
	for file, p := range patches {
		_ = b.patch(overlay, file, p) // If some release has changed the file, a worker only searches less well.
	}
}

// lookup lists a map's keys while it is being read anyway: later it may be written to, or gone with its stack.
var lookup = strings.Join([]string{
	"if m != nil && gnawtrace.WantsKeys(m.Used()) && m.writing == 0 { func() {",
	"var it Iter; var keys gnawtrace.Keys; it.Init(typ, m);",
	"for it.Next(); it.Key() != nil; it.Next() { keys.Add(*(*string)(it.Key())) };",
	"keys.Record(key) }() }",
}, " ")

// clearLazily has the kernel zero a large block as its pages are touched. A length in a binary input often asks for a
// gigabyte that is never used, and clearing that takes as long as 100,000 runs.
const clearLazily = " if size >= 4<<20 && (uintptr(x)|size)%physPageSize == 0 && madvise(x, size, _MADV_DONTNEED) == 0 { return };"
