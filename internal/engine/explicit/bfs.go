package explicit

import (
	"context"
	"math"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
)

// exploration is one breadth-first search. It goes by batches of transitions, in a
// pipeline: while the workers run one, the states of the last are stored, in order.
type exploration struct {
	progress
	recorder *recorder
	machine  *vm.Machine
	domains  *domains
	pool     *pool

	words  *kwords.Set
	states *store
	visits visits
	next   struct{ from, choice uint32 } // the first transition that has not been run

	exact   bool // nothing has been left out
	sampled bool // values have been left out
	// spurious says that a witness did not run as it did here: what was forgotten has undefined behaviour, say.
	spurious bool

	pending    []pending
	extender   *extender // nil until it is needed
	seedEvents int       // of all the ways that were traced

	maxBatch       int64
	batch          *batch // the last that was run, until its states are stored
	spare          *batch
	transitionCost int64 // the mean work of a transition in the last batch
}

// visit is a state with a window that it was reached with, and how. The first
// visit has no state: it stands for the choice of the inputs.
type visit struct {
	state  stateID
	window kwords.ID // the last k-1 labels
	step
}

// step is a transition that has been run.
type step struct{ from, choice, steps uint32 }

const visitBytes = 20

// visits is a list that grows without being copied.
type visits struct {
	pages [][]visit
	count uint32
}

const visitsPerPage = 1 << 10

func (v *visits) at(i uint32) *visit { return &v.pages[i/visitsPerPage][i%visitsPerPage] }

func (v *visits) add(x visit) {
	if v.count%visitsPerPage == 0 {
		v.pages = append(v.pages, make([]visit, visitsPerPage))
	}
	*v.at(v.count) = x
	v.count++
}

const (
	maxBatch = 1 << 14
	// batchWork bounds the time between two looks at the context and the memory.
	batchWork = 10 * millisecond
	// pieceWork is small enough that no worker waits long for the last piece of a batch.
	pieceWork = millisecond / 32
)

// batch is transitions in the order of the search, cut into pieces. A transition
// is a run from a visit, on one choice, up to the next state to be stored.
type batch struct {
	pieces              []piece
	visits, transitions int64
}

// piece is what one worker takes at a time, and what came of it.
type piece struct {
	expansions []expansion

	worker   *worker
	arrivals []arrival
	packed   []byte // their states
	finds    []find
	work     int64
}

// expansion is the transitions from a visit on some consecutive choices.
type expansion struct {
	from, first, end uint32
	window           kwords.ID
	state            []byte  // nil for the first visit
	domain           *domain // nil unless it is at a read
}

// addPiece adds an empty piece, which takes over the buffers of an earlier one.
func (b *batch) addPiece() *piece {
	b.pieces = slices.Grow(b.pieces, 1)[:len(b.pieces)+1]
	p := &b.pieces[len(b.pieces)-1]
	*p = piece{expansions: p.expansions[:0], arrivals: p.arrivals[:0], packed: p.packed[:0], finds: p.finds[:0]}
	return p
}

func newExploration(b *recorder, m *vm.Machine, domains *domains, workers int) *exploration {
	e := &exploration{
		recorder: b, machine: m, domains: domains, words: kwords.NewSet(b.ledger.Options().K), states: newStore(),
		exact: domains.exactStarts(), sampled: !domains.exactStarts(), transitionCost: batchWork,
		batch: new(batch), spare: new(batch), pool: new(pool),
	}
	// Each of two batches holds a state for each transition, of a few bytes a variable.
	e.maxBatch = min(1+b.ledger.Options().Memory/64/int64(1+len(m.Program().Vars)), maxBatch)
	e.visits.add(visit{})
	for range workers {
		e.pool.workers = append(e.pool.workers, newWorker(e))
	}
	return e
}

func (e *exploration) exhausted() bool {
	return e.next.from == e.visits.count && len(e.batch.pieces) == 0
}

// full reports whether there is no room for another batch. A quarter of the memory is left to the collector.
func (e *exploration) full(memory int64) bool {
	const perWord = 100 * (1 + maxWorkers)
	used := e.states.bytes() + visitBytes*int64(e.visits.count) + perWord*int64(e.words.NumIDs())
	return used > memory/4*3 || len(e.states.pages) > maxPages || e.visits.count > math.MaxInt32
}

// advance runs one batch that should take no more than the budget, and returns the work that it took.
func (e *exploration) advance(ctx context.Context, budget int64) (work int64) {
	b, last := e.spare, e.batch
	if e.next.from == e.visits.count {
		e.store(last)
	}
	const leastGrowth = 32
	e.plan(b, min(1+min(budget, batchWork)/e.transitionCost, e.maxBatch, 2*last.transitions+leastGrowth))
	e.pool.run(b.pieces, func() { e.store(last) })
	e.batch, e.spare = b, last
	for i := range b.pieces {
		p := &b.pieces[i]
		work += p.work
		for _, f := range p.finds {
			e.merge(ctx, p.worker, f)
		}
	}
	for _, w := range e.pool.workers {
		w.publish(w.words.NumIDs()) // the windows that it has copied
	}
	e.spent += work
	e.transitionCost = max(transitionWork, work/max(b.transitions, 1))
	if len(e.pending) > 0 && e.spent > e.pending[0].spent+maxDelay {
		e.flush(ctx)
	}
	return work
}

// plan fills b with the next transitions. It takes at most half of the frontier, so that the next batch need not wait for this one's states.
func (e *exploration) plan(b *batch, size int64) {
	b.visits, b.transitions = 0, 0
	waiting := int64(e.visits.count - e.next.from)
	most := min(waiting, max((waiting+e.batch.visits)/2, sharedPieces*pieceWork/e.transitionCost, 1))
	var p *piece
	for room := int64(0); b.transitions < size && b.visits < most; {
		if room == 0 {
			p, room = b.addPiece(), 1+pieceWork/e.transitionCost
		}
		x, count := expansion{from: e.next.from, first: e.next.choice}, e.domains.starts
		if x.from > 0 {
			v := e.visits.at(x.from)
			x.state, x.window, count = e.states.state(v.state), v.window, 1
			if x.domain = e.domainOf(x.state); x.domain != nil {
				count, e.exact, e.sampled = x.domain.count, e.exact && x.domain.exact, e.sampled || !x.domain.exact
			}
		}
		taken := min(count-int64(x.first), room, size-b.transitions)
		x.end, room, b.transitions = x.first+uint32(taken), room-taken, b.transitions+taken
		p.expansions = append(p.expansions, x)
		if e.next.choice = x.end; int64(x.end) == count {
			e.next.from, e.next.choice, b.visits = x.from+1, 0, b.visits+1
		}
	}
}

// domainOf returns the values to try in a state, or nil if it is not at a read.
func (e *exploration) domainOf(state []byte) *domain {
	at := vm.SavedAt(state)
	if e.domains.program.Nodes[at].Action != ir.Read {
		return nil
	}
	return e.domains.read(at)
}

// merge takes in the words that a transition came to.
func (e *exploration) merge(ctx context.Context, w *worker, f find) {
	known := e.words.NumIDs()
	w.publish(f.words)
	if e.words.NumIDs() > known && ctx.Err() == nil {
		e.report(ctx, f, known)
	}
	if f.stop == vm.TooBig {
		e.exact = false
	}
}

// store empties a batch that has been run into the states and the visits.
func (e *exploration) store(b *batch) {
	for i := range b.pieces {
		p, start := &b.pieces[i], 0
		for some := range slices.Chunk(p.arrivals, maxProbed) {
			slots := e.states.probe(some)
			for j := range some {
				a := &some[j]
				window := p.worker.toShared[a.window]
				if id, fresh := e.states.add(p.packed[start:a.end], a.hash, slots[j], window); fresh {
					e.visits.add(visit{id, window, a.step})
				}
				start = a.end
			}
		}
	}
	b.pieces, b.visits = b.pieces[:0], 0
}
