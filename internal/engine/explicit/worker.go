package explicit

import (
	"bytes"

	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
)

// worker runs transitions on one core. It has words of its own, so that it needs no lock.
type worker struct {
	shared    *exploration // whose states and visits it must leave alone
	stepper   *vm.Stepper
	freeSteps int64
	words     *kwords.Set
	// toShared and toOwn translate IDs between the two sets of words. In
	// toOwn, Empty also stands for an ID that has not been needed yet.
	toShared, toOwn []kwords.ID
}

// arrival is a transition that came to a state which may be new.
type arrival struct {
	step
	window kwords.ID // in the worker's words
	hash   uint32
	end    int // of its state in the piece's packed
}

// find is a transition that showed its worker a word, or passed the limit on integers.
type find struct {
	step
	stop  vm.Stop
	words int // how many IDs the worker had afterwards
}

// loopSteps is the distance between the stored states of a loop that does not read.
const loopSteps = 64

// freeSteps returns how far a run goes from its start or a read before it is
// taken to be in such a loop. Up to there, witnesses have the fewest events.
func freeSteps(m *vm.Machine) int64 { return 1024 + 2*int64(len(m.Program().Nodes)) }

func newWorker(e *exploration) *worker {
	words := kwords.NewSet(e.words.K())
	return &worker{
		shared: e, stepper: e.machine.NewStepper(words), freeSteps: freeSteps(e.machine),
		words: words, toShared: []kwords.ID{kwords.Empty},
	}
}

func (w *worker) run(shared *piece) {
	p := *shared // its neighbours in memory are other cores'
	p.worker = w
	for i := range p.expansions {
		w.expand(&p, &p.expansions[i])
	}
	*shared = p
}

func (w *worker) expand(p *piece, x *expansion) {
	s, window := w.stepper, w.own(x.window)
	// Many events change nothing, or do what the one before did.
	last, lastWindow := x.state, window
	for choice := x.first; choice < x.end; choice++ {
		known, steps := w.words.NumIDs(), w.freeSteps
		if x.state == nil {
			s.Start(w.shared.domains.start(int64(choice)))
		} else if s.Restore(x.state, window); x.domain != nil {
			s.Feed(x.domain.at(int64(choice)))
		} else {
			steps = loopSteps
		}
		stop := s.Advance(steps)
		taken := step{x.from, choice, uint32(s.Steps())}
		p.work += transitionWork + s.Work()
		if w.words.NumIDs() > known || stop == vm.TooBig {
			p.finds = append(p.finds, find{taken, stop, w.words.NumIDs()})
		}
		if stop != vm.Waiting && stop != vm.Paused {
			continue
		}
		start, after := len(p.packed), memory(w.words, s.Window())
		p.packed = s.Save(p.packed)
		state := p.packed[start:]
		p.work += int64(len(state) / 2)
		if after == lastWindow && bytes.Equal(state, last) {
			p.packed = p.packed[:start]
		} else {
			p.arrivals = append(p.arrivals, arrival{taken, after, hashOf(state), len(p.packed)})
			last, lastWindow = state, after
		}
	}
}

// memory returns as much of a window as later words depend on.
func memory(words *kwords.Set, window kwords.ID) kwords.ID {
	if words.Len(window) == words.K() {
		return words.Suffix(window)
	}
	return window
}

func (w *worker) own(shared kwords.ID) kwords.ID {
	if lacking := int(shared) + 1 - len(w.toOwn); lacking > 0 {
		w.toOwn = append(w.toOwn, make([]kwords.ID, lacking)...)
	}
	if w.toOwn[shared] == kwords.Empty && shared != kwords.Empty {
		w.toOwn[shared] = w.words.Add(w.shared.words.Word(shared))
	}
	return w.toOwn[shared]
}

// publish adds the worker's first so many sequences to the shared words.
func (w *worker) publish(count int) {
	for id := kwords.ID(len(w.toShared)); int(id) < count; id++ {
		w.toShared = append(w.toShared, w.shared.words.Slide(w.toShared[w.words.Prefix(id)], w.words.Last(id)))
	}
}
