package while

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// ParseExpr reads one expression, for a notation that borrows While's. Variables
// are numbered as in known, and then as in others, which lists the rest.
func ParseExpr(source string, known []string) (e *ir.Expr, others []string, err error) {
	p := &parser{
		scanner: scanner{source: source, pos: lts.Pos{Line: 1, Col: 1}},
		program: &Program{Brackets: map[*ir.Expr]int{}, Vars: make([]ir.Var, len(known))},
		vars:    map[string]ir.VarID{},
	}
	for i, name := range known {
		p.vars[name] = ir.VarID(i)
	}
	p.next()
	if e = p.expr(); p.tok.text != "" {
		p.fail("expected an operator, but found %s", p.found())
	}
	for _, v := range p.program.Vars[len(known):] {
		others = append(others, v.Name)
	}
	return e, others, p.err
}
