package vm

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Stop says why a run is not going on.
type Stop uint8

// The stops.
const (
	Paused      Stop = iota // it took the steps that it was asked to, and can go on
	Waiting                 // it is at a read, and has no event
	Terminated              // its words are padded
	Faulted                 // its words are padded, unless the failure has no label
	TooBig                  // an integer passed the limit on its size
	Rejected                // the event is outside the range of the read
	Interrupted             // the context ended
)

// tape is the events on offer: a stream, and then a cycle.
type tape struct {
	events []arith.Int
	small  []int64 // each event as a register holds it
	stream int     // where the cycle starts
}

func newTape(test ir.Test) tape {
	t := tape{events: slices.Concat(test.Stream, test.Cycle), stream: len(test.Stream)}
	t.small = make([]int64, len(t.events))
	for i, event := range t.events {
		t.small[i] = toRegister(event)
	}
	return t
}

// core is one run under way.
type core struct {
	*Machine
	ctx     context.Context
	table   *table
	maxBits int // if not 0, a limit on integers below that of package arith

	registers []int64
	// plain holds the point of control, and the variables whose register is
	// absent. Its other variables are stale, except while step needs them.
	plain    ir.State
	wide     int // how many variables have a value that is not small
	tape     tape
	position int // on the tape
	window   kwords.ID
	row      *row // of the block under way, or of an earlier one
	began    *row // where the last runCompiled did, as a search's steps from one state all do

	stop    Stop
	failure ir.Failure

	steps, slowSteps, reads, outputs int64
	chainSteps                       int64 // those of ways through a chain, whether looked up or taken
	lastNewWordAt                    int64

	output      []lts.Value
	keepOutputs int64
	path        []lts.Label
	keepLabels  int

	_ cpu.CacheLinePad // the next in memory may be another core's
}

func (m *Machine) newCore(ctx context.Context, t *table) *core {
	count := len(m.program.Vars)
	return &core{
		Machine: m, ctx: ctx, table: t, registers: slices.Clone(m.registers),
		plain: ir.State{Values: make([]arith.Int, count), Has: make([]bool, count)},
	}
}

// forget gives each variable its first value if that is small, and otherwise none.
func (c *core) forget() {
	copy(c.registers, c.Machine.registers)
	clear(c.plain.Has)
	c.wide = 0
}

// start puts a core that is new, or has forgotten, into the first state.
func (c *core) start(inputs []arith.Int) {
	c.plain.At = c.program.Entry
	for _, v := range c.widePresets {
		c.set(v, c.program.Vars[v].Initial)
	}
	for i, input := range c.program.Inputs {
		c.set(input.Var, inputs[i])
	}
}

// fork returns a core in the same state that keeps no output and no path.
func (c *core) fork(t *table) *core {
	return &core{
		Machine: c.Machine, ctx: c.ctx, table: t,
		registers: slices.Clone(c.registers), plain: *c.plain.Clone(), wide: c.wide,
		tape: c.tape, position: c.position, stop: c.stop, steps: c.steps,
	}
}

func (c *core) isWide(v ir.VarID) bool { return c.registers[v] == absent && c.plain.Has[v] }

func (c *core) set(v ir.VarID, value arith.Int) {
	if c.isWide(v) {
		c.wide--
	}
	c.put(v, value)
}

// put sets a variable that is not counted among the wide ones.
func (c *core) put(v ir.VarID, value arith.Int) {
	if c.registers[v] = toRegister(value); c.registers[v] == absent {
		c.plain.Set(v, value)
		c.wide++
	}
}

// state returns a copy of the state in its plain form.
func (c *core) state() *ir.State {
	for v := range c.program.Vars {
		c.expose(ir.VarID(v))
	}
	return c.plain.Clone()
}

// consume moves past an event.
func (c *core) consume() {
	c.reads++
	if c.position++; c.position == len(c.tape.small) {
		c.position = c.tape.stream
	}
}

// maxFuel bounds the steps between two looks at the context.
const maxFuel = 1 << 20

// runTo runs until exactly this many steps have been taken, or the run stops.
func (c *core) runTo(steps int64) { c.advance(steps, steps) }

// advance runs until the run stops or has taken enough steps. It may finish
// the block or chain that it is in, but never takes more than most.
func (c *core) advance(enough, most int64) {
	for enough = min(enough, most); c.stop == Paused && c.goesOn() && c.steps < enough; {
		if until := min(enough, most-maxBlock, c.steps+maxFuel); c.wide == 0 && c.steps < until {
			if !c.runCompiled(until, most-maxBlock) && c.goesOn() {
				c.step()
			}
		} else {
			c.step()
		}
	}
}

// goesOn reports whether there is a next step, and otherwise notes why not.
func (c *core) goesOn() bool {
	switch {
	case c.stop != Paused:
	case c.plain.At == lts.Exit:
		c.stop = Terminated
		c.pad()
	case c.position == len(c.tape.events) && c.node().Action == ir.Read:
		c.stop = Waiting
	case c.ctx.Err() != nil:
		c.stop = Interrupted
	}
	return c.stop == Paused
}

func (c *core) node() *ir.Node { return &c.program.Nodes[c.plain.At] }

// runCompiled runs compiled code up to the first probe at or after a step, and
// reports whether it got there or waits. If not, it is at the node that gave up. In a
// chain it goes on up to the latest step, or no long way would ever be looked up.
func (c *core) runCompiled(until, latest int64) bool {
	if here := (origin{c.plain.At, c.window}); c.began == nil || c.began.origin != here {
		c.began = c.table.row(here)
	}
	c.row = c.began
	var way shortcut // through the chain under way; its steps are those before it
	limit := until
	for in := c.entries[c.plain.At]; ; in = in.next {
		fuel, left := c.fuel(limit), int64(0)
		in, left = execute(0, in, 0, fuel, c.row, c.file(), c)
		c.steps += fuel - left
		c.plain.At, c.window = c.row.at, c.row.window
		//exhaustive:ignore // any other has given up
		switch in.op {
		case opPrint:
			c.print(arith.Of(c.registers[in.x]))
		case opProbe:
			if c.cross(in); c.steps >= limit {
				return true
			}
		case opChain:
			way = shortcut{from: c.row, classes: c.chains[in.k].classes(c.registers), steps: c.steps}
			if known := c.table.shortcuts.find(way.from, way.classes); known != nil && known.steps <= c.fuel(latest) {
				c.row, c.steps, c.chainSteps = known.to, c.steps+known.steps, c.chainSteps+known.steps
				in, way.from = known.end, nil
			} else {
				limit = latest
			}
		case opChainEnd:
			if limit = until; way.from != nil {
				way.to, way.end, way.steps = c.row, in, c.steps-way.steps
				c.table.shortcuts.add(way)
				c.chainSteps, way.from = c.chainSteps+way.steps, nil
			}
		default:
			if in.op == opRead && c.plain.At == in.node && c.position == len(c.tape.small) {
				c.stop = Waiting
				return true
			}
			for c.plain.At != in.node {
				c.pass(true)
			}
			return false
		}
	}
}

// fuel returns the steps that may go by unseen before a limit.
func (c *core) fuel(limit int64) int64 {
	if len(c.path) < c.keepLabels {
		return 0
	}
	return max(0, limit-1-c.steps)
}

// cross accounts for the block that a probe ends.
func (c *core) cross(probe *instr) {
	cell, before := &c.row.cells[probe.k&1], c.steps
	fresh := cell.to == nil
	if fresh || len(c.path) < c.keepLabels {
		if probe.k == toBreak {
			c.pass(fresh) // the block may have begun at the same node
		}
		for c.plain.At != probe.node {
			c.pass(fresh)
		}
		if n := c.node(); probe.k == toNext {
			c.pass(fresh)
		} else if probe.k == toElse {
			c.plain.At = n.Else
			c.emit(n.ElseLabel, fresh)
		}
	}
	if fresh {
		cell.to, cell.steps = c.table.row(origin{c.plain.At, c.window}), c.steps-before
	}
	c.row, c.steps = cell.to, before+cell.steps
	c.plain.At, c.window = c.row.at, c.row.window
}

// pass accounts for a step to the next node that compiled code has taken.
func (c *core) pass(slide bool) {
	n := c.node()
	c.plain.At = n.Next
	c.emit(n.Label, slide)
}

// emit counts a step and its label.
func (c *core) emit(label lts.Label, slide bool) {
	c.steps++
	if label == lts.Silent {
		return
	}
	if len(c.path) < c.keepLabels {
		c.path = append(c.path, label)
	}
	if slide {
		words := c.table.words
		known := words.NumIDs()
		if c.window = words.Slide(c.window, label); words.NumIDs() > known {
			c.arrived()
		}
	}
}

func (c *core) pad() {
	words := c.table.words
	known := words.NumIDs()
	if words.Pad(c.window); words.NumIDs() > known {
		c.arrived()
	}
}

// arrived notes that this step has shown a new word.
func (c *core) arrived() {
	if c.lastNewWordAt = c.steps; c.table.stamped {
		c.table.words.Stamp(c.steps)
	}
}

func (c *core) print(value arith.Int) {
	if c.outputs++; c.outputs <= c.keepOutputs {
		c.output = append(c.output, c.program.Spell(value))
	}
}

// step takes the next step, which there must be, by the reference step.
func (c *core) step() {
	n := c.node()
	var event arith.Int
	if n.Action == ir.Read {
		if event = c.tape.events[c.position]; !n.Accepts(event) {
			c.stop = Rejected
			return
		}
		c.expose(n.Var) // EOF may leave it as it is
	}
	c.exposeOperands(n.Expr)
	target, writes := c.target(n)
	wasWide := writes && c.isWide(target)
	effect := c.program.Step(&c.plain, event)
	c.slowSteps++
	if c.failure = effect.Failure; c.failure.Cause == ir.TooBig {
		c.stop = TooBig
		return
	}
	c.emit(effect.Label, true)
	switch {
	case c.failure.Cause != ir.OK:
		if c.stop = Faulted; effect.Label != lts.Silent {
			c.pad()
		}
	case n.Action == ir.Print:
		c.print(effect.Value)
	case writes:
		if wasWide {
			c.wide--
		}
		c.put(target, effect.Value)
		if c.maxBits > 0 && c.isWide(target) && effect.Value.Big().BitLen() > c.maxBits {
			c.stop = TooBig
		}
		if n.Action == ir.Read {
			c.consume()
		}
	}
}

// target returns the variable that n is about to write, if there is one.
func (c *core) target(n *ir.Node) (ir.VarID, bool) {
	if n.Action == ir.Store {
		return c.element(n.Var, n.Len, n.Index)
	}
	return n.Var, n.Action.Writes()
}

func (c *core) element(array ir.VarID, length int32, index *ir.Expr) (ir.VarID, bool) {
	c.exposeOperands(index)
	value, failure := c.plain.Eval(index)
	i := toRegister(value)
	return array + ir.VarID(i), failure.Cause == ir.OK && 0 <= i && i < int64(length)
}

// exposeOperands brings the variables that e reads up to date in the plain state.
func (c *core) exposeOperands(e *ir.Expr) {
	for ; e != nil; e = e.X {
		switch {
		case e.Op == ir.Load:
			c.expose(e.Var)
		case e.Op == ir.Elem:
			if v, ok := c.element(e.Var, e.Len, e.X); ok {
				c.expose(v)
			}
			return
		case e.Y != nil:
			c.exposeOperands(e.Y)
			c.exposeOperands(e.Z)
		}
	}
}

func (c *core) expose(v ir.VarID) {
	if x := c.registers[v]; x != absent {
		c.plain.Set(v, arith.Of(x))
	}
}

// never is a number of steps that no run comes to.
const never = math.MaxInt64 / 2
