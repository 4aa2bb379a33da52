package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// statement lowers what a statement with no jump in it does to the places.
func (l *lowerer) statement(s ast.Stmt) {
	if decl, ok := s.(*ast.DeclStmt); ok {
		for _, spec := range decl.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				l.declare(spec)
			}
		}
		return
	}
	l.evaluate(s)
	l.checks(s)
	switch s := s.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			l.assign(s.Lhs, s.Rhs)
		} else {
			l.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, func() *ir.Expr { return l.value(s.Rhs[0]) })
		}
	case *ast.IncDecStmt:
		l.update(s.X, s.Tok-token.INC+token.ADD, func() *ir.Expr { return ir.Small(1) })
	}
}

func (l *lowerer) declare(spec *ast.ValueSpec) {
	l.evaluate(spec)
	l.checks(spec)
	if spec.Values == nil {
		l.zero(spec.Names)
	} else {
		l.assign(exprs(spec.Names), spec.Values)
	}
}

func exprs[T ast.Expr](list []T) (all []ast.Expr) {
	for _, e := range list {
		all = append(all, e)
	}
	return all
}

// content is what is known of a value. A nil part is unknown.
type content struct{ value, length *ir.Expr }

// zeroAt is the content of a part of a zero value, which has nothing behind its pointers.
func zeroAt(steps []string) content {
	if slices.ContainsFunc(steps, func(step string) bool { return step == "*" || step[0] == '[' }) {
		return content{}
	}
	return content{ir.Small(0), ir.Small(0)}
}

func (l *lowerer) zero(names []*ast.Ident) {
	l.write(exprs(names), func(_ int, _ *place, steps []string) content { return zeroAt(steps) })
}

// update lowers target op= operand.
func (l *lowerer) update(target ast.Expr, op token.Token, operand func() *ir.Expr) {
	l.write([]ast.Expr{target}, func(_ int, p *place, _ []string) content {
		if l.place(target) != p || p.class != integer {
			return content{}
		}
		return content{value: l.arithmetic(op, ir.Variable(p.value), operand(), p.typ)}
	})
}

// assign gives the targets their values: one for each, or the results of one expression.
func (l *lowerer) assign(targets, values []ast.Expr) {
	l.write(targets, func(i int, p *place, steps []string) content {
		if len(values) == len(targets) && (len(steps) == 0 || len(targets) == 1) {
			return l.part(values[i], p, steps)
		}
		if call, ok := ast.Unparen(values[0]).(*ast.CallExpr); ok && len(values) == 1 && len(steps) == 0 {
			if p.class == integer {
				return content{value: l.bounded(call, i, true)}
			}
			if i == 1 && l.calls(call, byteWriters...) {
				return content{value: ir.Small(0)}
			}
			if p.class.canBeNil() && l.returnsMade(call, i) {
				return content{value: ir.Small(1)}
			}
		}
		return content{}
	})
}

// write is a parallel assignment. Each place at or below a target gets its
// content by the steps that lead to it, which is a strong update. Every other
// that may be the same storage is forgotten.
func (l *lowerer) write(targets []ast.Expr, contentOf func(target int, p *place, steps []string) content) {
	all, known := &change{}, make([][]*place, len(targets))
	for _, target := range targets {
		l.assigning(all, target)
	}
	contents, count := make([][]content, len(targets)), 0
	for i, target := range targets {
		// If the statement may move a target, its path may no longer name what was written.
		if t := l.path(target); t != nil && !t.movedBy(all) && !t.movedBy(l.volatile) {
			for _, p := range l.places {
				if steps, ok := p.below(t); ok {
					known[i], contents[i], count = append(known[i], p), append(contents[i], contentOf(i, p, steps)), count+1
				}
			}
		}
	}
	for i := range contents {
		for j, c := range contents[i] {
			if count > 1 || i > 0 { // every value is worked out before any place is assigned or forgotten
				contents[i][j] = content{l.hold(c.value), l.hold(c.length)}
			}
		}
	}
	for i, target := range targets {
		for j, p := range known[i] {
			if p.class.hasLength() {
				l.setOrAny(p.length, contents[i][j].length, l.lengths(p.typ))
			}
			l.setOrAny(p.value, contents[i][j].value, l.rangeOf(p.typ))
		}
		own := &change{}
		l.assigning(own, target)
		l.forget(own, known[i])
	}
}

func (l *lowerer) hold(e *ir.Expr) *ir.Expr {
	if e == nil || e.Op == ir.Const {
		return e
	}
	held := l.temporary()
	l.set(held, e)
	return ir.Variable(held)
}

func (l *lowerer) setOrAny(v ir.VarID, e *ir.Expr, r arith.Range) {
	if e == nil {
		l.emit(anyIn(v, r))
	} else {
		l.set(v, e)
	}
}

// part lowers what some steps lead to in the value e, as the new content of p.
// It looks into literals of structs, and into what new and & make of them.
func (l *lowerer) part(e ast.Expr, p *place, steps []string) (c content) {
	if len(steps) == 0 {
		if c.value = l.valueFor(p, e); p.class.hasLength() {
			c.length = l.length(e)
		}
		return c
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if literal, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok && e.Op == token.AND && steps[0] == "*" {
			return l.part(literal, p, steps[1:])
		}
	case *ast.CallExpr:
		if l.calls(e, "new") && l.Info.Types[e.Args[0]].IsType() && steps[0] == "*" {
			return zeroAt(steps[1:])
		}
		if l.calls(e, "make") && steps[0] == entriesStep {
			return zeroAt(nil)
		}
	case *ast.CompositeLit:
		fields, ok := l.Info.TypeOf(e).Underlying().(*types.Struct)
		index, err := strconv.Atoi(steps[0])
		if !ok || err != nil {
			break
		}
		for i, element := range e.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); keyed {
				named := func(f *types.Var) bool { return f.Name() == identOf(pair.Key).Name }
				i, element = slices.IndexFunc(slices.Collect(fields.Fields()), named), pair.Value
			}
			switch i {
			case index:
				return l.part(element, p, steps[1:])
			case -1: // the key names a promoted field
				return content{}
			}
		}
		return zeroAt(steps[1:])
	}
	return content{}
}

// valueFor lowers a value that is assigned to p, and perhaps converted on the way.
func (l *lowerer) valueFor(p *place, e ast.Expr) *ir.Expr {
	switch from := l.Info.TypeOf(e); {
	case l.Info.Types[e].IsNil():
		return ir.Small(0)
	case classOf(from) == generic:
		return nil
	case boxes(from, p.typ):
		return ir.Small(1)
	case p.class.canBeNil():
		return l.nilness(e)
	}
	return l.value(e)
}
