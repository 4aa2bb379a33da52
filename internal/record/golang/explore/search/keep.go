package search

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sempath/sempath/internal/pqueue"
	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/watch"
	"github.com/sempath/sempath/internal/record/golang/explore/mutator"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
)

// keep turns the entries into witnesses, and into a suite if one is wanted.
func (s *searcher) keep(ctx context.Context) (err error) {
	s.Progress("shrinking witnesses")
	s.Witnesses = s.choose(s.forWitnesses(), 20)
	if err := s.each(ctx, len(s.Witnesses), func(w *pool.Worker, i int) error { return s.refine(ctx, w, &s.Witnesses[i], false) }); err != nil {
		return err
	}
	if s.Witnesses, err = s.steady(ctx, s.Witnesses, false); err != nil || !s.WantSuite {
		return err
	}
	wanted, err := s.forSuite(ctx)
	if err != nil {
		return err
	}
	s.Progress("shrinking tests")
	s.Suite = s.choose(wanted, 100)
	if err := s.each(ctx, len(s.Suite), func(w *pool.Worker, i int) error { return s.refine(ctx, w, &s.Suite[i], true) }); err != nil {
		return err
	}
	s.Progress("checking that the tests are steady")
	s.Suite, err = s.steady(ctx, s.Suite, true)
	return err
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
func (s *searcher) choose(wanted []bool, overhead int) (chosen []Kept) {
	gain := func(e *entry) []trial.Feature {
		return slices.DeleteFunc(slices.Clone(e.features), func(f trial.Feature) bool { return !wanted[f] })
	}
	price := func(e *entry, gain int) int64 { return int64((e.size + overhead) << 10 / gain) }
	var queue pqueue.Queue[*entry]
	for _, e := range s.all {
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

// refine shrinks a test, and gives one for the suite its checks. It leaves no steps if the test does not do again what it did.
func (s *searcher) refine(ctx context.Context, w *pool.Worker, k *Kept, suite bool) (err error) {
	need := trial.Request{Mode: trial.First, Need: k.For}
	holds := func(steps trial.Sequence) (*pool.Outcome, error) {
		need.Trials = []trial.Trial{{Steps: steps, Seed: k.seed}}
		outcomes, err := w.Do(ctx, need)
		if len(outcomes) == 0 {
			return nil, err
		}
		return &outcomes[0], nil
	}
	o, err := holds(k.Steps)
	if o == nil { // some feature came of what earlier trials left behind
		outcomes, err := w.Do(ctx, trial.Request{Mode: trial.Observe, Trials: need.Trials})
		if err != nil {
			return err
		}
		k.For = slices.DeleteFunc(k.For, func(f trial.Feature) bool { return !outcomes[0].Has(f) })
		if need.Need = k.For; len(k.For) == 0 {
			k.Steps = nil
			return nil
		}
	}
	if k.Steps, err = s.shrink(ctx, w, trial.Trial{Steps: k.Steps, Seed: k.seed}, need, nil); err != nil || s.Model.Ops[k.Steps[0].Op].Role == api.Fuzz {
		return err
	}
	need.Need = slices.DeleteFunc(slices.Clone(k.For), func(f trial.Feature) bool { return f >= s.Layout.Kill(0) })
	if suite {
		for _, check := range s.furtherChecks(k.Steps) {
			if o, err := holds(append(slices.Clip(k.Steps), check)); err != nil {
				return err
			} else if o != nil {
				k.Steps = append(slices.Clip(k.Steps), check)
			}
		}
	}
	if o, err = holds(k.Steps); o == nil || o.Traits&trial.Leaks == 0 {
		return err
	}
	closers := s.closers(k.Steps)
	for n := range closers {
		for _, closed := range []trial.Sequence{slices.Concat(k.Steps, closers[n:n+1]), slices.Concat(k.Steps, closers[:n+1])} {
			if o, err = holds(closed); o != nil && o.End == trial.Done && o.Traits&trial.Leaks == 0 {
				k.Steps = closed
				return nil
			}
		}
	}
	return err
}

// fewChecks is how many getters a test of the suite ends with, if it needs no more to kill its mutants.
const fewChecks = 6

func (s *searcher) furtherChecks(steps trial.Sequence) (checks trial.Sequence) {
	own := steps[len(mutator.WithoutChecks(steps)):]
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, check := range s.mutator.Checks(steps) {
		op := s.Model.Ops[check.Op]
		// All that there is to a struct with no hidden state has been asserted already.
		plain := op.Role == api.Method && op.Params[0].Type.Base().Whole
		same := func(step trial.Step) bool { return step.Op == check.Op && step.Args[0].Equal(check.Args[0]) }
		if len(own)+len(checks) < fewChecks && !plain && !slices.ContainsFunc(own, same) && !same(steps[len(steps)-len(own)-1]) {
			checks = append(checks, check)
		}
	}
	return checks
}

func (s *searcher) closers(steps trial.Sequence) trial.Sequence {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.mutator.Closers(steps)
}

const (
	maxShrinks  = 600 // trials for one test
	shrinkBatch = 8
)

// shrink makes a trial as simple as it can while it meets a request. allowed, if not nil, must hold of it too.
func (s *searcher) shrink(ctx context.Context, w *pool.Worker, t trial.Trial, request trial.Request, allowed func(trial.Sequence) bool) (trial.Sequence, error) {
	reductions := mutator.Reductions(s.Model, t.Steps)
	// It goes round the list, which changes with each success, until a whole turn brings none.
	for at, failed, tried := 0, 0, 0; failed < len(reductions) && tried < maxShrinks; {
		var places []int
		for request.Trials = nil; len(places) < shrinkBatch && failed < len(reductions); at, failed = at+1, failed+1 {
			at %= len(reductions)
			if steps := reductions[at](); len(steps) > 0 && !steps[0].Check && (allowed == nil || allowed(steps)) {
				request.Trials, places = append(request.Trials, trial.Trial{Steps: steps, Seed: t.Seed}), append(places, at)
			}
		}
		outcomes, err := w.Do(ctx, request)
		if err != nil {
			return nil, err
		}
		if len(outcomes) == 0 {
			tried += len(places)
			continue
		}
		first := outcomes[0].Trial
		t.Steps, at, failed, tried = request.Trials[first].Steps, places[first], 0, tried+first+1
		if request.Like != nil && request.Like.End == trial.TimedOut {
			break // each further try would cost seconds
		}
		reductions = mutator.Reductions(s.Model, t.Steps)
	}
	return t.Steps, nil
}
