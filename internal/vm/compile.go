package vm

import (
	"math"
	"math/bits"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

// compiler works backwards: each method is given the code that follows, and
// returns the first instruction of its own.
type compiler struct {
	*Machine
	unassigned  analysis.Assignment // only its loads are checked for a value
	heads       []lts.Node          // of the chains
	within      []int32             // by node: 1 + its chain, or 0
	constants   map[int64]register
	temporaries []register
	chunks      [][]instr // all the code
	spare       []instr   // what is left of the last chunk
	at          lts.Node
	giveUp      *instr // for the node at, once it is needed
}

func (m *Machine) compile() {
	p := m.program
	c := compiler{Machine: m, unassigned: analysis.Assigned(p), constants: map[int64]register{}}
	c.constant(0) // so that there is a register
	m.chains, c.heads, c.within = findChains(p, c.unassigned)
	// Code first points to a link for each node, which is bypassed once all the code is there.
	links := make([]instr, len(p.Nodes))
	m.entries = make([]*instr, len(p.Nodes))
	arrivals := make([]*instr, len(p.Nodes))
	for at, broken := range breaks(p) {
		c.at, links[at].op = lts.Node(at), opLink
		m.entries[at], arrivals[at] = &links[at], &links[at]
		if broken {
			arrivals[at] = c.emit(instr{op: opProbe, k: toBreak, next: &links[at]})
		}
	}
	c.at = lts.Exit
	links[lts.Exit].next = c.fallback()
	for at := 1; at < len(p.Nodes); at++ {
		c.at, c.giveUp = lts.Node(at), nil
		links[at].next = c.node(&p.Nodes[at], arrivals[p.Nodes[at].Next])
	}
	for i, head := range c.heads {
		links[head].next = c.emit(instr{op: opChain, k: int64(i), next: links[head].next})
	}
	for at, entry := range m.entries {
		m.entries[at] = entry.linked()
	}
	for _, chunk := range c.chunks {
		for i := range chunk {
			chunk[i].next, chunk[i].other = chunk[i].next.linked(), chunk[i].other.linked()
			chunk[i].orient()
		}
	}
	for _, chunk := range c.chunks {
		for i := range chunk {
			in := &chunk[i]
			_ = m.registers[max(in.d, in.x, in.y)] // execute does not check
			in.fuse(register(len(p.Vars)))
		}
	}
}

func (in *instr) linked() *instr {
	for in != nil && in.op == opLink {
		in = in.next
	}
	return in
}

func (c *compiler) node(n *ir.Node, next *instr) *instr {
	switch n.Action {
	case ir.Assign:
		return c.value(n.Expr, register(n.Var), 0, next)
	case ir.Store:
		return c.binary(instr{op: opStore, k: int64(n.Var), span: uint64(n.Len), next: next}, n.Index, n.Expr, 0)
	case ir.Print:
		return c.unary(instr{op: opPrint, next: next}, n.Expr, 0)
	case ir.Assert:
		return c.condition(n.Expr, 0, next, c.fallback())
	case ir.Read:
		lo, hi := smallPart(n.Range)
		if lo > hi {
			return c.fallback()
		}
		return c.emit(instr{op: opRead, d: register(n.Var), k: lo, span: uint64(hi - lo), next: next})
	case ir.Branch:
		yes := c.emit(instr{op: opProbe, k: toNext, next: c.outcome(n.Next)})
		no := c.emit(instr{op: opProbe, k: toElse, next: c.outcome(n.Else)})
		return c.condition(n.Expr, 0, yes, no)
	case ir.Skip:
	}
	return next
}

// outcome returns the code for going from the branch at hand to a node.
func (c *compiler) outcome(to lts.Node) *instr {
	if chain := c.within[c.at]; chain != 0 && (c.within[to] != chain || to == c.heads[chain-1]) {
		return c.emit(instr{op: opChainEnd, next: c.entries[to]})
	}
	return c.entries[to]
}

// condition goes to yes if e is not 0, and otherwise to no. It may use the temporaries from depth on.
func (c *compiler) condition(e *ir.Expr, depth int, yes, no *instr) *instr {
	switch {
	case e.Op == ir.Const && e.Value.IsZero():
		return no
	case e.Op == ir.Const:
		return yes
	case e.Op == ir.Not:
		return c.condition(e.X, depth, no, yes)
	case e.Op == ir.And:
		return c.condition(e.X, depth, c.condition(e.Y, depth, yes, no), no)
	case e.Op == ir.Or:
		return c.condition(e.X, depth, yes, c.condition(e.Y, depth, yes, no))
	case !e.Op.Compares():
		return c.binary(instr{op: opTest, next: no, other: yes}, e, zero, depth)
	}
	op, x, y := e.Op, e.X, e.Y
	if x.Op == ir.Const {
		op, x, y = op.Mirrored(), y, x
	}
	if op == ir.Ne || op == ir.Ge || op == ir.Gt {
		op, yes, no = op.Negated(), no, yes
	}
	switch {
	case y.Op == ir.Const:
		holds := arith.Between(arith.Of(minSmall), y.Value)
		if op == ir.Eq {
			holds.Lo = y.Value
		}
		if op == ir.Lt {
			holds.Hi = y.Value.Sub(arith.Of(1))
		}
		lo, hi := smallPart(holds)
		if lo > hi {
			yes = no
		}
		return c.binary(instr{op: opTest, k: lo, span: uint64(hi - lo), next: yes, other: no}, x, zero, depth)
	case op == ir.Eq:
		return c.binary(instr{op: opTest, next: yes, other: no}, x, y, depth)
	case op == ir.Lt:
		return c.binary(instr{op: opTest, span: math.MaxInt64, next: no, other: yes}, x, y, depth)
	}
	return c.binary(instr{op: opTest, span: math.MaxInt64, next: yes, other: no}, y, x, depth)
}

var opcodes = [...]opcode{
	ir.Add: opAdd, ir.Sub: opSub, ir.Mul: opMul, ir.Div: opDiv, ir.Rem: opRem,
	ir.BitAnd: opAnd, ir.BitOr: opOr, ir.BitXor: opXor, ir.Shl: opShl, ir.Shr: opShr,
}

var zero, one = ir.Small(0), ir.Small(1)

// value puts e into d, which only its last instruction changes.
func (c *compiler) value(e *ir.Expr, d register, depth int, next *instr) *instr {
	in := instr{d: d, next: next}
	switch e.Op {
	case ir.Const, ir.Load:
		in.op, in.x, in.y = opAdd, c.place(e, depth), c.constant(0) // gives up by itself on what is absent
		return c.emit(in)
	case ir.Neg:
		in.op = opSub
		return c.binary(in, zero, e.X, depth)
	case ir.Not, ir.And, ir.Or, ir.Lt, ir.Le, ir.Gt, ir.Ge, ir.Eq, ir.Ne:
		return c.condition(e, depth, c.value(one, d, depth, next), c.value(zero, d, depth, next))
	case ir.Cond:
		return c.condition(e.X, depth, c.value(e.Y, d, depth, next), c.value(e.Z, d, depth, next))
	case ir.Elem:
		in.op, in.k, in.span = opElem, int64(e.Var), uint64(e.Len)
		return c.unary(in, e.X, depth)
	case ir.Float:
		return c.fallback()
	case ir.Fit, ir.Wrap:
		return c.convert(in, e, depth)
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.BitAnd, ir.BitOr, ir.BitXor, ir.Shl, ir.Shr:
		return c.arithmetic(in, e, depth)
	}
	panic("vm: no code for " + e.Op.String())
}

// arithmetic completes in as a binary operation. A product or quotient by a constant takes in an addition.
func (c *compiler) arithmetic(in instr, e *ir.Expr, depth int) *instr {
	k := smallConstant(e.Y)
	if e.Op == ir.Sub && k != absent {
		e = ir.Binary(ir.Add, e.X, ir.Number(e.Y.Value.Neg()))
	}
	terms := [][2]*ir.Expr{{e, zero}}
	if e.Op == ir.Add {
		terms = [][2]*ir.Expr{{e.X, e.Y}, {e.Y, e.X}}
	}
	for _, t := range terms {
		if x := in.scale(t[0]); x != nil {
			return c.binary(in, x, t[1], depth)
		}
	}
	switch {
	case e.Op == ir.Rem && k >= 2 && k&(k-1) == 0:
		in.op, in.span = opRemPower, uint64(k-1)
	case e.Op == ir.Rem && k >= 2 && k <= math.MaxUint32:
		in.op, in.k, in.span = opRemK, k, reciprocal(k)
	default:
		in.op = opcodes[e.Op]
	}
	return c.binary(in, e.X, e.Y, depth)
}

// scale makes in multiply or divide as e does, if that is by a constant, and returns the other operand.
func (in *instr) scale(e *ir.Expr) *ir.Expr {
	if e.Op != ir.Mul && e.Op != ir.Div {
		return nil
	}
	x, k := e.X, smallConstant(e.Y)
	if e.Op == ir.Mul && k == absent {
		x, k = e.Y, smallConstant(e.X)
	}
	switch {
	case k < 2:
		return nil
	case e.Op == ir.Mul:
		in.op, in.k, in.span = opMulK, k, uint64(maxSmall/k)
	case k&(k-1) == 0:
		in.op, in.span, in.shift = opDivPower, uint64(k-1), uint8(bits.TrailingZeros64(uint64(k)))
	case k <= math.MaxUint32:
		in.op, in.k, in.span = opDivK, k, reciprocal(k)
	default:
		return nil
	}
	return x
}

func smallConstant(e *ir.Expr) int64 {
	if e.Op != ir.Const {
		return absent
	}
	return toRegister(e.Value)
}

// convert completes in as a Fit or a Wrap. A Wrap that no mask can do is
// compiled as a Fit, which gives up whenever there is something to wrap.
func (c *compiler) convert(in instr, e *ir.Expr, depth int) *instr {
	lo, hi := smallPart(*e.Range)
	if lo > hi {
		return c.fallback()
	}
	in.op, in.k, in.span = opFit, lo, uint64(hi-lo)
	whole := e.Range.Bounded && toRegister(e.Range.Lo) == lo && toRegister(e.Range.Hi) == hi
	if e.Op == ir.Fit || !whole || in.span&(in.span+1) != 0 || in.span > maxSmall {
		return c.unary(in, e.X, depth)
	}
	in.op = opWrap
	if e.X.Op != ir.Mul {
		return c.unary(in, e.X, depth)
	}
	in.x = c.temporary(depth)
	return c.binary(instr{op: opMulLow, d: in.x, next: c.emit(in)}, e.X.X, e.X.Y, depth)
}

// unary emits in with the operand x.
func (c *compiler) unary(in instr, x *ir.Expr, depth int) *instr {
	in.x = c.place(x, depth)
	return c.prepare(x, depth, c.emit(in))
}

// binary emits in with the operands x and y.
func (c *compiler) binary(in instr, x, y *ir.Expr, depth int) *instr {
	in.x, in.y = c.place(x, depth), c.place(y, depth+1)
	return c.prepare(x, depth, c.prepare(y, depth+1, c.emit(in)))
}

// place returns the register in which an operand will be.
func (c *compiler) place(e *ir.Expr, depth int) register {
	//exhaustive:ignore // any other is computed
	switch e.Op {
	case ir.Const:
		return c.constant(toRegister(e.Value))
	case ir.Load:
		return register(e.Var)
	default:
		return c.temporary(depth)
	}
}

// prepare sees to it that an operand's place holds its value, and that this is small.
func (c *compiler) prepare(e *ir.Expr, depth int, next *instr) *instr {
	switch {
	case e.Op == ir.Const && toRegister(e.Value) == absent:
		return c.fallback()
	case e.Op == ir.Const, e.Op == ir.Load && !c.unassigned.MayLack(c.at, e.Var):
		return next
	}
	return c.value(e, c.temporary(depth), depth, next)
}

func (c *compiler) constant(v int64) register {
	r, ok := c.constants[v]
	if !ok {
		r = c.addRegister(v)
		c.constants[v] = r
	}
	return r
}

func (c *compiler) temporary(depth int) register {
	for depth >= len(c.temporaries) {
		c.temporaries = append(c.temporaries, c.addRegister(0))
	}
	return c.temporaries[depth]
}

func (c *compiler) addRegister(v int64) register {
	c.registers = append(c.registers, v)
	return register(len(c.registers) - 1)
}

func (c *compiler) fallback() *instr {
	if c.giveUp == nil {
		c.giveUp = c.emit(instr{op: opGiveUp})
	}
	return c.giveUp
}

func (c *compiler) emit(in instr) *instr {
	if len(c.spare) == 0 {
		c.spare = make([]instr, min(2*len(c.program.Nodes), 1024))
		c.chunks = append(c.chunks, c.spare)
	}
	emitted := &c.spare[0]
	in.node, c.spare = c.at, c.spare[1:]
	*emitted = in
	return emitted
}

// smallPart returns the least and greatest small values in r. If it has none, lo > hi.
func smallPart(r arith.Range) (lo, hi int64) {
	if !r.Bounded {
		return minSmall, maxSmall
	}
	clamp := func(x arith.Int, least, greatest int64) int64 {
		switch v, fits := x.Int64(); {
		case fits:
			return min(max(v, least), greatest)
		case x.Sign() < 0:
			return least
		}
		return greatest
	}
	return clamp(r.Lo, minSmall, maxSmall+1), clamp(r.Hi, minSmall-1, maxSmall)
}
