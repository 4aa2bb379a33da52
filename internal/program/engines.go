package program

import (
	"context"

	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/engine/absint"
	"github.com/sempath/sempath/internal/engine/explicit"
	"github.com/sempath/sempath/internal/engine/smt"
	"github.com/sempath/sempath/internal/engine/symbolic"
	"github.com/sempath/sempath/internal/ir"
)

// engines lists one round.
func (s *Subject) engines() []turn {
	p := s.program
	turns := []turn{
		{doing: "finding invariants", start: func() engine.Engine { return absint.New(p) }},
		{doing: "searching states", start: func() engine.Engine { return explicit.New(p, s.machine, s.repeats) }},
		{doing: "solving paths", start: func() engine.Engine { return symbolic.New(p) }},
	}
	if s.z3 != "" {
		turns = append(turns, turn{doing: "asking z3", start: func() engine.Engine { return smt.New(p, s.z3) }})
	}
	return turns
}

func (s *Subject) repeats(ctx context.Context, from *ir.State, turn []ir.Move) (string, bool) {
	return absint.Repeats(ctx, s.program, from, turn)
}
