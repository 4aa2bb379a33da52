package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sempath/sempath/internal/ir"
)

// place is an access path that the program follows.
type place struct {
	*path
	class         class
	value, length ir.VarID
}

// maxInMemory bounds the places in memory of one function, since each makes every state of the prover larger.
const maxInMemory = 48

// candidate is a path that the function mentions.
type candidate struct {
	*path
	name     string
	mentions int  // one in a loop counts twice, but for a flag
	matters  bool // its value can come to a decision
}

// survey is what one pass over a function finds.
type survey struct {
	*lowerer
	candidates []*candidate
	byKey      map[string]*candidate
	built      []*path // by a literal, which writes what lies below
	around     []ast.Node
}

// findPlaces chooses what to follow: the private paths, and those others that
// are read again after they were read or written.
func (l *lowerer) findPlaces(memory bool) {
	s := &survey{lowerer: l, byKey: map[string]*candidate{}}
	ast.Inspect(l.fn.Node, s.visit)
	for _, c := range s.candidates {
		again := c.mentions > 1 || slices.ContainsFunc(s.built, func(whole *path) bool { return startsWith(c.key, whole.key) })
		if (c.derived || !c.isPrivate()) && (!again || !c.matters) {
			continue
		}
		if !c.isPrivate() {
			if !memory || l.inMemory == maxInMemory {
				continue
			}
			l.inMemory++
		}
		class := classOf(c.typ)
		followed := &place{
			path: c.path, class: class,
			value:  l.program.AddVar(ir.Var{Name: c.name, Hidden: c.derived || class != integer && class != boolean}),
			length: l.program.AddVar(ir.Var{Name: "len(" + c.name + ")", Hidden: c.derived}),
		}
		l.places, l.byKey[c.key] = append(l.places, followed), followed
	}
}

func (s *survey) visit(n ast.Node) bool {
	switch n := n.(type) {
	case nil:
		s.around = s.around[:len(s.around)-1]
		return false
	case *ast.FuncLit:
		if n != s.fn.Node {
			return false
		}
	case *ast.AssignStmt:
		if p := s.path(n.Lhs[0]); p != nil && s.isMade(n.Rhs[0]) {
			s.built = append(s.built, p)
		}
	case *ast.BinaryExpr:
		if n.Op == token.EQL || n.Op == token.NEQ {
			s.compares(n.X, n.Y)
		}
	case *ast.CallExpr:
		if s.calls(n, "len") {
			s.asks(n.Args[0])
		}
	case *ast.RangeStmt:
		s.asks(n.X)
	case *ast.SwitchStmt:
		for _, e := range caseExprs(n) {
			if n.Tag != nil {
				s.compares(n.Tag, e)
			}
		}
	}
	if e, ok := n.(ast.Expr); ok && ast.Unparen(e) == e && s.path(e) != nil && classOf(s.path(e).typ) > generic {
		c := s.mention(s.path(e), func() string { return s.Text(e) })
		if c.matters = c.matters || s.flowsOn(e, s.around); slices.ContainsFunc(s.around, isLoop) {
			c.mentions++
		}
	}
	s.around = append(s.around, n)
	return true
}

func (s *survey) mention(p *path, name func() string) *candidate {
	if s.byKey[p.key] == nil {
		s.byKey[p.key] = &candidate{path: p, name: name()}
		s.candidates = append(s.candidates, s.byKey[p.key])
	}
	s.byKey[p.key].mentions++
	return s.byKey[p.key]
}

func (s *survey) asks(e ast.Expr) {
	if p := s.path(e); p != nil {
		s.asked[p.key] = true
	}
	if p := s.entriesOf(e); p != nil {
		s.mention(p, func() string { return s.Text(e) }).matters = true
	}
}

func (s *survey) compares(x, y ast.Expr) {
	if s.Info.Types[y].IsNil() && classOf(s.Info.TypeOf(x)) == nilable {
		s.asks(x)
	}
	if p := s.equality(x, y); p != nil {
		s.mention(p, func() string { return "" }).matters = true
	}
	for _, e := range []ast.Expr{x, y} {
		if p := s.path(e); p != nil && !s.isEmptyString(x) && !s.isEmptyString(y) {
			s.spelled[p.key] = true
		}
	}
}

func caseExprs(s *ast.SwitchStmt) (all []ast.Expr) {
	for _, clause := range s.Body.List {
		all = append(all, clause.(*ast.CaseClause).List...)
	}
	return all
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

// flowsOn reports whether the value of e can come to a decision or to another place, given the nodes around it.
func (l *lowerer) flowsOn(e ast.Expr, around []ast.Node) bool {
	for _, n := range slices.Backward(around) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if _, builtin := l.Info.Uses[identOf(n.Fun)].(*types.Builtin); !builtin && !l.Info.Types[n.Fun].IsType() {
				return false
			}
		case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr, *ast.ReturnStmt, *ast.ExprStmt, *ast.IncDecStmt:
			return false
		case *ast.AssignStmt:
			return e.Pos() > n.TokPos
		case *ast.TypeAssertExpr:
			return n.Type == nil
		case ast.Stmt:
			return true
		}
	}
	return false
}

func identOf(e ast.Expr) *ast.Ident {
	id, _ := ast.Unparen(e).(*ast.Ident)
	return id
}

// place returns the place that e is, if that is followed and keeps its value throughout the current step.
func (l *lowerer) place(e ast.Expr) *place { return l.placeOf(l.path(e)) }

func (l *lowerer) placeOf(p *path) *place {
	if p != nil && l.byKey[p.key] != nil && !p.changedBy(l.volatile) {
		return l.byKey[p.key]
	}
	return nil
}

// evaluate starts a step that evaluates some nodes, which may be nil. Go leaves
// open whether a variable is read before a call in the same statement or after
// it, so what the calls may change is unknown both during the step and after it.
func (l *lowerer) evaluate(nodes ...ast.Node) {
	l.volatile, l.temps = &change{}, 0
	for _, n := range nodes {
		if n != nil && l.inMemory > 0 {
			l.sideEffects(l.volatile, n)
		}
	}
	l.forget(l.volatile, nil)
}

// forget lets each place that a change may hit have any value, but for some that are known.
func (l *lowerer) forget(c *change, known []*place) {
	for _, p := range l.places {
		if p.changedBy(c) && !slices.Contains(known, p) {
			l.havoc(p)
		}
	}
}

func (l *lowerer) havoc(p *place) {
	if p.class.hasLength() {
		l.emit(anyIn(p.length, l.lengths(p.typ)))
	}
	l.emit(anyIn(p.value, l.rangeOf(p.typ)))
}

// assigning adds an assignment to a target.
func (l *lowerer) assigning(c *change, target ast.Expr) {
	if p := l.path(target); p != nil && p.cell == nil {
		c.private = append(c.private, p.key)
	} else if target != nil && l.inMemory > 0 {
		l.storeTo(c, target)
	}
}
