package explicit

import (
	"sync"
	"sync/atomic"
	"time"
)

// pool runs batches on its workers. The first is the caller's, and the others have
// goroutines that end when no batch comes. Waking a core can take as long as a batch does, so waits begin by spinning.
type pool struct {
	workers []*worker
	awake   [maxWorkers]atomic.Bool
	job     atomic.Pointer[job]
}

// job is a batch that is being run.
type job struct {
	pieces      []piece
	taken, done atomic.Int32
	finished    sync.WaitGroup
}

const (
	// sharedPieces is the fewest that are worth waking another core for.
	sharedPieces = 4
	spinTime     = 500 * time.Microsecond
)

// run runs some pieces, and meanwhile something that the workers do not depend on.
func (p *pool) run(pieces []piece, meanwhile func()) {
	j := &job{pieces: pieces}
	j.finished.Add(len(pieces))
	if len(pieces) >= sharedPieces {
		p.job.Store(j)
		for i := 1; i < len(p.workers); i++ {
			if !p.awake[i].Swap(true) {
				go p.serve(i)
			}
		}
	}
	meanwhile()
	j.share(p.workers[0])
	spinUntil(func() bool { return int(j.done.Load()) == len(pieces) })
	j.finished.Wait()
}

func (p *pool) serve(i int) {
	defer p.awake[i].Store(false)
	for last := (*job)(nil); spinUntil(func() bool { return p.job.Load() != last }); {
		last = p.job.Load()
		last.share(p.workers[i])
	}
}

// share takes pieces in order, so the first transition to show a word is the first to show it to its worker.
func (j *job) share(w *worker) {
	for i := int(j.taken.Add(1)) - 1; i < len(j.pieces); i = int(j.taken.Add(1)) - 1 {
		w.run(&j.pieces[i])
		j.finished.Done()
		j.done.Add(1)
	}
}

// spinUntil reports whether something came to hold within spinTime.
func spinUntil(holds func() bool) bool {
	if holds() {
		return true
	}
	for start := time.Now(); time.Since(start) < spinTime; {
		if holds() {
			return true
		}
	}
	return false
}
