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
	tracer   tracer
	imported int // of the ledger's witnesses
	untraced []ir.Test
	queued   map[string]bool
	corpus   []sample
	checked  []sample // those of the corpus that pass a checksum
	novelty  *novelty
	tokens   [][]arith.Int
	// tries counts the attempts at an outcome, and is maxTries once it has been seen.
	tries map[outcome]int8
}

// sample is a test that has been traced.
type sample struct {
	suffix
	ranges    []arith.Range
	checksums []*ir.Expr // equalities that held, and depend on several values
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
	// maxImported bounds the witnesses that are traced, and maxSampleBytes the states that they keep.
	maxImported, maxSampleBytes = 1 << 13, 1 << 25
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
	return &fuzzer{walks: w, novelty: newNovelty(p), tokens: stringsOf(p), tries: map[outcome]int8{}, queued: map[string]bool{}, tracer: tracer{
		program: p, windows: kwords.NewSet(w.words.K()), steps: 4 * w.freeSteps,
		taints: make([]taint, len(p.Vars)), counts: map[*ir.Expr]int{},
	}}
}

// busy reports whether a test waits to be traced. f may be nil.
func (f *fuzzer) busy() bool {
	return f != nil && (len(f.untraced) > 0 || f.imported < min(len(f.recorder.ledger.Witnesses()), maxImported))
}

// step goes on from a novel state, or traces one test or, if none waits, tries one mutant.
func (f *fuzzer) step(ctx context.Context) {
	witnesses := f.recorder.ledger.Witnesses()
	for ; f.imported < min(len(witnesses), maxImported); f.imported++ {
		if test, err := f.recorder.program.Decode(witnesses[f.imported]); err == nil {
			f.enqueue(test.Cut(int64(len(test.Stream) + len(test.Cycle))))
		}
	}
	switch {
	case f.novelty.spent < f.spent/3:
		before := f.spent
		f.explore(ctx)
		f.novelty.spent += f.spent - before
	case len(f.untraced) > 0:
		test := f.untraced[0]
		f.untraced = f.untraced[1:]
		f.turnComparisons(ctx, f.suffixOf(test))
	case len(f.corpus) > 0:
		f.mutate(ctx)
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
	parent := sample{suffix: s}
	inner := map[*ir.Expr]bool{} // tests that fail within a loop, such as those of a CRC's bits
	latest := map[outcome]int{}  // by the outcome that is wanted: its index in log
	f.tracer.run(s, 0, func(c comparison) bool {
		f.tries[outcomeOf(c, c.holds())] = maxTries
		if c.isEquality() && c.equal() && c.taints[0].join(c.taints[1]).count() > 1 && !slices.Contains(parent.checksums, c.site) {
			parent.checksums = append(parent.checksums, c.site)
		}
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
	})
	parent.checksums = slices.DeleteFunc(parent.checksums, func(site *ir.Expr) bool { return inner[site] })
	parent.ranges = slices.Clone(f.tracer.ranges)
	f.keep(parent)
	for _, c := range slices.Backward(log) {
		other := outcomeOf(c, !c.holds())
		if f.tries[other] >= maxTries || !f.recorder.wanted(ctx) {
			continue
		}
		f.tries[other]++
		if values, turned := f.tracer.turn(s, c); turned {
			f.try(ctx, s.with(values), true)
			if c.isEquality() && !c.equal() { // as in memcmp, it may be one of many
				f.try(ctx, f.repair(s.with(values), append(slices.Clip(parent.checksums), c.site)), true)
			}
		} else if len(parent.checksums) > 0 { // which may have kept the run from the comparison
			for _, guess := range guesses(s.values, c) {
				f.try(ctx, f.repair(s.with(guess), parent.checksums), true)
			}
		}
	}
}

func (f *fuzzer) keep(s sample) {
	room := maxSampleBytes / (16*len(f.tracer.program.Vars) + 64*maxSuffix)
	if len(s.ranges) == 0 {
		return
	}
	if f.corpus = append(f.corpus[max(0, len(f.corpus)-room):], s); len(s.checksums) > 0 {
		f.checked = append(f.checked[max(0, len(f.checked)-room):], s)
	}
}

// repair makes the equalities at some sites hold wherever a run comes to them, as far as it can.
func (f *fuzzer) repair(s suffix, sites []*ir.Expr) suffix {
	length, failed := len(s.values), map[occurrence]bool{}
	for range maxRepairs {
		var broken *comparison
		padded := f.tracer.run(s, maxPadding, func(c comparison) bool {
			if !c.equal() && slices.Contains(sites, c.site) && !failed[c.occurrence] {
				broken = &c
			}
			return broken == nil && (c.taken <= len(s.values) || len(s.values) == length) // only one frame is completed
		})
		if broken == nil {
			break
		}
		failed[broken.occurrence] = true // so each is tried once
		if values, turned := f.tracer.turn(s.with(padded), *broken); turned {
			s = s.with(values)
		}
	}
	return s
}

// try runs a test on the machine, and submits it if it has a new word. It is traced if it comes to a novel state, or if asked.
func (f *fuzzer) try(ctx context.Context, s suffix, trace bool) {
	test, known := s.test(f.tracer.program), f.words.NumIDs()
	if !f.tracer.program.Accepts(test.Inputs) {
		return
	}
	stop := f.replay(test, nil)
	test.Stream = slices.Clip(test.Stream[:f.stepper.Reads()])
	if f.check(ctx, test, stop, known); stop == vm.Waiting && f.note(test) || trace {
		f.enqueue(test)
	}
}
