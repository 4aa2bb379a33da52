package absint

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

const (
	// maxTurn bounds the steps of a turn, so that a "no" is quick.
	maxTurn = 10_000
	// trialTurns are run before any proof is tried.
	trialTurns = 3
)

var repeatPlans = []plan{
	{pack: 12, packAll: true, width: 4, cells: 1},
	{pack: 12, packAll: true, width: 4, cells: 16, flags: true, residues: true, bands: true, signs: true},
}

// Repeats reports whether it can prove that a run in the state from makes the
// moves of turn for ever, with no failure, and why. Each read takes the event
// of its move. The limit on the size of integers is no failure.
func Repeats(ctx context.Context, p *ir.Program, from *ir.State, turn []ir.Move) (reason string, ok bool) {
	if len(turn) == 0 || len(turn) > maxTurn {
		return "", false
	}
	loop, ok := unrolled(p, from, turn)
	if !ok {
		return "", false
	}
	h := newHints(newLayout(loop))
	allowance := int64(2*unitsPerMillisecond + 4000*len(turn))
	for _, effort := range repeatPlans {
		s := newSolver(newSpace(h, effort, nil))
		for !s.exited && s.spent < allowance && ctx.Err() == nil {
			if !s.advance() {
				return s.explainLoop(), true
			}
		}
	}
	return "", false
}

// unrolled returns a program that starts in the state from and makes the moves
// of turn in a loop. It exits where p would fail or make another move. If p
// does so within a few turns, the result is false.
func unrolled(p *ir.Program, from *ir.State, turn []ir.Move) (*ir.Program, bool) {
	ways, ok := trialRun(p, from.Clone(), turn)
	if !ok {
		return nil, false
	}
	loop := &ir.Program{Vars: slices.Clone(p.Vars), Nodes: make([]ir.Node, 1, len(turn)+1), Entry: 1}
	for v := range loop.Vars {
		loop.Vars[v].Preset, loop.Vars[v].Initial = from.Has[v], from.Values[v]
	}
	for i, move := range turn {
		n := p.Nodes[move.At]
		n.Next, n.Else = lts.Node((i+1)%len(turn)+1), lts.Exit
		if ways[i] == otherwise {
			n.Next, n.Else = n.Else, n.Next
		}
		if n.Action == ir.Read {
			n.Action, n.Expr = ir.Assign, ir.Number(move.Event)
		}
		if n.MayFail(func(v ir.VarID) bool { return !from.Has[v] }) {
			n.Fault = lts.Epsilon // any label makes a failure show
		}
		loop.AddNode(n)
	}
	return loop, true
}

// trialRun makes the moves of turn from s a few times over, and returns the way
// that each takes, if that is always the same.
func trialRun(p *ir.Program, s *ir.State, turn []ir.Move) (ways []way, ok bool) {
	for step := range trialTurns * len(turn) {
		move := turn[step%len(turn)]
		if s.At != move.At || s.At == lts.Exit {
			return nil, false
		}
		n := &p.Nodes[s.At]
		if n.Action == ir.Read && !n.Range.Contains(move.Event) {
			return nil, false
		}
		effect, taken := p.Step(s, move.Event), onward
		if cause := effect.Failure.Cause; cause != ir.OK {
			return ways, cause == ir.TooBig && step > len(turn) // then only a proof can tell
		}
		if n.Action == ir.Branch && effect.Value.IsZero() {
			taken = otherwise
		}
		if step < len(turn) {
			ways = append(ways, taken)
		} else if taken != ways[step%len(turn)] {
			return nil, false
		}
	}
	return ways, true
}

// explainLoop names facts that hold at the start of a turn, keep it on course, and hold again at its end.
func (s *solver) explainLoop() string {
	var states []*state
	for _, c := range s.heads[s.Entry].cells {
		states = append(states, c.state.tightened())
	}
	for _, v := range s.variables {
		s.sure = append(s.sure, s.alwaysSet[v])
	}
	where := lineOf(&s.Nodes[s.Entry])
	inductive := func(claims []claim) bool {
		states := []*state{s.given(claims)}
		for at := s.Entry; int(at) < len(s.Nodes); at++ {
			out := s.step(at, s.thin(states))
			states = nil
			for w, after := range out {
				if len(after) > 0 && s.target(edge{at, way(w)}) == lts.Exit {
					return false
				}
				states = append(states, after...)
			}
		}
		return !slices.ContainsFunc(states, func(end *state) bool { return !end.entails(claims) })
	}
	if inductive(nil) {
		return "nothing that changes can take the turn from " + where + " another way"
	}
	all := joined(states).claims()
	if len(all)*len(s.Nodes) > maxTurn || !inductive(all) {
		return "the values of " + s.names(all) + " at " + where + " stay among those that lead round the same turn"
	}
	return s.spell(minimal(all, inductive)) + " at " + where + " on every turn, so each goes the same way"
}
