package explicit

import (
	"bytes"
	"context"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
)

// longRun is one run on a short cycle of events, or on none. It is run a
// quantum of steps at a time, and dropped when it ends or repeats a state.
type longRun struct {
	candidate
	state  []byte
	window kwords.ID
	quanta int64
	// Brent's cycle detection: mark is the state after the last number of quanta that is a power of two.
	mark     []byte
	markTurn int
}

// longRuns is a dovetailing schedule. Each round doubles the quanta that the oldest may have
// run, and those behind them get ever fewer, so that some go very deep and many go a little way.
type longRuns struct {
	progress
	live  []*longRun
	begun map[string]bool
	tries int64
	round int
	turn  int // an index into live
	// depth is the quanta that every one may run, once one has found a word after a quarter as many.
	// The same place is then reached on other cycles, with other words around it.
	depth int64
}

const (
	quantumSteps = 1 << 11
	// maxQuanta bounds the time that it takes to replay a witness to a second or so.
	maxQuanta = 1 << 17
	// deepRuns is how many runs get the full number of quanta.
	deepRuns = 4
	// newRuns is how many runs may be begun in a row.
	newRuns = 16
)

// stepLongRuns does a little: one quantum, or beginning a run, or passing the turn on.
func (w *walks) stepLongRuns(ctx context.Context) {
	runs, before := &w.longRuns, w.spent
	w.spent++
	behind := int64(1 + runs.turn/deepRuns)
	switch allowed := int64(1) << min(runs.round, 40) / (behind * behind); {
	case allowed == 0:
		runs.round, runs.turn = runs.round+1, 0
	case runs.turn == len(runs.live):
		for i := 0; i < newRuns && runs.turn == len(runs.live); i++ {
			w.beginLongRun(ctx)
		}
		if runs.turn == len(runs.live) {
			runs.round, runs.turn = runs.round+1, 0
		}
	case runs.live[runs.turn].quanta >= max(allowed, runs.depth):
		runs.turn++
	case !w.resume(ctx, runs.live[runs.turn]):
		runs.live = slices.Delete(runs.live, runs.turn, runs.turn+1)
	}
	runs.spent += w.spent - before
}

// beginLongRun tries each event by itself on the simplest inputs, and then random cycles after seeds.
func (w *walks) beginLongRun(ctx context.Context) {
	runs, known := &w.longRuns, w.words.NumIDs()
	test := ir.Test{Inputs: w.few.start(0)}
	stop := w.replay(test, nil)
	w.check(ctx, test, stop, known)
	if stop == vm.Waiting && runs.tries < min(w.few.read(w.stepper.At()).count, 2*deepRuns) {
		test.Cycle = []arith.Int{w.few.read(w.stepper.At()).at(runs.tries)}
	} else if runs.tries > 0 {
		test, known = w.seed(), w.words.NumIDs()
		stem := len(test.Stream)
		stop = w.replay(test, nil)
		for length := 1 + w.random.IntN(2+w.random.IntN(4)); stop == vm.Waiting && length > 0; length-- {
			test.Stream = append(test.Stream, w.event())
			w.stepper.Feed(test.Stream[len(test.Stream)-1])
			stop = w.run(w.freeSteps)
		}
		w.check(ctx, test, stop, known)
		test.Stream, test.Cycle = test.Stream[:stem], test.Stream[stem:]
	}
	runs.tries++
	if stop != vm.Waiting && stop != vm.Paused {
		return
	}
	name := w.recorder.program.Encode(test).String()
	if w.spent += transitionWork * int64(4+len(name)); runs.begun[name] {
		return
	}
	if runs.begun == nil {
		runs.begun = map[string]bool{}
	}
	runs.begun[name] = true
	runs.live = append(runs.live, &longRun{
		candidate: candidate{test, w.stepper.Steps(), w.stepper.Reads()}, state: w.stepper.Save(nil), window: w.stepper.Window(),
	})
}

// turn returns the position in the cycle.
func (m *longRun) turn() int {
	return int(max(0, m.reads-int64(len(m.Stream))) % int64(max(1, len(m.Cycle))))
}

// resume runs one more quantum, and reports whether it is worth running further.
func (w *walks) resume(ctx context.Context, m *longRun) bool {
	known := w.words.NumIDs()
	w.stepper.Restore(m.state, m.window)
	w.stepper.Repeat(slices.Concat(m.Cycle[m.turn():], m.Cycle[:m.turn()]))
	stop := w.run(quantumSteps)
	m.steps, m.reads, m.quanta = m.steps+w.stepper.Steps(), m.reads+w.stepper.Reads(), m.quanta+1
	m.state, m.window = w.stepper.Save(m.state[:0]), w.stepper.Window()
	w.spent += int64(transitionWork + len(m.state))
	if w.recorder.lacks(w.words, known, w.words.NumIDs()) && w.recorder.submit(ctx, m.candidate) {
		w.found()
		w.longRuns.found()
		if m.quanta > 2*w.longRuns.depth {
			w.longRuns.depth = 4 * m.quanta
		}
	}
	if stop != vm.Paused || m.quanta == maxQuanta || m.turn() == m.markTurn && bytes.Equal(m.state, m.mark) {
		return false
	}
	if m.quanta&(m.quanta-1) == 0 {
		m.mark, m.markTurn = append(m.mark[:0], m.state...), m.turn()
	}
	return true
}
