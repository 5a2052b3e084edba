package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"

	"github.com/gnaw-fuzz/gnaw/internal/finding"
	"github.com/gnaw-fuzz/gnaw/internal/report/snapshot"
	"github.com/gnaw-fuzz/gnaw/internal/target"
)

type (
	junitReport struct {
		XMLName xml.Name `xml:"testsuites"`
		junitTotals
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitTotals
		Cases []junitCase `xml:"testcase"`
	}
	junitTotals struct {
		Name     string       `xml:"name,attr"`
		Tests    int          `xml:"tests,attr"`
		Failures int          `xml:"failures,attr"`
		Errors   int          `xml:"errors,attr"`
		Skipped  int          `xml:"skipped,attr"`
		Time     junitSeconds `xml:"time,attr"`
	}
	junitCase struct {
		Class   string        `xml:"classname,attr"`
		Name    string        `xml:"name,attr"`
		Time    junitSeconds  `xml:"time,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Line    int           `xml:"line,attr,omitempty"`
		Failure *junitOutcome `xml:"failure"`
		Error   *junitOutcome `xml:"error"`
		Skipped *junitOutcome `xml:"skipped"`
	}
	junitOutcome struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
	junitSeconds float64
)

// MarshalText avoids an exponent, which not every reader takes.
func (s junitSeconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", s), nil }

// JUnit writes a suite for each package. Many readers show one failure of a case at most, so each finding is a case.
func JUnit(w io.Writer, o *snapshot.Snapshot) error {
	findings := map[target.Key][]snapshot.Finding{}
	for _, f := range o.Findings {
		findings[f.Key()] = append(findings[f.Key()], f)
	}
	r := junitReport{junitTotals: junitTotals{Name: "gnaw"}}
	for i, t := range o.Targets {
		if i == 0 || t.Package != o.Targets[i-1].Package {
			r.Suites = append(r.Suites, junitSuite{junitTotals: junitTotals{Name: Line(t.Package)}})
		}
		suite := &r.Suites[len(r.Suites)-1]
		for j, c := range junitCases(t, findings[t.Key]) {
			if c.Class = suite.Name; j == 0 {
				c.Time = junitSeconds(t.Last().Seconds)
			}
			suite.Cases = append(suite.Cases, c)
			suite.count(c)
			r.count(c)
		}
	}
	data, err := xml.MarshalIndent(r, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

func junitCases(t snapshot.Target, findings []snapshot.Finding) (cases []junitCase) {
	own := junitCase{Name: Line(t.Name)}
	if t.Name == "" {
		own.Name = "package"
	}
	switch {
	case t.Error != "":
		own.Error = &junitOutcome{Message: Line(firstLine(t.Error)), Text: Block("", t.Error)}
	case t.Last().Executions == 0:
		own.Skipped = &junitOutcome{Message: Line(cmp.Or(t.LeftOut, notFuzzed))}
	}
	// A target with a finding must not show as passing beside it.
	if t.Open == 0 || own.Error != nil {
		cases = append(cases, own)
	}
	for _, f := range findings {
		c := junitCase{Name: own.Name + "/" + f.ID, File: Line(f.Blame.File), Line: f.Blame.Line}
		switch {
		case f.Open():
			c.Failure = &junitOutcome{Message: headline(f.Failure) + remark(f.Finding, nil), Type: Line(string(f.Kind)), Text: findingText(f.Finding)}
		case f.Status == finding.Fixed || f.Status == finding.Kills:
			continue
		default:
			c.Skipped = &junitOutcome{Message: findingState(f)}
		}
		cases = append(cases, c)
	}
	return cases
}

func (t *junitTotals) count(c junitCase) {
	t.Tests, t.Time = t.Tests+1, t.Time+c.Time
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}
