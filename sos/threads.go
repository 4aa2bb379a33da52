package sos

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/ir/threads"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// thread is S, or S1 ‖ … ‖ Sn; S while it has children. The rule Par lets the
// child that the scheduler picks take a step, by any other rule.
type thread struct {
	number   int
	children []*thread
	rest     *sequence
}

func (t *thread) ended() bool { return t.rest == nil && t.children == nil }

// unfold applies the rules that are no steps: it forks, joins, and enters atomic blocks.
func (t *thread) unfold() {
	for {
		for _, child := range t.children {
			child.unfold()
		}
		if slices.ContainsFunc(t.children, func(child *thread) bool { return !child.ended() }) {
			return
		}
		if t.children = nil; t.rest == nil || t.rest.block[0].Kind.IsStep() {
			return
		}
		first, atomic := t.rest.block[0], t.rest.atomic
		if t.rest = compose(t.rest.block[1:], t.rest.then, atomic); first.Kind == while.Atomic {
			t.rest = compose(first.Body, t.rest, cmp.Or(atomic, first))
			continue
		}
		for _, child := range first.Body {
			t.children = append(t.children, &thread{number: child.Thread, rest: compose(child.Body, nil, nil)})
		}
	}
}

// movable lists the threads that have a step, in the order of their numbers.
func (t *thread) movable(env environment) (movable []*thread) {
	for _, child := range t.children {
		movable = append(movable, child.movable(env)...)
	}
	if t.children != nil || t.rest == nil {
		return movable
	}
	if first := t.rest.block[0]; first.Kind == while.Await {
		if value, err := env.eval(first.Expr); err == nil && value.Sign() == 0 {
			return nil
		}
	}
	return []*thread{t}
}

// scheduler is the part of the state that makes Par deterministic.
type scheduler struct {
	test    lts.Test
	entries int64 // taken so far
	last    int
	holder  *thread // inside an atomic block
}

// pick returns nil if the schedule names a thread that cannot move.
func (s *scheduler) pick(movable []*thread) *thread {
	if s.holder != nil {
		return s.holder
	}
	named, scheduled := s.test.Entry(s.entries)
	if len(movable) == 1 || !scheduled {
		return movable[max(0, slices.IndexFunc(movable, func(t *thread) bool { return t.number > s.last }))]
	}
	s.entries++
	if i := slices.IndexFunc(movable, func(t *thread) bool { return t.number == named }); i >= 0 {
		return movable[i]
	}
	return nil
}

// moved is told of a step, and of the atomic block that it stood in.
func (s *scheduler) moved(t *thread, atomic *while.Stmt) {
	if s.last, s.holder = t.number, nil; atomic != nil && t.children == nil && t.rest != nil && t.rest.atomic == atomic {
		s.holder = t
	}
}

func (s *state) deadlock() lts.Transition {
	s.main = thread{}
	label, _ := s.program.Graph.Lookup(lts.LabelInfo{Site: threads.DeadlockSite, Kind: lts.Fault}.Name())
	info := s.program.Graph.Info(label)
	return lts.Transition{Edge: lts.Edge{Label: label, Pos: info.Pos, Text: info.Text}, Rule: "Deadlock"}
}
