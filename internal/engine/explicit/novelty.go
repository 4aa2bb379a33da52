package explicit

import (
	"context"
	"math"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// novelty is novelty search: it keeps each state at a read that gives some
// variable a value beyond all before, or a small one that it never had. A buffer
// that fills or a counter that climbs shows no new word on the way, and this rewards each step.
type novelty struct {
	scalars []record
	kept    map[lts.Node][]*record // by read: those that the machine keeps there
	archive []novel
	spent   int64
}

// record is the values that a variable has had.
type record struct {
	v           ir.VarID
	least, most int64
	small       uint64 // a bit for each value below maxSmall
	// novel indexes the archive: the latest states that were novel by this variable.
	novel []int32
}

// novel is a state with a test that comes to it.
type novel struct {
	ir.Test
	state  []byte
	window kwords.ID
}

const (
	maxSmall = 20
	// maxArchive bounds the states that are kept, and maxRecent those that one variable points to.
	maxArchive, maxRecent = 1 << 14, 8
	// maxScalarArray is the longest array whose elements are watched. Longer ones mostly hold data.
	maxScalarArray = 4
)

func newNovelty(p *ir.Program) *novelty {
	written := make([]bool, len(p.Vars))
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.Action == ir.Assign || n.Action == ir.Store && n.Len <= maxScalarArray {
			for v := range ir.VarID(max(n.Len, 1)) {
				written[n.Var+v] = true
			}
		}
	}
	n := &novelty{kept: map[lts.Node][]*record{}}
	for v := range ir.VarID(len(p.Vars)) {
		if written[v] {
			n.scalars = append(n.scalars, record{v: v, least: math.MaxInt64, most: math.MinInt64})
		}
	}
	return n
}

// note keeps the state at which a test has left the stepper, if that is novel.
func (f *fuzzer) note(test ir.Test) (kept bool) {
	n, at := f.novelty, f.stepper.At()
	if f.tracer.program.Nodes[at].Action != ir.Read || len(test.Stream) > maxSeedEvents || len(n.archive) == maxArchive {
		return false
	}
	records, listed := n.kept[at]
	for i := 0; i < len(n.scalars) && !listed; i++ {
		if f.few.machine.Keeps(at, n.scalars[i].v) {
			records = append(records, &n.scalars[i])
		}
	}
	n.kept[at], f.spent = records, f.spent+int64(transitionWork/4+2*len(records))
	for _, r := range records {
		x, has := f.stepper.Small(r.v)
		var bit uint64
		if uint64(x) < maxSmall {
			bit = 1 << x
		}
		if !has || r.least <= x && x <= r.most && r.small&bit == bit {
			continue
		}
		r.least, r.most, r.small, kept = min(r.least, x), max(r.most, x), r.small|bit, true
		r.novel = append(r.novel[max(0, len(r.novel)+1-maxRecent):], int32(len(n.archive)))
	}
	if kept {
		test.Stream = slices.Clip(slices.Clone(test.Stream))
		n.archive = append(n.archive, novel{test, f.stepper.Save(nil), f.stepper.Window()})
	}
	return kept
}

// explore goes on from a novel state, of a variable chosen at random, by a few
// events. They are random, or a string of the program, or the last ones again.
func (f *fuzzer) explore(ctx context.Context) {
	r, n := f.random, f.novelty
	var test ir.Test
	var recent []int32
	for try := 0; try < 8 && len(recent) == 0 && len(n.scalars) > 0; try++ {
		recent = n.scalars[r.IntN(len(n.scalars))].novel
	}
	if len(recent) > 0 && r.IntN(16) > 0 {
		from := n.archive[recent[len(recent)-1-r.IntN(1+r.IntN(len(recent)))]]
		f.stepper.Restore(from.state, from.window)
		test, f.spent = from.Test, f.spent+int64(transitionWork+len(from.state)+len(from.Stream)/4)
	} else {
		known := f.words.NumIDs()
		test = f.seed()
		stop := f.replay(test, nil)
		if f.check(ctx, test, stop, known); stop != vm.Waiting {
			return
		}
	}
	var planned []arith.Int
	novel := false
	for left := 1 + r.IntN(2<<r.IntN(6)); left > 0 || len(planned) > 0; left-- {
		switch kind := r.IntN(8); {
		case len(planned) > 0:
		case kind == 0 && len(f.tokens) > 0:
			planned = f.tokens[r.IntN(len(f.tokens))]
		case kind <= 2 && len(test.Stream) > 0:
			planned = slices.Clone(test.Stream[len(test.Stream)-1-r.IntN(min(len(test.Stream), 1<<r.IntN(6))):])
		default:
			planned = []arith.Int{f.event()}
		}
		known, event := f.words.NumIDs(), f.tracer.program.Nodes[f.stepper.At()].Range.Wrap(planned[0])
		planned, test.Stream = planned[1:], append(test.Stream, event)
		f.stepper.Feed(event)
		stop := f.run(f.freeSteps)
		if f.check(ctx, test, stop, known); stop != vm.Waiting {
			return
		}
		novel = f.note(test) || novel
	}
	if novel && len(f.untraced) < maxRecent {
		f.enqueue(test)
	}
}
