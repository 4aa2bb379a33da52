package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/viz"
)

// exploredStates is how many states are looked at, in order to choose those to draw.
const exploredStates = 5000

var graphCommand = command{
	name: "graph", operands: "SUBJECT [TESTS] [FLAGS]", setup: setupGraph,
	summary: "Draw the labelled control flow, or the transition system",
	details: "Each edge shows the status of its label. SVG and PNG need Graphviz.",
	examples: []string{
		"sempath graph examples/crossing.while -s examples/crossing.yaml -o crossing.svg",
		"sempath graph examples/beacon.while --states -o beacon.png",
	},
}

func setupGraph(inv *invocation) func([]string) error {
	j, out := newJob(inv).withPassingOnly(), newCanvas(inv, "--max-nodes")
	states := inv.flags.Bool("states", false, "draw the transition system; with tests, the states of their runs")
	opts := viz.GraphOptions{MaxNodes: viz.DefaultNodes}
	inv.flags.Var(wholeFlag(&opts.MaxNodes, 2, 1_000_000), "max-nodes",
		fmt.Sprintf("trim the graph to this many nodes, and twice as many edges (default %d)", opts.MaxNodes))

	return j.action(out, j.load, func() error {
		explorer, ok := j.subject.(coverage.Explorer)
		if *states && !ok {
			return lts.Pos{File: j.subject.Describe().Name}.Errorf("this kind of subject cannot show its states; leave out --states to draw its control flow")
		}
		report, err := coverage.Measure(inv.ctx, j.subject, j.tests, j.opts)
		if err != nil {
			return err
		}
		if !*states {
			return cmp.Or(out.draw(viz.Flow(report, opts)), inv.reportFailures(report.Runs))
		}
		tests := j.tests
		if j.opts.PassingOnly && len(tests) > 0 {
			if tests = testsOf(j.opts.Counted(report.Runs[:len(tests)])); len(tests) == 0 {
				return j.usageError("no test passes, so with --passing-only there are no states to draw; give one that does, or leave the flag out")
			}
		}
		// The limits bound the work, so it goes ahead even after Ctrl-C.
		ctx, cancel := inv.limits.analysis(context.WithoutCancel(inv.ctx))
		defer cancel()
		inv.progress.show("listing the states")
		system, complete := explorer.States(ctx, tests, max(exploredStates, opts.MaxNodes))
		opts.Partial, report.TimedOut = !complete, report.TimedOut || ctx.Err() != nil
		return cmp.Or(out.draw(viz.States(report, system, opts)), inv.reportFailures(report.Runs))
	})
}
