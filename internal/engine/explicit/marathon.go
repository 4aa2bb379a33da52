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

// marathon is a long run on a short cycle of events, or on none. It is run a
// lap at a time, and dropped when it ends or repeats a state.
type marathon struct {
	find
	state  []byte
	window kwords.ID
	laps   int64
	// mark is the state after the last number of laps that is a power of two, as in Brent's method.
	mark     []byte
	markTurn int
}

// marathons take turns. Each round doubles the laps that the oldest may have
// run, and those behind them get ever fewer, so that some go very deep and many go a little way.
type marathons struct {
	progress
	live  []*marathon
	begun map[string]bool
	tries int64
	round int
	turn  int // an index into live
	// depth is the laps that every one may run, once one has found a word after a quarter as many.
	// The same place is then reached on other cycles, with other words around it.
	depth int64
}

const (
	lapSteps = 1 << 11
	// maxLaps bounds the time that it takes to replay a witness to a second or so.
	maxLaps = 1 << 17
	// leaders is how many marathons get the full number of laps.
	leaders = 4
	// newcomers is how many marathons may be begun in a row.
	newcomers = 16
)

// runMarathon does a little: one lap, or beginning a marathon, or passing the turn on.
func (w *walks) runMarathon(ctx context.Context) {
	ms, before := &w.marathons, w.spent
	w.spent++
	behind := int64(1 + ms.turn/leaders)
	switch allowed := int64(1) << min(ms.round, 40) / (behind * behind); {
	case allowed == 0:
		ms.round, ms.turn = ms.round+1, 0
	case ms.turn == len(ms.live):
		for i := 0; i < newcomers && ms.turn == len(ms.live); i++ {
			w.beginMarathon(ctx)
		}
		if ms.turn == len(ms.live) {
			ms.round, ms.turn = ms.round+1, 0
		}
	case ms.live[ms.turn].laps >= max(allowed, ms.depth):
		ms.turn++
	case !w.lap(ctx, ms.live[ms.turn]):
		ms.live = slices.Delete(ms.live, ms.turn, ms.turn+1)
	}
	ms.spent += w.spent - before
}

// beginMarathon tries each event by itself on the simplest inputs, and then random cycles after leads.
func (w *walks) beginMarathon(ctx context.Context) {
	ms, known := &w.marathons, w.words.NumIDs()
	test := ir.Test{Inputs: w.few.start(0)}
	stop := w.replay(test, nil)
	w.check(ctx, test, stop, known)
	if stop == vm.Waiting && ms.tries < min(w.few.read(w.stepper.At()).count, 2*leaders) {
		test.Cycle = []arith.Int{w.few.read(w.stepper.At()).at(ms.tries)}
	} else if ms.tries > 0 {
		test, known = w.lead(), w.words.NumIDs()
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
	ms.tries++
	if stop != vm.Waiting && stop != vm.Paused {
		return
	}
	name := w.book.program.Encode(test).String()
	if w.spent += hopWork * int64(4+len(name)); ms.begun[name] {
		return
	}
	if ms.begun == nil {
		ms.begun = map[string]bool{}
	}
	ms.begun[name] = true
	ms.live = append(ms.live, &marathon{
		find: find{test, w.stepper.Steps(), w.stepper.Reads()}, state: w.stepper.Save(nil), window: w.stepper.Window(),
	})
}

// turn returns the position in the cycle.
func (m *marathon) turn() int {
	return int(max(0, m.reads-int64(len(m.Stream))) % int64(max(1, len(m.Cycle))))
}

// lap runs a marathon on, and reports whether it is worth running further.
func (w *walks) lap(ctx context.Context, m *marathon) bool {
	known := w.words.NumIDs()
	w.stepper.Restore(m.state, m.window)
	w.stepper.Repeat(slices.Concat(m.Cycle[m.turn():], m.Cycle[:m.turn()]))
	stop := w.run(lapSteps)
	m.steps, m.reads, m.laps = m.steps+w.stepper.Steps(), m.reads+w.stepper.Reads(), m.laps+1
	m.state, m.window = w.stepper.Save(m.state[:0]), w.stepper.Window()
	w.spent += int64(hopWork + len(m.state))
	if w.book.lacks(w.words, known, w.words.NumIDs()) && w.book.submit(ctx, m.find) {
		w.found()
		w.marathons.found()
		if m.laps > 2*w.marathons.depth {
			w.marathons.depth = 4 * m.laps
		}
	}
	if stop != vm.Paused || m.laps == maxLaps || m.turn() == m.markTurn && bytes.Equal(m.state, m.mark) {
		return false
	}
	if m.laps&(m.laps-1) == 0 {
		m.mark, m.markTurn = append(m.mark[:0], m.state...), m.turn()
	}
	return true
}
