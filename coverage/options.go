package coverage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sempath/sempath/internal/limit"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// The defaults of [Options].
const (
	DefaultK       = 2
	DefaultTimeout = 30 * time.Second
	DefaultMemory  = 2 << 30
)

// MaxWords bounds the words of one report. Beyond it no one reads the list,
// and holding it would take gigabytes.
const MaxWords = 5_000_000

// Options tune a measurement. The zero value gives the defaults.
type Options struct {
	K       int           // the length of the words
	Steps   int64         // the bound on each run
	Timeout time.Duration // for deciding feasibility; running the tests is not timed
	Memory  int64         // in bytes, for the words and for deciding feasibility
	// Deadline is when all the analyses of one call must have ended, each taking at
	// most Timeout. By default it is one and a half times that after the tests have run.
	Deadline time.Time
	// Exclude, if not nil, names labels to leave out, besides the Ignored ones.
	// Focus, if not nil, names the only labels that matter. A word is excluded
	// if it has a label that is left out, or none that matters.
	Exclude, Focus func(lts.Label) bool
	// PassingOnly counts only the runs whose verdict is pass. The others are
	// still run and reported, but cover nothing.
	PassingOnly bool
	// WholePaths makes the runs fit for [lts.Partition] however long they are.
	WholePaths bool
	// AnyPaths lets a [PathFinder] with more paths than the limit return the
	// first that it finds, and not go on to look for shorter ones.
	AnyPaths bool
	// MaxLength, if not 0, is the most events in a test that [Generate] makes.
	MaxLength int
	// Progress, if not nil, is told now and then what is being done. It may
	// be called from many goroutines.
	Progress func(doing string)

	maxWords int  // lowered by tests
	forSuite bool // the witnesses go into a suite, and are not traced
}

// Resolve returns o with each default filled in, or says what is out of range.
// The functions of this package call it themselves.
func (o Options) Resolve() (Options, error) {
	o.K = cmp.Or(o.K, DefaultK)
	o.Steps = cmp.Or(o.Steps, lts.DefaultSteps)
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.Memory = cmp.Or(o.Memory, DefaultMemory)
	o.maxWords = cmp.Or(o.maxWords, MaxWords)
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	switch {
	case o.K < 1 || o.K > kwords.MaxK:
		return o, fmt.Errorf("k is %d, but must be from 1 to %d", o.K, kwords.MaxK)
	case o.Steps < 0:
		return o, fmt.Errorf("the bound on steps is %d, but must not be negative", o.Steps)
	case o.Memory < 0:
		return o, fmt.Errorf("the memory is %d, but must not be negative", o.Memory)
	}
	return o, nil
}

// analysis returns the context for one analysis.
func (o Options) analysis(ctx context.Context) (context.Context, context.CancelFunc) {
	return limit.Analysis(ctx, o.Timeout, o.Deadline)
}

// resolveFor is Resolve for a subject, whose recordings may set the default of k and its limit.
func (o Options) resolveFor(s Subject) (Options, error) {
	if recorded := s.Describe().RecordedK; recorded > 0 {
		if o.K = cmp.Or(o.K, recorded); o.K > recorded {
			return o, fmt.Errorf("k is %d, but the recordings were made with -k %d; ask for that or less, or record again", o.K, recorded)
		}
	}
	return o.Resolve()
}

// Counted returns those of the runs that count toward coverage.
func (o Options) Counted(runs []lts.Run) []lts.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run lts.Run) bool { return !o.counts(run) })
}

func (o Options) counts(run lts.Run) bool {
	if o.PassingOnly {
		outcome, _ := Judge(run)
		return outcome == Pass
	}
	return !run.Rejected
}

// TooManyWordsError refuses a report of more than [MaxWords] words, or of more
// than [Options.Memory] can hold.
type TooManyWordsError struct {
	K    int // what was asked for
	Fits int // the largest k that is known to fit

	memory bool // it is the memory that is too small
}

func (e *TooManyWordsError) Error() string {
	switch {
	case e.memory && e.Fits == 0:
		return "even the words of one label would not fit in --memory; give a greater one"
	case e.memory:
		return fmt.Sprintf("at k=%d the words would not fit in --memory; give a greater one, or at most -k %d", e.K, e.Fits)
	}
	return fmt.Sprintf("at k=%d the report would pass the limit of 5,000,000 words; the largest that fits is -k %d", e.K, e.Fits)
}
