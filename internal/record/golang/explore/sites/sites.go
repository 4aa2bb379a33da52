// Package sites adds calls of package watch to a package that already has its probes.
//
//	for i < n {          for (w.Ints(7, w.Less, w.Int(i ), w.Int( n)) == w.True) {w.Tick();
//		r.size++             if w.Runs(8) {r.size++}
//	}                    }
//
// That shows the search where comparisons meet equal operands, lets it flip
// any condition or skip any statement, and counts the steps of a trial.
package sites

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/edit"
	"github.com/sempath/sempath/internal/record/golang/explore/linked"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/watch"
)

// Every name that sempath inserts starts with ours.
const (
	ours      = "_sempath"
	watchName = ours + "Watch"
)

type adder struct {
	*edit.File
	info       *types.Info
	leaked     map[string]bool
	within     string // the name of the current function
	sites      []string
	conditions map[ast.Expr]bool
	statements map[ast.Stmt]bool // those that stand in a list
}

// Add adds the sites to a package's files, and names the function that each is in. A function that
// uses one of the leaked package-level variables taints the trial, as does a store in any.
func Add(files []*edit.File, info *types.Info, leaked map[string]bool) []string {
	a := &adder{info: info, leaked: leaked, conditions: map[ast.Expr]bool{}, statements: map[ast.Stmt]bool{}}
	taintStores(files, info)
	for _, a.File = range files {
		for _, decl := range a.Syntax.Decls {
			a.within = ""
			ast.Inspect(decl, a.visit)
		}
		a.Import(watchName, linked.Watch)
	}
	return a.sites
}

func spell(format string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(format, "w.", watchName+"."), args...)
}

func (a *adder) visit(n ast.Node) bool {
	if e, ok := n.(ast.Expr); ok {
		if a.info.Types[e].Value != nil {
			return false
		}
		a.expression(e)
	}
	if s, ok := n.(ast.Stmt); ok && a.statements[s] {
		a.statement(s)
	}
	switch n := n.(type) {
	case *ast.FuncDecl:
		a.within = n.Name.Name
		a.function(n.Body)
		a.textParameters(n)
	case *ast.FuncLit:
		a.function(n.Body)
	case *ast.IfStmt:
		a.conditions[n.Cond] = true
	case *ast.ForStmt:
		a.conditions[n.Cond] = true
		a.Insert(n.Body.Lbrace+1, spell("w.Tick();"))
	case *ast.RangeStmt:
		a.Insert(n.Body.Lbrace+1, spell("w.Tick();"))
	case *ast.SwitchStmt:
		for _, clause := range n.Body.List {
			for _, e := range clause.(*ast.CaseClause).List {
				a.conditions[e] = n.Tag == nil
			}
		}
	case *ast.BlockStmt:
		a.list(n.List)
	case *ast.CaseClause:
		a.list(n.Body)
	case *ast.CommClause:
		a.list(n.Body)
	}
	return true
}

func (a *adder) list(statements []ast.Stmt) {
	for _, s := range statements {
		a.statements[s] = true
	}
}

func (a *adder) function(body *ast.BlockStmt) {
	if body == nil {
		return
	}
	a.Insert(body.Lbrace+1, spell("w.Tick();"))
	if mentions(body, func(id *ast.Ident) bool {
		v, ok := a.info.Uses[id].(*types.Var)
		return ok && a.leaked[id.Name] && v.Kind() == types.PackageVar
	}) {
		a.Insert(body.Lbrace+1, spell("w.Taint();"))
	}
}

// textParameters lets mutants normalise the strings that an exported function is given.
// No branch shows that a space or a capital is left alone, so no other site would keep a test of it.
func (a *adder) textParameters(decl *ast.FuncDecl) {
	if decl.Body == nil || !decl.Name.IsExported() {
		return
	}
	for _, field := range decl.Type.Params.List {
		for _, name := range field.Names {
			if v := a.info.Defs[name]; name.Name == "_" || v == nil || v.Type() != types.Typ[types.String] {
				continue
			}
			if site, ok := a.site(name); ok {
				a.Insert(decl.Body.Lbrace+1, spell("%s = w.Text(%d, %[1]s);", name.Name, site))
			}
		}
	}
}

// mentions reports whether n has such an identifier, outside function literals.
func mentions(n ast.Node, such func(*ast.Ident) bool) (found bool) {
	ast.Inspect(n, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && such(id) {
			found = true
		}
		_, literal := n.(*ast.FuncLit)
		return !found && !literal
	})
	return found
}

// site numbers n, unless it is part of a probe.
func (a *adder) site(n ast.Node) (site int, ok bool) {
	if len(a.sites) == watch.MaxSites || mentions(n, func(id *ast.Ident) bool { return strings.HasPrefix(id.Name, ours) }) {
		return 0, false
	}
	a.sites = append(a.sites, a.within)
	return len(a.sites) - 1, true
}

func (a *adder) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BranchStmt:
		if s.Tok == token.GOTO {
			a.Insert(s.Pos(), spell("w.Tick();"))
		}
		return
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE {
			return
		}
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); !ok || a.indispensable(call) {
			return
		}
	case *ast.IncDecStmt:
	default:
		return
	}
	site, ok := a.site(s)
	if !ok {
		return
	}
	if changes := a.changes(s); changes != "" {
		a.Wrap(s, spell("if w.Stores(%d, (%s) == w.True) {", site, changes), "}")
	} else {
		a.Wrap(s, spell("if w.Runs(%d) {", site), "}")
	}
}

// changes spells the condition under which a statement such as p.depth = 0 has an effect, if it is of that kind.
// To skip a reset shows only where there was something to reset.
func (a *adder) changes(s ast.Stmt) string {
	assign, ok := s.(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || !isPath(assign.Lhs[0]) || a.info.TypeOf(assign.Lhs[0]) == nil {
		return ""
	}
	_, basic := a.info.TypeOf(assign.Lhs[0]).Underlying().(*types.Basic)
	_, literal := assign.Rhs[0].(*ast.BasicLit)
	value, spelled := a.info.Types[assign.Rhs[0]], types.ExprString(assign.Rhs[0])
	if value.IsNil() && spelled == "nil" || basic && value.Value != nil && (literal || isPath(assign.Rhs[0])) && !strings.Contains(spelled, "\n") {
		return types.ExprString(assign.Lhs[0]) + " != " + spelled
	}
	return ""
}

// isPath reports whether e is a name, or a field of a path.
func isPath(e ast.Expr) bool {
	if field, ok := e.(*ast.SelectorExpr); ok {
		return isPath(field.X)
	}
	id, ok := e.(*ast.Ident)
	return ok && id.Name != "_"
}

// indispensable reports whether skipping a call would break the build, or kill the worker.
func (a *adder) indispensable(call *ast.CallExpr) bool {
	switch f := ast.Unparen(call.Fun).(type) {
	case *ast.Ident:
		return f.Name == "panic"
	case *ast.SelectorExpr:
		return strings.HasSuffix(f.Sel.Name, "Lock") || strings.HasSuffix(f.Sel.Name, "Unlock")
	}
	return false
}

var accepts = map[token.Token]int{
	token.LSS: watch.Less, token.LEQ: watch.Less | watch.Same, token.GTR: watch.Greater, token.GEQ: watch.Greater | watch.Same,
}

func (a *adder) expression(e ast.Expr) {
	isCondition := a.conditions[e]
	switch e := e.(type) {
	case *ast.ParenExpr:
		a.conditions[e.X] = isCondition
		return
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			a.conditions[e.X] = true
			return
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			a.conditions[e.X], a.conditions[e.Y] = true, true
			return
		}
		if family := a.family(e); family != "" {
			if site, ok := a.site(e); ok {
				a.Wrap(e, spell("(w.%[1]ss(%d, %d, w.%[1]s(", family, site, accepts[e.Op]), spell(")) == w.True)"))
				a.Replace(e.OpPos, e.OpPos+token.Pos(len(e.Op.String())), spell("), w.%s(", family))
			}
			return
		}
		isCondition = e.Op.Precedence() == token.EQL.Precedence()
	}
	if isCondition {
		if site, ok := a.site(e); ok {
			a.Wrap(e, spell("(w.Cond(%d, (", site), spell(") == w.True) == w.True)"))
		}
	}
}

// family names the type to which both operands of an ordered comparison can be
// converted with no change of meaning, if there is one.
func (a *adder) family(e *ast.BinaryExpr) string {
	if accepts[e.Op] == 0 || a.info.TypeOf(e.X) == nil || a.info.TypeOf(e.Y) == nil {
		return ""
	}
	for n := range ast.Preorder(e) {
		// In 1<<n, the 1 takes its type from the other operand.
		if shift, ok := n.(*ast.BinaryExpr); ok && (shift.Op == token.SHL || shift.Op == token.SHR) &&
			a.info.Types[shift].Value == nil && a.info.Types[shift.X].Value != nil {
			return ""
		}
	}
	switch basic, _ := a.info.TypeOf(e.X).Underlying().(*types.Basic); {
	case basic == nil || basic.Info()&types.IsUntyped != 0:
	case basic.Info()&types.IsUnsigned != 0:
		return "Uint"
	case basic.Info()&types.IsInteger != 0:
		return "Int"
	case basic.Info()&types.IsString != 0:
		return "String"
	case basic.Kind() == types.Float64:
		return "Float"
	}
	return ""
}
