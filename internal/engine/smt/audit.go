package smt

import (
	"math/rand/v2"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// An audit is small, since one is made of every proof.
const (
	auditRuns    = 24
	auditSteps   = 400
	auditSamples = 128
	auditTrials  = 64
)

// auditor tests proofs on concrete states with [ir.Program.Step], which owes
// nothing to the solver or to the encoding.
type auditor struct {
	*system
	random  *rand.Rand
	values  []arith.Int // worth trying: the program's constants and their neighbours
	reached []*ir.State // at the heads of blocks, in real runs
}

func newAuditor(s *system) *auditor {
	a := &auditor{system: s, random: rand.New(rand.NewPCG(3, 4)), values: []arith.Int{arith.Of(-1), {}, arith.Of(1), arith.Of(2)}}
	for _, c := range s.program.Constants() {
		a.values = append(a.values, c, c.Add(arith.Of(1)), c.Sub(arith.Of(1)))
	}
	for range auditRuns {
		inputs := make([]arith.Int, len(s.program.Inputs))
		for i, input := range s.program.Inputs {
			inputs[i] = a.pick(input.Range)
		}
		a.run(s.program.Start(inputs), auditSteps, func(state *ir.State) { a.reached = append(a.reached, state.Clone()) })
	}
	a.random.Shuffle(len(a.reached), func(i, j int) { a.reached[i], a.reached[j] = a.reached[j], a.reached[i] })
	a.reached = slices.Clone(a.reached[:min(len(a.reached), auditSamples)])
	return a
}

func (a *auditor) pick(r arith.Range) arith.Int {
	return r.Wrap(a.values[a.random.IntN(len(a.values))])
}

// run goes on from a state with random events, calls atHead at each head of a
// block, and returns the labels, with one ε if the run ended.
func (a *auditor) run(state *ir.State, steps int, atHead func(*ir.State)) (labels kwords.Word) {
	for ; steps > 0 && state.At != lts.Exit; steps-- {
		if a.blockOf[state.At].head == state.At {
			atHead(state)
		}
		effect := a.program.Step(state, a.pick(a.program.Nodes[state.At].Range))
		if effect.Label != lts.Silent {
			labels = append(labels, effect.Label)
		}
		if _, small := effect.Value.Int64(); effect.Failure.Cause != ir.OK && effect.Label != lts.Silent {
			state.At = lts.Exit
		} else if effect.Failure.Cause != ir.OK || !small && effect.Value.Big().BitLen() > maxBits {
			return labels
		}
	}
	if state.At == lts.Exit {
		labels = append(labels, lts.Epsilon)
	}
	return labels
}

// allows reports whether a state at the head of a block fits the block's store and lemmas.
func (a *auditor) allows(lemmas []lemma, state *ir.State) bool {
	b, m := a.blockOf[state.At], model{}
	for slot, t := range b.store {
		value := arith.OfBool(state.Has[slot%len(state.Has)])
		if slot < len(state.Values) {
			value = state.Values[slot]
		}
		if m[t] = value; t.op == opConst && t.value.Cmp(value) != 0 {
			return false
		}
	}
	return b.store != nil && !slices.ContainsFunc(lemmas, func(l lemma) bool { return l.block == b && !m.holds(l.holds) })
}

// trials calls each with states that the lemmas allow. Most have been changed
// at random, since an inductive invariant speaks of unreachable states too.
func (a *auditor) trials(lemmas []lemma, each func(*ir.State)) {
	for i := 0; i < auditTrials && len(a.reached) > 0; i++ {
		state := a.reached[a.random.IntN(len(a.reached))].Clone()
		for changes := a.random.IntN(3); changes > 0 && len(state.Values) > 0; changes-- {
			state.Values[a.random.IntN(len(state.Values))] = a.pick(arith.Range{})
		}
		if a.allows(lemmas, state) {
			each(state)
		}
	}
}

// admits reports whether the lemmas hold of real states, and stay true on runs
// from states of which they hold.
func (a *auditor) admits(lemmas []lemma) bool {
	ok := !slices.ContainsFunc(a.reached, func(state *ir.State) bool { return !a.allows(lemmas, state) })
	a.trials(lemmas, func(state *ir.State) {
		a.run(state, auditSteps/8, func(state *ir.State) { ok = ok && a.allows(lemmas, state) })
	})
	return ok
}

// shows reports whether w was seen on a run from a state that the lemmas allow.
func (a *auditor) shows(w kwords.Word, lemmas []lemma) (seen bool) {
	w = w[:min(len(w), len(w.Unpadded())+1)]
	a.trials(lemmas, func(state *ir.State) {
		seen = seen || a.run(state, auditSteps/8+len(w), func(*ir.State) {}).Contains(w)
	})
	return seen
}
