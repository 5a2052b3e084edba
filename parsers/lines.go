package parsers

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A line is one line of a ledger, linked to the next. To look ahead is to follow
// the links, and a line is freed once the reader has passed it.
type line struct {
	text   string // without its ending
	number int    // from 1
	end    int64  // the bytes up to the next line, counting each ending as one
	ended  bool   // false for a last line that has no ending
	err    error  // io.EOF or why there is no such line

	source    *lineSource
	following *line
}

// startOf returns the line 0 of a ledger, which stands before the first.
func startOf(r io.Reader) *line {
	s := &lineSource{scanner: bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
	s.scanner.Buffer(nil, MaxRowLen+len("\r\n"))
	s.scanner.Split(s.split)
	return &line{source: s}
}

// next returns the line below l, which it reads on first use.
func (l *line) next() *line {
	if l.following != nil {
		return l.following
	}
	s := l.source
	next := &line{number: l.number + 1, source: s}
	// After a failed read the scanner still yields half a line, which must not pass for a row.
	if !s.scanner.Scan() || s.scanner.Err() != nil && !s.ended {
		next.err = cmp.Or(s.scanner.Err(), io.EOF)
	} else {
		next.text, next.ended = s.scanner.Text(), s.ended
	}
	next.end = l.end + int64(len(next.text)+len("\n"))
	l.following = next
	return next
}

// below yields the lines that lie within MaxRowLen bytes after l.
func (l *line) below() iter.Seq[*line] {
	return func(yield func(*line) bool) {
		for next := l.next(); next.err == nil && next.end-l.end <= MaxRowLen; next = next.next() {
			if !yield(next) {
				return
			}
		}
	}
}

// detached returns a copy of l with no line below it.
func (l *line) detached() *line {
	return &line{text: l.text, number: l.number, following: &line{err: io.EOF}}
}

// fail places an error at the start of the line.
func (l *line) fail(cause error) error { return &Error{Line: l.number, Column: 1, Err: cause} }

// A lineSource finds where a ledger's lines end.
type lineSource struct {
	scanner *bufio.Scanner
	started bool // a line has been scanned
	bareCR  bool // the first line ended in "\r" alone, as in Excel's "CSV (Macintosh)"
	ended   bool // the last line scanned had an ending
}

// split is bufio.ScanLines, but a lone "\r" ends a line too if it ended the first.
// In any other file it is part of a description.
func (s *lineSource) split(data []byte, atEOF bool) (advance int, text []byte, err error) {
	if !s.started || s.bareCR {
		if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
			s.bareCR = true
			advance, text = i+1, data[:i]
		}
	}
	if advance == 0 {
		advance, text, err = bufio.ScanLines(data, atEOF)
	}
	s.started = s.started || advance > 0
	s.ended = advance > len(text)
	return advance, text, err
}
