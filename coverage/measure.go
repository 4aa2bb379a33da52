package coverage

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/sempath/sempath/internal/limit"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Measure runs the tests and judges them by All-k-words. If ctx ends, the
// report holds what was known by then and is marked as interrupted.
func Measure(ctx context.Context, s Subject, tests []lts.Test, opts Options) (*Report, error) {
	ledger, err := NewLedger(s, opts)
	if err != nil {
		return nil, err
	}
	ledger.narrow()
	if err := ledger.admit(ctx); err != nil {
		return nil, err
	}
	var runs []lts.Run
	everyRun := ledger.opts
	everyRun.PassingOnly = false
	err = Observe(ctx, s, tests, everyRun, func(run lts.Run, words *kwords.Set) {
		if words != nil && opts.counts(run) {
			ledger.cover(len(runs), words)
		} else if words != nil {
			ledger.uncounted.add(len(runs), words)
		}
		runs = append(runs, run)
	})
	if err != nil {
		return nil, err
	}
	ledger.warnOfExcludedRuns()
	if opts.PassingOnly {
		ledger.setAside(ctx, runs, len(tests))
	}
	ledger.opts.Deadline = cmp.Or(opts.Deadline, limit.Deadline(ledger.opts.Timeout))
	analysis, cancel := ledger.opts.analysis(ctx)
	defer cancel()
	s.Decide(analysis, ledger)
	late := ledger.late || analysis.Err() != nil

	if !opts.forSuite {
		ledger.boundWitnesses(ctx)
	}
	ledger.opts.Progress("listing the words")
	report, err := newReport(ledger, runs)
	if err != nil {
		return nil, err
	}
	report.Interrupted = ctx.Err() != nil
	report.TimedOut = late && !report.Interrupted && !ledger.Settled()
	return report, nil
}

// Observe runs the tests on all cores and calls each with every run and its
// words, in the order of the tests, and then with the subject's own recordings.
// The words are nil for a run that does not count. It runs nothing if a test
// fails the subject's Check.
func Observe(ctx context.Context, s Subject, tests []lts.Test, opts Options, each func(lts.Run, *kwords.Set)) error {
	opts, err := opts.resolveFor(s)
	if err != nil {
		return err
	}
	for _, test := range tests {
		if err := s.Check(test); err != nil {
			return err
		}
	}
	deliver := func(run lts.Run, words *kwords.Set) {
		if !opts.counts(run) {
			words = nil
		}
		each(run, words)
	}
	type result struct {
		run   lts.Run
		words *kwords.Set
	}
	// The queue's length bounds both the runs under way and the results held back.
	queue := make(chan chan result, 2*runtime.GOMAXPROCS(0))
	go func() {
		defer close(queue)
		for i, test := range tests {
			done := make(chan result, 1)
			queue <- done
			go func() {
				run, words := s.Run(ctx, test, lts.RunOptions{
					K: opts.K, Steps: opts.Steps, WholePath: opts.WholePaths,
					Progress: func(steps int64) {
						opts.Progress(fmt.Sprintf("running test %d of %d: %d steps", i+1, len(tests), steps))
					},
				})
				done <- result{run, words}
			}()
		}
	}()
	finished := 0
	for done := range queue {
		r := <-done
		deliver(r.run, r.words)
		finished++
		opts.Progress(fmt.Sprintf("ran %d of %d tests", finished, len(tests)))
	}
	if recorded, ok := s.(Recorded); ok {
		return recorded.Recordings(ctx, opts.K, deliver)
	}
	return nil
}
