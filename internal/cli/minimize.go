package cli

import (
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

var minimizeCommand = command{
	name: "minimize", operands: "SUBJECT TESTS [FLAGS]", setup: setupMinimize,
	summary: "Shrink a suite, and keep all the words that it runs",
	details: "No test of the result can be removed. It says whether a smaller suite is proved impossible.\n" +
		"For the recordings of sempath go --per-test, it prints a pattern for go test -run.",
	examples: []string{
		"sempath minimize examples/vending.while -s examples/vending.yaml -k 1",
		"sempath minimize examples/lift.while -s examples/lift.yaml -k 2 -o smaller.yaml",
	},
}

// selector is a subject whose tests another tool runs, and picks by a pattern.
type selector interface {
	OnlyTests() (coverage.Subject, error)
	Select(runs []lts.Run) (pattern string)
}

func setupMinimize(inv *invocation) func([]string) error {
	j, out := newJob(inv).withPassingOnly().withTestsOnly(), newOutput(inv, yamlFormat, jsonFormat)

	return func(operands []string) error {
		err := j.loadWithTests(operands)
		if err != nil {
			return err
		}
		write := func(kept []lts.Run) error { return writeSuite(out, testsOf(kept)) }
		switch s, selects := j.subject.(selector); {
		case selects && out.format == yamlFormat.name:
			return j.usageError("these tests are kept as a pattern, not a suite; drop --format, or make it json")
		case selects:
			out.formats[0], write = textFormat, func(kept []lts.Run) error {
				return out.writeResult(native.Selection{Pattern: s.Select(kept), Kept: kept}, false)
			}
			if j.subject, err = s.OnlyTests(); err != nil {
				return err
			}
		case !j.subject.Describe().TakesTests():
			return j.cannot("have its tests minimised, since it is only watched")
		case !j.hasTests():
			return j.usageError("minimize needs tests: give -t '...' or -s FILE")
		}
		if err := j.settleSuite(out, j.sources(operands)); err != nil {
			return err
		}
		m, err := coverage.Minimize(inv.ctx, j.subject, j.tests, j.opts)
		if err != nil {
			return err
		}
		kept := make([]lts.Run, len(m.Kept))
		for i, index := range m.Kept {
			kept[i] = m.Runs[index]
		}
		if err := write(kept); err != nil {
			return err
		}
		inv.notify("%s", native.MinimizeSummary(m))
		for i, run := range m.Runs {
			if _, isKept := slices.BinarySearch(m.Kept, i); !isKept && wentWrong(run) && !j.opts.PassingOnly {
				inv.notify("%q was dropped, though it does not pass", text.Shorten(run.Test.Title(), 60))
			}
		}
		return inv.reportFailures(m.Runs)
	}
}

func testsOf(runs []lts.Run) []lts.Test {
	tests := make([]lts.Test, len(runs))
	for i, run := range runs {
		tests[i] = run.Test
	}
	return tests
}
