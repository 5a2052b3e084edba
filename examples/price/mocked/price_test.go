package mocked

import (
	"math/rand/v2"
	"testing"
)

type mockRates struct{ calls int }

func (m *mockRates) Hourly(string, int) int {
	m.calls++
	return 9000
}

func (m *mockRates) assertCalls(t *testing.T, want int) {
	if m.calls != want {
		t.Errorf("Hourly was called %d times, want %d", m.calls, want)
	}
}

func TestQuote(t *testing.T) {
	start, hours := 7+rand.IntN(12), 1+rand.IntN(3)
	rates := &mockRates{}
	Quote(rates, "fulbito-1", start, hours)
	rates.assertCalls(t, hours)
}
