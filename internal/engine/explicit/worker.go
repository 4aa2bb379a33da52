package explicit

import (
	"bytes"
	"slices"

	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
)

// worker runs transitions on one core. It has words of its own, so that it needs no lock.
type worker struct {
	shared    *exploration // only read while transitions are run
	stepper   *vm.Stepper
	freeSteps int64
	words     *kwords.Set
	// toShared and toOwn translate IDs between the two sets of words. In
	// toOwn, Empty also stands for an ID that has not been needed yet.
	toShared, toOwn []kwords.ID

	results     []result
	packed      []byte // the states of the results
	prefetchSum uint64
}

// result is a transition that may have come to something new.
type result struct {
	from, choice, steps uint32
	stop                vm.Stop
	notable             bool  // it matters even without a state
	words               int32 // how many IDs the worker had afterwards
	start, end          int   // of its state in the worker's packed, if that may be new
	hash                uint32
	window              kwords.ID // in the worker's words
}

func (r *result) hasState() bool { return r.end > r.start }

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

// prefetched is how many results are looked up together; see [store.prefetch].
const prefetched = 128

func (w *worker) run(transitions []transition) piece {
	first, work := len(w.results), int64(0)
	for some := range slices.Chunk(transitions, prefetched) {
		start := len(w.results)
		for _, h := range some {
			packed := len(w.packed)
			w.transition(h)
			work += transitionWork + w.stepper.Work() + int64(len(w.packed)-packed)/2
		}
		w.prefetchSum += w.shared.states.prefetch(w.results[start:])
		w.results = w.results[:start+len(w.dropVisited(w.results[start:]))]
	}
	return piece{w, w.results[first:], work}
}

func (w *worker) transition(h transition) {
	e, steps := w.shared, w.freeSteps
	var before []byte
	var window kwords.ID
	if h.from == 0 {
		w.stepper.Start(e.domains.start(int64(h.choice)))
	} else {
		from := e.visits.at(h.from)
		before, window = e.states.state(from.state), w.own(from.window)
		w.stepper.Restore(before, window)
		if h.domain != nil {
			w.stepper.Feed(h.domain.at(int64(h.choice)))
		} else {
			steps = loopSteps
		}
	}
	known := w.words.NumIDs()
	r := result{from: h.from, choice: h.choice, stop: w.stepper.Advance(steps)}
	r.steps, r.words = uint32(w.stepper.Steps()), int32(w.words.NumIDs())
	r.notable = int(r.words) > known || r.stop == vm.TooBig
	if r.stop == vm.Waiting || r.stop == vm.Paused {
		start := len(w.packed)
		w.packed, r.window = w.stepper.Save(w.packed), memory(w.words, w.stepper.Window())
		if state := w.packed[start:]; r.window == window && bytes.Equal(state, before) {
			w.packed = w.packed[:start] // most events change nothing in most states
		} else {
			r.start, r.end, r.hash = start, len(w.packed), e.states.hash(state)
		}
	}
	if r.hasState() || r.notable {
		w.results = append(w.results, r)
	}
}

// dropVisited drops the states that an earlier batch reached with the same window, and the results that then say nothing.
func (w *worker) dropVisited(results []result) []result {
	states, kept := w.shared.states, results[:0]
	for _, r := range results {
		if r.hasState() && int(r.window) < len(w.toShared) {
			if id, _ := states.find(w.packed[r.start:r.end], r.hash); id != 0 && states.reachedWith(id, w.toShared[r.window]) {
				r.end = r.start
			}
		}
		if r.hasState() || r.notable {
			kept = append(kept, r)
		}
	}
	return kept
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
