package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
)

// function gathers the facts about one function's labels.
type function struct {
	*Analysis
	*flow.Func
	name   string
	labels []*flow.Label
	facts  []record.Unordered
}

func contains(n ast.Node, p token.Pos) bool { return n.Pos() <= p && p < n.End() }

// where lists the labels that pass a test, by index.
func (f *function) where(test func(*flow.Label) bool) (indexes []int) {
	for i, l := range f.labels {
		if l.Decision.Stmt != nil && test(l) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (f *function) within(n ast.Node) []int {
	return f.where(func(l *flow.Label) bool { return contains(n, l.Decision.Stmt.Pos()) })
}

func (f *function) outcomes(s ast.Stmt) []int {
	return f.where(func(l *flow.Label) bool { return l.Decision.Stmt == s })
}

func (f *function) add(fact record.Unordered) {
	if len(fact.Body)+len(fact.Varies) > 0 {
		f.facts = append(f.facts, fact)
	}
}

// turns describes the turns of a loop. In one with no condition, the first decision starts them.
func (f *function) turns(loop ast.Stmt, taint record.Taint) record.Unordered {
	fact := record.Unordered{If: taint, Head: f.outcomes(loop), Body: f.within(bodyOf(loop))}
	if len(fact.Head) == 0 && len(fact.Body) > 0 {
		fact.Head = f.outcomes(f.labels[fact.Body[0]].Decision.Stmt)
	}
	return fact
}

// bodyOf returns nil for what is no loop.
func bodyOf(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.ForStmt:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	}
	return nil
}

// eachCall visits what may be called within n. A literal counts as called where it stands.
func (f *function) eachCall(n ast.Node, visit func(site ast.Expr, callees ...string)) {
	for n := range ast.Preorder(n) {
		switch n := n.(type) {
		case *ast.CallExpr:
			visit(n, f.callees(n)...)
		case *ast.FuncLit:
			visit(n, f.funcName(n))
		}
	}
}

// choice handles a select. Which case runs is in the tests' hands more often
// than not, so a case varies only in that another may run in its place.
func (f *function) choice(s *ast.SelectStmt, around []ast.Node) {
	if len(s.Body.List) < 2 {
		return
	}
	taint := record.TaintOrder.On(f.source(f.Selects, "the select", s.Pos()))
	f.add(record.Unordered{If: taint, Head: f.outcomes(s), Body: f.within(s), Rivals: f.within(s)})
	var repeated ast.Node = s
	for _, n := range slices.Backward(around) {
		if body := bodyOf(n); body != nil {
			f.add(f.turns(n.(ast.Stmt), taint))
			repeated = body
			break
		}
	}
	f.eachCall(repeated, func(site ast.Expr, callees ...string) {
		if f.taint(taint, record.TaintSequence, callees...); contains(s, site.Pos()) {
			f.taint(taint, record.TaintCase, callees...)
		}
	})
	f.collects(repeated, taint)
	// The caller gets what was received, in the order in which it was.
	if f.Type.Results != nil {
		f.taint(taint, record.TaintOrder, resultOf(f.name))
	}
}

// iterated names the nodes from which a loop has the order of its turns.
func (f *function) iterated(loop ast.Stmt) (names []string) {
	var counters []types.Object
	var inspected ast.Node = loop
	switch s := loop.(type) {
	case *ast.RangeStmt:
		if _, isMap := under(f.info.TypeOf(s.X)).(*types.Map); isMap {
			return []string{f.mapRange(s.Pos())}
		}
		if holds(f.info.TypeOf(s.X), isOrdered) {
			names = f.origins(s.X)
		}
		_, key := f.location(s.Key)
		counters, inspected = append(counters, key), s.Body
	case *ast.ForStmt:
		for _, w := range f.writes(s.Post) {
			counters = append(counters, w.last)
		}
	}
	ast.Inspect(inspected, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IndexExpr: // keys[i]
			if _, index := f.location(n.Index); index != nil && slices.Contains(counters, index) && isOrdered(f.info.TypeOf(n.X)) {
				names = append(names, f.origins(n.X)...)
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				names = append(names, f.origins(n.X)...)
			}
		case *ast.CallExpr: // entries.Next(), or the next of iter.Pull
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && f.calleeName(n) == "(*reflect.MapIter).Next" {
				names = append(names, f.origins(method.X)...)
			} else if _, isVariable := f.objectOf(n.Fun).(*types.Var); isVariable && len(n.Args) == 0 {
				names = append(names, f.origins(n.Fun)...)
			}
		}
		return n == inspected || bodyOf(n) == nil
	})
	return names
}

func (f *function) objectOf(e ast.Expr) types.Object {
	_, last := f.location(e)
	return last
}

func (f *function) loop(loop ast.Stmt) {
	from := f.iterated(loop)
	if len(from) == 0 {
		return
	}
	taint, body := record.TaintOrder.On(f.nameAt(loop.Pos())), bodyOf(loop)
	for _, name := range from {
		f.taint(record.TaintOrder.On(name), record.TaintOrder, f.nameAt(loop.Pos()))
	}
	fact := f.turns(loop, taint)
	exits, breaks := f.exits(loop)
	state := f.stateOf(loop, body)
	firstRead := state.firstRead(body)
	fact.Varies = f.where(func(l *flow.Label) bool {
		if at := l.Decision.Stmt; contains(body, at.Pos()) {
			return l.To > firstRead || len(exits) > 0 && !exits[l]
		}
		return l.From > loop.End() && state.lastValueDecides(l.Decision.Stmt)
	})
	fact.Rivals = f.where(func(l *flow.Label) bool { return exits[l] && l.Decision.Stmt != loop })
	f.add(fact)

	f.eachCall(body, func(site ast.Expr, callees ...string) {
		f.taint(taint, record.TaintSequence, callees...)
		if !f.isOnElement(site, loop) {
			f.taint(taint, record.TaintState, callees...)
		}
		if breaks || site.End() > firstRead {
			f.taint(taint, record.TaintReach, callees...)
		} else if len(exits) > 0 {
			f.taint(taint, record.TaintSkipped, callees...)
		}
	})
	f.collects(loop, taint)
}

// isOnElement reports whether a call is of a method of the loop's own variable, and so has its own state.
func (f *function) isOnElement(site ast.Expr, loop ast.Stmt) bool {
	call, ok := site.(*ast.CallExpr)
	if !ok {
		return false
	}
	root, method := f.location(call.Fun)
	return root != nil && root != method && root.Pkg() != nil && root.Pkg().Path() == f.path && loop.Pos() <= root.Pos() && root.Pos() < bodyOf(loop).Pos()
}

// exits finds the labels after which a loop has no further turn, and whether one of them is for other than an error.
func (f *function) exits(loop ast.Stmt) (exits map[*flow.Label]bool, breaks bool) {
	exits = map[*flow.Label]bool{}
	head := f.outcomes(loop)
	if len(head) == 0 { // it can end in no other way
		return exits, false
	}
	for _, i := range append(head[:1:1], f.within(bodyOf(loop))...) {
		l, again := f.labels[i], false
		flow.Walk(l.Next, func(p *flow.Point) bool {
			again = again || p == f.labels[head[0]].Decision
			return !again && (p.Stmt == nil || contains(loop, p.Stmt.Pos()))
		})
		if stop, _ := flow.Ahead(l.Next); !again && stop != nil {
			exits[l] = true
			inside := stop.Stmt != nil && contains(loop, stop.Stmt.Pos())
			breaks = breaks || !inside || stop.Kind != flow.Decide && !f.isFailure(stop.Stmt)
		}
	}
	return exits, breaks
}

// isFailure reports whether a statement that ends a call is a panic or the like, or returns an error.
func (f *function) isFailure(s ast.Stmt) bool {
	returned, ok := s.(*ast.ReturnStmt)
	return !ok || len(returned.Results) > 0 && isError(f.info.TypeOf(returned.Results[len(returned.Results)-1]))
}

func isError(t types.Type) bool {
	return t != nil && types.Identical(t, types.Universe.Lookup("error").Type())
}

// sharedState treats the function's body as that of a loop, for when its calls are the turns.
func (f *function) sharedState() {
	taint := record.TaintState.On(f.name)
	firstRead := f.stateOf(f.Body, f.Body).firstRead(f.Body)
	f.add(record.Unordered{If: taint, Varies: f.where(func(l *flow.Label) bool { return l.To > firstRead })})
	f.collects(f.Body, taint)
}
