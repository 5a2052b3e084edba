package wire

import (
	"bytes"
	"encoding/gob"
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/worker/edges"
)

func roundTrip[M Turn | Event](t *testing.T, sent M) (received M) {
	t.Helper()
	var pipe bytes.Buffer
	if err := gob.NewEncoder(&pipe).Encode(sent); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&pipe).Decode(&received); err != nil {
		t.Fatal(err)
	}
	return received
}

// Gob leaves out zero values, and both ends tell messages apart by which pointer is set.
func TestEmptyMessagesArrive(t *testing.T) {
	if roundTrip(t, Event{Paused: &Paused{}}).Paused == nil {
		t.Error("a pause with no repeats is lost")
	}
	if roundTrip(t, Event{Failed: &Failure{}}).Failed == nil {
		t.Error("a silent failure of the empty input is lost")
	}
	if roundTrip(t, Turn{Messages: &Messages{}}).Messages == nil {
		t.Error("an empty list of messages is lost")
	}
}

func TestAKeyDependsOnTheFeaturesAlone(t *testing.T) {
	key := func(input string, features ...edges.Feature) uint64 { return Entry{[]byte(input), features}.Key() }
	if key("long", 1, 2) != key("l", 1, 2) {
		t.Error("trimming an entry changes its key")
	}
	if keys := map[uint64]bool{key(""): true, key("", 0): true, key("", 3): true, key("", 1, 2): true, key("", 0, 3): true}; len(keys) != 5 {
		t.Errorf("five sets of features have %d keys", len(keys))
	}
}
