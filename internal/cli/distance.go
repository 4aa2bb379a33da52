package cli

import (
	"context"
	"errors"
	"io"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/mutate"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/report/render"
)

var distanceCommand = command{
	name: "distance", operands: "P Q [FLAGS]", setup: setupDistance,
	summary:  "Measure the grammar distance between two While programs",
	details:  "It lists the edits, and says so if the distance is only an upper bound.",
	examples: []string{"sempath distance examples/half/program.while examples/half/spec.while"},
}

func setupDistance(inv *invocation) func([]string) error {
	out := newOutput(inv, textFormat, jsonFormat)
	all := inv.flags.Bool("all", false, "list every edit, and shorten nothing")
	inv.declareLimits(&coverage.Options{})

	return func(operands []string) error {
		if err := out.settle(operands...); err != nil {
			return err
		}
		if len(operands) != 2 {
			return inv.usageError("distance takes two While programs")
		}
		var trees [2]*while.Program
		for i, file := range operands {
			program, err := inv.parseWhile(file)
			if err != nil {
				return err
			}
			trees[i] = (*while.Lowered)(program).Tree()
		}
		ctx, cancel := inv.limits.analysis(inv.ctx)
		defer cancel()
		route := mutate.Distance(ctx, trees[0], trees[1])
		cutoff := render.Cutoff{Interrupted: inv.ctx.Err() != nil, TimedOut: errors.Is(ctx.Err(), context.DeadlineExceeded)}
		return out.write(func(w io.Writer) error {
			if out.isJSON() {
				return route.WriteJSON(w, cutoff)
			}
			return route.WriteText(w, cutoff, out.textOptions(*all))
		})
	}
}
