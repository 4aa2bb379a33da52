package while

import (
	"slices"
	"strconv"
)

// stmts reads statements up to a token that closes a block.
func (p *parser) stmts() []*Stmt {
	var block []*Stmt
	for !slices.Contains([]string{"", "}", "else", "end"}, p.tok.text) {
		block = append(block, p.stmt())
	}
	return block
}

func (p *parser) stmt() (s *Stmt) {
	first := p.tok
	switch {
	case first.text == "if":
		s = p.ifChain()
	case first.text == "while":
		s = p.loop()
	case first.text == "par" && p.peek() == "{":
		s = p.par()
	case first.text == "atomic" && p.peek() == "{":
		s = p.atomic()
	default:
		s = p.simpleStmt()
	}
	s.Ignored = first.ignoreAbove || p.ignoresLine(first)
	return s
}

// ignoresLine reports whether a token's line ends here, with sempath:ignore.
func (p *parser) ignoresLine(t token) bool {
	return p.tok.ignoreBefore && p.last.pos.Line == t.pos.Line
}

func (p *parser) simpleStmt() *Stmt {
	s, opener := p.newStmt(), p.tok
	labelled := p.accept("[")
	start := p.tok.start
	p.simple(s)
	s.Text = p.excerpt(start)
	if labelled {
		p.label(s, opener)
	}
	p.accept(";")
	return s
}

func (p *parser) newStmt() *Stmt {
	pos := p.tok.pos
	return &Stmt{Pos: pos, Thread: p.thread, Label: strconv.Itoa(pos.Line) + ":" + strconv.Itoa(pos.Col)}
}

func (p *parser) simple(s *Stmt) {
	switch {
	case p.accept("skip"):
		s.Kind = Skip
	case p.accept("print"), p.accept("output"):
		s.Kind, s.Expr = Print, p.expr()
	case p.accept("assert"):
		s.Kind, s.Expr = Assert, p.expr()
	case p.accept("read"):
		s.Kind = Read
		s.Var, s.Range = p.decl()
	case p.tok.text == "await" && p.peek() != ":=" && p.accept("await"):
		s.Kind, s.Expr, p.program.Parallel = Await, p.expr(), true
	case p.atName():
		name := p.found()
		s.Kind, s.Var = Assign, p.name()
		p.expect(":=", "to assign to "+name)
		s.Expr = p.expr()
	case p.tok.text == "input":
		p.fail("inputs are declared before the first statement; move this up")
	default:
		p.fail("expected a statement, but found %s; one starts with a name, skip, print, assert, read, await, if, while, par or atomic", p.found())
	}
}

// label reads the closing bracket and the label after it.
func (p *parser) label(s *Stmt, opener token) {
	p.close("]", opener)
	if !p.tok.isWord {
		p.fail("expected a label after \"]\", as in [skip]a, but found %s", p.found())
	}
	s.Label = p.tok.text
	p.next()
}

// head reads the keyword and the condition of an if or a while.
func (p *parser) head(kind Kind) (*Stmt, token) {
	s, keyword := p.newStmt(), p.tok
	s.Kind = kind
	p.next()
	paren := p.tok
	wrapped := paren.text == "(" && p.peek() == "[" && p.accept("(")
	bracket := p.tok
	labelled := p.accept("[")
	start := p.tok.start
	s.Expr = p.expr()
	s.Text = keyword.text + " " + p.excerpt(start)
	if labelled {
		p.label(s, bracket)
	}
	if wrapped {
		p.close(")", paren)
	}
	return s, keyword
}

func (p *parser) peek() string {
	ahead := p.scanner
	t, _ := ahead.scan() // an error comes again when the parser gets there
	return t.text
}

// opensEndForm takes the keyword if it starts a block that "end" closes.
func (p *parser) opensEndForm(keyword string) bool {
	return p.tok.text == keyword && p.peek() != "{" && p.accept(keyword)
}

func (p *parser) closeEndForm(keyword token) {
	p.close("end", keyword)
	p.accept(";")
}

// block reads the statements that an if or a while governs, and reports
// whether the line that opens them ends with sempath:ignore.
func (p *parser) block(endForm bool) (block []*Stmt, ignored bool) {
	p.enter()
	defer p.leave()
	head, ignored := p.last, p.tok.ignoreBefore
	if endForm {
		block = p.stmts()
		return block, ignored || p.ignoresLine(head)
	}
	if (p.tok.text == "then" || p.tok.text == "do") && p.peek() == "{" {
		p.next()
	}
	if opener := p.tok; p.accept("{") {
		ignored = ignored || p.tok.ignoreBefore
		block = p.stmts()
		p.close("}", opener)
		p.accept(";")
	} else {
		block = []*Stmt{p.stmt()}
	}
	return block, ignored || p.ignoresLine(head)
}

func (p *parser) loop() *Stmt {
	s, keyword := p.head(While)
	endForm := p.opensEndForm("do")
	s.Body, s.BodyIgnored = p.block(endForm)
	if endForm {
		p.closeEndForm(keyword)
	}
	return s
}

// ifChain reads an if with all its else-ifs in a loop, as they are not nesting.
func (p *parser) ifChain() *Stmt {
	type link struct {
		stmt    *Stmt
		keyword token
		endForm bool
	}
	var chain []link
	for {
		s, keyword := p.head(If)
		endForm := p.opensEndForm("then")
		s.Body, s.BodyIgnored = p.block(endForm)
		chain = append(chain, link{s, keyword, endForm})
		if !p.accept("else") {
			break
		}
		if p.tok.text != "if" {
			s.Else, s.ElseIgnored = p.block(endForm)
			break
		}
	}
	for i, l := range slices.Backward(chain) {
		if i+1 < len(chain) {
			l.stmt.Else = []*Stmt{chain[i+1].stmt}
			if l.endForm {
				rest, _ := p.block(true)
				l.stmt.Else = append(l.stmt.Else, rest...)
			}
		}
		if l.endForm {
			p.closeEndForm(l.keyword)
		}
	}
	return chain[0].stmt
}
