package search

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sempath/sempath/internal/pqueue"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/watch"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
)

// keep turns the entries into witnesses, and into a suite if one is wanted.
func (s *searcher) keep(ctx context.Context) (err error) {
	if err := s.keepWitnesses(ctx); err != nil || !s.WantSuite {
		return err
	}
	wanted, err := s.forSuite(ctx)
	if err != nil {
		return err
	}
	s.begin("shrinking tests")
	if s.Suite, err = s.refineAll(ctx, choose(s.all, wanted, 100), true); err != nil {
		return err
	}
	s.begin("checking that the tests are steady")
	s.Suite, err = s.steady(ctx, s.Suite, true)
	return err
}

// keepWitnesses covers the cells that the package's tests leave. Where a test proves unsteady, others are tried in its place.
func (s *searcher) keepWitnesses(ctx context.Context) error {
	const attempts = 3
	wanted, entries := s.forWitnesses(), slices.Clone(s.all)
	s.begin("shrinking witnesses")
	for attempt := range attempts {
		chosen := choose(entries, slices.Clone(wanted), 20)
		entries = slices.DeleteFunc(entries, func(e *entry) bool {
			return slices.ContainsFunc(chosen, func(k Kept) bool { return &k.Steps[0] == &e.steps[0] })
		})
		tests, err := s.refineAll(ctx, chosen, false)
		if err != nil || len(tests) == 0 {
			return err
		}
		if attempt == 0 {
			s.begin("rerunning witnesses")
		}
		if tests, err = s.steady(ctx, tests, false); err != nil {
			return err
		}
		for _, k := range tests {
			for _, f := range k.Outcome.Features {
				wanted[f] = false
			}
		}
		s.Witnesses = append(s.Witnesses, tests...)
	}
	return nil
}

// each does n jobs, which are dealt to the workers in turn.
func (s *searcher) each(ctx context.Context, n int, do func(w *pool.Worker, i int) error) error {
	var group errgroup.Group
	for lane, w := range s.workers {
		group.Go(func() (err error) {
			for i := lane; i < n && err == nil; i += len(s.workers) {
				err = cmp.Or(ctx.Err(), do(w, i))
			}
			return err
		})
	}
	return group.Wait()
}

// forWitnesses marks the cells that the package's tests leave. A test that is unfit for the suite is the last resort.
func (s *searcher) forWitnesses() []bool {
	wanted := make([]bool, s.Layout.Len())
	for cell, covered := range s.Covered {
		wanted[cell], wanted[s.Layout.Unfit(cell)] = covered == 0, covered == 0 && s.best[cell] == nil
	}
	return wanted
}

// forSuite marks the features that the suite lacks. What its tests assert is
// not known, as people edit them, so they are taken to kill the mutants that they reach.
func (s *searcher) forSuite(ctx context.Context) ([]bool, error) {
	wanted := slices.Repeat([]bool{true}, s.Layout.Len())
	clear(wanted[s.Layout.Unfit(0):s.Layout.Outcome(0)])
	if len(s.Written) == 0 {
		return wanted, nil
	}
	clear(wanted[s.Layout.Kind(0, 0):])
	request := trial.Request{Mode: trial.Observe}
	for _, name := range s.Written {
		request.Trials = append(request.Trials, trial.Trial{Compiled: name})
	}
	for round, n := 0, len(request.Trials); round < rounds*2; round++ {
		outcomes, err := s.workers[0].Do(ctx, request)
		if err != nil {
			return nil, err
		}
		var chancy []trial.Trial
		for _, o := range outcomes {
			for _, f := range o.Features {
				if wanted[f] = false; f >= s.Layout.Outcome(0) && f < s.Layout.Kill(0) {
					wanted[f+trial.Feature(s.Layout.Sites*watch.Outcomes)] = false
				}
			}
			if t := request.Trials[o.Trial]; o.Traits&trial.Chancy != 0 && len(chancy) < n {
				chancy = append(chancy, trial.Trial{Compiled: t.Compiled, Seed: t.Seed + 1})
			}
		}
		request.Trials = chancy
	}
	return wanted, nil
}

// choose is a lazy greedy weighted set cover. A test costs its size plus some overhead, which the greater gives fewer and longer tests.
func choose(entries []*entry, wanted []bool, overhead int) (chosen []Kept) {
	gain := func(e *entry) []trial.Feature {
		return slices.DeleteFunc(slices.Clone(e.features), func(f trial.Feature) bool { return !wanted[f] })
	}
	price := func(e *entry, gain int) int64 { return int64((e.size + overhead) << 10 / gain) }
	var queue pqueue.Queue[*entry]
	for _, e := range entries {
		queue.Push(e, price(e, len(e.features)), 0)
	}
	for queue.Len() > 0 {
		e, was := queue.Pop()
		features := gain(e)
		if len(features) == 0 {
			continue
		}
		if now := price(e, len(features)); now > was {
			queue.Push(e, now, 0)
			continue
		}
		for _, f := range features {
			wanted[f] = false
		}
		kept := Kept{For: features, seed: e.seed}
		kept.Steps = e.steps
		chosen = append(chosen, kept)
	}
	return chosen
}
