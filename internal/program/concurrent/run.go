package concurrent

import (
	"context"
	"math"
	"math/bits"
	"sync"

	"github.com/sempath/sempath/internal/ir/threads"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Runner runs tests with schedules on the VM. It may be used from many goroutines.
type Runner struct {
	system   *threads.System
	compiled [bits.UintSize]func() compiled // for schedules of up to 2^i entries
}

type compiled struct {
	*threads.Runner
	subject *program.Subject
}

// NewRunner returns a runner, which compiles the system when it is first needed.
func NewRunner(system *threads.System) *Runner {
	r := &Runner{system: system}
	for i := range r.compiled {
		r.compiled[i] = sync.OnceValue(func() compiled {
			lowered := system.Runner(1 << i)
			subject, _ := program.New(lowered.Program, program.Options{Solver: program.None}) // which is always there
			return compiled{lowered, subject}
		})
	}
	return r
}

// Run implements [coverage.Subject].
func (r *Runner) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	const leastEntries = 15
	c := r.compiled[bits.Len(uint(max(len(test.Schedule)+len(test.ScheduleCycle), leastEntries)))]()
	bound, progress := opts.Bound(test), opts.Progress
	if opts.Steps = c.Stride * min(bound, math.MaxInt64/c.Stride); progress != nil {
		opts.Progress = func(steps int64) { progress(steps / c.Stride) }
	}
	run, words := c.subject.Run(ctx, c.Test(test), opts)
	begun := func(steps int64) int64 { return (steps + c.Stride - 1) / c.Stride }
	if run.End == lts.Faulted || run.End == lts.Diverges {
		run.Steps = begun(run.Steps)
	} else {
		run.Steps /= c.Stride
	}
	run.Test, run.LastNewWordAt = test, min(begun(run.LastNewWordAt), run.Steps)
	switch {
	case run.At == threads.BadEntry && run.End == lts.Faulted:
		return lts.Run{Test: test, End: lts.Truncated, Rejected: true, Reason: r.obstacle(ctx, test, opts), At: test.Pos}, kwords.NewSet(opts.K)
	case run.End == lts.Faulted && run.Reason == r.system.Explain(threads.Deadlocked) && !opts.WordsOnly:
		if obstacle := r.obstacle(ctx, test, opts); obstacle != "" {
			run.Reason, run.At = obstacle, lts.Pos{} // the label stands at the first await, where none need wait
		}
	case run.End == lts.Diverges:
		run.Reason, run.At = "the threads take the same steps over and over", lts.Pos{}
	case run.End == lts.Truncated && !run.Rejected:
		if run.At = (lts.Pos{}); run.Steps == bound {
			run.Reason = "the run reached its bound of " + text.Count(bound, "step")
		}
	}
	return run, restamped(words, begun)
}

// obstacle says why a run ended, if it was not for a step of its own.
func (r *Runner) obstacle(ctx context.Context, test lts.Test, opts lts.RunOptions) string {
	if opts.WordsOnly {
		return "the schedule names a thread that cannot move"
	}
	return r.system.Follow(test, func(threads.Move, bool) bool { return ctx.Err() == nil })
}

// restamped returns the words with the steps at which they came counted anew.
func restamped(words *kwords.Set, count func(int64) int64) *kwords.Set {
	again := kwords.NewSet(words.K())
	for id := kwords.Empty + 1; int(id) < words.NumIDs(); id++ {
		again.Slide(words.Prefix(id), words.Last(id))
		again.Stamp(count(words.Arrival(id)))
	}
	return again
}
