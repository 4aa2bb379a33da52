package absint

import (
	"github.com/sempath/sempath/internal/pqueue"
	"github.com/sempath/sempath/lts"
)

// worklist holds states that wait at nodes, and gives out the earliest node first.
type worklist struct {
	*space
	nodes   pqueue.Queue[lts.Node]
	batches map[lts.Node]batch
	thinned int // of the batch last taken
}

type batch struct {
	states []*state
	// thinned is how many the states were when last thinned. Thinning costs more
	// than most steps, so it waits until they are half as many again.
	thinned int
}

func newWorklist(sp *space) worklist { return worklist{space: sp, batches: map[lts.Node]batch{}} }

// add makes states wait at a node. They come from the batch last taken.
func (w *worklist) add(at lts.Node, states []*state) {
	b := batch{states, min(w.thinned, len(states))}
	if earlier, waits := w.batches[at]; waits {
		b = batch{append(earlier.states, states...), max(earlier.thinned, b.thinned)}
	} else {
		w.nodes.Push(at, int64(w.Rank[at]), 0)
	}
	if len(b.states) > 4*max(w.plan.cells, w.plan.width) {
		b.states = w.thin(b.states)
		b.thinned = len(b.states)
	}
	w.batches[at] = b
}

// addAfterLoop makes the head of a loop wait for the rest of its turn, or each
// case of a main loop's switch would begin a turn of its own.
func (w *worklist) addAfterLoop(head lts.Node) {
	if _, waits := w.batches[head]; waits {
		return
	}
	last := w.Rank[head]
	for _, e := range w.Into[head] {
		last = max(last, w.Rank[e.From])
	}
	w.nodes.Push(head, int64(last), int64(len(w.Order))-int64(w.Rank[head])) // inner loops first
	w.batches[head] = batch{}
}

func (w *worklist) take() (at lts.Node, states []*state, ok bool) {
	if w.nodes.Len() == 0 {
		return lts.Exit, nil, false
	}
	at, _ = w.nodes.Pop()
	b := w.batches[at]
	delete(w.batches, at)
	if w.thinned = b.thinned; 2*len(b.states) > 3*b.thinned {
		b.states = w.thin(b.states)
		w.thinned = len(b.states)
	}
	return at, b.states, true
}
