// Package paths lists the semantic paths of a program, shortest first.
//
// It splits the tests into the states of package concolic, nearest to an end
// first. A state that ends gives a finite path. One that comes back to a read
// offers the values read meanwhile as a cycle. One that has no symbol and no read
// left is simply run, as is each test of a small input space. Every path listed
// is that of a real run, so a poor guess can lose a path but never invent one.
//
// A loop can keep a state alive for ever without giving a new path. The caller
// can then ask other engines whether any run leaves [Lister.Known], and hand
// their witness to [Lister.Pursue].
package paths

import (
	"context"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine/symbolic/concolic"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/compose"
	"github.com/sempath/sempath/internal/pqueue"
	"github.com/sempath/sempath/lts"
)

// Runner runs a test of the program. Unless it is to prove, which takes far longer,
// a run diverges only by repeating a state.
type Runner func(ctx context.Context, test lts.Test, opts lts.RunOptions, prove bool) lts.Run

const (
	// polishWork is the least work spent, once there are paths enough, on shorter ones.
	polishWork = 500 * concolic.WorkPerMillisecond
	// labelsPerMillisecond is how fast the engines take in the paths of a question.
	labelsPerMillisecond int64 = 50
	// maxMemory is as much as the search can put to use before a default timeout.
	maxMemory = 512 << 20
)

// Lister is a search for the paths of one program.
type Lister struct {
	program *ir.Program
	run     Runner
	steps   int64 // the bound on a run
	found   shortlist
	polish  bool // whether to look for shorter paths once there are enough

	x      *concolic.Executor
	flow   flow
	queue  pqueue.Queue[*part]
	states int // the parts in the queue that are states
	begun  bool
	lost   bool  // some tests are neither in the queue nor on a path found
	room   int64 // in bytes

	histories map[history]int32
	seen      map[string]struct{}
	key       []byte
	turns     map[string]int // how often each kind of turn was tried as an endless one
	proofs    map[string]int // how often each lasso was tried on the prover
	guesses   int            // how many more may wait for a longer run
	doubts    int            // how many more guesses may come to the bound on runs
}

// New returns a search for up to limit paths. opts must be resolved.
func New(p *ir.Program, run Runner, limit int, opts coverage.Options) *Lister {
	exposed := compose.Exposed(p)
	return &Lister{
		program: p, run: run, steps: opts.Steps, found: shortlist{limit: limit}, polish: !opts.AnyPaths,
		x: concolic.New(exposed), flow: flowOf(exposed), room: min(opts.Memory/4, maxMemory),
		histories: map[history]int32{}, seen: map[string]struct{}{}, turns: map[string]int{},
		proofs: map[string]int{}, guesses: limit, doubts: maxDoubts,
	}
}

// Explore works for about 4^effort milliseconds, by count. If it comes to have
// more paths than the limit, it may go on until it is unlikely to find shorter ones.
func (l *Lister) Explore(ctx context.Context, effort int) {
	if !l.begun {
		l.begun = true
		if !l.enumerate(ctx) {
			l.push(&part{State: l.x.Start(), revised: unrevised, untried: true})
		}
	}
	deadline := l.x.Work + concolic.WorkPerMillisecond<<(2*effort)
	for l.x.Work < deadline && !l.Full() && l.advance(ctx) {
	}
	for deadline = 4*l.x.Work + polishWork; l.polish && l.x.Work < deadline && l.Full() && l.advance(ctx); {
	}
}

// advance follows the first part, and reports whether there was one.
func (l *Lister) advance(ctx context.Context) bool {
	if l.queue.Len() == 0 || ctx.Err() != nil {
		return false
	}
	switch t := l.pop(); {
	case l.found.excludes(l.flow.shortest(t)):
	case t.State == nil:
		l.deepen(ctx, t.long)
	default:
		l.follow(ctx, t)
	}
	return true
}

// Finish is for when the search is given up. It runs to the end what was set
// aside as long, so that a run which cannot be proved to diverge is listed too.
func (l *Lister) Finish(ctx context.Context) {
	for l.queue.Len() > 0 && !l.Full() && ctx.Err() == nil {
		if t := l.pop(); t.State == nil {
			l.deepen(ctx, t.long)
		} else {
			l.lost = true
		}
	}
}

// WantsHelp reports whether, after an effort that found nothing, a question about
// [Lister.Known] is likely to be a better use of time than more exploring. Its cost
// grows with the paths, and runs that only need longer will end by themselves.
func (l *Lister) WantsHelp(effort int) bool {
	if l.states == 0 {
		return l.queue.Len() == 0
	}
	labels := 0
	for _, run := range l.found.runs {
		labels += run.Path.Len()
	}
	return int64(labels) <= labelsPerMillisecond<<(2*effort)
}

// Count counts the paths found, up to one more than the limit.
func (l *Lister) Count() int { return len(l.found.runs) }

// Full reports whether the program has more paths than the limit.
func (l *Lister) Full() bool { return l.found.full() }

// Exhausted reports whether every test is known to take a listed path, as far as that goes.
func (l *Lister) Exhausted() bool {
	return l.begun && l.queue.Len() == 0 && !l.lost && l.x.Exact() && !l.Full()
}

// Complete reports whether there is no other path. Tests that agree until a bound may part after it.
func (l *Lister) Complete() bool {
	return l.Exhausted() && !slices.ContainsFunc(l.found.runs, func(run lts.Run) bool { return run.End.CutShort() })
}

// Classes returns the shortest paths found, up to the limit.
func (l *Lister) Classes() []lts.Class {
	return lts.Partition(l.found.runs[:min(l.Count(), l.found.limit)])
}

// Known returns an automaton that flags the runs that leave the paths found. If
// it is exact and flags none, there is no other path.
func (l *Lister) Known() (a compose.Automaton, exact bool) {
	known, whole := newKnown(l.found.runs)
	return known, whole && !l.flow.silentLoop
}
