package cli

import (
	"math"

	"github.com/sempath/sempath/internal/criteria/mutate"
	"github.com/sempath/sempath/internal/suite"
)

var mutateCommand = command{
	name: "mutate", operands: "PROGRAM [TESTS] [FLAGS]", setup: setupMutate,
	summary: "Judge whether the tests tell a While program from its mutants",
	details: "Each mutant that no test kills is shown as a diff, with a test that does or a proof that none can.\n" +
		"--format yaml writes only a suite: the killing tests to add, or with --minimal the tests to keep.",
	examples: []string{
		"sempath mutate examples/vending.while -s examples/vending.yaml",
		"sempath mutate examples/lift.while -s examples/lift.yaml --reductions --minimal",
		"sempath mutate examples/link.while -s examples/link.yaml -d 3 --sample 500",
		"sempath mutate examples/half/program.while --critical",
	},
}

// maxMutationDistance is far beyond any distance at which a sample means something.
const maxMutationDistance = 100

// mutation is one call of mutate.
type mutation struct {
	*job
	out       *output
	own       mutate.Options
	seed      int64
	all       bool
	failUnder float64
}

func setupMutate(inv *invocation) func([]string) error {
	c, f := &mutation{job: newBareJob(inv), out: newOutput(inv, textFormat, jsonFormat, yamlFormat)}, inv.flags
	f.VarP(wholeFlag(&c.own.D, 1, maxMutationDistance), "distance", "d", "take the mutants up to this distance (default 1)")
	f.BoolVar(&c.own.Reductions, "reductions", false, "make mutants by the seven reduction rules, and not by the grammar")
	f.Var(wholeFlag(&c.own.Limit, 1, 10_000_000), "sample", "judge at most this many mutants (default 100,000; fewer for a long program)")
	f.Var(wholeFlag(&c.seed, 0, math.MaxInt64), "seed", "the seed of the sample (default 0)")
	f.BoolVar(&c.own.Critical, "critical", false, "list the inputs that every adequate suite must have; the inputs need ranges")
	f.BoolVar(&c.own.Minimal, "minimal", false, "list a subset of the tests that kills as much, with none to spare")
	f.BoolVar(&c.all, "all", false, "list every survivor, and shorten nothing")
	f.Var(percentFlag(&c.failUnder), "fail-under", "exit with 1 if the share of mutants killed is lower than this")
	return c.run
}

func (c *mutation) run(operands []string) error {
	if err := c.out.settle(c.sources(operands)...); err != nil {
		return err
	}
	program, err := c.oneWhile(operands)
	if err != nil {
		return err
	}
	if c.own.Minimal && !c.hasTests() {
		return c.usageError("--minimal needs tests to choose from: give -t '...' or -s FILE")
	}
	if err := c.readTests(suite.Integers); err != nil {
		return err
	}
	opts := c.own
	opts.Steps, opts.Timeout, opts.Memory, opts.Progress = c.opts.Steps, c.opts.Timeout, c.opts.Memory, c.opts.Progress
	opts.Deadline, opts.Solver, opts.Seed = c.opts.Deadline, c.solver, uint64(c.seed)
	report, err := mutate.Judge(c.ctx, program, c.tests, opts)
	if err != nil {
		return err
	}
	if err := c.write(report); err != nil {
		return err
	}
	status := statusOf(report.Runs)
	if c.out.format == yamlFormat.name {
		c.notify("%s", report.Summary())
		status = c.reportFailures(report.Runs)
	}
	lack := ""
	if report.Counts.Total() == report.Counts.Equivalent {
		lack = "there is no mutant to kill"
	}
	if err := c.gateOnScore(report.Counts.Score(), c.failUnder, lack); err != nil {
		return err
	}
	if c.failUnder == 100 && report.Sampled() {
		c.notify("a sample cannot show that every mutant is killed, as --fail-under 100 asks; give a greater --sample")
		return exitFailed
	}
	return status
}

func (c *mutation) write(report *mutate.Report) error {
	switch {
	case c.out.format != yamlFormat.name:
		return c.out.writeResult(report, c.all)
	case report.Minimal != nil:
		return writeSuite(c.out, report.Minimal.Tests)
	}
	return writeSuite(c.out, report.KillingTests())
}
