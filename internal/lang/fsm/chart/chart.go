// Package chart gives statecharts one meaning, whatever their notation, and
// flattens them to state machines.
//
// The meaning is SCXML's: an event runs to completion, the innermost state that
// takes it has priority, and parallel regions take it together. Two things are
// added. Transitions of one state are a nondeterministic choice unless the chart
// is [Chart.Ordered], and a guard that is not modelled may go either way.
package chart

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Chart is a statechart.
type Chart struct {
	File, Source string
	Root         *State        // holds all the others, and has no name
	States       []*State      // but for the root; siblings are in source order
	Transitions  []*Transition // in order of priority, if that counts
	Vars         []Var
	// Probes are the states that guards ask about. Whether Probes[i] is active
	// is the value of the variable len(Vars)+i.
	Probes []*State
	// Ordered says that of a state's enabled transitions the first is taken.
	Ordered bool
	// Prefixes says that a transition on "a" also takes "a.b", and one on "*" any event.
	Prefixes bool
	// RunsOn says that an event goes on past a transition with no target, to the
	// later ones of that state. It ends there unless it is [Poll]. There are no regions.
	RunsOn bool
	// Incomplete, if not empty, names something that was left out and may allow
	// more behaviour, so that nothing can be proved infeasible.
	Incomplete string
	// StartIsGuessed says that nothing can be proved infeasible from the root's initial state.
	StartIsGuessed bool
	Notes          []string
}

// Poll is the event that goes on to a state's ancestors until it leaves one, if [Chart.RunsOn] is set.
const Poll = "do"

// Kind is a kind of state.
type Kind uint8

// The kinds of state.
const (
	Plain    Kind = iota // at most one of its children is active
	Parallel             // all its children are
	Final                // entering it raises done.state.PARENT
	Choice               // left at once, by a transition with no event
	ShallowHistory
	DeepHistory
)

// State is a state or a pseudostate. A region has no ID.
type State struct {
	ID      string
	Caption string // what the drawing shows, if that is not the id
	Kind    Kind
	Pos     lts.Pos
	Parent  *State
	// Initial are the ways in by default. With none, a composite state can be
	// active by itself. Those of a history state serve until it has a record.
	Initial         []*Transition
	OnEntry, OnExit []Action

	children []*State // but for history states
	memories []*State // those
	out      map[string][]*Transition
	order    int // in preorder
	slot     int // of a history state's record
}

// Transition is an arrow with one event.
type Transition struct {
	Source  *State
	Event   string // if empty, it is taken as soon as it is enabled
	Guard   *Guard // may be nil
	Targets []*State
	// Goal, if not nil, rules out the branches of later choices that do not enter it.
	Goal    *State
	Actions []Action
	Output  string
	Pos     lts.Pos
	Local   bool // it does not leave a source that holds its targets
	Rises   bool // it does not leave a target that holds its source
	Shallow bool // as a start, it stops at its target, and enters no initial state there
	Ignored bool // a comment asks to leave it out of the score

	order int
}

// Guard is a conjunction.
type Guard struct {
	Text    string
	Expr    *ir.Expr   // may be nil
	Active  [][]*State // one state of each list is active
	Unknown bool       // a further part is not modelled
}

// Var is a bounded integer variable.
type Var struct {
	Name            string
	Min, Max, Start int64
}

// Action is one of [Assign], [Raise] and [If].
type Action interface{ run(*stepper) }

// Assign sets a variable. With no Value it sets any in its range.
type Assign struct {
	Var   ir.VarID
	Value *ir.Expr
	Pos   lts.Pos
}

// Raise queues an event for the chart itself. An External one waits for all internal ones.
type Raise struct {
	Event    string
	External bool
}

// If is a conditional.
type If struct {
	Guard      *Guard
	Then, Else []Action
	Pos        lts.Pos
}

// MaxTransitions is as many words as one report holds.
const MaxTransitions = 5_000_000

// IsHistory reports whether s is a history pseudostate.
func (s *State) IsHistory() bool { return s.Kind == ShallowHistory || s.Kind == DeepHistory }

// Contains reports whether inner is s or lies within it.
func (s *State) Contains(inner *State) bool {
	for inner != nil && inner != s {
		inner = inner.Parent
	}
	return inner != nil
}

// ChildToward returns the child of s that contains inner, or nil.
func (s *State) ChildToward(inner *State) *State {
	for inner != nil && inner.Parent != s {
		inner = inner.Parent
	}
	return inner
}

// Named returns s or, for a region, the nearest state around it that has an id.
func (s *State) Named() *State {
	for s.ID == "" && s.Parent != nil {
		s = s.Parent
	}
	return s
}

// CommonAncestor returns the innermost state that contains all the states.
func CommonAncestor(states ...*State) *State {
	common := states[0]
	for _, s := range states[1:] {
		for !common.Contains(s) {
			common = common.Parent
		}
	}
	return common
}

// Orthogonal reports whether two states lie in different regions of a parallel state.
func Orthogonal(a, b *State) bool {
	common := CommonAncestor(a, b)
	return common.Kind == Parallel && common != a && common != b
}

// Descriptors lists the names by which a transition takes an event if
// [Chart.Prefixes] is set, the most specific first.
func Descriptors(event string) []string {
	names := []string{event}
	for dot := strings.LastIndexByte(event, '.'); dot > 0; dot = strings.LastIndexByte(event[:dot], '.') {
		names = append(names, event[:dot])
	}
	if event != "*" {
		names = append(names, "*")
	}
	return names
}

// index fills in what the stepper looks up, and returns the number of history states.
func (c *Chart) index() (slots int) {
	for _, s := range append([]*State{c.Root}, c.States...) {
		s.children, s.memories, s.out = nil, nil, map[string][]*Transition{}
	}
	for _, s := range c.States {
		if s.IsHistory() {
			s.Parent.memories, s.slot = append(s.Parent.memories, s), slots
			slots++
		} else {
			s.Parent.children = append(s.Parent.children, s)
		}
	}
	for order, stack := 0, []*State{c.Root}; len(stack) > 0; order++ {
		s := stack[len(stack)-1]
		s.order, stack = order, stack[:len(stack)-1]
		for _, child := range slices.Backward(s.children) {
			stack = append(stack, child)
		}
	}
	for i, t := range c.Transitions {
		t.order, t.Source.out[t.Event] = i, append(t.Source.out[t.Event], t)
	}
	return slots
}

// domain returns the state within which a transition leaves and enters states.
func (t *Transition) domain() *State {
	d := CommonAncestor(append([]*State{t.Source}, t.Targets...)...)
	isSource, isTarget := d == t.Source, slices.Contains(t.Targets, d)
	if d.Parent != nil && (isSource && isTarget || isSource && !t.Local || isTarget && !t.Rises) {
		d = d.Parent
	}
	for d.Parent != nil && d.Kind == Parallel {
		d = d.Parent
	}
	return d
}
