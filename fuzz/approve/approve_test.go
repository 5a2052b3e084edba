package approve_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/fuzz"
	"github.com/gnaw-fuzz/gnaw/fuzz/approve"
	"github.com/gnaw-fuzz/gnaw/internal/property/faketest"
)

const (
	approvedFile = "testdata/t.approved.txt"
	receivedFile = "testdata/t.received.txt"
	quotients    = `a=6 b=2 => 3
a=6 b=0 => panic: runtime error: integer divide by zero
a=-4 b=2 => error: a is negative
a=-4 b=0 => error: a is negative
`
)

func division() *approve.Table {
	var a, b int
	divide := func() (int, error) {
		if a < 0 {
			return 0, errors.New("a is negative")
		}
		return a / b, nil
	}
	return approve.New("t", divide, approve.Vary("a", &a, 6, -4), approve.Vary("b", &b, 2, 0))
}

// approved moves the test into a new directory with this approved file.
func approved(t *testing.T, text string) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("testdata", 0o777), os.WriteFile(approvedFile, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// received returns the file that a table writes when nothing is approved.
func received(t *testing.T, table *approve.Table) string {
	t.Helper()
	t.Chdir(t.TempDir())
	faketest.Run(table.Verify).FailedWith(t, "nothing is approved yet", "mv ")
	text, err := os.ReadFile(receivedFile)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestApprovingIsExplicit(t *testing.T) {
	table := division()
	if got := received(t, table); got != quotients {
		t.Errorf("received:\n%s", got)
	}
	faketest.Run(table.Verify).FailedWith(t, "nothing is approved yet")
	if err := os.Rename(receivedFile, approvedFile); err != nil {
		t.Fatal(err)
	}
	faketest.Run(table.Verify).Passed(t, "all 4 rows match")
}

func TestMismatchShowsOnlyChangedRows(t *testing.T) {
	old := strings.NewReplacer("=> 3", "=> 4", "a=-4 b=0", "a=9 b=0").Replace(quotients)
	approved(t, old)
	run := faketest.Run(division().Verify)
	run.FailedWith(t, "differs in 3 of 4 rows (-approved +received):\n"+
		"- a=6 b=2 => 4\n+ a=6 b=2 => 3\n+ a=-4 b=0 => error: a is negative\n- a=9 b=0 => error: a is negative\nread the received")
	if text, _ := os.ReadFile(approvedFile); string(text) != old || !exists(receivedFile) {
		t.Error("want the approved file untouched, and a received one")
	}

	if err := os.WriteFile(approvedFile, []byte(quotients), 0o666); err != nil {
		t.Fatal(err)
	}
	if faketest.Run(division().Verify).Passed(t); exists(receivedFile) {
		t.Error("the stale received file is still there")
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	first, rest, _ := strings.Cut(quotients, "\n")
	approved(t, "\ufeff"+strings.ReplaceAll("# checked against the rules\n\n"+rest+first+"  ", "\n", "\r\n"))
	faketest.Run(division().Verify).Passed(t)
}

func TestBrokenFile(t *testing.T) {
	approved(t, quotients+"<<<<<<< HEAD\n")
	faketest.Run(division().Verify).FailedWith(t, "line 5 of", "is no row", "mv ")
	approved(t, "a=6 b=2 => 4\n"+quotients)
	faketest.Run(division().Verify).FailedWith(t, "line 2 of", "repeats the combination of line 1")
}

func TestUnless(t *testing.T) {
	var adults, children int
	table := approve.New("t", func() (int, error) { return adults + children, nil },
		approve.Vary("adults", &adults, 0, 1), approve.Vary("children", &children, 0, 1),
		approve.Unless(func() bool { return adults == 0 && children > 0 }))
	if got := received(t, table); got != "adults=0 children=0 => 0\nadults=1 children=0 => 1\nadults=1 children=1 => 2\n" {
		t.Errorf("received:\n%s", got)
	}
}

type label string

func (l label) String() string { return string(l) }

// Approved files are stored data, so how a value is written must not change.
func TestValuesAreWrittenOnOneLine(t *testing.T) {
	type point struct {
		X, y int
		Next *point
	}
	var v any
	table := approve.New("t", func() (any, error) { return v, nil }, approve.Vary[any]("v", &v,
		nil, true, uint8(7), 0.1, "a\r\nb", "x => y", label("=> z"), label(" padded"), label(""), 90*time.Second,
		[]string{"a"}, map[string]int{"b": 2, "a": 1}, &point{X: 1, y: 2, Next: &point{}}, errors.New("\x1b[0m")))
	const want = `v=nil => nil
v=true => true
v=7 => 7
v=0.1 => 0.1
v="a\r\nb" => "a\r\nb"
v="x =\x3e y" => "x => y"
v==> z => => z
v=" padded" => " padded"
v="" => ""
v=1m30s => 1m30s
v=[]string{"a"} => []string{"a"}
v=map[string]int{"a": 1, "b": 2} => map[string]int{"a": 1, "b": 2}
v=&approve_test.point{X: 1, y: 2, Next: &approve_test.point{}} => &approve_test.point{X: 1, y: 2, Next: &approve_test.point{}}
v="\x1b[0m" => "\x1b[0m"
`
	if got := received(t, table); got != want {
		t.Errorf("received:\n%s", got)
	}
	approved(t, want)
	faketest.Run(table.Verify).Passed(t)
}

// counters returns a parameter for each size, whose values count from 0.
func counters(sizes ...int) (variables []int, options []approve.Option) {
	variables = make([]int, len(sizes))
	for i, size := range sizes {
		values := make([]int, size)
		for v := range values {
			values[v] = v
		}
		options = append(options, approve.Vary(fmt.Sprint("p", i), &variables[i], values...))
	}
	return variables, options
}

func TestRefusedTables(t *testing.T) {
	var n int
	of := func(sizes ...int) []approve.Option { _, options := counters(sizes...); return options }
	for want, options := range map[string][]approve.Option{
		"10001 combinations are more than the limit of 10000": of(73, 137),
		"100000000000000000000 combinations":                  of(100, 100, 100, 100, 100, 100, 100, 100, 100, 100),
		"all pairs take more than the limit":                  append(of(101, 2, 100), approve.Pairs()),
		"2004 values are more than":                           append(of(2000, 2, 2), approve.Pairs()),
		"no parameter":                                        nil,
		"p0 has no values":                                    of(0),
		"p0 is given twice":                                   append(of(1), of(2)...),
		"n=1 is given twice":                                  {approve.Vary("n", &n, 1, 1)},
		`name "# n" must be`:                                  {approve.Vary("# n", &n, 1)},
		"no combination is left":                              append(of(2), approve.Unless(func() bool { return true })),
	} {
		table := approve.New("t", func() (int, error) { t.Errorf("%s: the function ran", want); return 0, nil }, options...)
		faketest.Run(table.Verify).FailedWith(t, want)
	}
	faketest.Run(approve.New("../t", func() (int, error) { return 0, nil }, of(1)...).Verify).FailedWith(t, "its name must be")
}

func TestProperty(t *testing.T) {
	check := func(options ...fuzz.Option) *faketest.Test {
		return faketest.Run(func(tb testing.TB) { fuzz.Check(tb, division().Property, options...) })
	}
	approved(t, quotients)
	check().Passed(t, "passed 4 cases; that was exhaustive")
	check(fuzz.Example(fuzz.Value("row", "a=7 b=2"))).FailedWith(t, "the example no longer fits")

	approved(t, strings.ReplaceAll(quotients, "is negative", "is small"))
	check().FailedWith(t, `row = "a=-4 b=2"`, "- a=-4 b=2 => error: a is small", "+ a=-4 b=2 => error: a is negative")
	check(fuzz.Example(fuzz.Value("row", "a=6 b=0")), fuzz.Cases(0)).Passed(t)
	if exists(receivedFile) {
		t.Error("the property wrote a file")
	}
}
