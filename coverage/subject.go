package coverage

import (
	"context"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Subject is something whose coverage can be measured. What only some subjects
// can do is asked for through the further interfaces of this package:
// [Recorded], [PathFinder], [Terminator], [Critic], [Generator], [Tracer] and [Explorer].
type Subject interface {
	Describe() Description
	// Graph returns the control flow, over the alphabet being measured.
	Graph() *lts.Graph
	// Check says why a test makes no sense for the subject, if it does not.
	Check(test lts.Test) error
	// Run runs a test that passed Check, for at most opts.Bound(test) steps, and
	// sets the run's Test to it. The words are never nil: they are a new set for
	// opts.K, padded if the run stopped. If ctx ends, the run is truncated there.
	// Run is called from many goroutines.
	Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set)
	// Decide settles as many of the ledger's open words as it can before ctx ends.
	// Those that it leaves are unknown. It may be called with several ledgers.
	Decide(ctx context.Context, ledger *Ledger)
}

// Description is what a report says of its subject.
type Description struct {
	Name     string // usually its file
	Kind     string // such as "while" or "go"; only for readers
	Alphabet lts.Alphabet
	Inputs   []Input
	// Observed marks a subject that can be watched but not driven. What follows
	// from that is told by TakesTests, KeepsPaths and StatusName.
	Observed bool
	// NamedEvents says that the values of tests are names and not integers.
	NamedEvents bool
	// EndNames, if not nil, gives each end of a run the name that it has in the subject's own theory.
	EndNames map[lts.End]string
	// RecordedK, if not 0, is the greatest k that can be measured, and the default.
	RecordedK int
	Notes     []string // what a reader must know to trust the figures
	// Unordered, if not nil, says what besides the tests may decide whether a word
	// runs, such as "the select at a.go:3", or returns "". If it gives labels too,
	// then all that it can do is to run one of those instead.
	Unordered func(w kwords.Word) (cause string, instead []lts.Label)
	// Crashes has the panics, fatal errors and hangs that generated tests have found, one for each cause.
	Crashes []Crash
	// Unread names the files that hold a part of the subject, and could not be read.
	Unread []string
}

// Crash is a way in which a generated test brings a program down, or keeps it from ending.
type Crash struct {
	What    string
	At      lts.Pos
	Witness lts.Test
}

// TakesTests reports whether the subject can be given tests to run.
func (d Description) TakesTests() bool { return !d.Observed }

// KeepsPaths reports whether its runs have steps, paths and ends, and not only words.
func (d Description) KeepsPaths() bool { return !d.Observed }

// StatusName words a status for a reader. Where witnesses are not sought for
// every word, "unknown" would suggest that a search had failed.
func (d Description) StatusName(s Status) string {
	if s == Unknown && d.Observed {
		return "not covered"
	}
	return string(s)
}

// Input is a variable that each test must give a value.
type Input struct {
	Name     string
	Min, Max lts.Value // both empty if it may be any integer
}

// Recorded is a subject that brings runs of its own, such as logs.
type Recorded interface {
	// Recordings calls each with every run and its words of up to k labels.
	// The words may be nil. If ctx ends it returns nil, having given the runs so far.
	Recordings(ctx context.Context, k int, each func(lts.Run, *kwords.Set)) error
}

// PathFinder is a subject that can list its own semantic paths.
type PathFinder interface {
	// Paths returns up to limit paths, shortest first, each with a test that
	// takes it, and whether it is certain that there is no other.
	Paths(ctx context.Context, limit int, opts Options) (paths []lts.Class, complete bool)
}

// Terminator is a subject that can tell what its terminating runs reach.
type Terminator interface {
	// OnTerminatedRun says of each label whether a run that terminates can
	// emit it: Missing if one can, Infeasible if none can, or else Unknown.
	OnTerminatedRun(ctx context.Context, labels []lts.Label, opts Options) []Status
}

// Critic is a subject that has classical criteria of its own.
type Critic interface {
	// Criteria judges the tests by them, and gives notes on how they count.
	Criteria(ctx context.Context, tests []lts.Test, opts Options) (criteria []Criterion, notes []string, err error)
}

// Generator is a subject that can chain many words into one test.
type Generator interface {
	// Generate returns few and short tests that cover the missing words of
	// the report, and notes for the user on how good they are known to be.
	Generate(ctx context.Context, report *Report, opts Options) (tests []lts.Test, notes []string)
}

// Tracer is a subject that can show a run step by step.
type Tracer interface {
	// Trace calls each with the transitions of a test that passed Check,
	// until there are no more, steps of them are done, or each returns false.
	Trace(test lts.Test, steps int64, each func(lts.Transition) bool)
}

// Explorer is a subject that can lay out its transition system.
type Explorer interface {
	// States returns a graph whose nodes are states, named for a reader, and
	// whose labels are numbered as in Graph. With tests it holds the states
	// of their runs. It has at most limit nodes, and says if those are all.
	States(ctx context.Context, tests []lts.Test, limit int) (states *lts.Graph, complete bool)
}
