package equiv

import (
	"context"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/compose"
	"github.com/sempath/sempath/lts"
)

// joiner builds the one program that runs two sides on the same test, and
// raises a flag where they part ways.
//
// Every prefix of a stream is a test too, so two programs are equivalent
// exactly when they have the same events in the same order: prints, reads and
// the end. Each side therefore runs up to its next event and waits there for
// the other. A side that spins meanwhile may never come, so the flag is also
// raised when it has taken more turns than the joiner has patience for. Turns
// that both sides take together are not counted: if those never end, both diverge.
//
// A variable that is known to be the same on both sides is held only once, and
// a step that both take on such variables is taken only once. So the program
// for a mutant and its original is little more than one of them, and the engines need
// no invariant to see that equal arithmetic gives equal results.
type joiner struct {
	*compose.Builder[place]
	sides    [2]*side
	vars     int      // of one side; the second's own copy of v is v + vars
	turns    ir.VarID // counts the turns of a side that spins alone
	patience int64    // 0 counts nothing, and so proves nothing
	sharing  bool

	flag    lts.Node
	refusal lts.Node // where a value leads that the second side refuses
}

// place is a point of control of the joint program.
type place struct {
	at [2]lts.Node
	// apart has a byte for each variable: 1 if the second side uses its own copy.
	apart    string
	spinning bool // turns is counting
}

func (p place) isApart(v ir.VarID) bool { return p.apart[v] == 1 }

func (p place) with(v ir.VarID, apart bool) place {
	if p.isApart(v) != apart {
		marks := []byte(p.apart)
		marks[v] ^= 1
		p.apart = string(marks)
	}
	return p
}

func (p place) moved(side int, to lts.Node) place {
	p.at[side] = to
	return p
}

// maxJointNodes is about the most that the engines can do anything with.
const maxJointNodes = 50_000

// join returns the joint program, unlinked, or nil if it is too large. Its flag is its only label.
func (p *Pair) join(ctx context.Context, patience int64, sharing bool) *ir.Program {
	first, second := p.first, p.second
	n := newNames(first, second)
	j := &joiner{
		Builder: compose.NewBuilder[place](ir.New(first.Name, first.Language)), sides: [2]*side{newSide(first, n), newSide(second, n)},
		vars: len(n.vars), patience: patience, sharing: sharing,
	}
	j.Vars = append(j.Vars, n.vars...)
	for _, v := range n.vars {
		j.AddVar(ir.Var{Name: v.Name + "′", Preset: true})
	}
	j.turns = j.AddVar(ir.Var{Name: "(turns alone)", Preset: true})
	j.flag = j.AddNode(ir.Node{Label: j.Graph.AddLabel(lts.LabelInfo{Site: "a difference"})})
	if !p.CommonTests {
		j.refusal = j.flag
	}

	start := place{at: [2]lts.Node{j.sides[0].Entry, j.sides[1].Entry}, apart: strings.Repeat("\x00", j.vars)}
	if !sharing {
		start.apart = strings.Repeat("\x01", j.vars)
	}
	j.Entry = j.node(start)
	for _, input := range first.Inputs {
		v := n.ids[first.Vars[input.Var].Name]
		j.Vars[v].Preset, j.Inputs = false, append(j.Inputs, ir.Input{Var: v, Range: input.Range})
		if !sharing {
			j.Entry = j.assign(j.copyOf(v), ir.Variable(v), j.Entry)
		}
		for _, own := range second.Inputs {
			if second.Vars[own.Var].Name == first.Vars[input.Var].Name {
				j.Entry = j.checkRange(v, input.Range, own.Range, j.Entry)
			}
		}
	}
	for at, place := range j.Pending() {
		if len(j.Nodes) > maxJointNodes || ctx.Err() != nil {
			return nil
		}
		next := j.expand(place)
		j.Nodes[at].Next = next
	}
	compose.Prune(j.Program, func(n *ir.Node) bool { return n.Action == ir.Skip && n.Label == lts.Silent }) // every loop has a branch
	return j.Program
}

func (j *joiner) copyOf(v ir.VarID) ir.VarID { return v + ir.VarID(j.vars) }

func (j *joiner) matters(side int, p place, v ir.VarID) bool {
	return j.sides[side].liveness.Has(p.at[side], v)
}

// node returns the node for a place, at which the sides share every variable that is dead on the second.
func (j *joiner) node(p place) lts.Node {
	for v := range ir.VarID(j.vars) {
		if j.sharing && p.isApart(v) && !j.matters(1, p, v) {
			p = p.with(v, false)
		}
	}
	return j.Node(p)
}

// expand chooses who moves. Any choice is sound if no side can wait for ever
// unnoticed; this one tends to keep the sides at the same statement.
func (j *joiner) expand(p place) lts.Node {
	a, b := j.sides[0], j.sides[1]
	event := [2]bool{a.atEvent(p.at[0]), b.atEvent(p.at[1])}
	head := [2]bool{a.heads[p.at[0]], b.heads[p.at[1]]}
	lead := a.left[p.at[0]] - b.left[p.at[1]]
	switch {
	case event[0] && event[1]:
		return j.event(p)
	case j.twins(p):
		return j.together(p)
	case event[0]:
		return j.catchUp(1, p)
	case event[1]:
		return j.catchUp(0, p)
	case head[0] && head[1], !head[0] && !head[1] && lead == 0:
		return j.alone(0, p, func(p place) lts.Node { return j.alone(1, p, j.rejoin) })
	case head[1], !head[0] && lead > 0:
		return j.alone(0, p, j.node)
	}
	return j.alone(1, p, j.node)
}

// twins reports whether the sides are about to do the same, with the same values.
func (j *joiner) twins(p place) bool {
	if p.at[0] <= faulted || p.at[1] <= faulted {
		return false
	}
	a, b := &j.sides[0].Nodes[p.at[0]], &j.sides[1].Nodes[p.at[1]]
	for v := range a.Expr.Vars() {
		if p.isApart(v) {
			return false
		}
	}
	return j.sharing && a.Action == b.Action && a.Var == b.Var && a.Expr.Equal(b.Expr)
}

func (j *joiner) together(p place) lts.Node {
	a, b := &j.sides[0].Nodes[p.at[0]], &j.sides[1].Nodes[p.at[1]]
	next := p.moved(0, a.Next).moved(1, b.Next)
	switch {
	case a.Action == ir.Branch:
		return j.branch(a, a.Expr, next, p.moved(0, a.Else).moved(1, b.Else), j.node)
	case a.Action == ir.Assign && (j.matters(0, next, a.Var) || j.matters(1, next, a.Var)):
		return j.assign(a.Var, a.Expr, j.node(next.with(a.Var, false)))
	}
	return j.node(next)
}

// alone takes one step of a side that is at no event.
func (j *joiner) alone(side int, p place, then func(place) lts.Node) lts.Node {
	n := &j.sides[side].Nodes[p.at[side]]
	next, value := p.moved(side, n.Next), j.valueOn(side, p, n.Expr)
	switch {
	case n.Action == ir.Branch:
		return j.branch(n, value, next, p.moved(side, n.Else), then)
	case n.Action != ir.Assign || !j.matters(side, next, n.Var):
		return then(next)
	case side == 1:
		return j.assign(j.copyOf(n.Var), value, then(next.with(n.Var, true)))
	}
	return j.overwrite(n.Var, next, func(p place) lts.Node { return j.assign(n.Var, value, then(p)) })
}

// overwrite lets the first side write v, once the second has a copy if it needs one.
func (j *joiner) overwrite(v ir.VarID, p place, write func(place) lts.Node) lts.Node {
	if p.isApart(v) || !j.matters(1, p, v) {
		return write(p)
	}
	return j.assign(j.copyOf(v), ir.Variable(v), write(p.with(v, true)))
}

// catchUp takes a step of one side while the other waits at an event.
func (j *joiner) catchUp(side int, p place) lts.Node {
	s := j.sides[side]
	if j.patience == 0 || !s.heads[p.at[side]] || !s.canSpin(p.at[side]) {
		return j.alone(side, p, j.node)
	}
	if !p.spinning {
		p.spinning = true
		return j.assign(j.turns, ir.Number(arith.Int{}), j.alone(side, p, j.node))
	}
	turns := ir.Variable(j.turns)
	counted := j.assign(j.turns, ir.Binary(ir.Add, turns, ir.Small(1)), j.alone(side, p, j.node))
	return j.require(&s.Nodes[p.at[side]], ir.Binary(ir.Lt, turns, ir.Small(j.patience)), counted)
}

// event compares the events at which both sides stand.
func (j *joiner) event(p place) lts.Node {
	a, b := &j.sides[0].Nodes[p.at[0]], &j.sides[1].Nodes[p.at[1]]
	next := p.moved(0, a.Next).moved(1, b.Next)
	next.spinning = false
	switch {
	case p.at[0] <= faulted && p.at[0] == p.at[1]:
		return lts.Exit
	case p.at[0] <= faulted || a.Action != b.Action:
		return j.flag
	case a.Action == ir.Print && j.twins(p):
		return j.rejoin(next)
	case a.Action == ir.Print:
		return j.require(a, ir.Binary(ir.Eq, a.Expr, j.valueOn(1, p, b.Expr)), j.rejoin(next))
	}
	read := func(then lts.Node) lts.Node {
		then = j.checkRange(a.Var, a.Range, b.Range, then)
		return j.AddNode(ir.Node{Action: ir.Read, Var: a.Var, Range: a.Range, Next: then, Pos: a.Pos, Text: a.Text})
	}
	if a.Var == b.Var && j.sharing {
		return read(j.rejoin(next.with(a.Var, false)))
	}
	return j.overwrite(a.Var, next, func(p place) lts.Node {
		return read(j.assign(j.copyOf(b.Var), ir.Variable(a.Var), j.rejoin(p.with(b.Var, true))))
	})
}

// rejoin goes to p, or to where the sides share their variables again if those have come to agree.
func (j *joiner) rejoin(p place) lts.Node {
	var agree *ir.Expr
	shared := p
	for v := range ir.VarID(j.vars) {
		if j.sharing && p.isApart(v) && j.matters(0, p, v) && j.matters(1, p, v) {
			agree, shared = ir.Both(agree, ir.Binary(ir.Eq, ir.Variable(v), ir.Variable(j.copyOf(v)))), shared.with(v, false)
		}
	}
	if agree == nil {
		return j.node(p)
	}
	return j.branch(&j.sides[0].Nodes[p.at[0]], agree, shared, p, j.node)
}

func (j *joiner) valueOn(side int, p place, e *ir.Expr) *ir.Expr {
	if side == 0 {
		return e
	}
	return renamed(e, func(v ir.VarID) ir.VarID {
		if p.isApart(v) {
			return j.copyOf(v)
		}
		return v
	})
}

func (j *joiner) assign(v ir.VarID, value *ir.Expr, next lts.Node) lts.Node {
	return j.AddNode(ir.Node{Action: ir.Assign, Var: v, Expr: value, Next: next})
}

func (j *joiner) branch(source *ir.Node, condition *ir.Expr, yes, no place, then func(place) lts.Node) lts.Node {
	n := ir.Node{Action: ir.Branch, Expr: condition, Pos: source.Pos, Text: source.Text}
	switch {
	case condition.Op != ir.Const:
		n.Next, n.Else = then(yes), then(no)
	case condition.Value.IsZero():
		n.Else = then(no)
	default:
		n.Next = then(yes)
	}
	return j.AddNode(n)
}

// require raises the flag unless the condition holds.
func (j *joiner) require(source *ir.Node, condition *ir.Expr, next lts.Node) lts.Node {
	return j.AddNode(ir.Node{Action: ir.Branch, Expr: condition, Next: next, Else: j.flag, Pos: source.Pos, Text: source.Text})
}

// checkRange goes on only if the second side takes v, as the first has.
func (j *joiner) checkRange(v ir.VarID, first, second arith.Range, next lts.Node) lts.Node {
	if !second.Bounded || first.Bounded && second.Contains(first.Lo) && second.Contains(first.Hi) {
		return next
	}
	value := ir.Variable(v)
	within := ir.Both(ir.Binary(ir.Ge, value, ir.Number(second.Lo)), ir.Binary(ir.Le, value, ir.Number(second.Hi)))
	return j.AddNode(ir.Node{Action: ir.Branch, Expr: within, Next: next, Else: j.refusal})
}
