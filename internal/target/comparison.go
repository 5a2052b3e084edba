package target

const (
	// ComparisonSuffix ends the name of a generated target that compares two revisions.
	ComparisonSuffix = "_Diff"
	// ComparePackage is what a module calls package compare, in the build of such a target.
	ComparePackage = "gnawcompare"
	// BeforePrefix starts the name of a function that runs the old revision.
	BeforePrefix = "gnawBefore"
	// AfterPrefix does so for the new one.
	AfterPrefix = "gnawAfter"
	// CallMark stands for the call, in a check that has to start before it.
	CallMark = "\x00"
)

// A Comparison is what a draft has if it runs two revisions of its function.
type Comparison struct {
	// Distance is 0 if the function itself has changed, and grows with the code between it and a change.
	Distance int
	// Plain returns the file of a target with the same name and parameters, which calls only the new revision and then
	// runs some statements, and what that file imports.
	Plain func(check string) (source []byte, imports []string)
}

// Compares reports whether the target runs two revisions of a function.
func (t Target) Compares() bool { return t.Draft != nil && t.Draft.Comparison != nil }
