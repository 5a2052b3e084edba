package choice

// tree remembers the random cases made so far, in order to steer each new one
// away from them. It is dropped as soon as the domain proves larger than the
// budget, which for most properties is at the first choice.
type tree struct {
	root, at *node  // at is nil between cases
	spare    uint64 // the budget, less the number of cases known to exist
}

// node is the state after some choices.
type node struct {
	parent   *node
	children map[value]*node
	size     uint64 // the number of values of the next choice; 0 until it is seen
	finished uint64 // the number of children that are done
	done     bool   // every case through this node has been made
}

type value struct {
	n    uint64
	text string
}

// maxTree bounds the tree's memory at some tens of megabytes.
const maxTree = 1 << 17

func newTree(budget uint64) *tree {
	return &tree{root: &node{}, spare: min(max(budget, 1), maxTree) - 1}
}

// steer changes c if every case with its value has been made, and steps to
// that value. It reports false when the tree is of no more use.
func (t *tree) steer(c *Choice, s *Source) bool {
	n, size := t.at, c.Size()
	if size == 1 {
		return true
	}
	if n.size == 0 && size-1 <= t.spare {
		t.spare -= size - 1
		n.size, n.children = size, map[value]*node{}
	}
	if n.size != size {
		return false
	}
	child := n.children[value{c.N, c.Text}]
	for rank, tries := s.below(size), uint64(0); child != nil && child.done; tries++ {
		if tries == size {
			return false // the property does not draw the same way each time
		}
		c.SetRank((rank + tries) % size)
		child = n.children[value{c.N, c.Text}]
	}
	if child == nil {
		child = &node{parent: n}
		n.children[value{c.N, c.Text}] = child
	}
	t.at = child
	return true
}

// close notes that a case, or a rejected attempt, ended at the current node.
func (t *tree) close() {
	for n := t.at; n != nil && !n.done && n.finished == n.size; n = n.parent {
		if n.done = true; n.parent != nil {
			n.parent.finished++
		}
	}
	t.at = nil
}
