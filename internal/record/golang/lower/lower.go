// Package lower turns a Go function into a [ir.Program], for proofs alone.
//
// The program has every word of the function, and usually more. It follows
// only local variables that nothing else can change: their address is never
// taken and no function literal assigns to them. So no goroutine, alias or
// deferred call can make a proof wrong. Of such a variable it keeps
//
//	an integer's or a bool's   value, wrapping as Go does
//	a string's                 identity and length
//	a slice's                  length, and whether it is nil
//	any other's                being nil or not, if it can be nil
//
// Everything else is read afresh each time, as any value of its type. No step
// of the program can fail: a panic only cuts a call short, which adds no word.
package lower

import (
	"encoding/json"
	"go/ast"
	"go/types"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/lts"
)

// firstLabel stands for a function's label 0 until Decode gives it a graph.
const firstLabel = lts.Epsilon + 1

type lowerer struct {
	pkg     *flow.Package
	program *ir.Program
	labels  map[*flow.Label]lts.Label
	locals  map[*types.Var]*local
	named   map[string]ir.VarID // temporaries
	temps   int                 // how many temporaries the current step has used
	strings map[string]int64

	nodes map[*flow.Point]lts.Node
	todo  []*flow.Point
	tail  lts.Node // the node whose Next is still open
	// quote is the source of the steps being emitted, and line its distance from the function's first.
	quote string
	line  int
	fn    *flow.Func
	// informed says that some decision depends on more than chance.
	informed bool
}

// Function lowers and encodes f, with its labels numbered as in f.Decisions.
// It returns nil if the program could prove nothing.
func Function(pkg *flow.Package, f *flow.Func, handler bool) json.RawMessage {
	l := &lowerer{
		pkg: pkg, program: ir.New(f.Name, "go"), labels: map[*flow.Label]lts.Label{},
		named: map[string]ir.VarID{}, strings: map[string]int64{"": 0},
		nodes: map[*flow.Point]lts.Node{}, fn: f,
	}
	for _, d := range f.Decisions {
		for _, label := range d.Labels {
			l.labels[label] = firstLabel + lts.Label(len(l.labels))
		}
	}
	if len(l.labels) == 1 {
		return nil
	}
	l.findLocals(f)

	l.program.Entry = l.start()
	for _, name := range names(f.Recv, f.Type.Params) {
		l.assign([]ast.Expr{name}, nil)
	}
	for _, name := range names(f.Type.Results) {
		l.zero(name)
	}
	l.goTo(f.Entry)
	for len(l.todo) > 0 {
		p := l.todo[0]
		l.todo, l.tail = l.todo[1:], l.nodes[p]
		l.temps = 0
		l.quoting(p.Stmt, "")
		switch p.Kind {
		case flow.Do:
			l.quoting(p.Stmt, l.pkg.Text(p.Stmt))
			l.statement(p.Stmt)
		case flow.RangeFrom:
			l.rangeFrom(p.Stmt.(*ast.RangeStmt))
		case flow.Decide:
			l.decide(p)
		case flow.Return:
			if handler {
				l.open().Next = l.program.Entry
			}
		case flow.Pass, flow.Exit, flow.Stuck: // left to lead to lts.Exit; an ε too many harms no proof
		}
		if p.Next != nil {
			l.goTo(p.Next)
		}
	}
	if !l.informed {
		return nil
	}
	return encode(l.program)
}

func names(lists ...*ast.FieldList) (ids []*ast.Ident) {
	for _, list := range lists {
		if list != nil {
			for _, field := range list.List {
				ids = append(ids, field.Names...)
			}
		}
	}
	return ids
}

func (l *lowerer) open() *ir.Node { return &l.program.Nodes[l.tail] }

// start begins a new chain of steps.
func (l *lowerer) start() lts.Node {
	l.tail = l.program.AddNode(ir.Node{})
	return l.tail
}

func (l *lowerer) quoting(n ast.Node, quote string) {
	if l.quote = quote; n != nil {
		l.line = l.pkg.Fset.PositionFor(n.Pos(), false).Line - l.pkg.Fset.PositionFor(l.fn.Node.Pos(), false).Line
	}
}

func (l *lowerer) emit(n ir.Node) {
	n.Pos.Line, n.Text = l.line, l.quote
	at := l.program.AddNode(n)
	l.open().Next, l.tail = at, at
}

// goTo ends the chain with a jump to p.
func (l *lowerer) goTo(p *flow.Point) {
	if _, ok := l.nodes[p]; !ok {
		l.nodes[p] = l.program.AddNode(ir.Node{})
		l.todo = append(l.todo, p)
	}
	l.open().Next = l.nodes[p]
}

// branch emits a test, calls then for the steps that follow if it holds, and
// goes on with those that follow if it does not.
func (l *lowerer) branch(cond *ir.Expr, yes, no *flow.Label, then func()) {
	if cond == nil {
		cond = l.unknown(truth)
	} else {
		l.informed = true
	}
	l.emit(ir.Node{Action: ir.Branch, Expr: cond, Label: l.labels[yes], ElseLabel: l.labels[no]})
	test := l.tail
	if then != nil {
		then()
	}
	l.goTo(yes.Next)
	otherwise := l.start()
	l.program.Nodes[test].Else = otherwise
	if no != nil {
		l.goTo(no.Next)
	}
}

func (l *lowerer) decide(p *flow.Point) {
	switch s := p.Stmt.(type) {
	case *ast.IfStmt:
		l.quoting(s, "if "+l.pkg.Text(s.Cond))
		l.branch(l.value(s.Cond), p.Labels[0], p.Labels[1], nil)
	case *ast.ForStmt:
		l.quoting(s, "if "+l.pkg.Text(s.Cond))
		l.branch(l.value(s.Cond), p.Labels[0], p.Labels[1], nil)
	case *ast.RangeStmt:
		l.rangeStep(s, p.Labels[0], p.Labels[1])
	case *ast.SwitchStmt:
		l.cases(p, func(e ast.Expr) *ir.Expr {
			if s.Tag == nil {
				l.quoting(e, "if "+l.pkg.Text(e))
				return l.value(e)
			}
			l.quoting(e, "if "+l.pkg.Text(s.Tag)+" == "+l.pkg.Text(e))
			return l.compare(ir.Eq, s.Tag, e)
		})
	case *ast.TypeSwitchStmt:
		subject := l.nilness(typeSwitched(s))
		l.cases(p, func(e ast.Expr) *ir.Expr {
			switch {
			case subject == nil:
				return nil
			case l.pkg.Info.Types[e].IsNil():
				return ir.Binary(ir.Eq, subject, ir.Small(0))
			case classOf(l.pkg.Info.TypeOf(e)) == generic: // it could be instantiated with anything
				return nil
			}
			return ir.Binary(ir.And, ir.Binary(ir.Ne, subject, ir.Small(0)), l.unknown(truth))
		})
	default:
		l.cases(p, nil)
	}
}

func typeSwitched(s *ast.TypeSwitchStmt) ast.Expr {
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		return ast.Unparen(assign.Rhs[0]).(*ast.TypeAssertExpr).X
	}
	return ast.Unparen(s.Assign.(*ast.ExprStmt).X).(*ast.TypeAssertExpr).X
}

// cases tries the clauses in order. For a select, matches is not called.
func (l *lowerer) cases(p *flow.Point, matches func(ast.Expr) *ir.Expr) {
	last := p.Labels[len(p.Labels)-1]
	for _, label := range p.Labels {
		if c, ok := label.Clause.(*ast.CaseClause); label.Kind == lts.None || ok && c.List == nil {
			last = label
		}
	}
	for _, label := range p.Labels {
		if label == last {
			continue
		}
		c, ok := label.Clause.(*ast.CaseClause)
		if !ok {
			l.branch(nil, label, nil, nil)
			continue
		}
		// One test for each expression tells a prover more than one for their disjunction.
		for _, e := range c.List {
			l.temps = 0
			l.branch(matches(e), label, nil, nil)
		}
	}
	l.quoting(p.Stmt, "")
	l.emit(ir.Node{Label: l.labels[last]})
	l.goTo(last.Next)
}

// A range over an integer, array, slice or string is a counted loop.
func (l *lowerer) counted(s *ast.RangeStmt) (position, limit ir.VarID, ok bool) {
	t := l.pkg.Info.TypeOf(s.X)
	if class := classOf(t); class != integer && class != text && class != slice && arrayOf(t) == nil {
		return 0, 0, false
	}
	// Each loop has its own pair, even where two have the same operand.
	key := strconv.Itoa(int(s.Pos()))
	return l.variable(key+" position", "the number of turns"), l.variable(key+" limit", ""), true
}

func (l *lowerer) rangeFrom(s *ast.RangeStmt) {
	position, limit, ok := l.counted(s)
	if !ok {
		return
	}
	if classOf(l.pkg.Info.TypeOf(s.X)) == integer {
		l.set(limit, l.operand(s.X))
	} else {
		l.set(limit, l.orAny(l.length(s.X), l.lengths()))
	}
	l.set(position, ir.Small(0))
}

func (l *lowerer) rangeStep(s *ast.RangeStmt, yes, no *flow.Label) {
	position, limit, ok := l.counted(s)
	if !ok {
		l.branch(nil, yes, no, func() { l.assign([]ast.Expr{s.Key, s.Value}, nil) })
		return
	}
	l.branch(ir.Binary(ir.Lt, ir.Variable(position), ir.Variable(limit)), yes, no, func() {
		if key := l.local(s.Key); key != nil && key.class == integer {
			l.set(key.value, ir.Variable(position))
		} else {
			l.assign([]ast.Expr{s.Key}, nil)
		}
		l.assign([]ast.Expr{s.Value}, nil)
		width := ir.Small(1)
		if classOf(l.pkg.Info.TypeOf(s.X)) == text {
			width = l.unknown(arith.Between(arith.Of(1), arith.Of(4)))
		}
		l.set(position, ir.Binary(ir.Add, ir.Variable(position), width))
	})
}
