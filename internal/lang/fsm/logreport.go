package fsm

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// These bounds keep the memory for logs from growing with their length.
const (
	maxListed       = 1000    // runs that are reported one by one
	maxLateFailures = 100     // and failures among the runs after those
	maxKeptEvents   = 1 << 20 // of all listed runs together, for their paths
	maxArrivals     = 1 << 17 // likewise, for the steps at which their words came
)

// runRecorder keeps what the report will say of the runs of logs.
type runRecorder struct {
	listed []*listedRun
	kept   int
	timed  int

	lateFailures []lts.Run
	omitted      int64     // failures beyond those
	rest         windowSet // the words of all the runs that are not listed
	folded       int64     // how many of those did not fail
	foldedSteps  int64
	foldedOpen   bool // one of them did not terminate

	failures, unresolved int64
}

type listedRun struct {
	result lts.Run
	seen   windowSet
	starts []lts.Node
	events []event // the first ones
	cut    bool

	arrivals []arrival // of its first windows
}

type arrival struct {
	window kwords.ID
	step   int64
}

// enter makes room for a new run, and returns the set for its words.
func (b *runRecorder) enter(starts []lts.Node) (*listedRun, *windowSet) {
	if len(b.listed) == maxListed {
		return nil, &b.rest
	}
	run := &listedRun{starts: starts}
	b.listed = append(b.listed, run)
	return run, &run.seen
}

func (b *runRecorder) keep(run *listedRun, e event) {
	if run.cut = run.cut || len(run.events) == lts.MaxKept || b.kept == maxKeptEvents; !run.cut {
		run.events = append(run.events, e)
		b.kept++
	}
}

// time notes the step at which a window was new to a run, while there is room.
func (b *runRecorder) time(run *listedRun, window kwords.ID, step int64) {
	if run != nil && b.timed < maxArrivals {
		run.arrivals = append(run.arrivals, arrival{window, step})
		b.timed++
	}
}

// finish completes a run's result with its path.
func (run *listedRun) finish(result lts.Run, a *automaton) {
	c := a.newTrace(sortedSet(slices.Clone(run.starts)))
	for _, e := range run.events {
		c.take(e)
	}
	c.resolve()
	result.Path = c.path(false)
	result.Path.Cut = result.Path.Cut || run.cut
	result.Path.Unpadded = result.End == lts.Faulted
	run.result, run.events = result, nil
}

func (b *runRecorder) fold(end lts.End, steps int64) {
	b.folded++
	b.foldedSteps += steps
	b.foldedOpen = b.foldedOpen || end != lts.Terminated
}

// fail enters a failure, and asks for its result only if that will be shown.
func (b *runRecorder) fail(run *listedRun, result func() lts.Run, a *automaton) {
	b.failures++
	switch {
	case run != nil:
		run.finish(result(), a)
	case len(b.lateFailures) < maxLateFailures:
		failure := result()
		failure.Path, failure.LastNewWordAt = lts.Path{Cut: true, Unpadded: true}, 0
		b.lateFailures = append(b.lateFailures, failure)
	default:
		b.omitted++
	}
}

func (b *runRecorder) emit(windows *kwords.Set, each func(lts.Run, *kwords.Set)) {
	for _, run := range b.listed {
		each(run.result, run.seen.words(windows, run.arrivals))
	}
	failures, words := slices.Clone(b.lateFailures), b.rest.words(windows, nil)
	if b.omitted > 0 {
		failures = append(failures, lts.Run{
			Test: lts.Test{Name: text.Count(b.omitted, "more failed run")}, End: lts.Faulted,
			Reason: "they are nonconforming too", Path: lts.Path{Cut: true, Unpadded: true},
		})
	}
	// The pooled words go with a failure if there is one, so that a failed run's are not taken for a passing run's.
	for i, run := range failures {
		if i < len(failures)-1 {
			each(run, nil)
			continue
		}
		run.Test.Name += ", with the words of all runs after the first " + text.Number(maxListed)
		each(run, words)
		words = nil
	}
	if b.folded > 0 {
		folded := lts.Run{
			Test: lts.Test{Name: text.Count(b.folded, "more run")}, End: lts.Terminated,
			Steps: b.foldedSteps, Reads: b.foldedSteps, Path: lts.Path{Cut: true},
		}
		if b.foldedOpen {
			folded.End = lts.Waiting
		}
		each(folded, words)
	}
}

func (b *runRecorder) notes() []string {
	var notes []string
	if unlisted := b.folded + int64(len(b.lateFailures)) + b.omitted; unlisted > 0 {
		notes = append(notes, fmt.Sprintf("the logs hold %s, of which %s failed; the words of all but the first %s are counted together, and their paths are not kept",
			text.Count(maxListed+unlisted, "run"), text.Number(b.failures), text.Number(maxListed)))
	}
	if b.unresolved > 0 {
		notes = append(notes, text.Count(b.unresolved, "run")+" ended before the log had resolved which way it went; the ambiguous words do not count")
	}
	return notes
}

// windowSet is a set of the windows of one kwords.Set.
type windowSet []uint64

func (s windowSet) has(id kwords.ID) bool { return int(id>>6) < len(s) && s[id>>6]&(1<<(id&63)) != 0 }

func (s *windowSet) add(id kwords.ID) {
	if lacking := int(id>>6) + 1 - len(*s); lacking > 0 {
		*s = append(*s, make([]uint64, lacking)...)
	}
	(*s)[id>>6] |= 1 << (id & 63)
}

func (s windowSet) words(windows *kwords.Set, arrivals []arrival) *kwords.Set {
	words := kwords.NewSet(windows.K())
	for _, a := range arrivals {
		words.Add(windows.Word(a.window))
		words.Stamp(a.step)
	}
	for i, rest := range s {
		for ; rest != 0; rest &= rest - 1 {
			words.Add(windows.Word(kwords.ID(i<<6 + bits.TrailingZeros64(rest))))
		}
	}
	return words
}
