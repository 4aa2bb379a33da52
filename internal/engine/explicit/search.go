// Package explicit settles words by running the program.
//
// This is explicit-state model checking. It visits the program's states breadth first, so that a word's
// witness has few events. If it comes to the end of them, every word that it
// did not meet is infeasible. Three things keep the states few, and lose no
// word: variables outside the slice are forgotten, states are stored
// only at reads and now and then in long loops, and the values of an input or
// read that the program cannot tell apart are tried only once.
//
// Where values have to be sampled, or the states have no end, it proves
// nothing. Long runs on short cycles of events, and random walks from the
// witnesses so far, then look for the words that lie too deep for it.
//
// Work is counted and never timed, and the results of the cores are merged in
// a fixed order, so the outcome is the same on any number of them.
package explicit

import (
	"context"
	"runtime"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/internal/vm"
)

// Work is counted in steps of the machine.
const (
	millisecond = 400_000
	// transitionWork is what it costs to restore, save and look up a state.
	transitionWork = 32
	// patience is how long a search that can prove nothing goes on without
	// finding a word, unless it took longer than that to find its last.
	patience = 1500 * millisecond
)

const (
	// firstWalkEffort leaves the shallow words to the search that finds the shortest witnesses.
	firstWalkEffort = 2
	// maxWorkers bounds the copies of the words, of which each worker has one.
	maxWorkers = 4
	// A search that leads does lead times the work of its round, as long as that is below maxLead.
	lead, maxLead = 64, 4096 * millisecond
)

type searcher struct {
	program  *ir.Program
	whole    *vm.Machine
	replayer *vm.Replayer
	workers  int

	// These wait for the first work, which a program with no open word never asks for.
	recorder *recorder
	walks    *walks
	// explorations are those under way: first of the slice, and also of the
	// whole program once the slice has given a spurious witness.
	explorations []*exploration
	wholeBegun   bool
}

// New returns the engine for a program and its compiled form.
func New(p *ir.Program, m *vm.Machine, prove vm.Prover) engine.Engine {
	return &searcher{program: p, whole: m, replayer: m.NewReplayer(prove), workers: min(runtime.GOMAXPROCS(0), maxWorkers)}
}

func (s *searcher) Work(ctx context.Context, ledger *coverage.Ledger, effort int) bool {
	if s.recorder == nil {
		s.recorder = &recorder{program: s.program, ledger: ledger, series: ledger.NewSeries(s.replayer.Run)}
		slice := vm.CompileSlice(s.program)
		splitter := newSplitter(slice)
		s.explorations = append(s.explorations, newExploration(s.recorder, slice, newDomains(splitter, narrow), s.workers))
		s.walks = newWalks(s.recorder, slice, splitter)
	}
	s.recorder.watch()
	budget := int64(millisecond) << (2 * min(effort, 16))
	var forWalks int64
	if effort >= firstWalkEffort && s.walks.productive() {
		forWalks = s.walks.share(budget)
	}
	forStates := budget - forWalks
	if s.leads() {
		forStates = max(forStates, min(lead*budget, maxLead))
	}
	for i := 0; i < len(s.explorations); i++ {
		for left := forStates / int64(len(s.explorations)); left > 0 && s.explorations[i] != nil && s.recorder.wanted(ctx); {
			e := s.explorations[i]
			left -= e.advance(ctx, left)
			s.explorations[i] = s.review(ctx, e, left <= 0)
			if e.spurious && !s.wholeBegun {
				s.wholeBegun = true
				s.explorations = append(s.explorations, newExploration(s.recorder, s.whole, newDomains(newSplitter(s.whole), narrow), s.workers))
			}
		}
	}
	s.explorations = slices.DeleteFunc(s.explorations, func(e *exploration) bool { return e == nil })
	if s.walks != nil && forWalks > 0 {
		s.walks.advance(ctx, forWalks)
	}
	return s.recorder.wanted(ctx) && (len(s.explorations) > 0 || s.walks.productive())
}

// leads reports whether the search goes ahead of the other engines. Interleavings are
// mostly finite, and what holds of them all is seldom an invariant that a prover finds.
func (s *searcher) leads() bool {
	return len(s.explorations) > 0 && s.explorations[0].exact &&
		slices.ContainsFunc(s.program.Nodes, func(n ir.Node) bool { return n.Source == ir.FromSchedule })
}

// review draws the conclusion if an exploration has come to an end, and returns the one to go on with, if any.
func (s *searcher) review(ctx context.Context, e *exploration, endOfTurn bool) *exploration {
	ledger := s.recorder.ledger
	full := e.full(ledger.Options().Memory / int64(len(s.explorations)))
	if endOfTurn || full || e.exhausted() || !e.productive() {
		e.flush(ctx)
	}
	switch {
	case ctx.Err() != nil: // a witness may have been cut short
	case e.exhausted() && e.exact:
		s.walks = nil
		s.refute(ctx, e)
		return nil
	case e.exhausted() && e.sampled && e.domains.breadth == narrow:
		return newExploration(s.recorder, e.machine, newDomains(e.domains.splitter, broad), s.workers)
	case e.exhausted(), !e.exact && !e.productive():
		return nil
	case full:
		ledger.Note("the search of states stopped at the limit on memory, after " +
			text.Count(e.states.count, "state") + "; a greater --memory lets it go on")
		// The collector would otherwise let the heap grow to twice these states before it saw that they are gone.
		e.states, e.visits, e.batch, e.spare = nil, visits{}, nil, nil
		runtime.GC()
		return nil
	}
	return e
}

// refute refutes the open words that a complete exploration did not meet.
func (s *searcher) refute(ctx context.Context, e *exploration) {
	reason := "no run has it: all " + text.Number(e.states.count) + " reachable states were searched"
	switch {
	case e.states.count == 1:
		reason = "no run has it: the one reachable state that waits or loops was searched"
	case e.states.count == 0 && len(s.program.Inputs) > 0:
		reason = "no run has it: every case of the inputs was run to its end"
	case e.states.count == 0:
		reason = "the program has only one run, which does not have it"
	}
	for word := range s.recorder.ledger.Open() {
		if ctx.Err() != nil {
			break
		}
		if !e.words.Has(word) {
			s.recorder.ledger.Refute(word, reason)
		}
	}
	s.recorder.watch()
}

// progress tells when a search has gone on for too long without finding anything.
type progress struct {
	spent, lastFind int64
	patience        int64 // if not the usual
}

func (p *progress) found()           { p.lastFind = p.spent }
func (p *progress) productive() bool { return p.spent < max(p.patience, patience)+4*p.lastFind }
