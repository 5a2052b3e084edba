package discount

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// The 90 comes from the rules: a member pays 90 céntimos of each sol.
func FuzzMemberPays90Percent(f *testing.F) {
	fuzz.Check(f, func(t *fuzz.T) {
		soles := fuzz.Int(0, 1000).Draw(t, "soles")
		fuzz.Equal(t, ForMember(100*soles), 90*soles)
	})
}
