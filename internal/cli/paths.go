package cli

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

const defaultMaxPaths = 100

var pathsCommand = command{
	name: "paths", operands: "SUBJECT [TESTS] [FLAGS]", setup: setupPaths,
	summary: "Partition tests into semantic paths, finite or endless",
	details: "With no test, it lists the paths that the subject can take, from the shortest on.",
	examples: []string{
		"sempath paths examples/vending.while -t '(1 0)*' -t '1 0 (1 0 1 0)*'",
		"sempath paths examples/vending.while --labels decisions --max-paths 5",
	},
}

func setupPaths(inv *invocation) func([]string) error {
	j, out := newJob(inv).withPassingOnly().hiding("func"), newOutput(inv, textFormat, jsonFormat)
	all := inv.flags.Bool("all", false, "list every test of a path, and shorten no path")
	limit := defaultMaxPaths
	inv.flags.Var(wholeFlag(&limit, 1, 1_000_000), "max-paths", "with no test, list at most this many paths (default 100)")

	return j.action(out, j.load, func() error {
		paths, err := j.partition(limit)
		if err != nil {
			return err
		}
		return cmp.Or(out.writeResult(paths, *all), statusOf(paths.Runs))
	})
}

// partition returns the paths of the tests or, if there are none, the subject's.
func (j *job) partition(limit int) (native.Paths, error) {
	paths := native.Paths{Subject: j.subject.Describe().Name, Graph: j.subject.Graph(), EndNames: j.subject.Describe().EndNames, PassingOnly: j.opts.PassingOnly}
	finder, ok := j.subject.(coverage.PathFinder)
	if !ok {
		return paths, j.cannot("tell its paths")
	}
	opts, err := j.opts.Resolve()
	if err != nil {
		return paths, err
	}
	opts.WholePaths = true
	err = coverage.Observe(j.ctx, j.subject, j.tests, opts, func(run lts.Run, _ *kwords.Set) { paths.Runs = append(paths.Runs, run) })
	if err != nil {
		return paths, err
	}
	analysis, cancel := j.limits.analysis(j.ctx)
	defer cancel()
	paths.Classes = lts.Partition(opts.Counted(paths.Runs))
	cutShort := func(c lts.Class) bool { return c.End.CutShort() || !c.Path.Known() }
	if len(paths.Runs) == 0 {
		paths.Classes, paths.Complete = finder.Paths(analysis, limit, opts)
		paths.Limited = len(paths.Classes) == limit
	} else if whole := slices.DeleteFunc(slices.Clone(paths.Classes), cutShort); len(whole) > 0 {
		// The tests' paths are among the subject's, so equal numbers mean equal sets.
		opts.AnyPaths = true
		all, complete := finder.Paths(analysis, len(whole)+1, opts)
		paths.Complete = complete && len(all) == len(whole)
	}
	paths.Interrupted = j.ctx.Err() != nil
	paths.TimedOut = analysis.Err() != nil && !paths.Interrupted
	return paths, nil
}
