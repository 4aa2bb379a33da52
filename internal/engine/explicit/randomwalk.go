package explicit

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
)

// walks is stateless search: random walks and long runs, for words that lie too deep for the other.
type walks struct {
	progress
	recorder  *recorder
	stepper   *vm.Stepper
	words     *kwords.Set
	few, many *domains
	random    *rand.Rand
	freeSteps int64

	longRuns longRuns
	fuzzer   *fuzzer // nil before the first advance, and if it is of no use
}

func newWalks(b *recorder, m *vm.Machine, s *splitter) *walks {
	words := kwords.NewSet(b.ledger.Options().K)
	return &walks{
		recorder: b, stepper: m.NewStepper(words), words: words, few: newDomains(s, narrow), many: newDomains(s, broad),
		random: rand.New(rand.NewPCG(1, 1)), freeSteps: 4 * freeSteps(m),
	}
}

// productive reports whether walking on is worth it. w may be nil.
func (w *walks) productive() bool {
	const perWord = 100 * 4 // the walks may take a quarter of the memory
	return w != nil && (w.progress.productive() || w.fuzzer.busy()) && perWord*int64(w.words.NumIDs()) < w.recorder.ledger.Options().Memory
}

// share returns the walks' part of a budget: most of it while they are finding words, and little once they long have not.
func (w *walks) share(budget int64) int64 {
	switch {
	case w.lastFind > 0 && w.spent < 4*w.lastFind, w.fuzzer.busy():
		return budget / 8 * 7
	case w.spent > max(w.patience, patience/4)+4*w.lastFind:
		return budget / 8
	}
	return budget / 2
}

// advance gives half of a budget to the fuzzer, if there is one, or more while tests wait for it.
// It gives most of the rest
// to the long runs while they are young or find words, since they need
// millions of steps before they can. Then come random walks.
func (w *walks) advance(ctx context.Context, budget int64) {
	if w.spent == 0 {
		w.fuzzer = newFuzzer(w)
	}
	end := w.spent + budget
	for w.fuzzer != nil && (w.spent < end-budget/2 || w.spent < end-budget/8 && w.fuzzer.busy()) && w.productive() && w.recorder.wanted(ctx) {
		w.fuzzer.step(ctx)
	}
	start := w.spent
	budget = end - start
	long := func() int64 {
		if w.longRuns.spent < patience/4+4*w.longRuns.lastFind {
			return budget / 4 * 3
		}
		return budget / 8
	}
	for w.spent < start+long() && w.productive() && w.recorder.wanted(ctx) {
		w.stepLongRuns(ctx)
	}
	for w.spent < end && w.productive() && w.recorder.wanted(ctx) {
		w.randomWalk(ctx)
	}
}

// run advances the stepper and counts the work.
func (w *walks) run(steps int64) vm.Stop {
	before := w.stepper.Work()
	stop := w.stepper.Advance(steps)
	w.spent += transitionWork/4 + w.stepper.Work() - before
	return stop
}

// replay runs a test that has no cycle, and calls each, if it is not nil, before every event.
func (w *walks) replay(test ir.Test, each func(event arith.Int)) vm.Stop {
	w.stepper.Start(test.Inputs)
	w.spent += int64(transitionWork + len(w.recorder.program.Vars))
	stop := w.run(w.freeSteps)
	for _, event := range test.Stream {
		if stop != vm.Waiting {
			break
		}
		if each != nil {
			each(event)
		}
		w.stepper.Feed(event)
		stop = w.run(w.freeSteps)
	}
	return stop
}

// seed picks a test to go on from: a fresh one, or one that found a word, the more recent the likelier.
func (w *walks) seed() ir.Test {
	if seeds := w.recorder.seeds; len(seeds) > 0 && w.random.IntN(4) > 0 {
		seed := seeds[len(seeds)-1-w.random.IntN(1+w.random.IntN(len(seeds)))]
		return ir.Test{Inputs: seed.Inputs, Stream: slices.Clip(seed.Stream)}
	}
	inputs := make([]arith.Int, len(w.few.inputs))
	for i, input := range w.recorder.program.Inputs {
		inputs[i] = w.pick(w.few.inputs[i], w.many.inputs[i], input.Range)
	}
	return ir.Test{Inputs: inputs}
}

// event picks a value for the read that the stepper waits at.
func (w *walks) event() arith.Int {
	at := w.stepper.At()
	return w.pick(w.few.read(at), w.many.read(at), w.recorder.program.Nodes[at].Range)
}

func (w *walks) pick(few, many *domain, r arith.Range) arith.Int {
	switch {
	case few.exact || w.random.IntN(2) == 0:
		return few.at(w.random.Int64N(few.count))
	case many.exact || w.random.IntN(2) == 0:
		return many.at(w.random.Int64N(many.count))
	}
	return r.Wrap(arith.Of(w.random.Int64() >> (30 + w.random.IntN(32)) * (1 - 2*w.random.Int64N(2))))
}

// randomWalk goes on from a seed with random events. Some walks mostly repeat a
// recent event, as it takes to fill a queue or run out a timer. An event that
// ends the run is taken back.
func (w *walks) randomWalk(ctx context.Context) {
	test, known := w.seed(), w.words.NumIDs()
	stop := w.replay(test, nil)
	w.check(ctx, test, stop, known)
	length := len(test.Stream) + 16<<w.random.IntN(1+w.random.IntN(8))
	stickiness, period := 1<<(2*w.random.IntN(4)), 1+w.random.IntN(3)
	var state []byte
	for ; stop == vm.Waiting && length > 0 && !w.recorder.settled(); length-- {
		state = w.stepper.Save(state[:0])
		window, event := w.stepper.Window(), w.event()
		if n := len(test.Stream); n >= period && w.random.IntN(stickiness) > 0 {
			event = test.Stream[n-period]
		}
		known, test.Stream = w.words.NumIDs(), append(test.Stream, event)
		w.stepper.Feed(event)
		stop = w.run(w.freeSteps)
		w.spent += int64(transitionWork/2 + len(state))
		if w.check(ctx, test, stop, known); stop != vm.Waiting {
			w.stepper.Restore(state, window)
			stop, test.Stream = vm.Waiting, test.Stream[:len(test.Stream)-1]
		}
	}
}

// check submits a test if the words since known need it. The stepper is at its end, before and after.
func (w *walks) check(ctx context.Context, test ir.Test, stop vm.Stop, known int) {
	if !w.recorder.lacks(w.words, known, w.words.NumIDs()) {
		return
	}
	short := w.withoutCycles(test)
	w.replay(short, nil)
	if w.recorder.submit(ctx, candidate{Test: short, steps: w.stepper.Steps()}) {
		w.found()
	}
	if stop == vm.Waiting {
		w.recorder.addSeed(short)
	}
	w.replay(test, nil)
}

// place is all that the later words of a run depend on.
type place struct {
	state  string
	window kwords.ID
}

func placeOf(s *vm.Stepper, words *kwords.Set) place {
	return place{string(s.Save(nil)), memory(words, s.Window())}
}

// withoutCycles drops each part of a stream that comes back to the state and window that it left.
func (w *walks) withoutCycles(test ir.Test) ir.Test {
	var stream []arith.Int
	var places []place
	index := map[place]int{}
	w.replay(test, func(event arith.Int) {
		here := placeOf(w.stepper, w.words)
		if i, ok := index[here]; ok && i < len(places) && places[i] == here {
			stream, places = stream[:i], places[:i]
		}
		index[here], stream, places = len(places), append(stream, event), append(places, here)
	})
	return ir.Test{Inputs: test.Inputs, Stream: stream}
}
