package parsers_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/gnaw-fuzz/gnaw/parsers"
)

// BenchmarkLedger reads ledgers of growing size. Linear time shows as a steady
// ns/row, and constant memory as a steady live-B: the heap that is still in use
// after the last row, beyond what was before the first.
func BenchmarkLedger(b *testing.B) {
	const row = "2026-03-09,\"Court 1, peak hours\",\"S/ 1,112.50\"\r\n"
	for _, rows := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			text := header + strings.Repeat(row, rows)
			b.SetBytes(int64(len(text)))
			var reader *parsers.LedgerReader
			before := liveHeap()
			for b.Loop() {
				reader = drain(b, strings.NewReader(text), rows)
			}
			b.ReportMetric(liveHeap()-before, "live-B")
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(rows), "ns/row")
			runtime.KeepAlive(reader)
		})
	}
}

// drain reads so many rows, and returns the reader with all that it holds.
func drain(tb testing.TB, r io.Reader, rows int) *parsers.LedgerReader {
	reader, err := parsers.NewLedgerReader(r, peru)
	for i := 0; i < rows && err == nil; i++ {
		_, err = reader.Read()
	}
	if err != nil {
		tb.Fatal(err)
	}
	return reader
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only demotes what sync.Pools hold
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
