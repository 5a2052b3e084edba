package target

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestArgsKeepValuesOut(t *testing.T) {
	args := Args{"-test.short", "-test.cpu=4", "-dsn=pg://ann:opensesame@db/x", "-fast=true", "--pin", "1234", "-verbose", "-level=3"}
	data, err := json.Marshal(args)
	if err != nil {
		t.Fatal(err)
	}
	var stored Args
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	if want := (Args{"-test.short", "-test.cpu=4", "-dsn=<withheld>", "-fast=true", "--pin", "<withheld>", "-verbose", "-level=3"}); !slices.Equal(stored, want) {
		t.Errorf("stored %q, want %q", stored, want)
	}
	if got, want := stored.Usable(), (Args{"-test.short", "-test.cpu=4", "-fast=true", "-verbose", "-level=3"}); !slices.Equal(got, want) {
		t.Errorf("of those %q are usable, want %q", got, want)
	}
	if !args.Complete() || stored.Complete() {
		t.Errorf("complete as given: %t, and as stored: %t", args.Complete(), stored.Complete())
	}
	got := args.Redact("dial pg://ann:opensesame@db/x: true, opensesame is wrong for 4")
	if want := "dial <withheld>: true, <withheld> is wrong for 4"; got != want {
		t.Errorf("redacted to %q, want %q", got, want)
	}
}
