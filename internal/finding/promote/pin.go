package promote

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/target"
	"github.com/gnaw-fuzz/gnaw/internal/target/compare"
)

// pin makes the promotion's target, which compares two revisions, one that checks what either of them gives.
func (p *promotion) pin() error {
	var check string
	if d := p.finding.Difference; d != nil && p.keepsNew {
		if p.now == nil {
			return errors.New("the two revisions no longer differ on its input: promote it without --new")
		}
		check, p.now = pinned(*d, d.After), nil
	} else if d != nil {
		check = pinned(*d, d.Before)
	}
	draft := *p.target.Draft
	source, imports := draft.Comparison.Plain(check)
	draft.DraftPackage = &target.DraftPackage{Files: map[string][]byte{draft.FileName: source}, Imports: imports}
	p.target.Draft = &draft
	return nil
}

// pinned returns the code that fails a test unless a call gives what one side of a difference does.
func pinned(d compare.Difference, want compare.Side) string {
	switch {
	case d.Expr == "" && want.Value == "true":
		return "defer func() {\nif recover() == nil {\nt.Error(\"no panic, want one\")\n}\n}()\n" + target.CallMark + "\n"
	case d.Expr == "":
		return "defer func() {\nif r := recover(); r != nil {\nt.Errorf(\"panic: %v\", r)\n}\n}()\n" + target.CallMark + "\n"
	}
	var code strings.Builder
	for _, statement := range d.Setup {
		code.WriteString(statement + "\n")
	}
	format := func(text string) string { return strconv.Quote(strings.ReplaceAll(text, "%", "%%")) }
	if subject, isNilCheck := strings.CutSuffix(d.Expr, " != nil"); isNilCheck && want.Value == "true" {
		fmt.Fprintf(&code, "if %s == nil {\nt.Error(%q)\n}", subject, subject+" is nil")
	} else if isNilCheck {
		fmt.Fprintf(&code, "if %s {\nt.Errorf(%s+\"%%v, want nil\", %s)\n}", d.Expr, format(subject+" = "), subject)
	} else {
		verb := map[bool]string{true: "%q", false: "%v"}[strings.HasPrefix(want.Value, `"`)]
		fmt.Fprintf(&code, "const want = %s\nif %s != want {\nt.Errorf(%s+%q, %[2]s, want)\n}", want.Value, d.Expr, format(d.Expr+" = "), verb+", want "+verb)
	}
	return strings.ReplaceAll(code.String(), `= "+"%`, "= %")
}
