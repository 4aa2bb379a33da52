package c

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/lts"
)

func (l *lowerer) stmt(s *syntax.Stmt) {
	if s == nil {
		return
	}
	l.setSite(s.Site)
	inUse := l.inUse
	switch s.Kind {
	case syntax.Block:
		l.compound(s, func() {})
	case syntax.Evaluate:
		l.effects(s.Expr)
		l.sign()
	case syntax.Declare:
		l.declare(s)
	case syntax.If:
		yes, no, end := new(point), new(point), new(point)
		l.decision(s, yes, no)
		l.arm(yes, end, func() { l.stmt(s.Body) })
		l.arm(no, end, func() { l.stmt(s.Else) })
		l.at = end
	case syntax.While, syntax.DoWhile:
		l.loop(s)
	case syntax.Switch:
		l.dispatch(s)
	case syntax.Case, syntax.Label:
		l.flowInto(l.frame.label(s))
		l.stmt(s.Body)
	case syntax.Goto:
		if len(l.frame.masksAfter) > 0 {
			l.refuse(l.site.Pos, "this goto is within an ATOMIC_BLOCK", "leave the block with break")
		}
		l.enter(s.Enters...)
		l.leave(l.frame.label(s.Target))
	case syntax.Break:
		l.leave(l.frame.onBreak)
	case syntax.Continue:
		l.leave(l.frame.onContinue)
	case syntax.Return:
		l.returnFrom(s.Expr)
	}
	l.inUse = inUse
}

// setSite leaves what the library does at the statement that called it.
func (l *lowerer) setSite(site *syntax.Site) {
	if site != nil && !l.frame.fn.Library {
		l.site = site
	}
}

// compound lowers a block, and then something more within its scope.
func (l *lowerer) compound(s *syntax.Stmt, last func()) {
	site := l.site
	l.begin(s.Scope)
	l.scope(s.Scope, func() {
		for _, inner := range s.List {
			l.stmt(inner)
		}
		l.site = site
		last()
	})
}

func (l *lowerer) leave(to *point) {
	l.sign()
	l.jump(to)
}

func (l *lowerer) returnFrom(e *syntax.Expr) {
	switch {
	case e == nil:
		l.sign()
		l.returnNothing()
		return
	case l.frame.result == nil:
		l.effects(e)
	case e.Type.Kind == syntax.Void:
		l.effects(e)
		l.returnNothing()
	case l.frame.call.X.Kind != syntax.FuncAddress && e.Type.Scalar(): // the pointer's type may differ from the function's
		l.store(*l.frame.result, l.convert(l.value(e), e.Type, l.frame.result.typ))
	default:
		l.evaluateInto(*l.frame.result, e)
	}
	l.leaveAtomicBlocks()
	l.leave(l.frame.end)
}

// enter starts the lives of the locals of the blocks that a jump leads into.
func (l *lowerer) enter(blocks ...*syntax.Stmt) {
	for _, block := range blocks {
		l.begin(block.Scope)
	}
}

func (l *lowerer) declare(s *syntax.Stmt) {
	if s.Expr != nil {
		l.declareLength(s.Object, s.Expr)
	}
	if l.forget(s.Object); s.Site == nil {
		return
	}
	if p := l.object(s.Object); p.typ.Scalar() && len(s.Init) == 1 {
		l.frame.bind(s.Object, l.evaluateInto(p, s.Init[0].Value))
	} else {
		l.initialise(p, s.Init)
	}
	l.sign()
}

// decision lowers the controlling expression of an if or a loop.
func (l *lowerer) decision(s *syntax.Stmt, yes, no *point) {
	inUse := l.inUse
	l.setSite(s.Site)
	if l.frame.fn.Library {
		l.decide(s.Expr, edge{to: yes}, edge{to: no})
	} else {
		l.decide(s.Expr, edge{yes, mark{s.Site, lts.True}}, edge{no, mark{s.Site, lts.False}})
	}
	l.inUse = inUse
}

func (l *lowerer) loop(s *syntax.Stmt) {
	if s.Expr.Kind == syntax.Intrinsic && s.Expr.Name == "atomic_block" {
		l.atomicBlock(s)
		return
	}
	f := l.frame
	onBreak, onContinue := f.onBreak, f.onContinue
	head, body, next, end := new(point), new(point), new(point), new(point)
	f.onBreak, f.onContinue = end, next
	if s.Kind == syntax.While {
		l.flowInto(head)
		l.decision(s, body, end)
		l.arm(body, next, func() { l.stmt(s.Body) })
		l.arm(next, head, func() { l.stmt(s.Post) })
	} else {
		l.flowInto(body)
		l.stmt(s.Body)
		l.flowInto(next)
		l.decision(s, body, end)
	}
	l.at, f.onBreak, f.onContinue = end, onBreak, onContinue
}

// dispatch lowers a switch to a chain of comparisons, of which only the last to run has a label.
func (l *lowerer) dispatch(s *syntax.Stmt) {
	chosen, end := l.shareable(l.value(s.Expr)), new(point)
	otherwise := edge{end, mark{s.Site, lts.None}}
	seen := map[string]bool{}
	for _, c := range s.List {
		landing := edge{new(point), mark{c.Site, lts.Case}}
		here := l.at
		l.arm(landing.to, l.frame.label(c), func() { l.enter(c.Enters...) })
		if l.at = here; c.Expr == nil {
			otherwise = landing
			continue
		}
		v := l.value(c.Expr)
		matches := exact(ir.Eq, chosen, v)
		if c.Last != nil {
			matches = logical(ir.And, exact(ir.Ge, chosen, v), exact(ir.Le, chosen, l.value(c.Last)))
		}
		x, ok := v.constant()
		if !ok || l.at != here || seen[x.String()] {
			l.refuse(c.Site.Pos, "this case is not a constant of its own with a defined value", "correct it")
		}
		seen[x.String()] = true
		rest := new(point)
		l.site = c.Site
		l.branch(matches.expr, landing, edge{to: rest})
		l.at = rest
	}
	l.site = otherwise.label.site
	l.emit(ir.Node{}).next = otherwise
	onBreak := l.frame.onBreak
	l.frame.onBreak = end
	l.arm(new(point), end, func() { l.stmt(s.Body) })
	l.at, l.frame.onBreak = end, onBreak
}
