package defuse

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/text"
)

// summary is a mod/ref summary: the fields and outer variables that a function
// reads and writes, nearest first. To update one is only to write it.
type summary struct{ reads, writes []access }

type access struct {
	object *types.Var
	name   string // such as Door.open
}

type summaryKey struct {
	body  ast.Node
	depth int
}

// Callees are followed so far, and for so many variables. Beyond that, each reaches nearly everything.
const (
	maxDepth    = 3
	maxAccesses = 32
)

func (p *Package) summarize(function ast.Node, depth int) *summary {
	key := summaryKey{function, depth}
	if s := p.summaries[key]; s != nil {
		return s
	}
	s := &summary{}
	p.summaries[key] = s
	var callees []ast.Node
	var targets []*types.Var // of the latest assignment
	until := token.NoPos
	assign := func(stmt ast.Node, exprs ...ast.Expr) {
		targets, until = nil, stmt.End()
		for _, e := range exprs {
			if _, deletes := stmt.(*ast.CallExpr); !deletes && p.isOwnField(e, function) {
				continue
			}
			for index, ok := e.(*ast.IndexExpr); ok; index, ok = e.(*ast.IndexExpr) {
				e = index.X
			}
			if a, ok := p.outer(e, function); ok {
				s.writes, targets = merge(s.writes, a), append(targets, a.object)
			}
		}
	}
	ast.Inspect(function, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			assign(n, n.Lhs...)
		case *ast.IncDecStmt:
			assign(n, n.X)
		case *ast.CallExpr:
			if id, ok := n.Fun.(*ast.Ident); ok && id.Name == "delete" && len(n.Args) > 0 {
				assign(n, n.Args[0])
			} else if decl := p.Decl(typeutil.StaticCallee(p.Info, n)); decl != nil {
				callees = append(callees, decl)
			}
			return p.roleOf(n) == ""
		case ast.Expr:
			if a, ok := p.outer(n, function); ok && (n.Pos() >= until || !slices.Contains(targets, a.object)) {
				s.reads = merge(s.reads, a)
			}
		}
		return true
	})
	for _, callee := range callees {
		if depth > 1 {
			inner := p.summarize(callee, depth-1)
			s.reads, s.writes = merge(s.reads, inner.reads...), merge(s.writes, inner.writes...)
		}
	}
	return s
}

// isOwnField reports whether e lies within a struct that a function holds by value, so that no caller sees a write to it.
func (p *Package) isOwnField(e ast.Expr, function ast.Node) bool {
	switch e := e.(type) {
	case *ast.Ident:
		v, ok := p.Info.ObjectOf(e).(*types.Var)
		return ok && within(v, function)
	case *ast.SelectorExpr:
		return p.Info.Selections[e] != nil && !p.Info.Selections[e].Indirect() && p.isOwnField(e.X, function)
	}
	return false
}

func merge(list []access, more ...access) []access {
	for _, a := range more {
		if len(list) < maxAccesses && !slices.ContainsFunc(list, func(known access) bool { return known.object == a.object }) {
			list = append(list, a)
		}
	}
	return list
}

// outer returns the field that e selects, or the variable that it names if that is declared outside a function.
func (p *Package) outer(e ast.Expr, function ast.Node) (access, bool) {
	switch e := e.(type) {
	case *ast.Ident:
		v, ok := p.Info.Uses[e].(*types.Var)
		return access{v, e.Name}, ok && !v.IsField() && !within(v, function)
	case *ast.SelectorExpr:
		if s := p.Info.Selections[e]; s != nil && s.Kind() == types.FieldVal {
			name, owner := e.Sel.Name, s.Recv()
			if pointer, ok := owner.(*types.Pointer); ok {
				owner = pointer.Elem()
			}
			if named, ok := types.Unalias(owner).(*types.Named); ok {
				name = named.Obj().Name() + "." + name
			}
			return access{s.Obj().(*types.Var).Origin(), name}, true
		}
	}
	return access{}, false
}

// pending is a call whose effects wait until all the function's paths are known.
type pending struct {
	step    int
	name    string
	summary *summary // of a callee in the package
	given   []int    // the paths that any other is given
	changes bool     // and is taken to change
}

func (b *builder) call(at int, call *ast.CallExpr) {
	callee := typeutil.Callee(b.Info, call)
	if _, builtin := callee.(*types.Builtin); builtin || b.Info.Types[call.Fun].IsType() {
		return
	}
	c := pending{step: at, name: text.Shorten(b.Text(call.Fun), maxName)}
	literal, _ := ast.Unparen(call.Fun).(*ast.FuncLit)
	if literal != nil {
		c.name = "func"
	} else {
		literal = b.closures[callee]
	}
	if s := &b.flow.Steps[at]; s.Call == "" {
		s.Call = c.name
	}
	for _, arg := range call.Args {
		if literal, ok := arg.(*ast.FuncLit); ok {
			b.pending = append(b.pending, pending{step: at, name: c.name, summary: b.summarize(literal, maxDepth)})
		}
	}
	if decl := b.Decl(typeutil.StaticCallee(b.Info, call)); decl != nil {
		c.summary = b.summarize(decl, maxDepth)
	} else if literal != nil {
		c.summary = b.summarize(literal, maxDepth)
	} else {
		for _, e := range append(b.receiver(call), call.Args...) {
			if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND && !onlyLoads(callee) {
				include(&b.flow.Steps[at].MayWrite, b.path(address.X))
			}
			include(&c.given, b.path(e))
		}
	}
	b.pending = append(b.pending, c)
}

func onlyLoads(callee types.Object) bool {
	return callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "sync/atomic" && strings.HasPrefix(callee.Name(), "Load")
}

func (b *builder) receiver(call *ast.CallExpr) []ast.Expr {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && b.Info.Selections[method] != nil && b.Info.Selections[method].Kind() == types.MethodVal {
		return []ast.Expr{method.X}
	}
	return nil
}

// callForEffect handles a call whose results are dropped. If its callee cannot
// be read, it is taken to change its receiver, or else what its arguments point to.
func (b *builder) callForEffect(at int, call *ast.CallExpr) {
	switch callee := typeutil.Callee(b.Info, call).(type) {
	case *types.Builtin:
		if len(call.Args) > 0 && slices.Contains([]string{"delete", "clear", "copy", "close"}, callee.Name()) {
			b.write(at, call.Args[0])
		}
		return
	case *types.Func:
		if b.Decl(callee) != nil || callee.Pkg() != nil && callee.Pkg().Path() == "sync" {
			return
		}
		if recv := callee.Signature().Recv(); recv != nil {
			if _, isCopy := recv.Type().Underlying().(*types.Struct); isCopy {
				return
			}
		}
	default:
		if b.closures[callee] != nil {
			return
		}
	}
	c := pending{step: at, changes: true}
	for _, e := range b.receiver(call) {
		include(&c.given, b.path(e))
	}
	for _, e := range call.Args {
		if _, points := b.Info.TypeOf(e).(*types.Pointer); points && len(b.receiver(call)) == 0 {
			include(&c.given, b.path(e))
		}
	}
	b.pending = append(b.pending, c)
}

func (b *builder) resolveCalls() {
	for _, c := range b.pending {
		s := &b.flow.Steps[c.step]
		if c.summary != nil {
			if len(s.MayRead)+len(s.MayWrite) == 0 && len(c.summary.reads)+len(c.summary.writes) > 0 && !b.setsStatus(s) {
				s.Call = c.name
			}
			b.includeAll(&s.MayRead, c.summary.reads)
			b.includeAll(&s.MayWrite, c.summary.writes)
			continue
		}
		list := &s.MayRead
		if c.changes {
			list = &s.MayWrite
		}
		for v := range b.parents {
			if b.isBelow(v, c.given) && (c.changes || !slices.Contains(c.given, v)) {
				include(list, v)
			}
		}
	}
}

func (b *builder) setsStatus(s *rank.Step) bool {
	return slices.ContainsFunc(s.Writes, func(v int) bool { return b.flow.Vars[v].Status })
}

// isBelow reports whether a path starts with one of some others.
func (b *builder) isBelow(v int, prefixes []int) bool {
	return v != none && (slices.Contains(prefixes, v) || b.isBelow(b.parents[v], prefixes))
}

func (b *builder) includeAll(list *[]int, accesses []access) {
	for _, a := range accesses {
		if b.byObject[a.object] == nil {
			b.number(pathKey{none, a.object.Pos(), a.name}, a.object, rank.Var{Name: a.name, Shared: true})
		}
		for _, v := range b.byObject[a.object] {
			include(list, v)
		}
	}
}

// By custom, calls and packages have these names.
var (
	logging    = text.Pattern(`^(Debug|Info|Warn|Warning|Error|Trace|Print|Fprint|Log|log|debug|trace)(f|ln|w|Context)?$`)
	aborting   = text.Pattern(`^(Panic|Fatal)(f|ln|w)?$`)
	formatting = text.Pattern(`^(String|GoString|Error|Format)$`)
	helperName = text.Pattern(`test|mock|fake`)
)

func (p *Package) roleOf(call *ast.CallExpr) rank.Role {
	callee := typeutil.Callee(p.Info, call)
	switch {
	case callee == nil, len(call.Args) == 0:
	case logging().MatchString(callee.Name()):
		return rank.Prints
	case aborting().MatchString(callee.Name()):
		return rank.Panics
	}
	return ""
}

// onlyFormats reports whether a function is a String method or its like, or
// uses package fmt to make a string or to fill a buffer, and does nothing else.
func (p *Package) onlyFormats(f *flow.Func) bool {
	if decl, ok := f.Node.(*ast.FuncDecl); ok && f.Recv != nil && formatting().MatchString(decl.Name.Name) {
		return true
	}
	makesText := f.Type.Results.NumFields() == 1 && isBasic(p.Info.TypeOf(f.Type.Results.List[0].Type), types.IsString)
	for _, param := range f.Type.Params.List {
		if t := p.Info.TypeOf(param.Type); t != nil && f.Type.Results.NumFields() == 0 {
			makesText = makesText || slices.Contains([]string{"*bytes.Buffer", "*strings.Builder", "io.Writer"}, t.String())
		}
	}
	if !makesText || len(p.summarize(f.Node, maxDepth).writes) > 0 {
		return false
	}
	for n := range ast.Preorder(f.Body) {
		if call, ok := n.(*ast.CallExpr); ok {
			if callee := typeutil.StaticCallee(p.Info, call); callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "fmt" {
				return true
			}
		}
	}
	return false
}
