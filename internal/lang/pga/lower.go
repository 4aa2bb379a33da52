package pga

import (
	"encoding/binary"
	"math/big"
	"slices"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// stride is how many steps of the form each instruction takes, the last of them
// with the label. A test of the environment needs three: the call, the reply and
// the branch. Others are padded, so that steps convert to instructions exactly.
const stride = 3

var bitRange = arith.Between(arith.Of(0), arith.Of(1))

// lowered is a file in the program form. The program prints a call as its
// index in calls, and the final values of the outputs as one negative number.
type lowered struct {
	*file
	program *ir.Program
	calls   []string
}

// place is where the threads that have not ended stand, in the order of their
// turns. Each place becomes nodes of its own, so the control flow allows only
// what cyclic interleaving does.
type place []position

type position struct{ thread, index int }

func (p place) key() string {
	var key []byte
	for _, at := range p {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(at.thread)), uint64(at.index))
	}
	return string(key)
}

type lowerer struct {
	lowered
	reply       ir.VarID
	finalValues *ir.Expr
	callIndex   map[string]int

	nodes   map[string]lts.Node // the first of each place
	pending []place
	reached map[position]bool
	size    int // the positions in all places
}

func lower(f *file) (lowered, error) {
	p := ir.New(f.name, "pga")
	p.Graph.AddSource(f.name, f.source)
	for _, b := range f.bits {
		p.AddVar(ir.Var{Name: b.name, Preset: b.role&input == 0})
	}
	for _, b := range f.inputs {
		p.Inputs = append(p.Inputs, ir.Input{Var: ir.VarID(b.index), Range: bitRange})
	}
	l := &lowerer{
		lowered: lowered{file: f, program: p}, reply: p.AddVar(ir.Var{Name: "reply", Hidden: true}),
		callIndex: map[string]int{}, nodes: map[string]lts.Node{}, reached: map[position]bool{},
	}
	if len(f.outputs) > 0 {
		l.finalValues = ir.Binary(ir.Sub, ir.Small(-1), pack(f.outputs))
	}
	var start place
	var all []position
	for t, thread := range f.threads {
		start = append(start, position{t, 0})
		for index := range thread.instructions {
			all = append(all, position{t, index})
			l.addLabels(position{t, index})
		}
	}
	p.Nodes = slices.Grow(p.Nodes, stride*len(all))
	p.Entry = l.node(start)
	// What no path reaches is lowered too, as if it ran alone, so that it is reported as infeasible.
	for _, at := range all {
		if !l.drain() {
			break
		}
		if !l.reached[at] {
			l.node(place{at})
		}
	}
	if !l.drain() {
		return lowered{}, lts.Pos{File: f.name}.Errorf(
			"the ways in which its threads can stand together pass the limit of %s instructions; use fewer or shorter threads", text.Number(maxPlaces))
	}
	p.Link()
	return l.lowered, nil
}

// drain lowers the pending places, and reports whether they are within the limit.
func (l *lowerer) drain() bool {
	for len(l.pending) > 0 && l.size <= maxPlaces {
		at := l.pending[0]
		l.pending = l.pending[1:]
		l.fill(l.node(at), l.instruction(at[0]), l.steps(at))
	}
	return l.size <= maxPlaces
}

func (f *file) instruction(at position) *instruction {
	return f.threads[at.thread].instructions[at.index]
}

func (l *lowerer) label(at position, kind lts.Kind) lts.Label {
	i := l.instruction(at)
	site := qualified(l.threads[at.thread].name, "i"+strconv.Itoa(at.index+1))
	return l.program.Graph.AddLabel(lts.LabelInfo{Site: site, Kind: kind, Pos: i.pos, Text: text.Shorten(i.text, 120)})
}

// addLabels is called in source order, which is then the order of reports.
func (l *lowerer) addLabels(at position) {
	i := l.instruction(at)
	_, goesOn := l.threads[at.thread].after(at.index, i.reach())
	faults := i.kind != halt && (!goesOn || i.reach() == 0)
	if i.isTest() {
		l.label(at, lts.True)
		l.label(at, lts.False)
	} else if !faults {
		l.label(at, lts.Statement)
	}
	if faults {
		l.label(at, lts.Fault)
	}
}

// reach is the farthest that an instruction can send control.
func (i *instruction) reach() int {
	switch {
	case i.kind == jump:
		return i.distance
	case i.isTest():
		return 2
	}
	return 1
}

// node returns the first node of a place, which drain will fill if it is new.
func (l *lowerer) node(at place) lts.Node {
	if len(at) == 0 {
		return lts.Exit
	}
	key := at.key()
	if _, known := l.nodes[key]; !known {
		l.nodes[key], l.pending = l.reserve(), append(l.pending, at)
		l.reached[at[0]], l.size = true, l.size+len(at)
	}
	return l.nodes[key]
}

func (l *lowerer) reserve() lts.Node {
	l.program.Nodes = append(l.program.Nodes, make([]ir.Node, stride)...)
	return lts.Node(len(l.program.Nodes) - stride)
}

// fill chains the steps of an instruction. One that is left zero is a skip.
func (l *lowerer) fill(first lts.Node, i *instruction, steps [stride]ir.Node) {
	for offset, n := range steps {
		at := first + lts.Node(offset)
		if n.Pos, n.Text = i.pos, text.Shorten(i.text, 120); offset < stride-1 {
			n.Next = at + 1
		}
		l.program.Nodes[at] = n
	}
}

func (l *lowerer) steps(at place) (steps [stride]ir.Node) {
	here, i, last := at[0], l.instruction(at[0]), &steps[stride-1]
	var reply *ir.Expr
	if i.call != "" {
		steps[0], steps[1], reply = l.call(i)
	}
	switch i.kind {
	case halt:
		if len(at) == 1 && l.finalValues != nil {
			steps[0] = ir.Node{Action: ir.Print, Expr: l.finalValues}
		}
		*last = ir.Node{Label: l.label(here, lts.Statement), Next: l.node(at[1:])}
	case voidCall, jump:
		if next, ok := l.advance(at, i.reach()); ok {
			*last = ir.Node{Label: l.label(here, lts.Statement), Next: next}
		} else {
			*last = l.fault(here)
		}
	case positiveTest, negativeTest:
		*last = ir.Node{
			Action: ir.Branch, Expr: reply, Label: l.label(here, lts.True), ElseLabel: l.label(here, lts.False),
			Next: l.afterTest(at, 1), Else: l.afterTest(at, 2),
		}
		if i.kind == negativeTest {
			last.Next, last.Else = last.Else, last.Next
		}
	}
	return steps
}

// advance moves the first thread on, and to the back of the queue if it made a
// call. It reports false if the thread terminates improperly instead.
func (l *lowerer) advance(at place, distance int) (lts.Node, bool) {
	here := at[0]
	index, ok := l.threads[here.thread].after(here.index, distance)
	if !ok || distance == 0 {
		return lts.Exit, false
	}
	moved := place{{here.thread, index}}
	if l.instruction(here).kind == jump {
		return l.node(slices.Concat(moved, at[1:])), true
	}
	return l.node(slices.Concat(at[1:], moved)), true
}

// afterTest gives a fault a transition of its own, so that the reply is not lost.
func (l *lowerer) afterTest(at place, distance int) lts.Node {
	next, ok := l.advance(at, distance)
	if !ok {
		next = l.reserve()
		l.fill(next, l.instruction(at[0]), [stride]ir.Node{stride - 1: l.fault(at[0])})
	}
	return next
}

func (l *lowerer) fault(at position) ir.Node {
	return ir.Node{Action: ir.Assert, Expr: ir.Small(0), Fault: l.label(at, lts.Fault)}
}

// call returns the two steps of a call, and its reply after them.
func (l *lowerer) call(i *instruction) (first, second ir.Node, reply *ir.Expr) {
	if i.bit == nil {
		if _, known := l.callIndex[i.call]; !known {
			l.callIndex[i.call], l.calls = len(l.calls), append(l.calls, i.call)
		}
		return ir.Node{Action: ir.Print, Expr: ir.Small(l.callIndex[i.call])},
			ir.Node{Action: ir.Read, Var: l.reply, Range: bitRange}, ir.Variable(l.reply)
	}
	v := ir.VarID(i.bit.index)
	if reply = i.method.reply.of(v); i.method.effect == identity {
		return first, second, reply
	}
	if i.isTest() && reply.Op != ir.Const {
		first, reply = ir.Node{Action: ir.Assign, Var: l.reply, Expr: reply}, ir.Variable(l.reply)
	}
	return first, ir.Node{Action: ir.Assign, Var: v, Expr: i.method.effect.of(v)}, reply
}

func (f function) of(v ir.VarID) *ir.Expr {
	switch f {
	case identity:
		return ir.Variable(v)
	case complement:
		return ir.Binary(ir.Sub, ir.Small(1), ir.Variable(v))
	case zero, one:
	}
	return ir.Small(int(f - zero))
}

// pack returns the number whose binary digits are these bits, lowest first.
func pack(bits []*bit) *ir.Expr {
	if len(bits) == 1 {
		return ir.Variable(ir.VarID(bits[0].index))
	}
	half := len(bits) / 2
	weight := ir.Number(arith.Of(1).Lsh(uint(half)))
	return ir.Binary(ir.Add, pack(bits[:half]), ir.Binary(ir.Mul, weight, pack(bits[half:])))
}

// spell undoes the numbering of outputs: a call reads f.m, and a final value g=1.
func (l lowered) spell(printed []lts.Value) (spelled []lts.Value) {
	for _, value := range printed {
		if index, err := strconv.Atoi(string(value)); err == nil && index >= 0 {
			spelled = append(spelled, lts.Value(l.calls[index]))
			continue
		}
		packed, _ := new(big.Int).SetString(string(value), 10)
		packed.Not(packed) // -1 - x
		for i, b := range l.outputs {
			spelled = append(spelled, lts.Value(b.name+"="+strconv.Itoa(int(packed.Bit(i)))))
		}
	}
	return spelled
}
