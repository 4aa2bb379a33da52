// Package defuse finds what each statement of a Go function reads and writes,
// for ranking. Package lower must be right, and so knows little; this one may
// guess, and takes a field to be the same wherever a callee names it.
package defuse

import (
	"encoding/json"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/lts"
)

// Package describes the functions of one package.
type Package struct {
	*flow.Package
	summaries map[summaryKey]*summary
	helper    bool
}

// New prepares for a package. Its types may be incomplete.
func New(pkg *flow.Package) *Package {
	p := &Package{Package: pkg, summaries: map[summaryKey]*summary{}}
	for _, file := range pkg.Files {
		// One file in a package may offer a hook for tests, so only its name settles that it serves them.
		p.helper = p.helper || helperName().MatchString(file.Name.Name) && importsTesting(file)
	}
	return p
}

func importsTesting(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return spec.Path.Value == `"testing"` || spec.Path.Value == `"net/http/httptest"`
	})
}

type builder struct {
	*Package
	fn      *flow.Func
	handler bool
	flow    rank.Flow
	labels  map[*flow.Label]lts.Label
	steps   map[*flow.Point]int
	turns   map[*flow.Point]int // by range statement: the step that leads from one turn to the next
	todo    []*flow.Point
	pending []pending

	variables
	indices  map[types.Object]bool // of loops
	posts    map[ast.Stmt]bool
	closures map[types.Object]*ast.FuncLit
}

// Function returns a function's [rank.Flow] as JSON, with its labels numbered
// from 1 as in f.Decisions, and its lines counted from the function's first.
func (p *Package) Function(f *flow.Func, handler bool) json.RawMessage {
	b := &builder{
		Package: p, fn: f, handler: handler, flow: rank.Flow{Helper: p.helper, Formats: p.onlyFormats(f)},
		labels: map[*flow.Label]lts.Label{}, steps: map[*flow.Point]int{}, turns: map[*flow.Point]int{}, variables: newVariables(),
		indices: map[types.Object]bool{}, posts: map[ast.Stmt]bool{}, closures: map[types.Object]*ast.FuncLit{},
	}
	for _, d := range f.Decisions {
		for _, label := range d.Labels {
			b.labels[label] = lts.Label(len(b.labels) + 1)
		}
	}
	b.survey()
	b.link(b.add(nil), f.Entry, lts.Silent)
	for ; len(b.todo) > 0; b.todo = b.todo[1:] {
		b.point(b.todo[0])
	}
	b.resolveCalls()
	b.writeBelow()
	b.dropUnpaired()
	data, _ := json.Marshal(b.flow) // plain data always encodes
	return data
}

// survey finds the indices of loops, and the literals that local variables name.
func (b *builder) survey() {
	index := func(e ast.Expr) {
		if id, ok := e.(*ast.Ident); ok && isInteger(b.Info.TypeOf(id)) {
			b.indices[b.Info.ObjectOf(id)] = true
		}
	}
	for n := range ast.Preorder(b.fn.Body) {
		switch n := n.(type) {
		case *ast.RangeStmt:
			if t := b.Info.TypeOf(n.X); t != nil {
				switch t.Underlying().(type) {
				case *types.Slice, *types.Array, *types.Basic, *types.Pointer:
					index(n.Key)
				}
			}
		case *ast.ForStmt:
			switch post := n.Post.(type) {
			case *ast.IncDecStmt:
				b.posts[post] = true
				index(post.X)
			case *ast.AssignStmt:
				_, isCursor := b.Info.TypeOf(post.Lhs[0]).(*types.Pointer)
				if len(post.Lhs) == 1 && (isCursor || post.Tok != token.ASSIGN) {
					b.posts[post] = true
					index(post.Lhs[0])
				}
			}
		case *ast.AssignStmt:
			id, _ := n.Lhs[0].(*ast.Ident)
			if literal, ok := n.Rhs[0].(*ast.FuncLit); ok && id != nil {
				b.closures[b.Info.ObjectOf(id)] = literal
			}
		}
	}
}

func isInteger(t types.Type) bool { return isBasic(t, types.IsInteger) }

func isBasic(t types.Type, info types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func (b *builder) add(at ast.Node) int {
	var s rank.Step
	if at != nil {
		s.Line = b.line(at.Pos()) - b.line(b.fn.Node.Pos())
	}
	b.flow.Steps = append(b.flow.Steps, s)
	return len(b.flow.Steps) - 1
}

func (b *builder) line(pos token.Pos) int { return b.Fset.PositionFor(pos, false).Line }

func (b *builder) edge(from, to int, label lts.Label) {
	b.flow.Steps[from].Out = append(b.flow.Steps[from].Out, rank.Edge{To: to, Label: label})
}

func (b *builder) stepOf(p *flow.Point) int {
	if _, known := b.steps[p]; !known {
		b.steps[p], b.todo = b.add(p.Stmt), append(b.todo, p)
	}
	return b.steps[p]
}

// link leads from a step to a point. All that comes to a range statement's
// decision this way starts a new turn, which advances its index.
func (b *builder) link(from int, to *flow.Point, label lts.Label) {
	target := b.stepOf(to)
	if s, ok := to.Stmt.(*ast.RangeStmt); ok && to.Kind == flow.Decide {
		if b.isIndex(s.Key) {
			if _, known := b.turns[to]; !known {
				turn := b.add(s)
				b.turns[to], b.flow.Steps[turn].Role = turn, rank.Advances
				b.write(turn, s.Key)
				b.edge(turn, target, lts.Silent)
			}
			target = b.turns[to]
		}
	}
	b.edge(from, target, label)
}

func (b *builder) point(p *flow.Point) {
	at := b.steps[p]
	switch p.Kind {
	case flow.Do:
		for i, s := range b.split(p.Stmt) {
			if before := at; i > 0 {
				at = b.add(p.Stmt)
				b.edge(before, at, lts.Silent)
			}
			b.statement(at, s)
		}
	case flow.RangeFrom:
		s := p.Stmt.(*ast.RangeStmt)
		b.read(at, s.X)
		b.flow.Steps[at].Writes = []int{b.operand(s)}
		b.edge(at, b.stepOf(p.Next), lts.Silent)
		return
	case flow.Decide:
		b.decide(at, p)
	case flow.Return, flow.Exit:
		if b.statement(at, p.Stmt); isCall(p.Stmt) {
			b.flow.Steps[at].Role = rank.Panics
		}
		if b.handler && p.Kind == flow.Return {
			again := b.add(nil)
			b.flow.Steps[again].Role = rank.Reenters
			b.edge(at, again, lts.Silent)
			b.edge(again, 0, lts.Silent)
		}
	case flow.Pass, flow.Stuck:
	}
	if p.Next != nil {
		b.link(at, p.Next, lts.Silent)
	}
}

// split makes a statement of each pair in i, j = i+1, j+1, so that j does not
// seem to flow to i. It leaves whole one that uses a target after its place, as a swap does.
func (b *builder) split(s ast.Stmt) (parts []ast.Stmt) {
	assign, ok := s.(*ast.AssignStmt)
	if !ok || len(assign.Rhs) == 1 {
		return []ast.Stmt{s}
	}
	var written []int
	for i, target := range assign.Lhs {
		part := &ast.AssignStmt{Lhs: assign.Lhs[i : i+1], Tok: assign.Tok, Rhs: assign.Rhs[i : i+1]}
		for n := range ast.Preorder(part) {
			if e, ok := n.(ast.Expr); ok && slices.Contains(written, b.path(e)) {
				return []ast.Stmt{s}
			}
		}
		include(&written, b.path(target))
		parts = append(parts, part)
	}
	return parts
}

func isCall(s ast.Stmt) bool {
	_, ok := s.(*ast.ExprStmt)
	return ok
}

func (b *builder) decide(at int, p *flow.Point) {
	labels := p.Labels
	switch s := p.Stmt.(type) {
	case *ast.IfStmt:
		b.read(at, s.Cond)
	case *ast.ForStmt:
		b.read(at, s.Cond)
	case *ast.RangeStmt:
		body := b.add(s)
		if t := b.Info.TypeOf(s.X); t != nil {
			if _, ok := t.Underlying().(*types.Chan); ok {
				b.flow.Steps[at].Role = rank.Waits
			}
		}
		b.flow.Steps[at].Reads, b.flow.Steps[body].Reads = []int{b.operand(s)}, []int{b.operand(s)}
		if !b.isIndex(s.Key) {
			b.write(body, s.Key)
		}
		b.write(body, s.Value)
		b.edge(at, body, b.labels[labels[0]])
		b.link(body, labels[0].Next, lts.Silent)
		labels = labels[1:]
	case *ast.SwitchStmt:
		b.read(at, s.Tag)
		for _, clause := range s.Body.List {
			b.read(at, clause.(*ast.CaseClause).List...)
		}
	case *ast.TypeSwitchStmt:
		b.statement(at, s.Assign)
	case *ast.SelectStmt: // a nil channel turns its case off
		b.flow.Steps[at].Role = rank.Waits
		for _, clause := range s.Body.List {
			b.read(at, channelOf(clause.(*ast.CommClause).Comm))
		}
	}
	for _, l := range labels {
		b.link(at, l.Next, b.labels[l])
	}
}

func channelOf(comm ast.Stmt) ast.Expr {
	switch s := comm.(type) {
	case *ast.SendStmt:
		return s.Chan
	case *ast.ExprStmt:
		return s.X
	case *ast.AssignStmt:
		return s.Rhs[0]
	}
	return nil
}

func (b *builder) statement(at int, s ast.Stmt) {
	switch s := s.(type) {
	case *ast.AssignStmt:
		if b.read(at, s.Rhs...); s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			b.read(at, s.Lhs...)
		}
		if b.posts[s] {
			b.flow.Steps[at].Role = rank.Advances
		}
		if !b.posts[s] || s.Tok != token.ASSIGN { // a cursor's next node is like the next element
			b.write(at, s.Lhs...)
		}
	case *ast.IncDecStmt:
		b.read(at, s.X)
		if b.write(at, s.X); b.posts[s] {
			b.flow.Steps[at].Role = rank.Advances
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				b.read(at, spec.Values...)
				for _, name := range spec.Names {
					b.write(at, name)
				}
			}
		}
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
			if b.flow.Steps[at].Role = b.roleOf(call); b.flow.Steps[at].Role == "" {
				b.callForEffect(at, call)
			}
		}
		b.read(at, s.X)
	case *ast.SendStmt:
		b.read(at, s.Chan, s.Value)
	case *ast.ReturnStmt:
		b.read(at, s.Results...)
	case *ast.GoStmt:
		b.read(at, s.Call.Args...)
	case *ast.DeferStmt:
		b.read(at, s.Call.Args...)
	}
}
