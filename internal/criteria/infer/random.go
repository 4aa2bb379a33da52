package infer

import (
	"math/rand/v2"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// The longest random stream has twice the events of the suite's longest, within these bounds.
const minLongest, maxLongest = 30, 200

// sampler draws tests that a program takes. As the paper suggests, some values
// are boundaries: the ends of a range, and the constants of the two programs,
// each also plus and minus one.
type sampler struct {
	*rand.Rand
	program    *ir.Program
	boundaries []arith.Int
	stepper    *vm.Stepper // nil if the program reads nothing
	longest    int
	steps      int64
}

func newSampler(seed uint64, p, other *ir.Program, suite []lts.Run, steps int64) *sampler {
	s := &sampler{Rand: rand.New(rand.NewPCG(seed, 0)), program: p, longest: minLongest, steps: steps}
	if slices.ContainsFunc(p.Nodes, func(n ir.Node) bool { return n.Action == ir.Read }) {
		s.stepper = vm.Compile(p).NewStepper(kwords.NewSet(0))
	}
	for _, run := range suite {
		s.longest = max(s.longest, min(2*run.Test.NumEvents(), maxLongest))
	}
	for _, n := range slices.Concat(p.Nodes, other.Nodes) {
		for e := range n.Expr.All() {
			if e.Op == ir.Const {
				s.boundaries = append(s.boundaries, e.Value, e.Value.Neg())
			}
		}
	}
	slices.SortFunc(s.boundaries, arith.Int.Cmp)
	s.boundaries = slices.CompactFunc(s.boundaries, func(a, b arith.Int) bool { return a.Cmp(b) == 0 })
	return s
}

// next runs the program as it draws, so that each event is in the range of the read that takes it.
func (s *sampler) next() (test ir.Test) {
	for _, input := range s.program.Inputs {
		test.Inputs = append(test.Inputs, s.value(input.Range))
	}
	if s.stepper == nil {
		return test
	}
	length := 1 + s.IntN(s.longest)
	s.stepper.Start(test.Inputs)
	for len(test.Stream) < length && s.stepper.Steps() < s.steps && s.stepper.Advance(s.steps-s.stepper.Steps()) == vm.Waiting {
		event := s.value(s.program.Nodes[s.stepper.At()].Range)
		test.Stream = append(test.Stream, event)
		s.stepper.Feed(event)
	}
	return test
}

func (s *sampler) value(r arith.Range) arith.Int {
	if s.IntN(4) == 0 {
		candidates := s.boundaries
		if r.Bounded && s.IntN(3) == 0 {
			candidates = []arith.Int{r.Lo, r.Hi}
		}
		if len(candidates) > 0 {
			if v := candidates[s.IntN(len(candidates))].Add(arith.Of(s.Int64N(3) - 1)); r.Contains(v) {
				return v
			}
		}
	}
	if r.Bounded {
		wide := arith.Of(s.Int64()).Lsh(63).Add(arith.Of(s.Int64()))
		return r.Lo.Add(wide.Mod(r.Size()))
	}
	// Any integer: mostly a small one, since it may count the turns of a loop.
	reach := int64(2) << s.IntN(10)
	return arith.Of(s.Int64N(2*reach+1) - reach)
}
