package explicit

import (
	"context"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/cycles"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
)

// recorder submits the witnesses of all the searches to the ledger.
type recorder struct {
	program *ir.Program
	ledger  *coverage.Ledger
	// watched holds some open words. Asking the ledger whether any are left
	// takes a walk over all its words, which can wait until these are shown.
	watched []kwords.Word
	// watches counts the times that they were, each of which doubles their number.
	watches int
	// seeds is the corpus: tests that came to a new word and then to a read, for random walks to go on from.
	seeds []ir.Test

	replayed int64 // the steps of the witnesses so far
	series   *coverage.Series
}

const (
	minWatched, maxWatched = 1 << 8, 1 << 16
	// freshSteps is how many steps of witnesses are replayed for all their words, and not only the new ones.
	freshSteps = 1 << 17
	// promptSteps is how many are replayed before any word must share a longer witness.
	promptSteps = 1 << 20
	// maxSeedEvents keeps walks from building ever longer witnesses on one another.
	maxSeedEvents = 2000
	// longStream is the length from which a witness is folded into a cycle, if it can be.
	longStream = 24
	// maxUnrolled bounds the stream that stands in for a cycle that a later read rejects.
	maxUnrolled = 1 << 16
)

func (r *recorder) watch() {
	r.watched = nil
	if r.ledger.Settled() {
		return
	}
	for word := range r.ledger.Open() {
		if r.watched = append(r.watched, word); len(r.watched) == min(minWatched<<min(r.watches, 16), maxWatched) {
			break
		}
	}
}

func (r *recorder) settled() bool { return len(r.watched) == 0 }

// replayedMuch reports whether replays have come to cost so much that a word may do without its shortest witness.
func (r *recorder) replayedMuch() bool { return r.replayed >= promptSteps }

// wanted reports whether there is a reason to go on.
func (r *recorder) wanted(ctx context.Context) bool { return !r.settled() && ctx.Err() == nil }

// lacks reports whether a word with an ID from first up to end still needs a witness.
func (r *recorder) lacks(words *kwords.Set, first, end int) bool {
	for id := kwords.ID(end - 1); int(id) >= first; id-- {
		if next := id + 1; int(next) < end && words.Suffix(next) == id {
			continue // it was shown with the longer word
		}
		if words.IsWord(id) && !r.ledger.Feasible(words.Word(id)) {
			return true
		}
	}
	return false
}

// candidate is a witness that is yet to be replayed: a test that comes to a new word within so many steps and reads.
type candidate struct {
	ir.Test
	steps, reads int64
}

// submit gives the ledger a witness, and reports whether it showed anything new.
func (r *recorder) submit(ctx context.Context, f candidate) bool {
	try := func(test ir.Test) bool {
		encoded := r.program.Encode(test)
		encoded.Steps = f.steps
		if r.replayed >= freshSteps {
			return r.series.Witness(ctx, encoded) > 0
		}
		return r.ledger.Witness(ctx, encoded) > 0
	}
	var shown bool
	if len(f.Cycle) > 0 {
		shown = try(f.Test) || f.reads <= maxUnrolled && try(f.Cut(f.reads))
	} else {
		short, ok := folded(f.Test)
		shown = ok && try(short) || try(f.Test)
	}
	r.replayed += f.steps
	for len(r.watched) > 0 && r.ledger.Feasible(r.watched[len(r.watched)-1]) {
		if r.watched = r.watched[:len(r.watched)-1]; len(r.watched) == 0 {
			r.watches++
			r.watch()
		}
	}
	return shown
}

func (r *recorder) addSeed(test ir.Test) {
	if len(test.Stream) <= maxSeedEvents {
		r.seeds = append(r.seeds, test)
	}
}

// folded spells a long stream whose end repeats itself as a stream and a cycle, if that halves it.
func folded(test ir.Test) (ir.Test, bool) {
	n := len(test.Stream)
	if n < longStream {
		return test, false
	}
	// The borders of the stream read backwards give the shortest period of each of its ends.
	back := slices.Clone(test.Stream)
	slices.Reverse(back)
	borders := cycles.Borders(back, func(a, b arith.Int) bool { return a.Cmp(b) == 0 })
	best := slices.Index(borders, slices.Max(borders))
	start, kept := n-1-best, n-borders[best]
	return ir.Test{Inputs: test.Inputs, Stream: test.Stream[:start], Cycle: test.Stream[start:kept]}, kept <= n/2
}
