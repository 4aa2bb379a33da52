package chart

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/lts"
)

// snapshot is the whole state of a running chart.
type snapshot struct {
	active  []*State // in preorder, from the root
	values  []int64
	history [][]*State // by slot; nil until there is a record
	progress
}

// progress is what one macrostep has done, and has still to do.
type progress struct {
	internal, external []string // queued events
	outputs            []string
	arrow              *Transition // the first that it took
	goal               *State
	stop               *State        // entered without its initial state
	unfired            []*Transition // those that only a lenient step takes
	ignored            bool
	blocked            bool // no branch of a choice was enabled, so this cannot happen
	stable             bool
}

func (s snapshot) clone() snapshot {
	s.active, s.values, s.history = slices.Clone(s.active), slices.Clone(s.values), slices.Clone(s.history)
	s.internal, s.external = slices.Clip(s.internal), slices.Clip(s.external)
	s.outputs, s.unfired = slices.Clip(s.outputs), slices.Clip(s.unfired)
	return s
}

func (s *snapshot) isActive(state *State) bool { return slices.Contains(s.active, state) }

// leaves lists the innermost active states.
func (s *snapshot) leaves() (leaves []*State) {
	for i, state := range s.active {
		if i+1 == len(s.active) || s.active[i+1].Parent != state {
			leaves = append(leaves, state)
		}
	}
	return leaves
}

// choice returns the first active choice, or nil.
func (s *snapshot) choice() *State {
	if i := slices.IndexFunc(s.active, func(state *State) bool { return state.Kind == Choice }); i >= 0 {
		return s.active[i]
	}
	return nil
}

func appendStates(key []byte, states []*State) []byte {
	for _, state := range states {
		key = binary.AppendUvarint(key, uint64(state.order+2))
	}
	if states == nil {
		return append(key, 1)
	}
	return append(key, 0)
}

// key spells what lasts from one macrostep to the next.
func (s *snapshot) key() []byte {
	key := appendStates(nil, s.active)
	for _, value := range s.values {
		key = binary.AppendVarint(key, value)
	}
	for _, kept := range s.history {
		key = appendStates(key, kept)
	}
	return key
}

func (s *snapshot) keyWithProgress() string {
	key := s.key()
	for _, names := range [][]string{s.internal, s.external, s.outputs} {
		for _, name := range names {
			key = append(binary.AppendUvarint(key, uint64(len(name)+1)), name...)
		}
		key = append(key, 0)
	}
	if s.goal != nil {
		key = appendStates(key, []*State{s.goal})
	}
	if s.arrow != nil && s.arrow.Source.Parent == nil { // start arrows differ in their events
		key = append(key, s.arrow.Event...)
	}
	return string(append(key, byte(min(len(s.unfired), 1))))
}

// chooser enumerates the outcomes of a function by replay, depth first.
type chooser struct {
	taken, options []int
	next           int
}

func (c *chooser) choose(options int) int {
	if options == 1 {
		return 0
	}
	if c.next++; c.next > len(c.taken) {
		c.taken, c.options = append(c.taken, 0), append(c.options, options)
	}
	return c.taken[c.next-1]
}

// backtrack prepares the next replay, if there is one.
func (c *chooser) backtrack() bool {
	c.next = 0
	for last := len(c.taken) - 1; last >= 0; last-- {
		if c.taken[last]++; c.taken[last] < c.options[last] {
			return true
		}
		c.taken, c.options = c.taken[:last], c.options[:last]
	}
	return false
}

// These bound one macrostep, over all its branches.
const (
	maxMicrosteps = 100_000
	maxQueued     = 200
)

// macrostep takes a first microstep, runs to completion, and returns each snapshot in which that can end.
func (x *stepper) macrostep(from snapshot, first func()) (ends []snapshot) {
	var todo []snapshot
	seen := map[string]bool{}
	steps, blocked, last := 0, false, lts.Pos{File: x.File}
	explore := func(from snapshot, microstep func()) {
		for more := true; more && x.err == nil; more = x.backtrack() {
			x.snapshot = from.clone()
			if microstep(); x.arrow != nil {
				last = x.arrow.Pos
			}
			if steps++; steps > maxMicrosteps || len(x.internal)+len(x.external)+len(x.outputs) > maxQueued+len(x.active) {
				x.fail(last, "one event leads to more steps or outcomes than can be followed", "break the loop of transitions that need no event, or narrow the variables")
			}
			if x.blocked || x.stable && x.goal != nil {
				blocked = true
			} else if x.stable {
				ends = append(ends, x.snapshot)
			} else if key := x.keyWithProgress(); !seen[key] {
				seen[key], todo = true, append(todo, x.snapshot)
			}
		}
	}
	for explore(from, first); len(todo) > 0; todo = todo[1:] {
		explore(todo[0], x.continueRun)
	}
	if len(ends) == 0 && !blocked {
		x.fail(last, "the chart never comes to rest", "break the loop of transitions that need no event")
	}
	return ends
}

// take is the first microstep for an event from outside.
func (x *stepper) take(event string) {
	if x.RunsOn {
		x.runOn(event)
		return
	}
	transitions := x.selected(event)
	x.blocked = len(transitions) == 0
	x.fire(transitions)
}

// runOn fires each enabled transition in turn, so that a guard sees the actions
// before it. The last gives the step its place and output.
func (x *stepper) runOn(event string) {
	for s := x.leaves()[0]; s != nil && (x.arrow == nil || event == Poll); s = s.Parent {
		for _, t := range s.out[event] {
			if !x.holds(t.Guard, t.Pos) {
				continue
			}
			x.arrow, x.outputs = t, nil
			if x.fire([]*Transition{t}); len(t.Targets) > 0 {
				return
			}
		}
	}
	x.blocked = x.arrow == nil
}

// continueRun takes transitions with no event, or else a queued event.
func (x *stepper) continueRun() {
	transitions := x.selected("")
	switch {
	case len(transitions) > 0:
	case x.choice() != nil:
		x.blocked = true
	case len(x.internal)+len(x.external) > 0:
		queue := &x.internal
		if len(x.internal) == 0 {
			queue = &x.external
		}
		transitions, *queue = x.selected((*queue)[0]), (*queue)[1:]
	default:
		x.stable = true
	}
	x.fire(transitions)
}

// begin returns the snapshots in which a run can begin: at a state, or by default if that is nil.
func (x *stepper) begin(at *State, slots int) []snapshot {
	blank := snapshot{active: []*State{x.Root}, history: make([][]*State, slots)}
	for _, v := range x.Vars {
		blank.values = append(blank.values, v.Start)
	}
	return x.macrostep(blank, func() { x.descend(x.Root, []*State{cmp.Or(at, x.Root)}) })
}
