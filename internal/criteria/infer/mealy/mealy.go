// Package mealy infers a Mealy machine from dialogues, by state merging.
//
// The dialogues form a tree with a node for each prefix. Nodes are taken
// shortest first, and each is merged into the first state that nothing below it
// contradicts, or else becomes a state. That is the RPNI algorithm, which gives
// back any machine from a sample that is characteristic of it. A search with
// counted effort then tries the other merges, for a machine with fewer states.
package mealy

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// defaultEffort lets the search for fewer states run for some tenths of a second.
const defaultEffort = 20 << 20

// ErrMemory says that the dialogues need more memory than was given.
var ErrMemory = errors.New("the tree of the tests ran out of memory")

// Stop is the target of a transition after which nothing more is read.
const Stop = -1

// Step is one event of a dialogue, and the reply to it.
type Step struct {
	Event, Reply int
	Last         bool // nothing can follow; the same for equal replies
}

// Transition is a Step with the state that it leads to, or Stop.
type Transition struct{ Event, Reply, To int }

// Problem asks for a machine. The first step of each dialogue starts the
// machine, and is of a kind of its own. Equal prefixes of events get equal replies.
type Problem struct {
	Dialogues [][]Step
	Effort    int64 // 0 for the default
	Memory    int64 // in bytes; 0 for no limit
}

// Machine has the transitions that the dialogues take, in the order of their
// events. Its states are numbered breadth first.
type Machine struct {
	Start  []Transition
	States [][]Transition
	// Fewest says that the effort sufficed to rule out every machine with fewer states.
	Fewest bool
}

// Learn returns a machine that gives every reply of the dialogues, whatever
// their order. It fails with ctx's error or with [ErrMemory].
func Learn(ctx context.Context, p Problem) (Machine, error) {
	t, err := newTree(p.Dialogues, p.Memory)
	if err != nil {
		return Machine{}, err
	}
	s := search{tree: t, ctx: ctx}
	s.greedy()
	s.best = t.machine()
	t.rewind(mark{})
	t.work, s.effort = 0, cmp.Or(p.Effort, defaultEffort)
	s.best.Fewest = s.fewer()
	return s.best, ctx.Err()
}

type search struct {
	*tree
	ctx    context.Context
	effort int64
	best   Machine
}

func (s *search) greedy() {
	for s.ctx.Err() == nil {
		frontier := s.frontier()
		if len(frontier) == 0 {
			return
		}
		next := slices.MinFunc(frontier, func(a, b link) int { return s.rank[a.to] - s.rank[b.to] })
		if !slices.ContainsFunc(s.states, func(state int) bool { _, ok := s.merge(next, state); return ok }) {
			s.promote(next.to)
		}
	}
}

// fewer tries every way to go on that may end with fewer states than the best
// has, and reports whether the effort sufficed.
func (s *search) fewer() bool {
	if len(s.states) >= len(s.best.States) {
		return true
	}
	frontier := s.frontier()
	if len(frontier) == 0 {
		s.best = s.machine()
		return true
	}
	// The node with the fewest choices goes first, as a wrong turn shows soonest there.
	var next link
	var choices []int
	for i, l := range frontier {
		if s.work > s.effort || s.ctx.Err() != nil {
			return false
		}
		if fitting := s.fitting(l); i == 0 || len(fitting) < len(choices) {
			next, choices = l, fitting
		}
		if len(choices) == 0 {
			break
		}
	}
	before := s.mark()
	defer s.rewind(before)
	for _, state := range choices {
		s.merge(next, state)
		if !s.fewer() {
			return false
		}
		s.rewind(before)
	}
	s.promote(next.to)
	return s.fewer()
}

// fitting lists the states that a node can be merged into, those with the most evidence first.
func (s *search) fitting(l link) (states []int) {
	evidence, before := map[int]int{}, s.mark()
	for _, state := range s.states {
		if shared, ok := s.merge(l, state); ok {
			states, evidence[state] = append(states, state), shared
			s.rewind(before)
		}
	}
	slices.SortStableFunc(states, func(a, b int) int { return evidence[b] - evidence[a] })
	return states
}
