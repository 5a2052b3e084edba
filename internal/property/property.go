// Package property is the protocol by which the gnaw command asks a test
// binary about a fuzz.Check property. The two may be of different versions.
//
// The command saves a Request, names the file in the variable Env, and runs the
// plain test binary on one corpus entry. A property answers with a Reply; any
// other target ignores the variable and leaves no reply. The reply is replaced
// whole as the work proceeds, so that the last one survives a crash or a hang.
package property

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

const (
	// Env is the environment variable that holds the path of the request.
	Env = "GNAW_REQUEST"
	// Version changes only when a field changes its meaning. Both sides ignore unknown fields.
	Version = 1
)

// ErrNotProperty is what ReadReply returns when the target left no reply.
var ErrNotProperty = errors.New("the target is not a property")

// Engine is what a *testing.F may also implement in a binary that holds gnaw's engine.
type Engine interface {
	// GnawCanonical hands over a function that returns the canonical encoding of
	// the case that ran last. Unlike the input, that holds every value verbatim,
	// even one that was missing or out of bounds, so comparison feedback finds it.
	GnawCanonical(last func() []byte)
}

// SecretKeeper is what a *testing.F may implement too, in such a binary.
type SecretKeeper interface {
	// GnawSecrets hands over a function that returns the secrets of the case that ran last,
	// which comparison feedback would otherwise copy into the corpus.
	GnawSecrets(last func() []string)
}

// Request says what to do with the entry that the test binary runs.
type Request struct {
	Version int `json:"version"`
	// Reply is the absolute path to answer at. No file may be there yet.
	Reply string `json:"reply"`
	// Shrink bounds the time spent on shrinking. Zero only describes the case.
	Shrink time.Duration `json:"shrinkNanoseconds"`
	// Survey, if not empty, asks for the labels of these inputs, and no entry is run.
	Survey [][]byte `json:"survey,omitempty"`
}

// Reply describes the simplest case reached.
type Reply struct {
	Version int `json:"version"`
	// Error says why the request could not be served.
	Error string `json:"error,omitempty"`
	// Done is false if the process ended or hung before its work did. The rest then
	// holds the best case so far or, if Failed is false too, the entry's draws so far.
	Done bool `json:"done"`

	// Input is the case's byte encoding: the []byte argument of a corpus entry.
	Input     []byte `json:"input"`
	Failed    bool   `json:"failed"`
	Discarded bool   `json:"discarded,omitempty"`
	Draws     []Draw `json:"draws"`

	// Options are Go expressions to append to the arguments of fuzz.Check, in the
	// package of the target. They pin the case as an example and turn random cases
	// off. One may span lines and hold comments, but none ends in a comment.
	Options []string `json:"options"`
	// Imports are the paths of the packages that Options name, package fuzz included.
	Imports []string `json:"imports"`
	// Fallback is Options with no literals, and imports only package fuzz. It serves when
	// Options do not compile, as when a drawn value's type is declared inside the property.
	Fallback []string `json:"fallback"`

	// Cases is the number of surveyed inputs that were not discarded, and Labels how many had each label.
	Cases  int            `json:"cases,omitempty"`
	Labels map[string]int `json:"labels,omitempty"`
	// Warnings say what none of those inputs did that the property expects of some.
	Warnings []string `json:"warnings,omitempty"`
}

// Draw is a named value, or a state machine's step with the name "step N".
// In an HTTP property it may also be a request as it was sent, or the "reply" to the one before it.
type Draw struct {
	Name string `json:"name"`
	// Value is one line: a Go literal, or else the value as printed.
	Value string `json:"value"`
}

// Save writes the request to path, at this package's Version.
func (r Request) Save(path string) error {
	r.Version = Version
	return save(path, r)
}

// ReadRequest loads a request. If the version is unknown, it also says so in a reply.
func ReadRequest(path string) (Request, error) {
	var r Request
	err := load(path, &r)
	if r.Version != Version && r.Reply != "" { // even if some other field did not load
		err := fmt.Errorf("the gnaw command speaks version %d of the property protocol, but the test's fuzz package speaks version %d", r.Version, Version)
		return r, errors.Join(err, r.Answer(Reply{Error: err.Error()}))
	}
	return r, err
}

// Answer writes or replaces the reply to r.
func (r Request) Answer(reply Reply) error {
	reply.Version = Version
	return save(r.Reply, reply)
}

// ReadReply loads the reply to r. A reply that holds an error is returned as one.
func (r Request) ReadReply() (Reply, error) {
	var reply Reply
	switch err := load(r.Reply, &reply); {
	case errors.Is(err, fs.ErrNotExist):
		return reply, ErrNotProperty
	case err != nil:
		return reply, err
	case reply.Error != "":
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}

func save[M Request | Reply](path string, message M) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func load[M Request | Reply](path string, message *M) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, message); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
