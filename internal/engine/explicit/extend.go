package explicit

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/bfs"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
)

// extender lengthens a witness that is long anyway, so that it shows many words.
// A witness for each would cost the square of the depth, in time and in room.
type extender struct {
	recorder  *recorder
	domains   *domains
	stepper   *vm.Stepper
	words     *kwords.Set
	freeSteps int64
}

// input is an event, with the steps from its read to the next.
type input struct {
	event arith.Int
	steps int64
}

func newExtender(e *exploration) *extender {
	words := kwords.NewSet(e.words.K())
	return &extender{e.recorder, e.domains, e.machine.NewStepper(words), words, freeSteps(e.machine)}
}

// extend goes on from a witness to the nearest word that lacks one, and on from
// there, until the stream is twice as long. It looks no longer for a word than
// it would take to come back from the start.
func (x *extender) extend(f candidate) candidate {
	x.stepper.Start(f.Inputs)
	for _, event := range f.Stream {
		if x.stepper.Advance(f.steps) != vm.Waiting {
			return f
		}
		x.stepper.Feed(event)
	}
	if x.stepper.Advance(f.steps-x.stepper.Steps()+x.freeSteps) != vm.Waiting {
		return f
	}
	f.steps = x.stepper.Steps()
	budget := x.stepper.Work() + transitionWork*int64(len(f.Stream))
	for most := 2 * len(f.Stream); len(f.Stream) < most; {
		path := x.nearest(budget, most-len(f.Stream))
		if path == nil {
			break
		}
		for _, in := range path {
			f.Stream, f.steps = append(f.Stream, in.event), f.steps+in.steps
		}
	}
	return f
}

// nearest takes the stepper from a read to another by the fewest events that show an uncovered word, if it finds any.
func (x *extender) nearest(budget int64, most int) []input {
	var tree bfs.Tree[place, input]
	root := placeOf(x.stepper, x.words)
	seen := map[place]bool{root: true}
	for from, depth := range tree.From(root) {
		state := []byte(from.state)
		domain := x.domains.read(vm.SavedAt(state))
		for choice := range domain.count {
			if depth == most || budget < 0 {
				return nil
			}
			known, event := x.words.NumIDs(), domain.at(choice)
			x.stepper.Restore(state, from.window)
			x.stepper.Feed(event)
			stop := x.stepper.Advance(x.freeSteps)
			if budget -= transitionWork + x.stepper.Work(); stop != vm.Waiting {
				continue
			}
			in := input{event, x.stepper.Steps()}
			if x.recorder.lacks(x.words, known, x.words.NumIDs()) {
				return tree.Path(in)
			}
			if to := placeOf(x.stepper, x.words); !seen[to] {
				seen[to] = true
				tree.Add(in, to)
			}
		}
	}
	return nil
}
