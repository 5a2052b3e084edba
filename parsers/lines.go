package parsers

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A lineSource hands a ledger to encoding/csv one line at a time. That leaves
// csv nothing to read ahead, so each byte can be charged to its row, and a row
// stopped at MaxRowLen: csv has no limit of its own.
type lineSource struct {
	scanner *bufio.Scanner
	bareCR  bool         // the first line ended in "\r" alone, as in Excel's "CSV (Macintosh)"
	line    int          // the number of the last line scanned
	rowLine int          // the number of the current row's first line
	rowLen  int          // the bytes of the current row so far
	unread  bytes.Buffer // what Read has yet to deliver of the last line
}

func newLineSource(r io.Reader) *lineSource {
	s := &lineSource{scanner: bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
	s.scanner.Buffer(nil, MaxRowLen+len("\r\n"))
	s.scanner.Split(s.split)
	return s
}

// split is bufio.ScanLines, but a lone "\r" ends a line too if it ended the first.
// In any other file it is part of a description.
func (s *lineSource) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if s.line == 0 || s.bareCR {
		if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
			s.bareCR = true
			return i + 1, data[:i], nil
		}
	}
	return bufio.ScanLines(data, atEOF)
}

func (s *lineSource) startRow() { s.rowLen = 0 }

// next returns the next line without its ending, valid until the next call.
func (s *lineSource) next() ([]byte, error) {
	scanned := s.scanner.Scan()
	if s.rowLen == 0 {
		s.rowLine = s.line + 1
	}
	line, err := s.scanner.Bytes(), s.scanner.Err()
	if scanned && (len(line) > 0 || s.rowLen > 0) { // empty lines between rows are free
		s.rowLen += len(line) + len("\n")
	}
	if s.rowLen > MaxRowLen || errors.Is(err, bufio.ErrTooLong) {
		return nil, &Error{Line: s.rowLine, Column: 1, Err: tooLong(MaxRowLen)}
	}
	// After a failed read the scanner still yields half a line, which must not pass for a row.
	if !scanned || err != nil {
		return nil, cmp.Or(err, io.EOF)
	}
	s.line++
	return line, nil
}

func (s *lineSource) Read(p []byte) (int, error) {
	if s.unread.Len() == 0 {
		line, err := s.next()
		if err != nil {
			return 0, err
		}
		s.unread.Write(line)
		s.unread.WriteString("\r\n") // after a bare "\n", csv would drop a second "\r" from the line
	}
	return s.unread.Read(p)
}
