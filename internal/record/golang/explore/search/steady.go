package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
)

// A test for the suite runs alone in a new process, and then in each of some
// rounds, which have a process and an order of tests of their own.
const (
	// rounds is as many as a small map has orders, for the maps that are ranged over as a process starts.
	rounds = 8
	// reruns is how often a test runs in each round, if it has met with chance or with goroutines.
	// A third of its seeds make it change goroutines often, and half are skewed in one of 9 ways.
	reruns = 27
)

// steady gives each test the outcome that all its runs agree on, and drops those that end in different ways.
func (s *searcher) steady(ctx context.Context, tests []Kept, suite bool) ([]Kept, error) {
	err := s.each(ctx, len(tests), func(w *pool.Worker, i int) error {
		if suite {
			w.Close()
		}
		request := trial.Request{Mode: trial.Observe, Trials: []trial.Trial{{Steps: tests[i].Steps, Seed: tests[i].seed}}}
		outcomes, err := w.Do(ctx, request)
		if err != nil {
			return err
		}
		if tests[i].Outcome = outcomes[0].Outcome; s.Timeout > 0 {
			tests[i].takes = timed(ctx, w, request)
		}
		return nil
	})
	n := 1
	if suite {
		n = rounds
	}
	tests = s.affordable(tests, n)
	orders, all := make([][]int, n), make([][]pool.Outcome, n)
	for round := range n {
		orders[round] = s.rng.Perm(len(tests))
	}
	if err == nil {
		err = s.each(ctx, n, func(_ *pool.Worker, round int) (err error) {
			w := s.Binary.Worker(trial.Early, 1+round)
			defer w.Close()
			request := trial.Request{Mode: trial.Observe}
			for _, i := range orders[round] {
				request.Trials = append(request.Trials, trial.Trial{Steps: tests[i].Steps, Seed: uint64(1 + round*reruns), Again: tests[i].runs() - 1})
			}
			all[round], err = w.Do(ctx, request)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	for round, outcomes := range all {
		for _, o := range outcomes {
			tests[orders[round][o.Trial]].Outcome.Meet(&o.Outcome)
		}
	}
	for i := range tests {
		if k := &tests[i]; !suite {
			k.Outcome.Results = nil
			k.Repeat = k.Outcome.End == trial.Done && k.Outcome.Traits&trial.Leaks == 0 && k.Outcome.Traits&trial.Chancy != 0 &&
				slices.ContainsFunc(k.For, func(f trial.Feature) bool { return !k.Outcome.Has(f) })
		}
	}
	return slices.DeleteFunc(tests, func(k Kept) bool {
		o := k.Outcome
		if o.End == trial.Panicked && !suite {
			return o.Steps != len(k.Steps)-1
		}
		if suite && o.Traits&trial.Concurrent != 0 && s.feedsBack(k.Steps) {
			return true
		}
		return o.End != trial.Done || o.Steps != len(k.Steps) || suite && o.Traits&trial.Unfit != 0
	}), nil
}

// feedsBack reports whether any call has one object twice. Its goroutines then race with each other, in more ways than reruns show.
func (s *searcher) feedsBack(steps trial.Sequence) bool {
	for i := range steps {
		if s.passesTwice(steps[:i+1]) {
			return true
		}
	}
	return false
}

// runs is how often a test runs in each round.
func (k *Kept) runs() int {
	if k.Outcome.Traits&(trial.Chancy|trial.Concurrent) != 0 {
		return reruns
	}
	return 1
}

// timed returns how long a request takes. If that is long, it tries again, as the machine may have been busy.
func timed(ctx context.Context, w *pool.Worker, request trial.Request) time.Duration {
	least := time.Hour
	for try := 0; try < 2 && least > time.Millisecond; try++ {
		began := time.Now()
		_, _ = w.Do(ctx, request) // the rounds will meet any error that lasts
		least = min(least, time.Since(began))
	}
	return least
}

// affordable drops the slowest tests until the rest can be rerun in the time that is left. To rerun them less would let chance through.
func (s *searcher) affordable(tests []Kept, rounds int) []Kept {
	const negligible = 10 * time.Millisecond // in a round; such a test is kept even when the time is up
	cost := func(k Kept) time.Duration { return k.takes * time.Duration(k.runs()) }
	var total, limit time.Duration
	for _, k := range slices.SortedFunc(slices.Values(tests), func(a, b Kept) int { return cmp.Compare(cost(a), cost(b)) }) {
		if total += cost(k); cost(k) > negligible && !s.hasTime(total*time.Duration(max(rounds/s.Workers, 1))) {
			break
		}
		limit = cost(k)
	}
	return slices.DeleteFunc(tests, func(k Kept) bool { return cost(k) > limit })
}
