package explicit

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
)

// exploration is one breadth-first search. It goes by batches of transitions: the
// workers run them side by side, and then their results are merged in order.
type exploration struct {
	progress
	recorder *recorder
	machine  *vm.Machine
	domains  *domains
	workers  []*worker

	words  *kwords.Set
	states *store
	visits visits
	next   transition // the first that has not been run

	exact   bool // nothing has been left out
	sampled bool // values have been left out
	// spurious says that a witness did not run as it did here: what was forgotten has undefined behaviour, say.
	spurious bool

	pending    []pending
	extender   *extender // nil until it is needed
	seedEvents int       // of all the ways that were traced

	maxBatch       int64
	batch          []transition
	transitionCost int64 // the mean work of a transition in the last batch
}

// visit is a state with a window that it was reached with, and how. The first
// visit has no state: it stands for the choice of the inputs.
type visit struct {
	state  stateID
	window kwords.ID // the last k-1 labels
	parent uint32
	choice uint32
	steps  uint32 // from the parent
}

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

// transition is a run from a visit, on one choice, up to the next state to be stored.
type transition struct {
	from, choice uint32
	domain       *domain // nil unless it begins at a read
}

const (
	maxBatch = 1 << 13
	// batchWork bounds the time between two looks at the context and the memory.
	batchWork = 10 * millisecond
	// sharedWork is the least that is worth waking another core for.
	sharedWork = millisecond / 8
	// shares is how many pieces a batch is cut into, so that no worker waits long for the last.
	shares = 32
)

func newExploration(b *recorder, m *vm.Machine, domains *domains, workers int) *exploration {
	e := &exploration{
		recorder: b, machine: m, domains: domains, words: kwords.NewSet(b.ledger.Options().K), states: newStore(),
		exact: domains.exactStarts(), sampled: !domains.exactStarts(), transitionCost: batchWork,
	}
	// A batch holds a state for each transition, of a few bytes a variable.
	e.maxBatch = min(1+b.ledger.Options().Memory/32/int64(1+len(m.Program().Vars)), maxBatch)
	e.visits.add(visit{})
	for range workers {
		e.workers = append(e.workers, newWorker(e))
	}
	return e
}

func (e *exploration) exhausted() bool { return e.next.from == e.visits.count }

// full reports whether there is no room for another batch. A quarter of the memory is left to the collector.
func (e *exploration) full(memory int64) bool {
	const perWord = 100 * (1 + maxWorkers)
	used := e.states.bytes() + visitBytes*int64(e.visits.count) + perWord*int64(e.words.NumIDs())
	return used > memory/4*3 || len(e.states.pages) > maxPages || e.visits.count > math.MaxInt32
}

// advance runs one batch that should take no more than the budget, and returns the work that it took.
func (e *exploration) advance(ctx context.Context, budget int64) (work int64) {
	e.plan(int(min(1+min(budget, batchWork)/e.transitionCost, e.maxBatch, 2*int64(len(e.batch))+shares)))
	var pieces [shares]piece
	count := e.run(&pieces)
	for _, p := range pieces[:count] {
		work += p.work
		for some := range slices.Chunk(p.results, prefetched) {
			p.worker.prefetchSum += e.states.prefetch(some)
			for i := range some {
				e.merge(ctx, p.worker, &some[i])
			}
		}
	}
	e.spent += work
	e.transitionCost = work / int64(len(e.batch))
	if len(e.pending) > 0 && e.spent > e.pending[0].spent+maxDelay {
		e.flush(ctx)
	}
	return work
}

// plan makes a batch of the next transitions.
func (e *exploration) plan(size int) {
	for e.batch = e.batch[:0]; len(e.batch) < size && !e.exhausted(); {
		count := int64(1)
		if e.next.domain = e.domainAt(e.next.from); e.next.from == 0 {
			count = e.domains.starts
		} else if c := e.next.domain; c != nil {
			count = c.count
			e.exact, e.sampled = e.exact && c.exact, e.sampled || !c.exact
		}
		for ; int64(e.next.choice) < count && len(e.batch) < size; e.next.choice++ {
			e.batch = append(e.batch, e.next)
		}
		if int64(e.next.choice) == count {
			e.next = transition{from: e.next.from + 1}
		}
	}
}

func (e *exploration) domainAt(visit uint32) *domain {
	if visit == 0 {
		return nil
	}
	at := vm.SavedAt(e.states.state(e.visits.at(visit).state))
	if e.domains.program.Nodes[at].Action != ir.Read {
		return nil
	}
	return e.domains.read(at)
}

// piece is what came of consecutive transitions of a batch.
type piece struct {
	worker  *worker
	results []result
	work    int64
}

// run runs the batch, and returns the number of its pieces. A worker takes its
// pieces in order, so the first transition to show a word is the first to show it to its worker.
func (e *exploration) run(pieces *[shares]piece) int {
	for _, w := range e.workers {
		w.results, w.packed = w.results[:0], w.packed[:0]
	}
	if len(e.workers) == 1 || len(e.batch) == 1 || int64(len(e.batch))*e.transitionCost < sharedWork {
		pieces[0] = e.workers[0].run(e.batch)
		return 1
	}
	var taken atomic.Int32
	var group sync.WaitGroup
	done := new([shares]piece)
	share := func(w *worker) {
		for i := int(taken.Add(1)) - 1; i < shares; i = int(taken.Add(1)) - 1 {
			done[i] = w.run(e.batch[i*len(e.batch)/shares : (i+1)*len(e.batch)/shares])
		}
	}
	for _, w := range e.workers[1:] {
		group.Go(func() { share(w) })
	}
	share(e.workers[0])
	group.Wait()
	*pieces = *done
	return shares
}

// merge takes in the words and the state that a transition came to.
func (e *exploration) merge(ctx context.Context, w *worker, r *result) {
	known := e.words.NumIDs()
	w.publish(int(r.words))
	if e.words.NumIDs() > known && ctx.Err() == nil {
		e.report(ctx, r, known)
	}
	if r.stop == vm.TooBig {
		e.exact = false
	}
	if !r.hasState() {
		return
	}
	window := w.toShared[r.window]
	if id, fresh := e.states.add(w.packed[r.start:r.end], r.hash, window); fresh {
		e.visits.add(visit{id, window, r.from, r.choice, r.steps})
	}
}
