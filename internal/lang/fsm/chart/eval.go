package chart

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func (x *stepper) test(g *Guard, pos lts.Pos) truth {
	if g == nil {
		return yes
	}
	for _, states := range g.Active {
		if !slices.ContainsFunc(states, x.isActive) {
			return no
		}
	}
	switch {
	case g.Expr != nil && !x.lenient && x.eval(g.Expr, pos).IsZero():
		return no
	case g.Unknown || g.Expr != nil && x.lenient:
		return maybe
	}
	return yes
}

// holds chooses, where a guard may go either way.
func (x *stepper) holds(g *Guard, pos lts.Pos) bool {
	truth := x.test(g, pos)
	return truth == yes || truth == maybe && x.choose(2) == 0
}

func (x *stepper) eval(e *ir.Expr, pos lts.Pos) arith.Int {
	var state ir.State
	for _, value := range x.values {
		state.Values = append(state.Values, arith.Of(value))
	}
	for _, s := range x.Probes {
		state.Values = append(state.Values, arith.OfBool(x.isActive(s)))
	}
	state.Has = slices.Repeat([]bool{true}, len(state.Values))
	value, failure := state.Eval(e)
	if failure.Cause != ir.OK {
		x.fail(pos, "this cannot be computed: "+new(ir.Program).Explain(failure), "guard against that")
	}
	return value
}

// stepError is a fault of the chart that only running it shows.
type stepError struct {
	pos          lts.Pos
	what, advice string
}

func (x *stepper) fail(pos lts.Pos, what, advice string) {
	x.err = cmp.Or(x.err, &stepError{pos, what, advice})
}

func (x *stepper) runAll(actions []Action) {
	for _, action := range actions {
		action.run(x)
	}
}

func (a Assign) run(x *stepper) {
	v := x.Vars[a.Var]
	switch {
	case x.lenient:
	case a.Value == nil:
		x.values[a.Var] = v.Min + int64(x.choose(int(v.Max-v.Min+1)))
	default:
		value := x.eval(a.Value, a.Pos)
		n, small := value.Int64()
		if !small || n < v.Min || n > v.Max {
			x.fail(a.Pos, v.Name+" becomes "+value.String()+", which is outside "+arith.Between(arith.Of(v.Min), arith.Of(v.Max)).String(),
				"add a guard that keeps it within its range, or declare a wider one")
		}
		x.values[a.Var] = n
	}
}

func (a Raise) run(x *stepper) {
	if a.External {
		x.external = append(x.external, a.Event)
	} else {
		x.internal = append(x.internal, a.Event)
	}
}

func (a If) run(x *stepper) {
	if x.holds(a.Guard, a.Pos) {
		x.runAll(a.Then)
	} else {
		x.runAll(a.Else)
	}
}
