package trial

import (
	"slices"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/watch"
)

// A worker is started with Variable set to a Start. It writes Greeting, and
// then answers each Request on its standard input with Outcomes, the last of
// them Final, all in gob. Before each run it writes a mark to its standard
// error, so that what killed it can be told afterwards.
const (
	Variable = "SEMPATH_WORKER"
	Flags    = "SEMPATH_WORKER_FLAGS" // a Late worker's, one to a line; as arguments they would seed its runtime
	Greeting = "\x00sempath worker\n"
	Mark     = "\x00sempath " // then the trial's index, a space, the flipped outcome or -1, and a newline
	TestName = "TestSempathWorker"
)

// WorkerMemory is the memory in bytes that a worker aims to stay within. It takes at most twice as much.
const WorkerMemory = 256 << 20

// Start is how a worker takes over its test binary.
type Start string

// The ways to start.
const (
	Early Start = "early" // before TestMain, on one processor, with seeded chance
	Late  Start = "late"  // under TestMain and the usual scheduler, after the tests that its Flags choose
)

// Feature is something that a test does, for which it may be kept. Layout numbers them.
type Feature int32

// Layout has the sizes of the ranges of features. In order:
//
//	a cell of the recording, and so a word
//	a cell, in a test that is unfit for the suite
//	an outcome of a site
//	a mutant that the test kills, by flipping that outcome
//	a kind of result of an op
type Layout struct{ Cells, Sites, Ops int }

// KindsPerOp is the room for the kinds of result of one op.
const KindsPerOp = 32

// Unfit returns the feature of a cell in a test that is unfit for the suite.
func (l Layout) Unfit(cell int) Feature { return Feature(l.Cells + cell) }

// Outcome returns the feature of an outcome of a site.
func (l Layout) Outcome(outcome int) Feature { return Feature(2*l.Cells + outcome) }

// Kill returns the feature of the mutant that flips an outcome.
func (l Layout) Kill(outcome int) Feature { return l.Outcome(l.Sites*watch.Outcomes + outcome) }

// Unmutated returns the feature of the outcome that a mutant flips, and any other as it is.
func (l Layout) Unmutated(f Feature) Feature {
	if l.Kill(0) <= f && f < l.Kind(0, 0) {
		return f - l.Kill(0) + l.Outcome(0)
	}
	return f
}

// Kind returns the feature of a kind of result.
func (l Layout) Kind(op, kind int) Feature {
	return l.Kill(l.Sites*watch.Outcomes + op*KindsPerOp + kind)
}

// Site returns the site of an outcome or of a mutant.
func (l Layout) Site(f Feature) (site int, ok bool) {
	if f < l.Outcome(0) || f >= l.Kind(0, 0) {
		return 0, false
	}
	return int(f-l.Outcome(0)) / watch.Outcomes % l.Sites, true
}

// Len counts the features.
func (l Layout) Len() int { return int(l.Kind(l.Ops, 0)) }

// Mode says what a request wants.
type Mode uint8

// The modes.
const (
	Search  Mode = iota // an outcome for each trial that ends badly, or has a feature for which it is the first or much the smallest
	First               // the outcome of the first trial that has every feature in Need, or else ends as Like does
	Observe             // an outcome with snapshots for each trial
)

// Request is a batch of trials.
type Request struct {
	Mode   Mode
	Trials []Trial
	Known  []Known // what the coordinator has kept since the last request
	Flips  int     // in a search, how many mutants to try on each trial
	Need   []Feature
	Like   *Outcome
	// Patience multiplies the caps on ticks and memory.
	Patience int
}

// Known says that a test of some size has a feature.
type Known struct {
	Feature Feature
	Size    int
}

// Improves reports whether a test is worth keeping in place of the best so far, whose size is 0 if there is none.
func Improves(size, best int) bool { return best == 0 || size < best-best/4 }

// Trial is one run of a sequence, or of a compiled test.
type Trial struct {
	Steps    Sequence
	Compiled string // the test's name
	// Seed settles map order, select, random numbers, where goroutines change
	// places, the time of day and the time zone. 0 is the plainest choice.
	Seed uint64
	// Again, when observing, is how many further seeds to try. The outcome is what all the runs agree on.
	Again int
}

// End is how a trial ended.
type End uint8

// The ends.
const (
	Done       End = iota
	Panicked       // What is the message
	Failed         // a fuzz target or a compiled test said so
	Stopped        // by the guard
	Blocked        // for good, on a channel or the like
	Deadlocked     // on a mutex
	Spun           // it used up its ticks
	Outlasted      // it used up its ticks while time went by
	OutOfMemory
	Died     // with the worker; What is the runtime's message
	TimedOut // by the real clock, and the worker was killed
	Unsteady // in different ways from run to run
)

// Traits is a set of things that a trial did, which bear on how it can be written.
type Traits uint8

// The traits.
const (
	Timed      Traits = 1 << iota // it uses the clock
	Concurrent                    // it has goroutines
	Chancy                        // it depends on map order, select or random numbers
	Leaks                         // it leaves goroutines waiting
	Unfit                         // it can be a witness, but has no place in a suite
)

// Weight multiplies the size of a test. One with goroutines or chance may not do again what it did, so a longer one is preferred.
func (t Traits) Weight() int {
	if t&(Concurrent|Chancy) != 0 {
		return 4
	}
	return 1
}

// Outcome is what came of a trial.
type Outcome struct {
	Trial    int
	End      End
	Steps    int // how many were completed; the next, if any, ended the trial or lacked an argument
	What     string
	Runtime  bool    // the panic came from the runtime, and not from a call of panic
	Stack    []Frame // the innermost first
	Traits   Traits
	Features []Feature

	Results [][]Value // snapshots, by step
	Log     string    // the calls of callbacks
	Woke    uint64    // a bit for each step that woke a goroutine

	Final bool // it only ends the answer to a request
	Tired bool // the worker wants to be replaced, and will say no more
}

// Frame is a call in progress.
type Frame struct {
	Func, File string
	Line       int
}

// Resembles reports whether o ended as like did, and under its one frame if it has any. A line of 0 is any line.
func (o *Outcome) Resembles(like *Outcome) bool {
	return o.End == like.End && (len(like.Stack) == 0 || slices.ContainsFunc(o.Stack, func(f Frame) bool {
		return f.Func == like.Stack[0].Func && (f.Line == like.Stack[0].Line || like.Stack[0].Line == 0)
	}))
}

// Has reports whether the trial had a feature.
func (o *Outcome) Has(f Feature) bool {
	_, has := slices.BinarySearch(o.Features, f)
	return has
}

// Meet narrows o to what it has in common with another run of the same steps.
func (o *Outcome) Meet(other *Outcome) {
	if o.End != other.End || o.Steps != other.Steps || len(o.Results) != len(other.Results) {
		o.End = Unsteady
		return
	}
	o.Traits, o.Woke = o.Traits|other.Traits, o.Woke|other.Woke
	o.Features = slices.DeleteFunc(o.Features, func(f Feature) bool { return !other.Has(f) })
	if o.Log != other.Log {
		o.Log = ""
	}
	for i, results := range o.Results {
		for j, result := range results {
			if !result.Equal(other.Results[i][j]) {
				results[j] = result.Meet(other.Results[i][j])
			}
		}
	}
}
