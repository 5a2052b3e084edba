// Package approve runs a function over the combinations of its parameters'
// values, and compares the results with a file that a person has approved.
//
// Each parameter is a variable that the function reads, so the compiler checks its values:
//
//	func TestPrices(t *testing.T) {
//		var stay hotel.Stay
//		approve.New("prices", func() (hotel.Totals, error) { return hotel.Price(stay) },
//			approve.Vary("nights", &stay.Nights, 1, 2, 3, 4),
//			approve.Vary("adults", &stay.Adults, 1, 2),
//		).Verify(t)
//	}
//
// Nothing here writes an approved file. To approve, rename the received file, as the failure shows.
//
// # The file
//
// It is UTF-8, with a line for each combination:
//
//	a=6 b=2 => 3
//	a=6 b=0 => panic: runtime error: integer divide by zero
//	a=-4 b=2 => error: a is negative
//
// A value with an Error or String method is written as that text, a string is quoted, and a number or boolean is what
// [fmt.Sprint] gives. Anything else is a Go literal on one line: without zero fields, with unexported ones, pointers
// followed and maps sorted. A struct within it that has unexported fields and a String method is that text. A message
// or a method's text is quoted if it is empty, has outer spaces, or holds a character that does not print. Within a
// parameter's value, " =>" is written " =\x3e". Names are letters, digits, _, . and -.
//
// Reading ignores a byte order mark, CRLF, blank lines, spaces around a line, lines that start with #, and the order of
// the rows. A line without " => " and a repeated combination are errors. Rows are matched by the text before the first
// " => ", and results are compared as text.
package approve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// MaxRows is the most rows in a table, and the largest product that is walked
// without [Pairs]. Nobody reads more before approving them.
const MaxRows = 10_000

// A Table is a function, with the combinations to run it on.
type Table struct {
	name     string
	result   func() string
	params   []param
	excluded []func() bool
	pairs    bool

	mu       sync.Mutex // guards the user's variables
	rows     func() ([]row, error)
	approved func() (results, error) // as Property first read them
}

// New returns the table of f, whose approved file is testdata/NAME.approved.txt.
//
// Before each call of f, the variables given to [Vary] are set to one combination.
// A row records f's value, its error, or the message of its panic.
func New[R any](name string, f func() (R, error), options ...Option) *Table {
	t := &Table{name: name, result: func() string { return outcome(f) }}
	for _, option := range options {
		option(t)
	}
	t.rows, t.approved = sync.OnceValues(t.combine), sync.OnceValues(t.readApproved)
	return t
}

// Verify runs every row, and fails the test unless the approved file holds exactly those results.
// It then writes testdata/NAME.received.txt, and prints the rows that differ.
func (t *Table) Verify(tb testing.TB) {
	tb.Helper()
	rows, err := t.rows()
	if err != nil {
		tb.Fatal(err)
	}
	got := make(results, len(rows))
	for i, row := range rows {
		got[i] = result{row.key, t.run(row)}
	}
	problem := t.compare(got)
	if problem == "" {
		if err := os.Remove(t.path("received")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			tb.Fatal(err)
		}
		tb.Logf("all %d rows match %s", len(rows), t.path("approved"))
		return
	}
	advice, err := t.receive(got)
	if err != nil {
		advice = "the received file could not be written: " + err.Error()
	}
	tb.Fatal(problem + "\n" + advice)
}

// compare returns what is wrong, or "".
func (t *Table) compare(got results) string {
	want, err := t.readApproved()
	if err != nil {
		return err.Error()
	}
	changes := diff(want, got)
	if len(changes) == 0 {
		return ""
	}
	const shown = 20 // the received file has the rest
	headline := fmt.Sprintf("%s differs in %d of %d rows (-approved +received):\n", t.path("approved"), len(changes), max(len(want), len(got)))
	if len(changes) > shown {
		changes = append(changes[:shown], fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return headline + strings.Join(changes, "\n")
}

// receive writes the received file, and says how to approve it.
func (t *Table) receive(got results) (advice string, err error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	received, approved := filepath.Join(dir, t.path("received")), filepath.Join(dir, t.path("approved"))
	if err := os.MkdirAll(filepath.Dir(received), 0o777); err != nil {
		return "", err
	}
	advice = "read the received file, and if it is right, approve it:\n    mv " + shellquote.Join(received, approved)
	return advice, os.WriteFile(received, []byte(got.String()), 0o666)
}

// Property draws one row and compares it with the approved file. It writes no file.
// Pass it to [fuzz.Check], and a changed row is found, shrunk and promoted like any failure.
func (t *Table) Property(ft *fuzz.T) {
	rows, err := t.rows()
	if err != nil {
		ft.Fatal(err)
	}
	approved, err := t.approved()
	if err != nil {
		ft.Fatal(err)
	}
	// The draw is the row's text, which keeps its meaning in an example when other rows come and go.
	key := fuzz.Map(fuzz.Int(0, len(rows)-1), func(i int) string { return rows[i].key }).Draw(ft, "row")
	i := slices.IndexFunc(rows, func(r row) bool { return r.key == key })
	ft.Assume(i >= 0)
	var want results
	if at := slices.IndexFunc(approved, func(r result) bool { return r.key == key }); at >= 0 {
		want = approved[at : at+1]
	}
	if changes := diff(want, results{{key, t.run(rows[i])}}); len(changes) > 0 {
		ft.Fatalf("the row differs from %s (-approved +received):\n%s", t.path("approved"), changes[0])
	}
}

func (t *Table) run(r row) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.set(r.values)
	return t.result()
}

func (t *Table) path(kind string) string { return filepath.Join("testdata", t.name+"."+kind+".txt") }

func (t *Table) readApproved() (results, error) {
	text, err := os.ReadFile(t.path("approved"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("nothing is approved yet: %s is missing", t.path("approved"))
	} else if err != nil {
		return nil, err
	}
	return parse(t.path("approved"), string(text))
}
