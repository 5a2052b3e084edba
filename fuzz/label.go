package fuzz

// Label counts this case under a label. The counts are logged as a histogram, which go test -v shows.
func (t *T) Label(label string) {
	if t.stats != nil {
		t.stats.hit(t.stats.class(classKey{label: t.secrets.hide(label)}))
	}
}

// Cover labels this case if cond holds, and requires that of at least the given
// percentage of random cases. With 0 percent it requires one case.
//
// When the cases so far cannot settle the question, Check draws more, so that
// the test does not fail by chance. Cover requires nothing of examples, saved
// cases or a fuzzer's inputs.
func (t *T) Cover(percent float64, label string, cond bool) {
	if !(percent >= 0 && percent <= 100) {
		t.Fatalf("fuzz: Cover(%v, %q): the percentage is not from 0 to 100", percent, label)
	}
	if t.stats == nil {
		return
	}
	if class := t.stats.require(classKey{label: t.secrets.hide(label)}, percent/100); cond {
		t.stats.hit(class)
	}
}

// countFilter notes whether a filter found a value. One that has not is required to, sooner or later.
func (t *T) countFilter(code uintptr, passed bool) {
	// By then it has rejected 3,000 values. If it depends on earlier draws and suits
	// half of them, it gets here by chance once in 10^9 runs.
	const hopeless = 30
	key := classKey{filter: code}
	if passed {
		t.stats.class(key).everHit = true
		return
	}
	if class := t.stats.require(key, 0); !class.everHit && !t.source.Redundant() {
		if class.misses++; class.misses == hopeless {
			t.abort(class.complaint(class.misses))
		}
	}
}
