package explicit

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/vm"
)

const (
	// minExtended is the number of events from which nobody follows a witness by eye.
	minExtended = 100
	// maxDelay bounds the work whose witnesses an interruption can lose.
	maxDelay = 200 * millisecond
	// These bound the seeds that come from words which were known already.
	maxSpareSeeds, maxSpareEvents = 1 << 12, 1 << 18
)

// pending is a witness that is held back, for the words with the IDs from first up to end.
type pending struct {
	candidate
	first, end int
	spent      int64
}

// report makes the way to a find a witness, if the words that came with it need one.
//
// At first each is submitted as it is found, so that each word gets its
// shortest. Replaying them then takes far longer than finding them. So later a
// long one is extended, and the others are held back and submitted longest
// first: one that passes through the words of another spares it.
func (e *exploration) report(ctx context.Context, r find, known int) {
	needed := e.recorder.lacks(e.words, known, e.words.NumIDs())
	if !needed && (r.stop != vm.Waiting || len(e.recorder.seeds) >= maxSpareSeeds || e.seedEvents >= maxSpareEvents) {
		return
	}
	f := e.wayTo(r.step)
	if e.seedEvents += len(f.Stream); r.stop == vm.Waiting {
		e.recorder.addSeed(f.Test)
	}
	if !needed {
		return
	}
	p := pending{f, known, e.words.NumIDs(), e.spent}
	switch {
	case !e.recorder.replayedMuch():
		e.submit(ctx, p)
	case len(f.Stream) < minExtended:
		e.pending = append(e.pending, p)
	default:
		if short, ok := folded(f.Test); !ok || len(short.Stream)+len(short.Cycle) >= minExtended {
			if e.extender == nil {
				e.extender = newExtender(e)
			}
			p.candidate = e.extender.extend(f)
		}
		e.submit(ctx, p)
	}
}

func (e *exploration) flush(ctx context.Context) {
	for _, p := range slices.Backward(e.pending) {
		if ctx.Err() == nil && e.recorder.lacks(e.words, p.first, p.end) {
			e.submit(ctx, p)
		}
	}
	e.pending = nil
}

func (e *exploration) submit(ctx context.Context, p pending) {
	if e.recorder.submit(ctx, p.candidate) {
		e.found()
	}
	e.spurious = e.spurious || e.recorder.lacks(e.words, p.first, p.end)
}

func (e *exploration) wayTo(v step) (f candidate) {
	for ; v.from != 0; v = e.visits.at(v.from).step {
		if c := e.domainOf(e.states.state(e.visits.at(v.from).state)); c != nil {
			f.Stream = append(f.Stream, c.at(int64(v.choice)))
		}
		f.steps += int64(v.steps)
	}
	slices.Reverse(f.Stream)
	f.Inputs, f.steps = e.domains.start(int64(v.choice)), f.steps+int64(v.steps)
	return f
}
