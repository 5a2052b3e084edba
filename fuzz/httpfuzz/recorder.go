package httpfuzz

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"strconv"
	"time"
)

const (
	// maxReplyLen stops a handler that writes without end before it fills the memory.
	maxReplyLen = 64 << 20
	// bufferLen is how much of a body net/http holds back. It states the length of a body that fits.
	bufferLen = 2048
)

// A recorder is an [http.ResponseWriter] that gives the reply which a client of net/http's server would get.
// httptest's differs in its sniffing, its lengths and its bodies. A real server's goroutines and clock
// would make the coverage of one input differ from run to run.
type recorder struct {
	head    bool
	header  http.Header
	status  int         // 0 until the header is written
	sent    http.Header // as it was then
	writer  []uintptr   // the stack that wrote a 5xx status
	body    []byte
	flushed int // the length of the body at the first flush, or -1

	declared  int       // the handler's Content-Length, or -1
	attempted int       // the bytes that it has tried to write
	overflow  []uintptr // the stack that wrote past maxReplyLen
}

func newRecorder(method string) *recorder {
	return &recorder{head: method == http.MethodHead, header: http.Header{}, flushed: -1, declared: -1}
}

func (w *recorder) Header() http.Header { return w.header }

func (w *recorder) WriteHeader(status int) {
	switch {
	case w.status != 0:
		return
	case status < 100 || status > 999:
		panic(fmt.Sprintf("invalid WriteHeader code %v", status))
	case status < 200 && status != http.StatusSwitchingProtocols:
		return // a client passes over interim replies
	case status >= http.StatusInternalServerError:
		w.writer = callers()
	}
	w.status, w.sent = status, w.header.Clone()
	if n, err := strconv.Atoi(w.sent.Get("Content-Length")); err == nil && n >= 0 {
		w.declared = n
	} else {
		w.sent.Del("Content-Length")
	}
}

func (w *recorder) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	switch w.attempted += len(p); {
	case len(p) == 0:
	case !allowsBody(w.status):
		return 0, http.ErrBodyNotAllowed
	case w.declared >= 0 && w.attempted > w.declared:
		return 0, http.ErrContentLength
	case w.attempted > maxReplyLen:
		w.overflow = callers()
		return 0, io.ErrShortWrite
	}
	w.body = append(w.body, p...)
	return len(p), nil
}

func (w *recorder) Flush() {
	if w.WriteHeader(http.StatusOK); w.flushed < 0 {
		w.flushed = len(w.body)
	}
}

// These are for [http.ResponseController]. Nothing here waits, so no deadline can pass.

func (*recorder) SetReadDeadline(time.Time) error  { return nil }
func (*recorder) SetWriteDeadline(time.Time) error { return nil }
func (*recorder) EnableFullDuplex() error          { return nil }

func allowsBody(status int) bool {
	return status >= 200 && status != http.StatusNoContent && status != http.StatusNotModified
}

// finish returns the reply, or why a client would get none.
func (w *recorder) finish() (Reply, *problem) {
	w.WriteHeader(http.StatusOK)
	if w.overflow != nil {
		text := fmt.Sprintf("the handler wrote more than %d MiB", maxReplyLen>>20)
		return Reply{}, &problem{text, text + describeStack(framesOf(w.overflow), false)}
	}
	w.completeHeader()
	if !w.head && len(w.body) < w.declared && w.sent.Get("Content-Length") != "" {
		text := fmt.Sprintf("the handler set a Content-Length of %d, and a client gets %d bytes", w.declared, len(w.body))
		return Reply{}, &problem{text, "the body does not have its Content-Length"}
	}
	var wire bytes.Buffer
	_ = w.sent.Write(&wire) // a Buffer takes all
	wire.WriteString("\r\n")
	header, err := textproto.NewReader(bufio.NewReaderSize(&wire, wire.Len())).ReadMIMEHeader()
	if err != nil {
		const cause = "a client cannot read the reply's header"
		return Reply{}, &problem{cause + ": " + err.Error(), cause}
	}
	reply := Reply{Status: w.status, Header: http.Header(header)}
	if !w.head {
		reply.Body = w.body
	}
	return reply, nil
}

// completeHeader adds what a server adds, but for the date, and removes what it or the client takes out.
func (w *recorder) completeHeader() {
	h, start := w.sent, w.body
	if w.flushed >= 0 {
		start = w.body[:w.flushed]
	}
	_, typed := h["Content-Type"]
	chunked := h.Get("Transfer-Encoding") != ""
	if !typed && !chunked && h.Get("Content-Encoding") == "" && len(start) > 0 {
		h.Set("Content-Type", http.DetectContentType(start))
	}
	whole := w.flushed < 0 && len(w.body) <= bufferLen && !chunked && h.Get("Trailer") == ""
	if whole && w.declared < 0 && (!w.head || len(w.body) > 0) {
		h.Set("Content-Length", strconv.Itoa(len(w.body)))
	}
	if !allowsBody(w.status) || chunked {
		h.Del("Content-Length")
	}
	if w.status == http.StatusNotModified {
		h.Del("Content-Type")
	}
	if h.Get("Connection") == "close" {
		h.Del("Connection")
	}
	h.Del("Transfer-Encoding")
	if allowsBody(w.status) && !w.head && h.Get("Content-Length") == "" {
		h.Del("Trailer") // the body is chunked
	}
}
