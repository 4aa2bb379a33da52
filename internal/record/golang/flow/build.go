package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/sempath/sempath/lts"
)

// builder makes a graph backwards: each method is given the point that follows
// a statement, and returns the point at which the statement starts.
type builder struct {
	*Graph
	ends    *noReturn
	named   map[string]*Point // where goto goes
	targets []target          // the loops, switches and selects around, innermost last
}

type target struct {
	name        string
	stmt        ast.Stmt
	after, post *Point // where break and continue go; post is nil outside a loop
	fallsInto   ast.Stmt
	fallsTo     *Point
}

func build(f *Func, ends *noReturn) *Graph {
	b := builder{Graph: &Graph{Bypasses: map[ast.Stmt][]*ast.BranchStmt{}}, ends: ends, named: map[string]*Point{}}
	b.Entry = b.list(f.Body.List, &Point{Kind: Return})
	if len(b.Decisions) == 0 {
		entry := b.decision(nil)
		entry.add(Label{Kind: lts.Entry, From: f.Node.Pos(), To: f.Body.Lbrace, Next: b.Entry})
		b.Entry = entry
	}
	slices.SortFunc(b.Decisions, func(p, q *Point) int { return cmp.Compare(p.Stmt.Pos(), q.Stmt.Pos()) })
	b.markSafe(ends.info)
	return b.Graph
}

func (b *builder) decision(s ast.Stmt) *Point {
	p := &Point{Kind: Decide, Stmt: s}
	b.Decisions = append(b.Decisions, p)
	return p
}

func (p *Point) add(l Label) {
	l.Decision = p
	p.Labels = append(p.Labels, &l)
}

func (p *Point) fork(body *ast.BlockStmt, then, otherwise *Point) {
	p.add(Label{Kind: lts.True, From: p.Stmt.Pos(), To: body.Lbrace, Next: then})
	p.add(Label{Kind: lts.False, From: p.Stmt.Pos(), To: body.Lbrace, Next: otherwise})
}

func (b *builder) list(stmts []ast.Stmt, next *Point) *Point {
	for _, s := range slices.Backward(stmts) {
		next = b.stmt(s, "", next)
	}
	return next
}

// simple is for the statements in the head of an if, for or switch.
func simple(s ast.Stmt, next *Point) *Point {
	if s == nil {
		return next
	}
	return &Point{Kind: Do, Stmt: s, Next: next}
}

func (b *builder) stmt(s ast.Stmt, name string, next *Point) *Point {
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
		return next
	case *ast.BlockStmt:
		return b.list(s.List, next)
	case *ast.LabeledStmt:
		p := b.place(s.Label.Name)
		p.Next = b.stmt(s.Stmt, s.Label.Name, next)
		return p
	case *ast.ReturnStmt:
		return &Point{Kind: Return, Stmt: s}
	case *ast.BranchStmt:
		return &Point{Stmt: s, Next: b.jump(s)}
	case *ast.IfStmt:
		p := b.decision(s)
		p.fork(s.Body, b.list(s.Body.List, next), b.stmt(s.Else, "", next))
		return simple(s.Init, p)
	case *ast.ForStmt:
		if s.Cond == nil {
			head := &Point{}
			head.Next = b.loop(target{name: name, after: next, post: simple(s.Post, head)}, s.Body)
			return simple(s.Init, head)
		}
		p := b.decision(s)
		p.fork(s.Body, b.loop(target{name: name, stmt: s, after: next, post: simple(s.Post, p)}, s.Body), next)
		return simple(s.Init, p)
	case *ast.RangeStmt:
		p := b.decision(s)
		p.fork(s.Body, b.loop(target{name: name, stmt: s, after: next, post: p}, s.Body), next)
		return &Point{Kind: RangeFrom, Stmt: s, Next: p}
	case *ast.SwitchStmt:
		return simple(s.Init, b.choice(s, s.Body, name, next))
	case *ast.TypeSwitchStmt:
		return simple(s.Init, b.choice(s, s.Body, name, next))
	case *ast.SelectStmt:
		if len(s.Body.List) == 0 {
			return &Point{Kind: Stuck, Stmt: s}
		}
		return b.choice(s, s.Body, name, next)
	}
	if kind := b.ends.of(s); kind != Do {
		return &Point{Kind: kind, Stmt: s}
	}
	return simple(s, next)
}

func (b *builder) place(name string) *Point {
	if b.named[name] == nil {
		b.named[name] = &Point{}
	}
	return b.named[name]
}

func (b *builder) loop(t target, body *ast.BlockStmt) *Point {
	return b.within(t, body.List, t.post)
}

func (b *builder) within(t target, body []ast.Stmt, next *Point) *Point {
	b.targets = append(b.targets, t)
	start := b.list(body, next)
	b.targets = b.targets[:len(b.targets)-1]
	return start
}

func (b *builder) choice(s ast.Stmt, body *ast.BlockStmt, name string, next *Point) *Point {
	p := b.decision(s)
	_, exhaustive := s.(*ast.SelectStmt)
	t := target{name: name, after: next}
	for _, clause := range slices.Backward(body.List) {
		l := Label{Kind: lts.Case, From: clause.Pos(), Clause: clause}
		switch c := clause.(type) {
		case *ast.CaseClause:
			l.To, l.Next = c.Colon, b.within(t, c.Body, next)
			exhaustive = exhaustive || c.List == nil
		case *ast.CommClause:
			l.To, l.Next = c.Colon, simple(c.Comm, b.within(t, c.Body, next))
		}
		t.fallsInto, t.fallsTo = clause, l.Next
		p.add(l)
	}
	if !exhaustive {
		p.add(Label{Kind: lts.None, From: s.Pos(), To: body.Lbrace, Next: next})
	}
	slices.Reverse(p.Labels)
	return p
}

func (b *builder) jump(s *ast.BranchStmt) *Point {
	if s.Tok == token.GOTO {
		return b.place(s.Label.Name)
	}
	for _, t := range slices.Backward(b.targets) {
		switch {
		case s.Label != nil && s.Label.Name != t.name:
		case s.Tok == token.FALLTHROUGH:
			b.Bypasses[t.fallsInto] = append(b.Bypasses[t.fallsInto], s)
			return t.fallsTo
		case s.Tok == token.BREAK:
			if t.stmt != nil {
				b.Bypasses[t.stmt] = append(b.Bypasses[t.stmt], s)
			}
			return t.after
		case t.post != nil:
			return t.post
		}
	}
	return &Point{Kind: Stuck} // the compiler would have refused it
}
