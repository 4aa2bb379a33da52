package equiv

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

// side is one program of a pair, made ready for joining: its variables are
// numbered as the other's are, and no step of it can fail. Where the program
// would fault, it branches to the node faulted.
type side struct {
	*ir.Program
	liveness analysis.Liveness
	// left ranks each node by how much of the source text is still to come.
	left []int
	// heads marks the heads of loops.
	heads []bool
}

const faulted lts.Node = 1

// names numbers the variables of both programs. A variable that may be read
// before it has a value gets a companion, which is 1 once it has.
type names struct {
	vars []ir.Var
	ids  map[string]ir.VarID
	has  map[ir.VarID]ir.VarID
}

func newNames(programs ...*ir.Program) *names {
	n := &names{ids: map[string]ir.VarID{}, has: map[ir.VarID]ir.VarID{}}
	for _, p := range programs {
		isInput := map[ir.VarID]bool{}
		for _, input := range p.Inputs {
			isInput[input.Var] = true
		}
		for _, v := range p.Vars {
			n.id(v.Name)
		}
		for i := range p.Nodes {
			for v := range p.Nodes[i].Expr.Vars() {
				if name := p.Vars[v].Name; p.Nodes[i].Fault != lts.Silent && !isInput[v] {
					n.has[n.id(name)] = n.id("has(" + name + ")")
				}
			}
		}
	}
	return n
}

func (n *names) id(name string) ir.VarID {
	id, known := n.ids[name]
	if !known {
		id = ir.VarID(len(n.vars))
		n.ids[name], n.vars = id, append(n.vars, ir.Var{Name: name, Preset: true})
	}
	return id
}

// Each statement becomes up to three nodes, in this order.
const (
	guardPart = iota // goes to faulted if the statement would fail
	ownPart
	notePart // notes that the variable has a value now
	parts
)

func newSide(p *ir.Program, n *names) *side {
	s := &side{Program: &ir.Program{Vars: n.vars, Nodes: make([]ir.Node, 2)}, left: make([]int, 2)}
	add := func(node ir.Node, left int) lts.Node {
		s.left = append(s.left, left)
		return s.AddNode(node)
	}
	rename := func(v ir.VarID) ir.VarID { return n.ids[p.Vars[v].Name] }
	note := func(v ir.VarID, next lts.Node, left int) lts.Node {
		if has, noted := n.has[v]; noted {
			return add(ir.Node{Action: ir.Assign, Var: has, Expr: ir.Small(1), Next: next}, left)
		}
		return next
	}
	// start gives each statement its first node, which is filled in below.
	start := make([]lts.Node, len(p.Nodes))
	for at := 1; at < len(p.Nodes); at++ {
		start[at] = add(ir.Node{}, 0)
	}
	for at := 1; at < len(p.Nodes); at++ {
		old, left := &p.Nodes[at], parts*(len(p.Nodes)-at+1)
		node := ir.Node{
			Action: old.Action, Expr: renamed(old.Expr, rename), Range: old.Range,
			Next: start[old.Next], Else: start[old.Else], Pos: old.Pos, Text: old.Text,
		}
		switch old.Action {
		case ir.Assign, ir.Read:
			node.Var = rename(old.Var)
			node.Next = note(node.Var, node.Next, left-notePart)
		case ir.Assert:
			node.Action, node.Else = ir.Branch, faulted
		case ir.Print:
			node.Fault = lts.Epsilon // any label makes what is printed live
		case ir.Skip, ir.Branch:
		case ir.Store:
			panic("equiv: While has no arrays")
		}
		s.left[start[at]] = left - ownPart
		if old.Fault != lts.Silent {
			if safe := n.succeeds(node.Expr); safe != nil {
				node = ir.Node{Action: ir.Branch, Expr: safe, Next: add(node, left-ownPart), Else: faulted, Pos: old.Pos, Text: old.Text}
				s.left[start[at]] = left - guardPart
			}
		}
		s.Nodes[start[at]] = node
	}
	s.Entry = start[p.Entry]
	for _, input := range p.Inputs {
		s.Entry = note(rename(input.Var), s.Entry, parts*(len(p.Nodes)+1))
	}
	s.heads = analysis.NewCFG(s.Program).LoopHead
	s.liveness = analysis.Live(s.Program)
	return s
}

// atEvent reports whether what the side does next can be seen: it prints, reads or ends.
func (s *side) atEvent(at lts.Node) bool {
	return at <= faulted || s.Nodes[at].Action == ir.Print || s.Nodes[at].Action == ir.Read
}

// canSpin reports whether the side can come back to a node with no event on the way.
func (s *side) canSpin(head lts.Node) bool {
	seen := map[lts.Node]bool{}
	for todo := []lts.Node{head}; len(todo) > 0; todo = todo[1:] {
		for e := range s.Edges(todo[0]) {
			if e.To == head {
				return true
			}
			if !seen[e.To] && !s.atEvent(e.To) {
				seen[e.To], todo = true, append(todo, e.To)
			}
		}
	}
	return false
}

// succeeds returns a condition that never fails, and holds exactly where e does not fail. nil is true.
func (n *names) succeeds(e *ir.Expr) *ir.Expr {
	if e == nil {
		return nil
	}
	if has, noted := n.has[e.Var]; noted && e.Op == ir.Load {
		return ir.Variable(has)
	}
	x, y := n.succeeds(e.X), n.succeeds(e.Y)
	switch {
	case e.Op == ir.And && y != nil:
		y = ir.Binary(ir.Or, ir.Unary(ir.Not, e.X), y)
	case e.Op == ir.Or && y != nil:
		y = ir.Binary(ir.Or, e.X, y)
	case (e.Op == ir.Div || e.Op == ir.Rem) && (e.Y.Op != ir.Const || e.Y.Value.IsZero()):
		y = ir.Both(y, ir.Binary(ir.Ne, e.Y, ir.Number(arith.Int{})))
	}
	return ir.Both(x, y)
}

func renamed(e *ir.Expr, rename func(ir.VarID) ir.VarID) *ir.Expr {
	switch {
	case e == nil || e.Op == ir.Const:
		return e
	case e.Op == ir.Load:
		return ir.Variable(rename(e.Var))
	}
	return &ir.Expr{Op: e.Op, X: renamed(e.X, rename), Y: renamed(e.Y, rename)}
}
