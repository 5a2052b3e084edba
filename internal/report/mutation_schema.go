package report

import (
	"encoding/json"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/gnaw-fuzz/gnaw/internal/mutation"
)

// The parts of mutation-testing-report-schema, version 2, that gnaw fills in.
type (
	schemaReport struct {
		SchemaVersion string                    `json:"schemaVersion"`
		Thresholds    map[string]int            `json:"thresholds"`
		Framework     map[string]string         `json:"framework"`
		Files         map[string]schemaFile     `json:"files"`
		TestFiles     map[string]schemaTestFile `json:"testFiles"`
	}
	schemaFile struct {
		Language string         `json:"language"`
		Source   string         `json:"source"`
		Mutants  []schemaMutant `json:"mutants"`
	}
	schemaMutant struct {
		ID           string         `json:"id"`
		MutatorName  string         `json:"mutatorName"`
		Replacement  string         `json:"replacement"`
		Location     schemaLocation `json:"location"`
		Status       string         `json:"status"`
		StatusReason string         `json:"statusReason,omitempty"`
		Static       bool           `json:"static,omitempty"`
		CoveredBy    []string       `json:"coveredBy,omitempty"`
		KilledBy     []string       `json:"killedBy,omitempty"`
	}
	schemaTestFile struct {
		Tests []schemaTest `json:"tests"`
	}
	schemaTest struct {
		ID       string         `json:"id"`
		Name     string         `json:"name"`
		Location schemaLocation `json:"location"`
	}
	schemaLocation struct {
		Start schemaPosition `json:"start"`
		End   schemaPosition `json:"end,omitzero"`
	}
	schemaPosition struct {
		Line   int `json:"line"`
		Column int `json:"column"`
	}
)

var schemaStatuses = map[mutation.Status]string{
	mutation.Killed: "Killed", mutation.Timeout: "Timeout", mutation.Survived: "Survived",
	mutation.NoCoverage: "NoCoverage", mutation.Error: "CompileError", mutation.Ignored: "Ignored",
}

// MutationSchema writes a result in the format that Stryker's viewer and dashboard read.
func MutationSchema(w io.Writer, r mutation.Result) error {
	doc := schemaReport{
		SchemaVersion: "2",
		Thresholds:    map[string]int{"high": 80, "low": 60}, // They only colour the viewer's bars; these are Stryker's own.
		Framework:     map[string]string{"name": "gnaw"},
		Files:         map[string]schemaFile{},
		TestFiles:     map[string]schemaTestFile{},
	}
	for _, m := range r.Mutants {
		source := r.Sources[m.File]
		doc.Files[m.File] = schemaFile{"go", source, append(doc.Files[m.File].Mutants, schemaMutant{
			ID: m.ID, MutatorName: m.Operator, Replacement: m.Replacement,
			Location: schemaLocation{positionAfter(source[:m.Start]), positionAfter(source[:m.End])},
			Status:   schemaStatuses[m.Status], StatusReason: m.Reason, Static: m.Static,
			CoveredBy: testIDs(m.Package, m.CoveredBy...), KilledBy: testIDs(m.Package, m.KilledBy),
		})}
	}
	for _, t := range r.Tests {
		doc.TestFiles[t.File] = schemaTestFile{append(doc.TestFiles[t.File].Tests, schemaTest{
			ID: testIDs(t.Package, t.Name)[0], Name: t.Name, Location: schemaLocation{Start: schemaPosition{t.Line, 1}},
		})}
	}
	data, err := json.Marshal(doc)
	if err != nil {
		return err
	}
	return writeJSON(w, string(data)+"\n")
}

func testIDs(pkg string, names ...string) (ids []string) {
	for _, name := range names {
		if name != "" {
			ids = append(ids, pkg+"."+name)
		}
	}
	return ids
}

// positionAfter returns the position that follows a file's first part. The viewer indexes JavaScript strings, so a
// column counts UTF-16 units.
func positionAfter(text string) schemaPosition {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return schemaPosition{Line: 1 + strings.Count(text, "\n"), Column: 1 + len(utf16.Encode([]rune(line)))}
}
