package search

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/mutator"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
)

func (s *searcher) refineAll(ctx context.Context, tests []Kept, suite bool) ([]Kept, error) {
	refined := make([][]Kept, len(tests))
	err := s.each(ctx, len(tests), func(w *pool.Worker, i int) (err error) {
		refined[i], err = s.refine(ctx, w, tests[i], suite)
		return err
	})
	return slices.Concat(refined...), err
}

// refine shrinks a test, splits it, and finishes the parts. There are none if it does not do again what it did.
func (s *searcher) refine(ctx context.Context, w *pool.Worker, k Kept, suite bool) (parts []Kept, err error) {
	if o, _ := k.holds(ctx, w, k.Steps); o == nil { // some feature came of what earlier trials left behind
		outcomes, err := w.Do(ctx, trial.Request{Mode: trial.Observe, Trials: []trial.Trial{{Steps: k.Steps, Seed: k.seed}}})
		if err != nil {
			return nil, err
		}
		if k.For = slices.DeleteFunc(k.For, func(f trial.Feature) bool { return !outcomes[0].Has(f) }); len(k.For) == 0 {
			return nil, nil
		}
	}
	k.Steps, err = s.shrink(ctx, w, trial.Trial{Steps: k.Steps, Seed: k.seed}, trial.Request{Mode: trial.First, Need: k.For}, nil)
	if err != nil || s.Model.Ops[k.Steps[0].Op].Role == api.Fuzz {
		return []Kept{k}, err
	}
	// From here on steps are only added, or moved to a test of their own, so the mutants stay killed.
	for i, f := range k.For {
		k.For[i] = s.Layout.Unmutated(f)
	}
	parts, err = s.split(ctx, w, k)
	for i := 0; i < len(parts) && err == nil; i++ {
		err = s.finish(ctx, w, &parts[i], suite)
	}
	return parts, err
}

// holds returns the outcome of some steps, if they have all that k was kept for.
func (k *Kept) holds(ctx context.Context, w *pool.Worker, steps trial.Sequence) (*pool.Outcome, error) {
	outcomes, err := w.Do(ctx, trial.Request{Mode: trial.First, Need: k.For, Trials: []trial.Trial{{Steps: steps, Seed: k.seed}}})
	if len(outcomes) == 0 {
		return nil, err
	}
	return &outcomes[0], nil
}

// split makes a test of each group of calls that shares nothing with the rest, unless a feature needs them together.
func (s *searcher) split(ctx context.Context, w *pool.Worker, k Kept) (parts []Kept, err error) {
	request := trial.Request{Mode: trial.Observe}
	for _, steps := range mutator.Parts(k.Steps) {
		if !slices.ContainsFunc(steps, func(step trial.Step) bool { return s.Model.Ops[step.Op].Own() }) {
			return []Kept{k}, nil // such as a sleep, which bears on all
		}
		request.Trials = append(request.Trials, trial.Trial{Steps: steps, Seed: k.seed})
	}
	if len(request.Trials) == 1 {
		return []Kept{k}, nil
	}
	outcomes, err := w.Do(ctx, request)
	left := slices.Clone(k.For)
	for _, o := range outcomes {
		part := k
		part.Steps = request.Trials[o.Trial].Steps
		part.For = slices.DeleteFunc(slices.Clone(k.For), func(f trial.Feature) bool { return !o.Has(f) })
		parts, left = append(parts, part), slices.DeleteFunc(left, o.Has)
	}
	if len(left) > 0 {
		return []Kept{k}, err
	}
	return parts, err
}

// finish gives a test for the suite its checks, and any test the calls that end its goroutines.
func (s *searcher) finish(ctx context.Context, w *pool.Worker, k *Kept, suite bool) error {
	if suite {
		for _, check := range s.furtherChecks(k.Steps) {
			if o, err := k.holds(ctx, w, append(slices.Clip(k.Steps), check)); err != nil {
				return err
			} else if o != nil {
				k.Steps = append(slices.Clip(k.Steps), check)
			}
		}
	}
	o, err := k.holds(ctx, w, k.Steps)
	if o == nil || o.Traits&trial.Leaks == 0 {
		return err
	}
	closers := s.closers(k.Steps)
	for n := range closers {
		for _, closed := range []trial.Sequence{slices.Concat(k.Steps, closers[n:n+1]), slices.Concat(k.Steps, closers[:n+1])} {
			if o, err = k.holds(ctx, w, closed); o != nil && o.End == trial.Done && o.Traits&trial.Leaks == 0 {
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
func (s *searcher) shrink(ctx context.Context, w *pool.Worker, t trial.Trial, request trial.Request, allowed func(trial.Sequence) bool) (_ trial.Sequence, err error) {
	if t.Steps, err = s.reduce(ctx, w, t, request, allowed, mutator.Reductions); err != nil || request.Like != nil && request.Like.End == trial.TimedOut {
		return t.Steps, err
	}
	return s.reduce(ctx, w, t, request, allowed, mutator.Fillings)
}

func (s *searcher) reduce(ctx context.Context, w *pool.Worker, t trial.Trial, request trial.Request, allowed func(trial.Sequence) bool,
	list func(*api.Model, trial.Sequence) []func() trial.Sequence,
) (trial.Sequence, error) {
	reductions := list(s.Model, t.Steps)
	// It goes round the list, which changes with each success, until a whole turn brings none.
	for at, failed, tried := 0, 0, 0; failed < len(reductions) && tried < maxShrinks && s.hasTime(0); {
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
		reductions = list(s.Model, t.Steps)
	}
	return t.Steps, nil
}
