package report

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/gnaw-fuzz/gnaw/corpus"
	"github.com/gnaw-fuzz/gnaw/internal/store/corpora"
	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// CorpusStats prints a line on each target's files.
func CorpusStats(w io.Writer, all []corpora.Contents, asJSON bool) error {
	stats := []corpora.Stats{}
	for _, c := range all {
		stats = append(stats, c.Stats())
	}
	if asJSON {
		return JSON(w, struct {
			Targets []corpora.Stats `json:"targets"`
		}{stats})
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TARGET\tSEED FILES\tSTORED\tSIZE\tLONGEST")
	for _, s := range stats {
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", Line(s.String()), s.Seeds, s.Entries,
			humanize.IBytes(uint64(s.Bytes)), humanize.IBytes(uint64(s.Longest)))
	}
	return table.Flush()
}

// CorpusEntries prints each file's path, from root if it lies there, and its values.
func CorpusEntries(w io.Writer, root string, all []corpora.Contents, asJSON bool) error {
	type entry struct {
		target.Key
		File  string       `json:"file"`
		Input corpus.Entry `json:"input"`
	}
	entries := []entry{}
	for _, c := range all {
		for _, f := range slices.Concat(c.Seeds, c.Stored) {
			path, _ := toolchain.Inside(root, f.Path)
			entries = append(entries, entry{c.Key, path, f.Entry})
		}
	}
	if asJSON {
		return JSON(w, struct {
			Entries []entry `json:"entries"`
		}{entries})
	}
	if len(entries) == 0 {
		fmt.Fprintln(w, "The corpus is empty. `gnaw run` grows one.")
	}
	for _, e := range entries {
		fmt.Fprintln(w, Line(e.File))
		for _, v := range e.Input {
			fmt.Fprintln(w, "   ", Line(v.String()))
		}
	}
	return nil
}

// CorpusChanges prints what pruning or exporting did to each target.
func CorpusChanges(w io.Writer, root string, changes []corpora.Change, asJSON bool) error {
	if asJSON {
		return JSON(w, struct {
			Targets []corpora.Change `json:"targets"`
		}{append([]corpora.Change{}, changes...)})
	}
	for _, c := range changes {
		text := fmt.Sprintf("kept %d of %s", c.After, plural(c.Before, "input"))
		switch {
		case c.Error != "":
			continue
		case c.Dir != "" && c.After == c.Before:
			text = "nothing to add"
		case c.Dir != "":
			dir, _ := toolchain.Inside(root, c.Dir)
			text = fmt.Sprintf("wrote %s to %s", plural(c.After-c.Before, "file"), Line(dir))
		}
		if c.Note != "" {
			text += "; " + Line(c.Note)
		}
		fmt.Fprintf(w, "%s: %s\n", Line(c.String()), text)
	}
	return nil
}

// Merged prints what a merge of so many stores brought.
func Merged(w io.Writer, stores int, m corpora.Merged, asJSON bool) error {
	if asJSON {
		return JSON(w, m)
	}
	_, err := fmt.Fprintf(w, "Took %s and %s from %s.\n", plural(m.Entries, "input"), plural(m.Findings, "finding"), plural(stores, "store"))
	return err
}
