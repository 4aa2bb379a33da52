package explicit

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// fuzzer is coverage-guided fuzzing, for programs that compute with what they
// read. It traces the witnesses of all engines, and turns round each comparison
// that has gone only one way. Between times it mutates them at random. After
// either it mends the checksums that the change has broken.
type fuzzer struct {
	*walks
	tracer     tracer
	imported   int // of the ledger's witnesses
	untraced   []ir.Test
	queued     map[string]bool
	corpus     corpus
	mutated    int64 // the work spent on mutants
	targets    []kwords.Word
	targetedAt int64 // the work spent when those were open
	novelty    *novelty
	twins      map[*ir.Expr][]*ir.Expr
	tokens     [][]arith.Int
	// tries counts the attempts at an outcome, and is maxTries once it has been seen.
	tries map[outcome]int8
}

type outcome struct {
	site   *ir.Expr
	window kwords.ID
	holds  bool
	// against tells apart the constants that one equality is tried with, such as the letters of a keyword.
	against byte
}

func outcomeOf(c comparison, holds bool) outcome {
	o := outcome{site: c.site, window: c.window, holds: holds}
	for side, t := range c.taints {
		if t.mask == 0 && c.isEquality() {
			o.against = byte(c.operands[side].Low64())
		}
	}
	return o
}

const (
	// maxSuffix is how many values at the end of a test may be changed.
	maxSuffix = 160
	// maxPadding is how many may be added, to complete a frame whose length was changed.
	maxPadding = 80
	maxTries   = 4
	maxRepairs = 12
	// maxImported bounds the witnesses that are traced.
	maxImported = 1 << 13
	// fewValues is as many as the other searches try in all combinations that matter.
	fewValues = 32
)

// newFuzzer returns nil for a program whose inputs and reads all have few values that differ.
func newFuzzer(w *walks) *fuzzer {
	p := w.few.program
	wide := func(d *domain) bool { return !d.exact || d.count > fewValues }
	worthwhile := slices.ContainsFunc(w.few.inputs, wide)
	for at := range lts.Node(len(p.Nodes)) {
		worthwhile = worthwhile || p.Nodes[at].Action == ir.Read && wide(w.few.read(at))
	}
	if !worthwhile {
		return nil
	}
	w.patience = patience + min(int64(len(p.Nodes))*4*millisecond, 5*patience)
	return &fuzzer{walks: w, corpus: newCorpus(p), twins: twinsOf(p), novelty: newNovelty(p), tokens: stringsOf(p), tries: map[outcome]int8{}, queued: map[string]bool{}, tracer: tracer{
		program: p, windows: kwords.NewSet(w.words.K()), steps: 4 * w.freeSteps,
		taints: make([]taint, len(p.Vars)), counts: map[*ir.Expr]int{},
	}}
}

// busy reports whether a test waits to be traced. f may be nil.
func (f *fuzzer) busy() bool {
	return f != nil && (len(f.untraced) > 0 || f.imported < min(len(f.recorder.ledger.Witnesses()), maxImported))
}

// step goes on from a novel state, or traces one test, or tries one mutant.
func (f *fuzzer) step(ctx context.Context) {
	witnesses := f.recorder.ledger.Witnesses()
	for ; f.imported < min(len(witnesses), maxImported); f.imported++ {
		if test, err := f.recorder.program.Decode(witnesses[f.imported]); err == nil {
			f.enqueue(test.Cut(int64(len(test.Stream) + len(test.Cycle))))
		}
	}
	before := f.spent
	switch {
	case f.novelty.spent < f.spent/4:
		f.explore(ctx)
		f.novelty.spent += f.spent - before
	case len(f.corpus.all) > 0 && (len(f.untraced) == 0 || f.mutated < f.spent/4):
		f.mutate(ctx)
		f.mutated += f.spent + f.tracer.work - before
	case len(f.untraced) > 0:
		test := f.untraced[0]
		f.untraced = f.untraced[1:]
		f.turnComparisons(ctx, f.suffixOf(test))
	}
	f.spent, f.tracer.work = f.spent+transitionWork+f.tracer.work, 0
}

func (f *fuzzer) enqueue(test ir.Test) {
	if len(test.Stream) > maxSeedEvents || len(f.queued) > 2*maxImported {
		return
	}
	var key []byte
	for _, v := range slices.Concat(test.Inputs, test.Stream) {
		key = v.AppendKey(key)
	}
	if !f.queued[string(key)] {
		f.queued[string(key)], f.untraced = true, append(f.untraced, test)
	}
}

func (f *fuzzer) suffixOf(test ir.Test) suffix {
	if kept := len(test.Stream) - maxSuffix; kept > 0 {
		if before := (ir.Test{Inputs: test.Inputs, Stream: test.Stream[:kept]}); f.replay(before, nil) == vm.Waiting {
			return suffix{before, f.stepper.State(), test.Stream[kept:]}
		}
	}
	return suffix{values: slices.Concat(test.Inputs, test.Stream)}
}

// turnComparisons traces a test, and tries for the outcomes that no run has had.
func (f *fuzzer) turnComparisons(ctx context.Context, s suffix) {
	var log []comparison
	parent, labels := &sample{suffix: s}, map[lts.Label]int{}
	inner := map[*ir.Expr]bool{}  // tests that fail within a loop, such as those of a CRC's bits
	latest := map[outcome]int{}   // by the outcome that is wanted: its index in log
	checked := map[*ir.Expr]int{} // by checksum: the values taken when it last held
	f.tracer.run(s, probe{label: func(label lts.Label, taken int) { labels[label] = taken }, each: func(c comparison) bool {
		f.tries[outcomeOf(c, c.holds())] = maxTries
		if c.isEquality() && c.equal() && c.taints[0].join(c.taints[1]).count() > 1 {
			if checked[c.site] == 0 {
				parent.checksums = append(parent.checksums, c.site)
			}
			checked[c.site] = c.taken
		}
		parent.note(c, f.random)
		if !c.equal() && c.nth > 1 {
			inner[c.site] = true
		}
		other := outcomeOf(c, !c.holds())
		if i, logged := latest[other]; logged {
			log[i] = c
		} else if f.tries[other] < maxTries {
			latest[other], log = len(log), append(log, c)
		}
		return true
	}})
	parent.checksums = slices.DeleteFunc(parent.checksums, func(site *ir.Expr) bool { return inner[site] })
	parent.ranges = slices.Clone(f.tracer.ranges)
	for _, site := range parent.checksums {
		parent.checkedAt = max(parent.checkedAt, checked[site])
	}
	f.corpus.add(parent, labels)
	for _, c := range slices.Backward(log) {
		other := outcomeOf(c, !c.holds())
		if f.tries[other] >= maxTries || !f.recorder.wanted(ctx) {
			continue
		}
		f.tries[other]++
		if values, turned := f.tracer.turn(s, c); turned {
			f.try(ctx, s.with(values))
			if c.isEquality() && !c.equal() { // as in memcmp, it may be one of many
				f.try(ctx, f.repair(s.with(values), append(slices.Clip(parent.checksums), c.site), parent.trailer()))
			}
		} else if len(parent.checksums) > 0 { // which may have kept the run from the comparison
			for _, guess := range guesses(s.values, c) {
				f.try(ctx, f.repair(s.with(guess), parent.checksums, parent.trailer()))
			}
		}
	}
}

// repair makes the equalities at some sites hold wherever a run comes to them, as far as it can.
// If that makes the last frame longer, the trailer is put after it.
func (f *fuzzer) repair(s suffix, sites []*ir.Expr, trailer []arith.Int) suffix {
	length, failed := len(s.values), map[occurrence]bool{}
	for _, site := range sites {
		sites = append(slices.Clip(sites), f.twins[site]...)
	}
	end := 0 // of the values that the last comparison needed
	for range maxRepairs {
		var broken *comparison
		padding := maxPadding
		if end >= length-len(trailer) {
			padding = 0 // only one frame is completed
		}
		padded := f.tracer.run(s, probe{sites: sites, padding: padding, each: func(c comparison) bool {
			if !c.equal() && !failed[c.occurrence] {
				broken = &c
			}
			return broken == nil
		}})
		if broken == nil {
			break
		}
		failed[broken.occurrence] = true // so each is tried once
		if values, turned := f.tracer.turn(s.with(padded), *broken); turned {
			s, end = s.with(values), broken.taken
		}
	}
	if end > 0 && len(s.values)-end < len(trailer) {
		return s.with(slices.Concat(s.values[:end], trailer))
	}
	return s
}

// try plays a test, and has it traced.
func (f *fuzzer) try(ctx context.Context, s suffix) {
	if f.tracer.program.Accepts(s.test(f.tracer.program).Inputs) {
		test, _ := f.play(ctx, s, 0)
		f.enqueue(test)
	}
}

// play runs a test on the machine, and then so many random events. Its own are brought into range, since
// they may have moved to other reads. It returns what ran, and whether that came to a novel state.
func (f *fuzzer) play(ctx context.Context, s suffix, more int) (test ir.Test, novel bool) {
	p, known := f.tracer.program, f.words.NumIDs()
	test = s.test(p)
	events := test.Stream
	if test.Stream = nil; !p.Accepts(test.Inputs) {
		return test, false
	}
	for stop := f.replay(test, nil); ; stop = f.run(f.freeSteps) {
		// A new word is submitted at once: later it may lie in a cycle, which would be cut out.
		f.check(ctx, test, stop, known)
		known = f.words.NumIDs()
		var event arith.Int
		switch taken := len(test.Stream); {
		case stop != vm.Waiting || taken == len(events)+more:
			return test, stop == vm.Waiting && f.note(test)
		case taken < len(events):
			event = p.Nodes[f.stepper.At()].Range.Wrap(events[taken])
		default:
			event = f.event()
		}
		test.Stream = append(test.Stream, event)
		f.stepper.Feed(event)
	}
}
