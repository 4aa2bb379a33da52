package vm

import (
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
)

// lasso is the shape of an endless run, in steps: a stem, and then the same turn for ever.
type lasso struct {
	stem, period int64
	reason       string
}

func (l lasso) end() int64 { return l.stem + l.period }

// checkpoints are fingerprints of states, spread evenly over the run so far.
//
// If the run has repeated a state, its next steps retrace earlier ones, and so
// come to a checkpoint within the longest gap between two. This is Shanks's baby
// steps and giant steps. Unlike Brent's method it adds nothing to the compiled
// code, and finds a repeat just before the bound without running on for long.
type checkpoints struct {
	marks   []checkpoint
	spacing int64
}

type checkpoint struct {
	step        int64
	fingerprint uint64
}

// maxCheckpoints trades memory against the share of steps that looking ahead takes.
const maxCheckpoints = 2048

func newCheckpoints(variables int) *checkpoints {
	return &checkpoints{spacing: int64(max(firstCheck/2, variables))} // a fingerprint reads every variable
}

func (l *checkpoints) add(c *core) {
	if len(l.marks) == maxCheckpoints {
		for i := range maxCheckpoints / 2 {
			l.marks[i] = l.marks[2*i]
		}
		l.marks, l.spacing = l.marks[:maxCheckpoints/2], 2*l.spacing
	}
	l.marks = append(l.marks, checkpoint{c.steps, c.hashVariables() + c.hashControl()})
}

// index returns the last step of each fingerprint, and the longest gap.
func (l *checkpoints) index() (steps map[uint64]int64, gap int64) {
	steps = make(map[uint64]int64, len(l.marks))
	for i, mark := range l.marks {
		steps[mark.fingerprint] = mark.step
		gap = max(gap, mark.step-l.marks[max(i-1, 0)].step)
	}
	return steps, gap
}

// The steps that are looked at for a turn to prove, which must show twice in
// them, are a share of the steps so far within these bounds.
const minLookahead, maxLookahead = 128, 1 << 16

// findLasso looks ahead of c, which is at the last checkpoint, for a sign that the run is endless.
func (r *runner) findLasso(c *core, marks *checkpoints) (lasso, bool) {
	earlier, gap := marks.index()
	lookahead := int64(0)
	if r.prove != nil {
		lookahead = min(max(minLookahead, min(c.steps/2, 4096), c.steps/1024), maxLookahead)
	}
	var moves []move
	ahead := c.fork(r.noWords())
	for sum := ahead.hashVariables(); ahead.steps < c.steps+max(gap, lookahead); {
		if !ahead.goesOn() || ahead.node().Action == ir.Read && ahead.position < r.tape.stream {
			return lasso{}, false // each value of the stream is read only once
		}
		if int64(len(moves)) < lookahead {
			moves = append(moves, move{ahead.plain.At, ahead.position})
		}
		if sum += ahead.stepAndRehash(); ahead.stop != Paused {
			break
		}
		if step, met := earlier[sum+ahead.hashControl()]; met {
			if l, ok := r.firstRepeat(ahead, ahead.steps-step); ok {
				return l, l.end() <= r.bound
			}
		}
	}
	if ahead.stop != Paused && ahead.stop != TooBig {
		return lasso{}, false
	}
	return r.proveTurn(c, moves)
}

// firstRepeat returns the tightest lasso of a run, if c does come back to its state after so many steps.
func (r *runner) firstRepeat(c *core, period int64) (lasso, bool) {
	later := func(c *core, steps int64) *core {
		ahead := c.fork(r.noWords())
		ahead.runTo(c.steps + steps)
		return ahead
	}
	if !later(c, period).sameState(c) {
		return lasso{}, false
	}
	// The shortest period divides every other.
	for prime, rest := int64(2), period; rest > 1; prime++ {
		if prime*prime > rest {
			prime = rest
		}
		for repeats := true; rest%prime == 0; rest /= prime {
			if repeats = repeats && later(c, period/prime).sameState(c); repeats {
				period /= prime
			}
		}
	}
	// States that are a period apart differ up to the stem and agree from there on.
	behind := r.begin(r.noWords())
	ahead, stem := later(behind, period), c.steps
	if behind.sameState(ahead) {
		stem = 0
	}
	for stem-behind.steps > 1 && r.ctx.Err() == nil {
		half := (stem - behind.steps) / 2
		if b, a := later(behind, half), later(ahead, half); b.sameState(a) {
			stem = b.steps
		} else {
			behind, ahead = b, a
		}
	}
	first := "at the start"
	if stem > 0 {
		first = "after step " + text.Number(stem)
	}
	reason := fmt.Sprintf("the state after step %s is the same as %s", text.Number(stem+period), first)
	return lasso{stem, period, reason}, r.ctx.Err() == nil
}

func (c *core) sameState(other *core) bool {
	count := len(c.program.Vars)
	if c.stop != Paused || other.stop != Paused || c.plain.At != other.plain.At || c.position != other.position ||
		c.wide != other.wide || !slices.Equal(c.registers[:count], other.registers[:count]) {
		return false
	}
	for v := range ir.VarID(count) {
		if c.isWide(v) != other.isWide(v) || c.isWide(v) && c.plain.Values[v].Cmp(other.plain.Values[v]) != 0 {
			return false
		}
	}
	return true
}

// stepAndRehash takes a step and returns what that adds to hashVariables.
func (c *core) stepAndRehash() uint64 {
	v, writes := c.target(c.node())
	if !writes {
		c.step()
		return 0
	}
	before := c.hashVariable(v)
	c.step()
	return c.hashVariable(v) - before
}

func (c *core) hashControl() uint64 { return mix(^uint64(c.plain.At), uint64(c.position)) }

func (c *core) hashVariables() (sum uint64) {
	for v := range ir.VarID(len(c.program.Vars)) {
		sum += c.hashVariable(v)
	}
	return sum
}

func (c *core) hashVariable(v ir.VarID) uint64 {
	hash := mix(uint64(v), uint64(c.registers[v]))
	if c.isWide(v) {
		value := c.plain.Values[v].Big()
		for _, word := range value.Bits() {
			hash = (hash>>32 ^ hash ^ uint64(word)) * golden
		}
		hash = mix(hash, uint64(value.Sign()))
	}
	return hash
}

const golden = 0x9e3779b97f4a7c15

func mix(a, b uint64) uint64 {
	x := (a+1)*golden ^ b
	for range 3 {
		x = (x ^ x>>32) * golden
	}
	return x ^ x>>32
}
