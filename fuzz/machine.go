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

	// Goroutines, if two or more, ends each sequence with up to six commands that have a Call, made from that many
	// goroutines at once. They must be linearizable: the model must give their results in some order in which they
	// could have taken effect, and then pass Observe.
	Goroutines int
	// Save copies the model's state, and returns what puts that back. Goroutines needs it to try one order after another.
	Save func() (restore func())
}

// A Command is one kind of step of a [Machine].
type Command struct {
	// Name identifies the command in traces, statistics and examples.
	Name string
	// When reports whether the model allows the command now. Nil means always.
	When func() bool
	// Run draws the command's arguments, and acts on the model and the system.
	Run func(t *T)
	// Call may take the place of Run. It only draws the arguments, and so lets the command run beside others.
	// When is then asked before any of those has run.
	Call func(t *T) Call
}

// Run draws a sequence of commands and runs it. A failure shrinks to a short
// trace, and a command that runs in no random case fails the test.
//
// The sequence ends when no command is allowed. Three random cases in four keep to a random subset of the commands, so
// that long runs of one kind occur. Plain go test runs calls from several goroutines 20 times, and up to 2,000 once
// they have failed.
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

	sequence := func(most int, concurrent bool, step func(Command)) {
		t.source.Begin()
		for steps := t.source.Steps(most); steps.More(); {
			if ready = m.appendReady(ready[:0], concurrent); len(ready) == 0 {
				steps.Stop()
				break
			}
			i := m.choose(t, ready, favoured)
			if classes != nil {
				t.stats.hit(classes[i])
			}
			step(m.Commands[i])
		}
		t.source.End()
	}
	sequence(cmp.Or(m.MaxSteps, 30), false, func(c Command) { m.step(t, c) })
	if m.Goroutines > 1 {
		var calls []*concurrentCall
		sequence(maxConcurrent, true, func(c Command) { calls = append(calls, m.drawConcurrent(t, c)) })
		m.runConcurrently(t, calls)
	}
}

func (m Machine) validate(t *T) {
	if len(m.Commands) == 0 || m.MaxSteps < 0 {
		t.Fatal("fuzz: a Machine needs commands, and a MaxSteps that is not negative")
	}
	for i, command := range m.Commands {
		if command.Name == "" || (command.Run == nil) == (command.Call == nil) || m.index(command.Name) != i {
			t.Fatalf("fuzz: command %d (%q) needs a name of its own and a Run function, or else a Call", i, command.Name)
		}
	}
	if m.Goroutines > 1 && (m.Save == nil || !slices.ContainsFunc(m.Commands, func(c Command) bool { return c.Call != nil })) {
		t.Fatal("fuzz: a Machine with Goroutines needs Save, and a command with a Call")
	}
}

func (m Machine) index(name string) int {
	return slices.IndexFunc(m.Commands, func(c Command) bool { return c.Name == name })
}

func (c Command) allowed() bool { return c.When == nil || c.When() }

func (m Machine) appendReady(ready []int, concurrent bool) []int {
	for i, command := range m.Commands {
		if (!concurrent || command.Call != nil) && command.allowed() {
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
	defer m.beginStep(t, command)()
	if command.Call != nil {
		command.Call(t).runNow(t)
	} else {
		command.Run(t)
	}
	m.observe(t)
}

// beginStep makes the draws until end the arguments of a step.
func (m Machine) beginStep(t *T, command Command) (end func()) {
	if t.steps++; t.depth == 0 {
		if t.draws++; t.drawLog != nil {
			t.drawLog.beginStep(command.Name)
			return func() { t.drawLog.inStep = false }
		}
	}
	return func() {}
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
	var calls []*concurrentCall
	for e := t.example; len(e.draws) > 0 && e.draws[0].kind == drawnStep; {
		i := m.index(e.draws[0].name)
		if i < 0 {
			break // it may belong to a later machine
		}
		if e.draws = e.draws[1:]; !m.Commands[i].allowed() {
			t.misfit("the model does not allow the command %q here", m.Commands[i].Name)
			t.stop()
		}
		if len(e.draws) > 0 && e.draws[0].name == goroutineDraw && m.Goroutines > 1 && m.Commands[i].Call != nil {
			calls = append(calls, m.drawConcurrent(t, m.Commands[i]))
		} else {
			m.step(t, m.Commands[i])
		}
	}
	m.runConcurrently(t, calls)
}
