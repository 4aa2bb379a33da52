package c

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Inlining can double a program at each level of calls, so its result is bounded.
const (
	maxSteps     = 500_000
	maxOperators = 10_000_000
)

// lowerer walks the tree and leaves steps behind it.
type lowerer struct {
	program   *ir.Program
	unbounded bool

	at, exit  *point
	steps     []*step      // in the order in which they were made
	site      *syntax.Site // of the statement being lowered
	frame     *frame
	operators int
	openOrder *syntax.Site // the first statement in which the order of evaluation shows

	storages map[*syntax.Object]*storage
	vars     []variable                // beside program.Vars
	noResult map[*syntax.Func]ir.VarID // variables that never get a value
	names    map[string]int
	temps    []ir.VarID
	inUse    int // how many of temps
}

// refusal unwinds the lowerer.
type refusal struct{ err error }

func newLowerer(p *ir.Program, unbounded bool) *lowerer {
	return &lowerer{
		program: p, unbounded: unbounded, at: new(point), exit: new(point),
		storages: map[*syntax.Object]*storage{}, noResult: map[*syntax.Func]ir.VarID{}, names: map[string]int{},
	}
}

func (l *lowerer) lower(entry *syntax.Func) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.err
		default:
			panic(r)
		}
	}()
	start := l.at
	l.site, l.frame = entry.End, newFrame(nil, entry, l.exit)
	l.takeInputs(entry)
	l.stmt(entry.Body)
	l.jump(l.exit)
	l.readUninitialised(start)
	l.number(start)
	return nil
}

// takeInputs makes an input of each integer in the entry function's parameters.
func (l *lowerer) takeInputs(entry *syntax.Func) {
	for i, param := range entry.Params {
		isArgc := entry.Name == "main" && i == 0
		if isArgc && !param.Used {
			continue
		}
		for _, cell := range cells(l.object(param)) {
			if cell.volatile {
				continue
			}
			input := ir.Input{Var: cell.reference().Var, Range: l.span(cell.typ)}
			if isArgc {
				input.Range = arith.Between(arith.Of(1), cell.typ.Range().Hi)
			}
			l.program.Inputs = append(l.program.Inputs, input)
		}
	}
}

func (l *lowerer) refuse(at lts.Pos, format string, args ...any) {
	panic(refusal{at.Errorf(format, args...)})
}

func (l *lowerer) tooLarge(limit int, what string) {
	l.refuse(l.site.Pos, "with each call replaced by its function, the program passes the limit of %s here; "+
		"start lower down with --entry, or make a much-called function external and name it with --stub", text.Count(limit, what))
}
