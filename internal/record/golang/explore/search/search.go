// Package search looks for tests of one package, with workers that it keeps busy:
//
//	search    coverage-guided fuzzing of call sequences; then, for a suite, strong mutation testing
//	keep      a greedy set cover of what was found
//	shrink    delta debugging of each test that was chosen
//	steady    reruns under other seeds, orders and processes, to see what may be asserted
//	crashes   one for each cause, unless the test misuses the API
//
// Work is dealt to the workers in turn, and its results are taken in the same
// order. So nothing depends on which is faster, and a seed gives one result.
package search

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/mutator"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
	"github.com/sempath/sempath/internal/record/golang/explore/seeds"
	"github.com/sempath/sempath/internal/record/golang/explore/source"
)

// Config says what to search, and for how long.
type Config struct {
	Model   *api.Model
	Seeds   *seeds.Seeds
	Layout  trial.Layout
	Binary  pool.Binary
	Workers int
	Seed    uint64
	// The search ends with the first of these that is not 0 to run out.
	Timeout time.Duration
	Budget  int // in tests

	// Covered has the cells that the package's own tests have set.
	Covered []byte
	// WantSuite asks for one. Written names the tests that it has already, which the Binary must have.
	WantSuite bool
	Written   []string
	// Place says where a frame is, if it is in the package's own source.
	Place    func(trial.Frame) (Place, bool)
	Targets  map[string]Place // of the fuzz targets, by name
	Standard func(trial.Frame) bool
	Progress func(doing string)
}

// Place is a line of the package.
type Place struct {
	File       string
	Line       int
	Documented bool // its function says that it may panic
}

// Found is the result of a search. No test of it has been compiled yet.
type Found struct {
	Tried     int
	Hurried   bool // time ran out in a later phase, so tests are longer or fewer than they could be
	Witnesses []Kept
	Suite     []Kept
	Crashes   []Crash
	// Stopped says which function the guard kept each op from calling.
	Stopped map[string]string
}

// Kept is a test, and the features for which it was kept.
type Kept struct {
	source.Test
	For   []trial.Feature
	seed  uint64
	takes time.Duration // one run, if there is a limit of time
}

// entry is a sequence that is the best so far for some features.
type entry struct {
	steps    trial.Sequence
	seed     uint64
	size     int
	features []trial.Feature
	traits   trial.Traits
	holds    int // for how many features it is the best
	picks    int // how often it has been mutated
}

// tally counts what became of the calls of one op.
type tally struct{ calls, cost int }

type searcher struct {
	Config
	Found
	rng     *rand.Rand
	mutator *mutator.Mutator
	lock    sync.Mutex // for the mutator, once the workers have goroutines of their own
	workers []*pool.Worker

	phaseEnd time.Time // zero if there is no limit
	late     atomic.Bool

	best    []*entry // by feature
	live    []*entry // those that are the best for any
	all     []*entry
	news    []trial.Known
	told    []int // by worker: how much of the news
	tallies []tally
	causes  map[cause]*suspect
	ended   map[trial.Frame]int // how many trials ended badly there
}

// Run searches.
func Run(ctx context.Context, c Config) (*Found, error) {
	rng := rand.New(rand.NewPCG(c.Seed, 0))
	s := &searcher{
		Config: c, rng: rng, mutator: mutator.New(c.Model, c.Seeds, rng), best: make([]*entry, c.Layout.Len()),
		told: make([]int, c.Workers), tallies: make([]tally, len(c.Model.Ops)), causes: map[cause]*suspect{}, ended: map[trial.Frame]int{},
	}
	s.Stopped = map[string]string{}
	for range c.Workers {
		s.workers = append(s.workers, c.Binary.Worker(trial.Early, 0))
	}
	defer s.restart()
	for _, phase := range []func(context.Context) error{s.search, s.keep, s.confirmCrashes} {
		if err := phase(ctx); err != nil {
			return nil, err
		}
		s.restart() // a mutant may have left a package-level variable in any state
	}
	s.Hurried = s.late.Load()
	return &s.Found, nil
}

// begin starts a phase after the search. Each may take three times as long as that, or ten seconds.
func (s *searcher) begin(doing string) {
	s.Progress(doing)
	if s.Timeout > 0 {
		s.phaseEnd = time.Now().Add(max(min(s.Timeout, 1<<60)*3, 10*time.Second))
	}
}

// hasTime reports whether the phase can go on for so much longer.
func (s *searcher) hasTime(more time.Duration) bool {
	has := s.phaseEnd.IsZero() || more < time.Until(s.phaseEnd)
	if !has {
		s.late.Store(true)
	}
	return has
}

func (s *searcher) restart() {
	for _, w := range s.workers {
		w.Close()
	}
}

const (
	batch = 48 // trials in a request
	ahead = 2  // requests that each worker is given before the first is answered
	// wordShare is the part of a suite's search that comes before mutants are tried.
	wordShare = 0.6
	flips     = 3  // mutants that are tried alone on each test
	maxChecks = 16 // in a test on which mutants are tried
)

type job struct {
	request  trial.Request
	outcomes []pool.Outcome
	err      error
	done     chan struct{}
}

func (s *searcher) search(ctx context.Context) error {
	if s.Budget == 0 { // every worker waits while one stalls, and the time runs on
		for _, w := range s.workers {
			defer func(usual time.Duration) { w.StallLimit = usual }(w.StallLimit)
			w.StallLimit = min(w.StallLimit, max(s.Timeout/10, time.Second))
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	var queue []*job
	defer func() {
		cancel()
		for _, j := range queue {
			<-j.done
		}
	}()
	var backlog []*entry // to try mutants on
	began, mutating := time.Now(), false
	for n := 0; ; n++ {
		if len(queue) == ahead*s.Workers {
			if err := s.take(queue[0]); err != nil {
				return err
			}
			queue = queue[1:]
		}
		spent := s.spent(began)
		if spent >= 1 {
			break
		}
		if s.WantSuite && !mutating && spent >= wordShare {
			backlog, mutating = slices.Clone(s.live), true
		}
		j, lane := &job{done: make(chan struct{})}, n%s.Workers
		j.request, backlog = s.request(backlog, mutating)
		j.request.Known, s.told[lane] = s.news[s.told[lane]:], len(s.news)
		var before *job
		if len(queue) >= s.Workers {
			before = queue[len(queue)-s.Workers]
		}
		queue = append(queue, j)
		go func() {
			defer close(j.done)
			if before != nil {
				<-before.done
			}
			j.outcomes, j.err = s.workers[lane].Do(ctx, j.request)
		}()
	}
	if s.Timeout > 0 { // a slow batch must not hold up the end
		defer time.AfterFunc(time.Second, cancel).Stop()
	}
	for _, j := range queue {
		_ = s.take(j) // the next phase will meet any error that lasts
	}
	return nil
}

// spent returns how much of the time or the budget is gone.
func (s *searcher) spent(began time.Time) (share float64) {
	if s.Timeout > 0 {
		share = float64(time.Since(began)) / float64(s.Timeout)
	}
	if s.Budget > 0 {
		share = max(share, float64(s.Tried)/float64(s.Budget))
	}
	return share
}

func (s *searcher) request(backlog []*entry, mutating bool) (r trial.Request, rest []*entry) {
	size := batch
	if mutating {
		r.Flips, size = flips, batch/4
	}
	if s.Budget > 0 {
		size = min(size, s.Budget-s.Tried)
	} else { // tests may be slow, so what is under way is never more than a quarter of what is done
		size = min(size, 1+s.Tried/(4*ahead*s.Workers))
	}
	for range size {
		var t trial.Trial
		if len(backlog) > 0 {
			t, backlog = trial.Trial{Steps: backlog[0].steps, Seed: backlog[0].seed}, backlog[1:]
		} else {
			t = s.next(mutating)
		}
		if mutating {
			t.Steps = s.mutator.Checked(t.Steps, maxChecks)
		}
		r.Trials = append(r.Trials, t)
	}
	s.Tried += size
	return r, backlog
}

// next makes a trial: a new one now and then, and else a mutation of an entry, the less tried the likelier.
func (s *searcher) next(mutating bool) trial.Trial {
	const warmUp = 500
	if len(s.live) == 0 || s.Tried < warmUp || s.rng.IntN(8) == 0 {
		return trial.Trial{Steps: s.mutator.Fresh()}
	}
	if s.rng.IntN(6) == 0 { // entries dwindle to scraps, so well-formed input is changed too
		return trial.Trial{Steps: s.mutator.Mutate(s.mutator.Fresh(), s.live[s.rng.IntN(len(s.live))].steps)}
	}
	parent, other := s.live[s.rng.IntN(len(s.live))], s.live[s.rng.IntN(len(s.live))]
	if other.picks < parent.picks {
		parent, other = other, parent
	}
	if mutating && s.rng.IntN(2) == 0 {
		parent = cmp.Or(s.nearSurvivor(), parent)
	}
	parent.picks++
	t := trial.Trial{Steps: s.mutator.Mutate(parent.steps, other.steps), Seed: parent.seed}
	if parent.traits&trial.Chancy != 0 && s.rng.IntN(4) == 0 {
		t.Seed = 6 * s.rng.Uint64N(1000) // neither skewed nor with extra changes of goroutine
	}
	return t
}

func (s *searcher) take(j *job) error {
	if <-j.done; j.err != nil {
		return j.err
	}
	for _, t := range j.request.Trials {
		for _, step := range t.Steps {
			s.tallies[step.Op].calls++
		}
	}
	for _, o := range j.outcomes {
		t := j.request.Trials[o.Trial]
		switch {
		case o.Flipped >= 0: // a mutant that kills the worker is not worth the restarts
			s.news = append(s.news, trial.Known{Feature: s.Layout.Kill(o.Flipped), Size: 1})
		case o.End == trial.Done:
			s.admit(t.Steps[:o.Steps], t.Seed, &o.Outcome)
		default:
			if o.End < trial.Died {
				t.Steps = t.Steps[:min(o.Steps+1, len(t.Steps))]
			}
			s.admit(t.Steps, t.Seed, &o.Outcome)
			s.learn(t, &o.Outcome)
		}
	}
	return nil
}

// admit makes a sequence the entry of each feature for which it is the best.
func (s *searcher) admit(steps trial.Sequence, seed uint64, o *trial.Outcome) {
	e := &entry{steps: steps, seed: seed, size: steps.Size() * o.Traits.Weight(), features: o.Features, traits: o.Traits}
	for _, f := range o.Features {
		old := s.best[f]
		outdone := s.Layout.Unfit(0) <= f && f < s.Layout.Outcome(0) && s.best[f-s.Layout.Unfit(0)] != nil
		if len(steps) == 0 || outdone || old != nil && !trial.Improves(e.size, old.size) {
			continue
		}
		s.best[f], s.news = e, append(s.news, trial.Known{Feature: f, Size: e.size})
		e.holds++
		s.release(old)
		if old == nil && f < s.Layout.Unfit(0) {
			s.release(s.best[s.Layout.Unfit(int(f))])
		}
	}
	if e.holds > 0 {
		s.live, s.all = append(s.live, e), append(s.all, e)
	}
}

// release takes one feature from an entry, which may be nil.
func (s *searcher) release(e *entry) {
	if e == nil {
		return
	}
	if e.holds--; e.holds == 0 {
		s.live = slices.DeleteFunc(s.live, func(live *entry) bool { return live == e })
	}
}

// waste is about how many plain trials could have run in place of one that ends in some way.
var waste = map[trial.End]int{trial.Stopped: 1, trial.Blocked: 1, trial.Deadlocked: 2, trial.Spun: 6, trial.Outlasted: 50, trial.OutOfMemory: 20, trial.Died: 100, trial.TimedOut: 20000}

// learn draws what it can from a trial that ended badly.
func (s *searcher) learn(t trial.Trial, o *trial.Outcome) {
	culprits := t.Steps[len(t.Steps)-1:]
	if o.End >= trial.Died { // it is not known at which step
		culprits = s.onStack(t.Steps, o.Stack)
	}
	for _, step := range culprits {
		if len(culprits) > 1 && s.Model.Ops[step.Op].Getter { // the suite would lose its checks for another call's fault
			continue
		}
		if o.End == trial.Died && slices.ContainsFunc(step.Args, func(v trial.Value) bool { return v.Kind == trial.Zero }) {
			s.mutator.DiesOfNil[step.Op] = true
		}
		tally := &s.tallies[step.Op]
		tally.cost += waste[o.End]
		s.mutator.Shun[step.Op] = min(float64(tally.cost)/float64(tally.cost+tally.calls/2+5), 0.98)
	}
	//exhaustive:ignore // the rest may be crashes
	switch op := s.Model.Ops[culprits[0].Op]; o.End {
	case trial.Blocked, trial.Outlasted:
		s.mutator.Blocks[op.ID] = true
	case trial.Stopped:
		if op.Own() && s.Stopped[op.FullName()] == "" {
			s.Stopped[op.FullName()] = s.boundary(o.Stack)
		}
	default:
		s.suspect(t, o)
	}
}

// onStack returns the steps whose functions a stack has, or all if it has none.
func (s *searcher) onStack(steps trial.Sequence, stack []trial.Frame) trial.Sequence {
	named := slices.DeleteFunc(slices.Clone(steps), func(step trial.Step) bool {
		op := s.Model.Ops[step.Op]
		return !op.Own() || !slices.ContainsFunc(stack, func(f trial.Frame) bool { return strings.Contains(f.Func+".", "."+op.Name+".") })
	})
	if len(named) == 0 {
		return steps
	}
	return named
}

// boundary names the function by which a stack left the user's code.
func (s *searcher) boundary(stack []trial.Frame) (name string) {
	for _, f := range stack {
		if !s.Standard(f) && name != "" {
			break
		}
		if name = f.Func; !s.Standard(f) {
			break
		}
	}
	return name
}
