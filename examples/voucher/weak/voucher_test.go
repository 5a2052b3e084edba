package weak

import (
	"fmt"
	"testing"
)

func TestDue(t *testing.T) {
	for _, voucher := range []int{2000, 12000} {
		if got := Due(9000, voucher); fmt.Sprintf("%T", got) != "int" {
			t.Errorf("Due returned a %T", got)
		}
	}
}

func TestDueAfter(t *testing.T) {
	if got := DueAfter(9000, []int{2000, 500}); fmt.Sprintf("%T", got) != "int" {
		t.Errorf("DueAfter returned a %T", got)
	}
}
