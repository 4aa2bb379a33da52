package cli

import (
	"cmp"
	"io"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/lts"
)

var runCommand = command{
	name: "run", operands: "SUBJECT TESTS [FLAGS]", setup: setupRun,
	summary: "Show each run step by step, with its variables and output",
	examples: []string{
		"sempath run examples/vending.while -t '1 2 0'",
		"sempath run examples/vending.while -t '(1 0)*' --steps 50 --format json",
	},
}

func setupRun(inv *invocation) func([]string) error {
	j, out := newJob(inv).withTestsOnly().hiding("func"), newOutput(inv, textFormat, jsonFormat)
	inv.flags.Lookup("steps").Usage = "truncate a run after this many steps (default 1,000)"

	return j.action(out, j.loadWithTests, func() error {
		tracer, ok := j.subject.(coverage.Tracer)
		if !ok {
			return j.cannot("be run step by step")
		}
		var status error
		traces := func(yield func(native.Trace) bool) {
			for _, test := range j.tests {
				trace := j.trace(tracer, test)
				if wentWrong(trace.Run) {
					status = exitFailed
				}
				if !yield(trace) || inv.ctx.Err() != nil {
					return
				}
			}
		}
		err := out.write(func(w io.Writer) error {
			if out.isJSON() {
				return native.TracesJSON(w, j.subject.Graph(), traces, func() render.Cutoff { return render.Cutoff{Interrupted: inv.ctx.Err() != nil} })
			}
			return native.TracesText(w, j.subject.Graph(), traces, out.textOptions(false))
		})
		return cmp.Or(err, status)
	})
}

// trace lets the fast run say how far the run goes and how it ends, and the
// reference say what happens on the way. With -k, one that diverges goes on until it has shown its words.
func (j *job) trace(tracer coverage.Tracer, test lts.Test) native.Trace {
	run, _ := j.subject.Run(j.ctx, test, lts.RunOptions{K: j.opts.K, Steps: cmp.Or(j.opts.Steps, lts.TraceSteps)})
	graph, alphabet := j.subject.Graph(), j.subject.Describe().Alphabet
	return native.Trace{Run: run, Flag: j.subject.Describe().EndNames[run.End], Transitions: func(yield func(lts.Transition) bool) {
		tracer.Trace(test, run.Steps, func(t lts.Transition) bool {
			if !alphabet.Keeps(graph.Info(t.Edge.Label).Kind) {
				t.Edge.Label = lts.Silent
			}
			return j.ctx.Err() == nil && yield(t)
		})
	}}
}
