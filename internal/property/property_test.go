package property

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestExchange(t *testing.T) {
	dir := t.TempDir()
	path, sent := filepath.Join(dir, "request"), Request{Reply: filepath.Join(dir, "reply"), Shrink: time.Second}
	if err := sent.Save(path); err != nil {
		t.Fatal(err)
	}
	if _, err := sent.ReadReply(); !errors.Is(err, ErrNotProperty) {
		t.Errorf("before an answer, the error is %v", err)
	}
	received, err := ReadRequest(path)
	if err != nil || received.Shrink != time.Second {
		t.Fatalf("received %+v, %v", received, err)
	}
	for _, input := range []string{"first", "\xff"} {
		if err := received.Answer(Reply{Input: []byte(input)}); err != nil {
			t.Fatal(err)
		}
		if reply, err := sent.ReadReply(); err != nil || string(reply.Input) != input || reply.Version != 1 {
			t.Errorf("the reply is %+v, %v", reply, err)
		}
	}
}

func TestUnknownVersionIsAnswered(t *testing.T) {
	dir := t.TempDir()
	path, sent := filepath.Join(dir, "request"), Request{Reply: filepath.Join(dir, "reply")}
	// A later version may have given any other field another type.
	if err := os.WriteFile(path, fmt.Appendf(nil, `{"survey": 1, "version": 7, "reply": %q}`, sent.Reply), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadRequest(path); err == nil {
		t.Error("the request was accepted")
	}
	if _, err := sent.ReadReply(); err == nil || !strings.Contains(err.Error(), "version 7") {
		t.Errorf("the error is %v", err)
	}
}
