package explicit

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
)

// tourist lengthens a witness that is long anyway, so that it shows many words.
// A witness for each would cost the square of the depth, in time and in room.
type tourist struct {
	book      *book
	menu      *menu
	stepper   *vm.Stepper
	words     *kwords.Set
	freeSteps int64
}

// halt is a read that a tour can come to, and how.
type halt struct {
	place
	parent int
	event  arith.Int
	steps  int64 // from where the tour has come to
	events int
}

func newTourist(e *exploration) *tourist {
	words := kwords.NewSet(e.words.K())
	return &tourist{e.book, e.menu, e.machine.NewStepper(words), words, freeSteps(e.machine)}
}

// extend goes on from a witness to the nearest word that lacks one, and on from
// there, until the stream is twice as long. It looks no longer for a word than
// it would take to come back from the start.
func (t *tourist) extend(f find) find {
	t.stepper.Start(f.Inputs)
	for _, event := range f.Stream {
		if t.stepper.Advance(f.steps) != vm.Waiting {
			return f
		}
		t.stepper.Feed(event)
	}
	if t.stepper.Advance(f.steps-t.stepper.Steps()+t.freeSteps) != vm.Waiting {
		return f
	}
	f.steps = t.stepper.Steps()
	budget := t.stepper.Work() + hopWork*int64(len(f.Stream))
	for most := 2 * len(f.Stream); len(f.Stream) < most; {
		events, steps := t.nearest(budget, most-len(f.Stream))
		if events == nil {
			break
		}
		f.Stream, f.steps = append(f.Stream, events...), f.steps+steps
	}
	return f
}

// nearest takes the stepper from a read to another by the fewest events that show a lacking word, if it finds any.
func (t *tourist) nearest(budget int64, most int) (events []arith.Int, steps int64) {
	halts := []halt{{place: placeOf(t.stepper, t.words)}}
	seen := map[place]bool{halts[0].place: true}
	for i := 0; i < len(halts) && halts[i].events < most; i++ {
		from, state := halts[i], []byte(halts[i].state)
		choices := t.menu.read(vm.SavedAt(state))
		for choice := range choices.count {
			known, event := t.words.NumIDs(), choices.at(choice)
			t.stepper.Restore(state, from.window)
			t.stepper.Feed(event)
			stop := t.stepper.Advance(t.freeSteps)
			if stop == vm.Waiting {
				next := halt{placeOf(t.stepper, t.words), i, event, from.steps + t.stepper.Steps(), from.events + 1}
				if t.book.lacks(t.words, known, t.words.NumIDs()) {
					return eventsTo(next, halts), next.steps
				}
				if !seen[next.place] {
					seen[next.place], halts = true, append(halts, next)
				}
			}
			if budget -= hopWork + t.stepper.Work(); budget < 0 {
				return nil, 0
			}
		}
	}
	return nil, 0
}

func eventsTo(h halt, halts []halt) (events []arith.Int) {
	for ; h.events > 0; h = halts[h.parent] {
		events = append(events, h.event)
	}
	slices.Reverse(events)
	return events
}
