package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/text"
)

var (
	// yieldsUnordered matches the functions whose results have a map's order.
	yieldsUnordered = text.Pattern(`^(.*/)?maps\.(All|Keys|Values)$|^\(reflect\.Value\)\.(MapKeys|MapRange)$`)
	// callsUnordered matches those that call their argument in a map's order.
	callsUnordered = text.Pattern(`^(.*/)?maps\.(DeleteFunc|EqualFunc)$|^\(\*sync\.Map\)\.Range$`)
	// keepsOrder matches those that work through their arguments in order.
	keepsOrder = text.Pattern(`^(.*/)?(slices|iter)\.`)
	// sorts also matches the user's own sortKeys and the like.
	sorts = text.Pattern(`^sort\.(Sort|Stable|Slice|SliceStable|Strings|Ints|Float64s)$|\.[sS]ort\w*$`)
)

func (a *Analysis) calleeName(call *ast.CallExpr) string {
	if f, ok := typeutil.Callee(a.info, call).(*types.Func); ok {
		return f.Origin().FullName()
	}
	return ""
}

// declare names parameters, and finds the variables that are sorted.
func (a *Analysis) declare(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if f, ok := a.info.Defs[n.Name].(*types.Func); ok {
			a.declareFunc(a.name(f), f.Signature())
			if n.Recv != nil {
				a.implement(f)
			}
		}
	case *ast.FuncLit:
		if signature, ok := a.info.TypeOf(n).(*types.Signature); ok {
			a.declareFunc(a.funcName(n), signature)
		}
	case *ast.CallExpr:
		if len(n.Args) > 0 && sorts().MatchString(a.calleeName(n)) {
			_, variable := a.location(n.Args[0])
			a.sorted[variable] = true
		}
	}
	return true
}

func (a *Analysis) declareFunc(name string, signature *types.Signature) {
	for i, param := range slices.Collect(signature.Params().Variables()) {
		a.params[param] = paramOf(name, i)
		if isFunc(param.Type()) { // it is an iterator, and has the order of those calls
			a.taint(record.TaintSequence.On(paramOf(name, i)), record.TaintOrder, name)
		}
	}
	for result := range signature.Results().Variables() {
		a.params[result] = resultOf(name)
	}
}

// implement lets a call through an interface be one of the method.
func (a *Analysis) implement(method *types.Func) {
	abstract, concrete := methodName(method), a.name(method)
	link(a.Holds, abstract, concrete)
	for i, param := range slices.Collect(method.Signature().Params().Variables()) {
		a.flow(paramOf(concrete, i), param.Type(), paramOf(abstract, i))
	}
	a.flow(resultOf(abstract), method.Signature().Results(), resultOf(concrete))
}

// propagate follows collections and functions from one variable to another.
func (a *Analysis) propagate(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			a.store(target, n.Rhs[min(i, len(n.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for i := 0; i < len(n.Names) && len(n.Values) > 0; i++ {
			a.store(n.Names[i], n.Values[min(i, len(n.Values)-1)])
		}
	case *ast.KeyValueExpr:
		if key, ok := n.Key.(*ast.Ident); ok {
			a.store(key, n.Value)
		}
	case *ast.RangeStmt:
		if n.Value != nil {
			a.store(n.Value, n.X)
		}
	case *ast.CallExpr:
		a.pass(n)
	}
	return true
}

func (a *Analysis) store(target, value ast.Expr) {
	if _, variable := a.location(target); variable != nil && holds(a.info.TypeOf(target), isOrdered) {
		a.assign(a.name(variable), value)
	}
}

func (a *Analysis) assign(to string, value ast.Expr) {
	if t := a.info.TypeOf(value); holds(t, isOrdered) {
		a.flow(to, t, a.origins(value)...)
	}
}

func (a *Analysis) flow(to string, t types.Type, from ...string) {
	if holds(t, isFunc) {
		link(a.Holds, to, from...)
	}
	if holds(t, isOrdered) {
		for _, name := range from {
			a.taint(record.TaintOrder.On(name), record.TaintOrder, to)
		}
	}
}

// pass gives a call's arguments to its parameters, or to the library's loop that they stand for.
func (a *Analysis) pass(call *ast.CallExpr) {
	name := a.calleeName(call)
	signature, _ := under(a.info.TypeOf(call.Fun)).(*types.Signature)
	for i, arg := range call.Args {
		switch callback := isFunc(a.info.TypeOf(arg)); {
		case callback && callsUnordered().MatchString(name):
			loop := record.TaintOrder.On(a.mapRange(call.Lparen))
			a.taint(loop, record.TaintSequence, a.origins(arg)...)
			a.taint(loop, record.TaintState, a.origins(arg)...)
			if name != "maps.DeleteFunc" && !a.alwaysTrue(arg) {
				a.taint(loop, record.TaintReach, a.origins(arg)...)
			}
		case callback && i > 0 && (sorts().MatchString(name) || keepsOrder().MatchString(name)):
			_, unsorted := a.location(call.Args[0])
			for _, from := range append(a.origins(call.Args[0]), a.name(unsorted)) {
				a.taint(record.TaintOrder.On(from), record.TaintReach, a.origins(arg)...)
			}
		case i == 0 && (name == "sort.Sort" || name == "sort.Stable"):
			_, unsorted := a.location(arg)
			less, _, _ := types.LookupFieldOrMethod(a.info.TypeOf(arg), true, nil, "Less")
			a.taint(record.TaintOrder.On(a.name(unsorted)), record.TaintReach, a.name(less))
		case signature != nil && holds(a.info.TypeOf(arg), isOrdered):
			for _, callee := range a.callees(call) {
				a.assign(paramOf(callee, min(i, signature.Params().Len()-1)), arg)
			}
		}
	}
}

// alwaysTrue reports whether a callback is a literal that never asks its loop to stop.
func (a *Analysis) alwaysTrue(callback ast.Expr) bool {
	literal, always := callback.(*ast.FuncLit)
	ast.Inspect(callback, func(n ast.Node) bool {
		if s, ok := n.(*ast.ReturnStmt); ok {
			always = always && len(s.Results) == 1 && types.ExprString(s.Results[0]) == "true"
		}
		inner, isLiteral := n.(*ast.FuncLit)
		return !isLiteral || inner == literal
	})
	return always
}

func (a *Analysis) callees(call *ast.CallExpr) []string {
	if fun := a.info.Types[call.Fun]; fun.IsType() || fun.IsBuiltin() {
		return nil
	}
	return a.origins(call.Fun)
}

// origins names the nodes from which an expression has its order, or the functions that it may be.
func (a *Analysis) origins(e ast.Expr) (names []string) {
	switch e := e.(type) {
	case *ast.Ident:
		o := a.info.Uses[e]
		if f, ok := o.(*types.Func); ok && callsUnordered().MatchString(f.FullName()) { // range m.Range
			return []string{a.mapRange(e.Pos())}
		}
		if name := a.name(o); name != "" && !a.sorted[o] {
			return []string{name}
		}
	case *ast.SelectorExpr:
		return a.origins(e.Sel)
	case *ast.FuncLit:
		return []string{a.funcName(e)}
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			if holds(a.info.TypeOf(e), isFunc) {
				names = append(names, a.origins(element)...)
			}
		}
	case *ast.KeyValueExpr:
		return a.origins(e.Value)
	case *ast.CallExpr:
		return a.results(e)
	default:
		if inner := operand(e); inner != nil {
			return a.origins(inner)
		}
	}
	return names
}

func (a *Analysis) results(call *ast.CallExpr) (names []string) {
	name, fun := a.calleeName(call), a.info.Types[call.Fun]
	switch {
	case sorts().MatchString(name):
	case yieldsUnordered().MatchString(name):
		return []string{a.mapRange(call.Lparen)}
	case fun.IsType(), fun.IsBuiltin(), keepsOrder().MatchString(name):
		for _, arg := range call.Args {
			if !a.info.Types[arg].IsType() && holds(a.info.TypeOf(arg), isOrdered) {
				names = append(names, a.origins(arg)...)
			}
		}
	default:
		for _, callee := range a.callees(call) {
			names = append(names, resultOf(callee))
		}
	}
	return names
}

// operand returns the expression of which e is a part or another view, or nil.
func operand(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	case *ast.IndexExpr:
		return e.X
	case *ast.IndexListExpr:
		return e.X
	case *ast.SliceExpr:
		return e.X
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return e.X
		}
	}
	return nil
}

// location returns, for an expression such as s.queue[i], the variable s and the field queue.
func (a *Analysis) location(e ast.Expr) (root, last types.Object) {
	switch e := e.(type) {
	case nil:
		return nil, nil
	case *ast.Ident:
		return a.info.ObjectOf(e), a.info.ObjectOf(e)
	case *ast.SelectorExpr:
		root, _ = a.location(e.X)
		return root, a.info.Uses[e.Sel]
	case *ast.CallExpr:
		if len(e.Args) == 1 && (a.info.Types[e.Fun].IsType() || a.calleeName(e) == "sort.Reverse") {
			return a.location(e.Args[0])
		}
	}
	return a.location(operand(e))
}

// under returns the underlying type, or that of the first type which a type parameter allows.
func under(t types.Type) types.Type {
	if t == nil { // cgo has left it unknown
		return nil
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			return under(embedded)
		}
	case *types.Union:
		return under(u.Term(0).Type())
	}
	return t.Underlying()
}

// holds reports whether a type, or that of its elements, passes a test.
func holds(t types.Type, test func(types.Type) bool) bool {
	const depth = 3 // a type may be its own element
	if tuple, ok := t.(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool { return holds(v.Type(), test) })
	}
	for range depth {
		if test(t) {
			return true
		}
		container, ok := under(t).(interface{ Elem() types.Type })
		if !ok {
			break
		}
		t = container.Elem()
	}
	return false
}

func isFunc(t types.Type) bool {
	_, ok := under(t).(*types.Signature)
	return ok
}

// isOrdered reports whether a value can have elements in an order. Text is not followed.
func isOrdered(t types.Type) bool {
	switch u := under(t).(type) {
	case *types.Slice:
		return !types.Identical(u.Elem(), types.Typ[types.Byte])
	case *types.Array, *types.Chan, *types.Signature:
		return true
	}
	named, ok := t.(*types.Named)
	return ok && named.Obj().Name() == "MapIter"
}
