package strong

import "testing"

func TestDue(t *testing.T) {
	for _, c := range []struct{ total, voucher, want int }{
		{9000, 2000, 7000},
		{9000, 9000, 0},
		{9000, 12000, 0},
	} {
		if got := Due(c.total, c.voucher); got != c.want {
			t.Errorf("Due(%d, %d) = %d, want %d", c.total, c.voucher, got, c.want)
		}
	}
}

func TestDueAfter(t *testing.T) {
	for _, c := range []struct {
		vouchers []int
		want     int
	}{
		{nil, 9000},
		{[]int{2000, 500}, 6500},
		{[]int{5000, 5000, 500}, 0},
	} {
		if got := DueAfter(9000, c.vouchers); got != c.want {
			t.Errorf("DueAfter(9000, %v) = %d, want %d", c.vouchers, got, c.want)
		}
	}
}
