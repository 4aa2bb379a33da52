package while

import "github.com/sempath/sempath/internal/ir/threads"

// par reads the threads of a par, and numbers them.
func (p *parser) par() *Stmt {
	s := p.keywordStmt(Par)
	if p.inAtomic {
		p.failAt(s.Pos, "no other thread moves inside atomic, so a par cannot stand there; put it outside")
	}
	for more := true; more; more = p.accept("||") {
		if p.program.Threads++; p.program.Threads > threads.MaxThreads {
			p.fail("this passes the limit of %d threads; model fewer", threads.MaxThreads)
		}
		p.thread = p.program.Threads
		thread := p.newStmt()
		thread.Kind, thread.Text = Thread, "par"
		thread.Body, thread.BodyIgnored = p.braced()
		s.Body = append(s.Body, thread)
	}
	if p.thread = s.Thread; len(s.Body) < 2 {
		p.fail("expected \"||\" and a second thread, as in par { ... } || { ... }, but found %s", p.found())
	}
	p.accept(";")
	return s
}

func (p *parser) atomic() *Stmt {
	s, within := p.keywordStmt(Atomic), p.inAtomic
	p.inAtomic = true
	s.Body, s.BodyIgnored = p.braced()
	p.accept(";")
	if p.inAtomic = within; within {
		return s
	}
	first := s
	for first.Kind == Atomic && len(first.Body) > 0 {
		first = first.Body[0]
	}
	walk(s.Body, func(inner *Stmt) {
		if inner.Kind == Await && inner != first {
			p.failAt(inner.Pos, "no other thread moves inside atomic, so an await may only come first there; move it up, or end the block before it")
		}
	})
	return s
}

func (p *parser) keywordStmt(kind Kind) *Stmt {
	s := p.newStmt()
	s.Kind, s.Text, p.program.Parallel = kind, p.tok.text, true
	p.next()
	return s
}

// braced reads a block that must have braces, and reports whether its first line ends with sempath:ignore.
func (p *parser) braced() (block []*Stmt, ignored bool) {
	p.enter()
	defer p.leave()
	opener := p.tok
	p.expect("{", "to open a thread")
	ignored = p.tok.ignoreBefore
	block = p.stmts()
	p.close("}", opener)
	return block, ignored
}
