package finding

import (
	"cmp"
	"slices"
)

// Sort orders findings by their likely harm and then by target, except that a group stays together, and within it each bug.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Kind.Compare(b.Kind), a.Key().Compare(b.Key()), cmp.Compare(a.Title, b.Title), cmp.Compare(a.line(), b.line()), cmp.Compare(a.ID, b.ID))
	})
	for _, key := range []func(Finding) string{Finding.bug, Finding.GroupID} {
		first := map[string]int{}
		for i, f := range slices.Backward(findings) {
			first[key(f)] = i
		}
		slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(first[key(a)], first[key(b)]) })
	}
}

func (f Finding) line() int {
	if len(f.Frames) == 0 {
		return 0
	}
	return f.Frames[0].Line
}

// SameBug reports whether two findings are known to be one bug.
func (f Finding) SameBug(other Finding) bool { return f.bug() == other.bug() }

func (f Finding) bug() string {
	if len(f.Frames) == 0 {
		return f.ID
	}
	return f.Frames[0].File + "\n" + f.Identity()
}

// GroupID is the same for findings that probably have one cause, such as one bug through several targets.
func (f Finding) GroupID() string {
	if len(f.Frames) == 0 {
		return f.ID
	}
	return hash(f.Frames[0].File, f.Symptom())
}

// Groups splits sorted findings into their groups.
func Groups[F interface{ GroupID() string }](findings []F) (groups [][]F) {
	for i, f := range findings {
		if i == 0 || f.GroupID() != findings[i-1].GroupID() {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], f)
	}
	return groups
}

// GroupOf returns the findings in the group of f, which is one of them.
func GroupOf(findings []Finding, f Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(other Finding) bool { return other.GroupID() != f.GroupID() })
}
