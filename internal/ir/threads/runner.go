package threads

import (
	"maps"
	"math/bits"
	"strconv"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Runner is a sequential program that runs a system under the schedule that its
// inputs give. Each step of the system takes the same number of its own.
type Runner struct {
	*ir.Program
	Stride int64
	inputs []ir.Input // the schedule's length, the entry that follows its last, and its entries
}

// BadEntry is the place at which a runner fails if an entry names a thread that cannot move.
var BadEntry = lts.Pos{File: "the schedule"}

// Runner lowers the system for schedules of up to so many entries. Sets of
// threads are bit masks there, and a thread is a set of one.
func (s *System) Runner(capacity int) *Runner {
	r := &Runner{Program: s.blank()}
	c := s.newCounters(r.Program)
	hidden := func(name string) (ir.VarID, *ir.Expr) {
		v := r.AddVar(ir.Var{Name: name, Hidden: true, Preset: true})
		return v, ir.Variable(v)
	}
	movableVar, movable := hidden("movable")
	moverVar, mover := hidden("mover")
	holderVar, holder := hidden("holder")
	entryVar, entry := hidden("entry")
	stepVar, _ := hidden("step")
	for i := range 2 + capacity {
		r.inputs = append(r.inputs, ir.Input{Var: r.AddVar(ir.Var{Name: "@" + strconv.Itoa(i), Hidden: true})})
	}
	r.Inputs = append(r.Inputs, r.inputs...)
	length, again := ir.Variable(r.inputs[0].Var), ir.Variable(r.inputs[1].Var)

	r.Nodes = make([]ir.Node, len(s.Nodes)) // the steps keep their numbers
	top := r.AddNode(ir.Node{})
	r.Entry = r.AddNode(branch(ir.Variable(c.variable), top, lts.Exit))
	all, step, steps := ir.Small(0), ir.Small(0), []target{}
	for t := range s.Threads {
		bit := ir.Small(1 << t)
		all = ir.Binary(ir.Add, all, choose(c.canMove(t), bit, ir.Small(0)))
		step = choose(ir.Binary(ir.Eq, mover, bit), ir.Binary(ir.Add, c.digit(t), ir.Small(len(steps))), step)
		for _, from := range c.stepsOf(t) {
			n := s.successors(from, func(to lts.Node) lts.Node {
				hold := assign(holderVar, ir.Small(0))
				if s.atomic(from, to) {
					hold.Expr = bit
				}
				return r.sequence(r.Entry, c.move(from, to), hold)
			})
			r.Nodes[from], steps = n, append(steps, target{len(steps) + 1, from})
		}
	}
	if len(steps) == 0 {
		steps = []target{{}}
	}

	takesEntry := ir.Binary(ir.And, ir.Binary(ir.BitAnd, movable, ir.Binary(ir.Sub, movable, ir.Small(1))), ir.Binary(ir.Lt, entry, length))
	later := ir.Binary(ir.BitAnd, movable, ir.Binary(ir.Mul, mover, ir.Small(-2)))
	nextEntry, deadlock := ir.Binary(ir.Add, entry, ir.Small(1)), s.deadlock()
	deadlock.Expr = movable
	scheduler := []ir.Node{
		assign(movableVar, choose(holder, holder, all)),
		deadlock,
		assign(moverVar, choose(takesEntry, &ir.Expr{Op: ir.Elem, Var: r.inputs[2].Var, Len: int32(capacity), X: entry}, choose(later, lowest(later), lowest(movable)))),
		{Action: ir.Assert, Expr: ir.Binary(ir.BitAnd, mover, movable), Pos: BadEntry},
		assign(entryVar, choose(takesEntry, choose(ir.Binary(ir.Eq, nextEntry, length), again, nextEntry), entry)),
		assign(stepVar, step),
	}
	depth := bits.Len(uint(len(steps) - 1))
	first := r.sequence(dispatch(r.Program, stepVar, steps, depth), scheduler...)
	r.Nodes[top] = r.Nodes[first]
	const stepMoveHoldAndEnd = 4
	r.Stride = int64(len(scheduler) + depth + stepMoveHoldAndEnd)
	if r.Entry = top; s.start().ended() {
		r.Entry = lts.Exit
	}
	r.Link()
	return r
}

func lowest(set *ir.Expr) *ir.Expr { return ir.Binary(ir.BitAnd, set, ir.Unary(ir.Neg, set)) }

// sequence adds nodes that follow one another, and returns the first.
func (r *Runner) sequence(next lts.Node, nodes ...ir.Node) lts.Node {
	for i := len(nodes) - 1; i >= 0; i-- {
		nodes[i].Next = next
		next = r.AddNode(nodes[i])
	}
	return next
}

// Test returns the runner's test for one of the system, with no bound on steps.
func (r *Runner) Test(t lts.Test) lts.Test {
	values := []int{len(t.Schedule) + len(t.ScheduleCycle), len(t.Schedule)}
	for i := range values[0] {
		if thread, _ := t.Entry(int64(i)); 0 < thread && thread <= MaxThreads {
			values = append(values, 1<<thread)
		} else {
			values = append(values, 0)
		}
	}
	values = append(values, make([]int, len(r.inputs)-len(values))...)
	own := lts.Test{Inputs: make(map[string]lts.Value, len(r.Inputs)), Stream: t.Stream, Cycle: t.Cycle, Expect: t.Expect, Pos: t.Pos}
	maps.Copy(own.Inputs, t.Inputs)
	for i, input := range r.inputs {
		own.Inputs[r.Vars[input.Var].Name] = lts.Value(strconv.Itoa(values[i]))
	}
	return own
}
