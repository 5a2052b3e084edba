package build

import (
	"bytes"
	"fmt"

	"github.com/gnaw-fuzz/gnaw/internal/worker/sink"
)

// sinkOverlay patches the places where text becomes a path, a command or a statement to call glue/sink.go.txt.
func (b *Builder) sinkOverlay() (Overlay, error) {
	change := func(op, names string) string {
		return fmt.Sprintf(" if over, err := gnawChange(%q, %s); over { return err };", op, names)
	}
	statement := func(release string) string {
		return fmt.Sprintf(` if err := gnawos.GnawAsk(%q, query); err != nil { %s(err); return nil, err };`, sink.SQL, release)
	}
	const hookSource = "package fuzz\n\nimport (\n\t\"internal/gnaw/worker/sink\"\n\t\"os\"\n)\n\nfunc init() { sink.Hook = &os.GnawSink }\n"
	overlay := Overlay{
		b.stdPath("os/gnaw.go"):                 bytes.Replace(glueFile("sink"), []byte("NOWHERE"), []byte(sink.Nowhere), 1),
		b.stdPath("internal/fuzz/gnaw_sink.go"): []byte(hookSource),
	}
	return overlay, b.patchAll(overlay, map[string]filePatch{
		"os/file.go": {prepend: map[string]string{
			"OpenFile": " if err := gnawOpen(&name, &flag); err != nil { return nil, err };",
			"openDir":  ` if err := GnawAsk("open", name); err != nil { return nil, err };`,
			"Mkdir":    change("create", "name"), "Rename": change("rename", "oldpath, newpath"), "Chmod": change("change", "name"),
		}},
		"os/file_posix.go": {prepend: map[string]string{"Chown": change("change", "name"), "Lchown": change("change", "name"), "Chtimes": change("change", "name")}},
		"os/file_unix.go": {prepend: map[string]string{
			"Remove": change("remove", "name"), "Truncate": change("change", "name"),
			"Link": change("link", "oldname, newname"), "Symlink": change("link", "newname"),
		}},
		"os/path.go": {prepend: map[string]string{"RemoveAll": change("remove", "path"), "MkdirAll": " if gnawIsNowhere(path) {" + change("create", "path") + " };"}},
		"os/exec/exec.go": {prepend: map[string]string{
			"Cmd.Start": fmt.Sprintf(` if os.GnawSink != nil { if err := os.GnawAsk(%q, strings.Join(c.argv(), "\x00")); err != nil { return err } };`, sink.Exec),
		}},
		"database/sql/sql.go": {
			prepend: map[string]string{"DB.prepareDC": statement("release"), "DB.execDC": statement("release"), "DB.queryDC": statement("releaseConn")},
			edit:    importing("gnawos", "os"),
		},
	})
}
