package threads

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// counters keeps the program counters of all threads in one variable, as the
// digits of a mixed radix. A step with its forks and joins is then one
// assignment, and the variable is 0 when the program has ended.
type counters struct {
	*System
	variable ir.VarID
	nodes    [][]lts.Node // by thread and digit: lts.Exit, its steps, and then its forks
	steps    []int        // by thread
	digits   []int        // by node
	weights  []arith.Int  // by thread
}

func (s *System) newCounters(p *ir.Program) *counters {
	c := &counters{System: s, nodes: make([][]lts.Node, len(s.Threads)), steps: make([]int, len(s.Threads)), digits: make([]int, len(s.Nodes))}
	weight := arith.Of(1)
	for t := range s.Threads {
		c.nodes[t] = []lts.Node{lts.Exit}
		for _, steps := range []bool{true, false} {
			for at := lts.Node(1); int(at) < len(s.Nodes); at++ {
				if s.Sites[at].Thread == t && s.isStep(at) == steps {
					c.digits[at], c.nodes[t] = len(c.nodes[t]), append(c.nodes[t], at)
				}
			}
			if steps {
				c.steps[t] = len(c.nodes[t]) - 1
			}
		}
		c.weights, weight = append(c.weights, weight), weight.Mul(arith.Of(int64(len(c.nodes[t]))))
	}
	c.variable = p.AddVar(ir.Var{Name: "control", Hidden: true, Preset: true, Initial: c.pack(s.start().at)})
	return c
}

func (c *counters) pack(at []lts.Node) (packed arith.Int) {
	for t, n := range at {
		packed = packed.Add(c.weights[t].Mul(arith.Of(int64(c.digits[n]))))
	}
	return packed
}

func (c *counters) digit(t int) *ir.Expr {
	return ir.Binary(ir.Rem, ir.Binary(ir.Div, ir.Variable(c.variable), ir.Number(c.weights[t])), ir.Small(len(c.nodes[t])))
}

// stepsOf lists a thread's steps, whose digits run from 1.
func (c *counters) stepsOf(t int) []lts.Node { return c.nodes[t][1 : 1+c.steps[t]] }

// canMove is the condition that a thread is at a step whose guard holds.
func (c *counters) canMove(t int) *ir.Expr {
	e := ir.Binary(ir.Ne, c.digit(t), ir.Small(0))
	if c.steps[t]+1 < len(c.nodes[t]) {
		e = ir.Binary(ir.And, e, ir.Binary(ir.Le, c.digit(t), ir.Small(c.steps[t])))
	}
	for _, at := range c.stepsOf(t) {
		if guard := c.Sites[at].Guard; guard != nil {
			e = ir.Binary(ir.And, e, ir.Binary(ir.Or, ir.Binary(ir.Ne, c.digit(t), ir.Small(c.digits[at])), guard))
		}
	}
	return e
}

// move is the assignment that takes a thread along an edge.
func (c *counters) move(from, to lts.Node) ir.Node {
	return assign(c.variable, ir.Binary(ir.Add, ir.Variable(c.variable), c.change(from, to)))
}

func (c *counters) change(from, to lts.Node) *ir.Expr {
	t := c.Sites[from].Thread
	at := make([]lts.Node, len(c.Threads))
	at[t] = from
	before := c.pack(at)
	c.enter(at, t, to)
	own := ir.Number(c.pack(at).Sub(before))
	if t == 0 || at[t] != lts.Exit {
		return own
	}
	fork, isLast := c.Threads[t].Fork, ir.Small(1)
	for _, sibling := range c.Sites[fork].Children {
		if sibling != t {
			isLast = ir.Binary(ir.And, isLast, ir.Binary(ir.Eq, c.digit(sibling), ir.Small(0)))
		}
	}
	return choose(isLast, ir.Binary(ir.Add, own, c.change(fork, c.Nodes[fork].Next)), own)
}

func assign(v ir.VarID, e *ir.Expr) ir.Node { return ir.Node{Action: ir.Assign, Var: v, Expr: e} }

func branch(e *ir.Expr, yes, no lts.Node) ir.Node {
	return ir.Node{Action: ir.Branch, Expr: e, Next: yes, Else: no}
}

func choose(condition, yes, no *ir.Expr) *ir.Expr {
	return &ir.Expr{Op: ir.Cond, X: condition, Y: yes, Z: no}
}

// target is where a dispatch goes for a value.
type target struct {
	value int
	node  lts.Node
}

// dispatch is a binary search of v among the ascending values of some targets.
// Every way through it takes at least depth steps.
func dispatch(p *ir.Program, v ir.VarID, targets []target, depth int) lts.Node {
	if len(targets) == 1 && depth <= 0 {
		return targets[0].node
	}
	half := (len(targets) + 1) / 2
	low := dispatch(p, v, targets[:half], depth-1)
	if len(targets) == 1 {
		return p.AddNode(ir.Node{Next: low})
	}
	return p.AddNode(branch(ir.Binary(ir.Le, ir.Variable(v), ir.Small(targets[half-1].value)), low, dispatch(p, v, targets[half:], depth-1)))
}
