package lower

import (
	"go/ast"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/lts"
)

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
		l.quoting(s, "if "+l.Text(s.Cond))
		l.evaluate(s.Cond)
		l.checks(s.Cond)
		l.branch(l.value(s.Cond), p.Labels[0], p.Labels[1], nil)
	case *ast.ForStmt:
		l.quoting(s, "if "+l.Text(s.Cond))
		l.evaluate(s.Cond)
		l.checks(s.Cond)
		l.branch(l.value(s.Cond), p.Labels[0], p.Labels[1], nil)
	case *ast.RangeStmt:
		l.rangeStep(s, p.Labels[0], p.Labels[1])
	case *ast.SwitchStmt:
		if s.Tag != nil { // it is evaluated once, so no case may change it
			header := []ast.Node{s.Tag}
			for _, e := range caseExprs(s) {
				header = append(header, e)
			}
			l.evaluate(header...)
			l.checks(s.Tag)
		}
		l.cases(p, func(e ast.Expr) *ir.Expr {
			if s.Tag == nil {
				l.quoting(e, "if "+l.Text(e))
				l.evaluate(e)
				l.checks(e)
				return l.value(e)
			}
			l.quoting(e, "if "+l.Text(s.Tag)+" == "+l.Text(e))
			return l.compare(ir.Eq, s.Tag, e)
		})
	case *ast.TypeSwitchStmt:
		l.evaluate(s.Assign)
		l.rebind(s)
		subject := l.nilness(typeSwitched(s))
		l.cases(p, func(e ast.Expr) *ir.Expr {
			switch {
			case subject == nil:
				return nil
			case l.Info.Types[e].IsNil():
				return ir.Binary(ir.Eq, subject, ir.Small(0))
			case classOf(l.Info.TypeOf(e)) == generic: // it could be instantiated with anything
				return nil
			}
			return ir.Binary(ir.And, ir.Binary(ir.Ne, subject, ir.Small(0)), l.unknown(truth))
		})
	default:
		l.forget(everything, nil)
		l.cases(p, nil)
	}
}

// rebind forgets the symbol of a type switch, which is another variable in each clause.
func (l *lowerer) rebind(s *ast.TypeSwitchStmt) {
	assign, ok := s.Assign.(*ast.AssignStmt)
	if !ok {
		return
	}
	c := &change{}
	for n := range ast.Preorder(s.Body) {
		if id, ok := n.(*ast.Ident); ok && l.Info.Uses[id] != nil && l.Info.Uses[id].Pos() == assign.Lhs[0].Pos() {
			l.assigning(c, id)
		}
	}
	l.forget(c, nil)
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
// One over a map whose length is followed is counted as far as its first turn.
func (l *lowerer) counted(s *ast.RangeStmt) (position, limit ir.VarID, ok bool) {
	t, held := l.Info.TypeOf(s.X), l.entriesOf(s.X)
	if class := classOf(t); class != integer && !class.hasLength() && arrayOf(t) == nil && (held == nil || l.byKey[held.key] == nil) {
		return 0, 0, false
	}
	// Each loop has its own pair, even where two have the same operand.
	key := strconv.Itoa(int(s.Pos()))
	return l.variable(key+" position", "the number of turns"), l.variable(key+" limit", ""), true
}

func (l *lowerer) rangeFrom(s *ast.RangeStmt) {
	l.evaluate(s.X)
	position, limit, ok := l.counted(s)
	if !ok {
		return
	}
	if classOf(l.Info.TypeOf(s.X)) == integer {
		l.set(limit, l.operand(s.X))
	} else {
		l.set(limit, l.anyLength(s.X))
	}
	l.set(position, ir.Small(0))
}

func (l *lowerer) rangeStep(s *ast.RangeStmt, yes, no *flow.Label) {
	position, limit, ok := l.counted(s)
	overMap := isMap(l.Info.TypeOf(s.X))
	assign := func() {
		l.evaluate(s.Key, s.Value)
		l.write([]ast.Expr{s.Key, s.Value}, func(target int, p *place, _ []string) content {
			if ok && !overMap && target == 0 && p.class == integer {
				return content{value: ir.Variable(position)}
			}
			return content{}
		})
	}
	if !l.rangesQuietly(s) {
		l.forget(everything, nil)
	}
	if !ok {
		l.branch(nil, yes, no, assign)
		return
	}
	l.branch(ir.Binary(ir.Lt, ir.Variable(position), ir.Variable(limit)), yes, no, func() {
		if assign(); overMap { // the body may add entries, or delete them
			l.emit(anyIn(limit, truth))
			return
		}
		width := ir.Small(1)
		if classOf(l.Info.TypeOf(s.X)) == text {
			width = l.unknown(arith.Between(arith.Of(1), arith.Of(4)))
		}
		l.set(position, ir.Binary(ir.Add, ir.Variable(position), width))
	})
}
