package crash

import "slices"

// deepStack is more frames of the user's than a traceback shows of anything but a recursion.
const deepStack = 40

// blame makes the innermost site the bug's place, passing over helpers that fail on their callers' behalf.
func (d *diagnosis) blame(sites []site) {
	for len(sites) > 1 && sites[0].isHelper && !sites[1].inTest() {
		sites = sites[1:]
	}
	if d.sites = sites; len(sites) > 0 {
		d.place = sites[0].place()
	}
}

// printedBy notes the lines that chose the message, from the innermost site to the blamed one, if the innermost fails
// on purpose.
func (d *diagnosis) printedBy(sites []site) {
	if len(sites) > 0 && sites[0].fails {
		d.printers = sites[:len(sites)-len(d.sites)+1]
	}
}

// blameFunc makes the whole function at sites[i] the bug's place, for a failure that strikes at any of its lines.
func (d *diagnosis) blameFunc(sites []site, i int) {
	if d.sites = sites[max(i, 0):]; len(d.sites) > 0 {
		d.place = d.sites[0].Func
	}
}

// recursion returns the index of the recurring function that is first by name, or -1.
// Which function of a cycle is innermost is chance, but the set of them is not.
func recursion(sites []site) int {
	first := -1
	for i, s := range sites {
		recurs := slices.ContainsFunc(sites[i+1:], func(outer site) bool { return outer.Frame == s.Frame })
		if recurs && (first < 0 || s.Func < sites[first].Func) {
			first = i
		}
	}
	return first
}

// culprit returns the index of the site to blame for work that does not end. The inner frames of such a stack change
// from moment to moment, but it takes a loop or a recursion, and the outermost of those stays.
func culprit(sites []site) int {
	entry := 0
	for i, s := range slices.Backward(sites) {
		if s.inTest() && i > 0 {
			continue
		}
		if s.inLoop {
			return i
		}
		entry = max(entry, i)
	}
	// Which functions of a parser recur depends on the input, so without a loop only the way in is stable.
	return entry
}
