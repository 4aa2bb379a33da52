package infer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/limit"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const (
	// defaultRandom is how many random tests a comparison makes, unless the suite has more.
	defaultRandom = 1000
	// randomSteps bounds a random test, so that a thousand slow ones take seconds at the most.
	randomSteps = 50_000
	// Of so many differences, which are costly to shrink, a report has the smallest few.
	maxShrunk, maxShown = 24, 5
)

// compareAll makes the comparisons of a round. They share one timeout.
func (j *judge) compareAll(ctx context.Context, r *Round, runs []lts.Run) {
	type task struct {
		result **Comparison
		comparer
	}
	var tasks []task
	if j.spec != nil && j.conformance == nil {
		tasks = append(tasks, task{&j.conformance, comparer{first: j.spec, second: j.program.Program}})
	}
	if r.Inferred != nil {
		// Without a specification a fault is the only sign of a mistake, unless the tests ask for one.
		faultIsWrong := j.spec == nil && !slices.ContainsFunc(runs, func(run lts.Run) bool { return run.End == lts.Faulted })
		tasks = append(tasks, task{&r.WithProgram, comparer{first: j.program, second: r.Inferred.lowered, faultIsWrong: faultIsWrong}})
	}
	if r.Inferred != nil && j.spec != nil {
		tasks = append(tasks, task{&r.WithSpecification, comparer{first: j.spec, second: r.Inferred.lowered}})
	}
	deadline := time.Now().Add(limit.Share(j.Timeout, j.Deadline))
	for i, t := range tasks {
		j.Progress("comparing " + t.second.Name + " with " + t.first.Name)
		t.judge, t.ctx, t.suite = j, ctx, runs
		t.pair, _ = equiv.NewPair(t.first.Program, t.second) // all three have the same inputs
		*t.result = t.compare(time.Until(deadline) / time.Duration(len(tasks)-i))
		r.Faults = append(r.Faults, t.faults...)
	}
	r.Conformance = j.conformance
	r.Faults = append(r.Faults, r.Conformance.differences()...)
}

// comparer holds a second program against a first, on the tests that the first takes.
type comparer struct {
	*judge
	ctx          context.Context
	first        *compared
	second       *ir.Program
	pair         *equiv.Pair
	suite        []lts.Run
	faultIsWrong bool
	faults       []Difference // of the first, if faultIsWrong
}

// compare tries random tests first, as they find several differences at little
// cost. It then looks for a proof, or for a difference that chance has missed.
func (c *comparer) compare(timeout time.Duration) *Comparison {
	timed, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	if c.Random == 0 {
		timeout /= 2 // the rest is for the proof
	}
	agreed, differing := c.sample(timeout)
	result := &Comparison{Result: Unknown, RandomTests: agreed, Reason: "no proof was asked for"}
	if len(differing) == 0 && c.Random == 0 {
		// The only error is for a missing solver, which newCompared has ruled out.
		decided, _ := c.pair.Decide(timed, equiv.Options{Steps: c.Steps, Memory: c.Memory, Solver: c.Solver})
		switch result.Reason = decided.Reason; decided.Verdict {
		case equiv.Equivalent:
			return &Comparison{Result: Equivalent, RandomTests: agreed}
		case equiv.Differs:
			differing = append(differing, decided)
		case equiv.Unknown:
			c.timedOut = c.timedOut || timed.Err() != nil
		}
	}
	switch {
	case len(differing) > 0:
		result.Result, result.Reason, result.Differences = Differs, "", c.smallest(differing)
	case c.ctx.Err() != nil:
		result.Reason = "it was interrupted"
	case agreed >= max(len(c.suite), 1):
		result.Result = Agrees
	default:
		result.Reason += ", and only " + text.Count(agreed, "random test") + " came to an end"
	}
	return result
}

// sample counts the random tests on which the programs agree, and returns some
// on which they differ. A test that reaches a limit is neither.
func (c *comparer) sample(timeout time.Duration) (agreed int, differing []equiv.Result) {
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	wanted := max(cmp.Or(c.Random, defaultRandom), len(c.suite))
	steps := min(c.Steps, randomSteps)
	for _, run := range c.suite {
		steps = max(steps, min(2*run.Steps, c.Steps))
	}
	tests := newSampler(c.Seed, c.first.Program, c.second, c.suite, steps)
	known := map[string]equiv.Verdict{}
	kept := map[bool]int{} // by whether the first faults
	for settled, draws := 0, 0; settled < wanted && draws < 2*wanted && ctx.Err() == nil; draws++ {
		test := tests.next()
		key := c.first.Encode(test).String()
		if known[key] == "" {
			result := c.pair.Run(ctx, test, steps)
			if known[key] = result.Verdict; result.Verdict == equiv.Differs {
				if faults := c.fault(test) != ""; kept[faults] < maxShrunk || len(test.Stream) == 0 {
					kept[faults], differing = kept[faults]+1, append(differing, result)
				}
			}
		}
		if known[key] == equiv.Equivalent {
			agreed++
		}
		if known[key] != equiv.Unknown {
			settled++
		}
	}
	c.timedOut = c.timedOut || ctx.Err() != nil
	return agreed, differing
}

// fault says why the first program faults on a test, if it does and should not.
func (c *comparer) fault(test ir.Test) string {
	if !c.faultIsWrong {
		return ""
	}
	run := c.first.run(c.ctx, c.first.Encode(test), c.Steps)
	if run.End != lts.Faulted {
		return ""
	}
	return run.At.String() + ": " + run.Reason
}

// smallest shrinks the differences and returns the smallest few. It notes the faults among them.
func (c *comparer) smallest(differing []equiv.Result) (shown []Difference) {
	for i := range differing {
		differing[i] = c.shrink(differing[i])
	}
	slices.SortFunc(differing, func(a, b equiv.Result) int { return compareTests(a.Test, b.Test) })
	for _, d := range slices.CompactFunc(differing, func(a, b equiv.Result) bool { return compareTests(a.Test, b.Test) == 0 }) {
		test := c.first.Encode(d.Test)
		if len(shown) < maxShown {
			shown = append(shown, Difference{test, d.Reason})
		}
		if why := c.fault(d.Test); why != "" && !slices.ContainsFunc(c.faults, func(f Difference) bool { return f.Reason == why }) {
			c.faults = append(c.faults, Difference{test, why})
		}
	}
	return shown
}

// shrink drops pieces of the stream, ever shorter ones, as long as the
// programs still differ and a fault stays one.
func (c *comparer) shrink(d equiv.Result) equiv.Result {
	const maxWork = 1 << 17 // in events
	faults, steps, work := c.fault(d.Test) != "", min(c.Steps, randomSteps), 0
	for width := len(d.Test.Stream); width > 0; {
		length := len(d.Test.Stream)
		for end := length; end >= width && work < maxWork && c.ctx.Err() == nil; end -= width {
			test := d.Test
			test.Stream = slices.Concat(test.Stream[:end-width], test.Stream[end:])
			work += 1 + len(test.Stream)
			if run := c.first.run(c.ctx, c.first.Encode(test), steps); run.Rejected || faults && run.End != lts.Faulted {
				continue
			}
			if shorter := c.pair.Run(c.ctx, test, steps); shorter.Verdict == equiv.Differs {
				d = shorter
			}
		}
		if len(d.Test.Stream) == length {
			width /= 2
		}
	}
	return d
}

// compareTests puts short tests first, and then those with small numbers.
func compareTests(a, b ir.Test) int {
	x, y := slices.Concat(a.Inputs, a.Stream, a.Cycle), slices.Concat(b.Inputs, b.Stream, b.Cycle)
	return cmp.Or(len(x)-len(y), magnitude(x).Cmp(magnitude(y)), compareInputs(x, y), len(a.Cycle)-len(b.Cycle))
}

func magnitude(values []arith.Int) (sum arith.Int) {
	for _, v := range values {
		sum = sum.Add(v.Mul(arith.Of(int64(v.Sign()))))
	}
	return sum
}
