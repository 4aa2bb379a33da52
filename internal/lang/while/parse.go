package while

import (
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// maxNesting keeps every pass that recurses well within its stack.
const maxNesting = 10_000

var keywords = []string{
	"input", "in", "if", "then", "else", "end", "while", "do",
	"skip", "print", "output", "assert", "read", "true", "false",
}

// Parse reads a program from clean text. An error is an [*lts.InputError].
func Parse(file, source string) (*Program, error) {
	p := &parser{
		scanner: scanner{source: source, pos: lts.Pos{File: file, Line: 1, Col: 1}},
		program: &Program{File: file, Source: source, Brackets: map[*ir.Expr]int{}},
		vars:    map[string]ir.VarID{},
	}
	p.next()
	p.inputs()
	p.program.Body = p.stmts()
	if p.tok.text != "" {
		p.fail("%s closes nothing here; remove it", p.found())
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.program, nil
}

// After its first error a parser sees only the end of the file, so every loop
// and every recursion unwinds by itself.
type parser struct {
	scanner
	tok   token
	last  token // the one before tok
	err   error
	depth int

	thread   int // the one being read
	inAtomic bool

	program *Program
	vars    map[string]ir.VarID
}

func (p *parser) next() {
	if p.err != nil {
		return
	}
	p.last = p.tok
	p.tok, p.err = p.scan()
}

func (p *parser) failAt(pos lts.Pos, format string, args ...any) {
	if p.err == nil {
		p.err = pos.Errorf(format, args...)
	}
	p.tok = token{}
}

func (p *parser) fail(format string, args ...any) { p.failAt(p.tok.pos, format, args...) }

func (p *parser) found() string {
	if p.tok.text == "" {
		return "the end of the file"
	}
	return strconv.Quote(text.Shorten(p.tok.text, 40))
}

func (p *parser) accept(want string) bool {
	if p.tok.text != want {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(want, purpose string) {
	if !p.accept(want) {
		p.fail("expected %q %s, but found %s", want, purpose, p.found())
	}
}

// close expects the token that matches an opening one.
func (p *parser) close(want string, opener token) {
	if !p.accept(want) {
		p.fail("expected %q to close the %q of line %d, but found %s", want, opener.text, opener.pos.Line, p.found())
	}
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxNesting {
		p.fail("this is nested deeper than the limit of 10,000 levels; flatten it")
	}
}

func (p *parser) leave() { p.depth-- }

// excerpt quotes the source from an offset up to the last token taken.
func (p *parser) excerpt(start int) string {
	if p.err != nil {
		return ""
	}
	return text.Excerpt(p.source[start:p.last.end])
}

func (p *parser) inputs() {
	declared := map[ir.VarID]bool{}
	for p.accept("input") {
		for more := true; more; more = p.accept(",") {
			name := p.tok
			v, values := p.decl()
			if declared[v] {
				p.failAt(name.pos, "the input %s is declared twice; remove one", name.text)
			}
			declared[v] = true
			p.program.Inputs = append(p.program.Inputs, ir.Input{Var: v, Range: values})
		}
		p.accept(";")
	}
}

func (p *parser) decl() (ir.VarID, arith.Range) {
	v := p.name()
	if !p.accept("in") {
		return v, arith.Range{}
	}
	pos := p.tok.pos
	lo := p.signedNumber()
	p.expect("..", "between the ends of the range")
	values := arith.Between(lo, p.signedNumber())
	if lo.Cmp(values.Hi) > 0 {
		p.failAt(pos, "the range %s is empty; put its lower end first", values)
	}
	return v, values
}

func (p *parser) atNumber() bool {
	first, _ := utf8.DecodeRuneInString(p.tok.text)
	return unicode.IsDigit(first)
}

func (p *parser) atName() bool {
	return p.tok.isWord && !p.atNumber() && !slices.Contains(keywords, p.tok.text)
}

func (p *parser) name() ir.VarID {
	if !p.atName() {
		p.fail("expected a name, but found %s; a name is no keyword and starts with no digit", p.found())
		return 0
	}
	v, ok := p.vars[p.tok.text]
	if !ok {
		v = ir.VarID(len(p.program.Vars))
		p.vars[p.tok.text] = v
		p.program.Vars = append(p.program.Vars, ir.Var{Name: p.tok.text})
	}
	p.next()
	return v
}

func (p *parser) signedNumber() arith.Int {
	if p.accept("-") {
		return p.number().Neg()
	}
	return p.number()
}

func (p *parser) number() arith.Int {
	value, ok := arith.Parse(p.tok.text)
	if !ok {
		p.fail("expected a decimal integer of at most 2^20 bits, but found %s", p.found())
	}
	p.next()
	return value
}
