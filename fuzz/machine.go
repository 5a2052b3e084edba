package fuzz

import (
	"cmp"
	"slices"
)

// A Machine tests sequences of commands against a model. Build the real system
// and its model within the property, so that each case has a fresh pair, and
// release them with [T.Cleanup]. The commands are closures over the two.
type Machine struct {
	Commands []Command
	// Observe compares the system with the model, usually by [Equal]. It is
	// called before the first step and after each one. It may be nil.
	Observe func(t *T)
	// MaxSteps bounds the length of a sequence. Zero means 30.
	MaxSteps int
}

// A Command is one kind of step of a [Machine].
type Command struct {
	// Name identifies the command in traces, statistics and examples.
	Name string
	// When reports whether the model allows the command now. Nil means always.
	When func() bool
	// Run draws the command's arguments, and acts on the model and the system.
	Run func(t *T)
}

// Run draws a sequence of commands and runs it. A failure shrinks to a short
// trace, and a command that runs in no random case fails the test.
func (m Machine) Run(t *T) {
	m.validate(t)
	m.observe(t)
	if t.example != nil && t.depth == 0 {
		m.runExample(t)
		return
	}
	var classes []*class
	if t.stats != nil {
		classes = make([]*class, len(m.Commands))
		for i, command := range m.Commands {
			classes[i] = t.stats.require(classKey{label: command.Name, command: true}, 0)
		}
	}
	favoured := m.favour(t)
	ready := make([]int, 0, len(m.Commands))

	t.source.Begin()
	for steps := t.source.Steps(cmp.Or(m.MaxSteps, 30)); steps.More(); {
		if ready = m.appendReady(ready[:0]); len(ready) == 0 {
			steps.Stop()
			break
		}
		i := m.choose(t, ready, favoured)
		if classes != nil {
			t.stats.hit(classes[i])
		}
		m.step(t, m.Commands[i])
	}
	t.source.End()
}

func (m Machine) validate(t *T) {
	if len(m.Commands) == 0 || m.MaxSteps < 0 {
		t.Fatal("fuzz: a Machine needs commands, and a MaxSteps that is not negative")
	}
	for i, command := range m.Commands {
		if command.Name == "" || command.Run == nil || m.index(command.Name) != i {
			t.Fatalf("fuzz: command %d (%q) needs a name of its own and a Run function", i, command.Name)
		}
	}
}

func (m Machine) index(name string) int {
	return slices.IndexFunc(m.Commands, func(c Command) bool { return c.Name == name })
}

func (c Command) allowed() bool { return c.When == nil || c.When() }

func (m Machine) appendReady(ready []int) []int {
	for i, command := range m.Commands {
		if command.allowed() {
			ready = append(ready, i)
		}
	}
	return ready
}

// favour picks the commands that a random case keeps to. If all were always
// enabled, a push and a pop would cancel out, and a stack would never grow deep.
func (m Machine) favour(t *T) []bool {
	if !t.source.IsRandom() {
		return nil
	}
	favoured := make([]bool, len(m.Commands))
	all := t.source.Intn(4) == 0 // a bug may need every command, however many there are
	for i := range favoured {
		favoured[i] = all || t.source.Intn(2) == 0
	}
	return favoured
}

// choose returns one of the ready commands. The choice is an index into all the
// commands, so that it keeps its meaning when shrinking changes which are ready.
func (m Machine) choose(t *T, ready []int, favoured []bool) int {
	i := t.source.Branch(len(m.Commands), func() int {
		pick, seen := ready[t.source.Intn(len(ready))], 0
		for _, i := range ready {
			if !favoured[i] {
				continue
			}
			if seen++; t.source.Intn(seen) == 0 {
				pick = i
			}
		}
		return pick
	})
	if at, found := slices.BinarySearch(ready, i); !found {
		i = ready[at%len(ready)]
		t.source.Amend(i)
	}
	return i
}

func (m Machine) step(t *T, command Command) {
	if t.steps++; t.depth == 0 {
		if t.draws++; t.drawLog != nil {
			t.drawLog.beginStep(command.Name)
			defer func() { t.drawLog.inStep = false }()
		}
	}
	command.Run(t)
	m.observe(t)
}

// observe ends the case at the first divergence, even one reported by Error.
func (m Machine) observe(t *T) {
	if m.Observe != nil {
		if t.drawLog != nil {
			t.drawLog.observing = true
			defer func() { t.drawLog.observing = false }()
		}
		m.Observe(t)
	}
	if t.Failed() {
		t.stop()
	}
}

func (m Machine) runExample(t *T) {
	for e := t.example; len(e.draws) > 0 && e.draws[0].kind == drawnStep; {
		i := m.index(e.draws[0].name)
		if i < 0 {
			return // it may belong to a later machine
		}
		if e.draws = e.draws[1:]; !m.Commands[i].allowed() {
			t.misfit("the model does not allow the command %q here", m.Commands[i].Name)
			t.stop()
		}
		m.step(t, m.Commands[i])
	}
}
