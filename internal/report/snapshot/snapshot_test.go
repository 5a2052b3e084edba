package snapshot

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/gnaw-fuzz/gnaw/internal/detect"
	"github.com/gnaw-fuzz/gnaw/internal/finding"
)

func TestOpen(t *testing.T) {
	for _, tt := range []struct {
		name string
		f    Finding
		want bool
	}{
		{"failing", Finding{Finding: finding.Finding{Status: finding.Failing}}, true},
		{"ignored", Finding{Finding: finding.Finding{Status: finding.Failing}, Ignored: "known"}, false},
		{"not confirmed yet", Finding{Finding: finding.Finding{Status: finding.Unconfirmed}}, true},
		{"seen only while fuzzing", Finding{Finding: finding.Finding{Status: finding.Unrepeated}}, true},
		{"and replayed since", Finding{Finding: finding.Finding{Status: finding.Unrepeated, Checked: time.Now()}}, false},
		{"fixed", Finding{Finding: finding.Finding{Status: finding.Fixed}}, false},
	} {
		if got := tt.f.Open(); got != tt.want {
			t.Errorf("%s: open is %t", tt.name, got)
		}
	}
}

func TestAFrameFollowsItsLine(t *testing.T) {
	lines := []string{"package p", "\tboom()", "", "", "\tboom()"}
	for _, tt := range []struct {
		frame detect.Frame
		want  int
	}{
		{detect.Frame{Line: 4, Source: "boom()"}, 5},
		{detect.Frame{Line: 1, Source: "boom()"}, 2},
		{detect.Frame{Line: 90, Source: "boom()"}, 5},
		{detect.Frame{Line: 3, Source: "gone()"}, 3},
	} {
		if got := follow(tt.frame, lines); got != tt.want {
			t.Errorf("%+v is now in line %d, want %d", tt.frame, got, tt.want)
		}
	}
}

func TestInRepository(t *testing.T) {
	repository := t.TempDir()
	s := &Snapshot{repository: repository, root: filepath.Join(repository, "svc")}
	if path, own := s.InRepository("p/p.go"); !own || path != "svc/p/p.go" {
		t.Errorf("a file of the module is %q, %t", path, own)
	}
	for _, file := range []string{"vendor/x/x.go", "../mod/x@v1.0.0/x.go", "../../outside.go"} {
		if _, own := s.InRepository(file); own {
			t.Errorf("%s is taken for the user's", file)
		}
	}
}
