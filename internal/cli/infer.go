package cli

import (
	"io"
	"math"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/infer"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/sos"
)

var inferCommand = command{
	name: "infer", operands: "(PROGRAM TESTS [--spec SPEC] | --log FILE) [FLAGS]", setup: setupInfer,
	summary: "Judge whether the tests say enough to rebuild a While program, or draft a model of logs",
	details: "It infers a simplest program from the tests' inputs and outputs alone, and compares it with the program\n" +
		"and the specification. --format yaml writes only the tests to add, as a suite.\n" +
		"With --log it drafts a state machine, in Mermaid, to which the logs conform.",
	examples: []string{
		"sempath infer examples/vending.while -s examples/vending.yaml",
		"sempath infer examples/crossing.while -s examples/crossing.yaml --rounds 20 -o more.yaml",
		"sempath infer examples/half/program.while --spec examples/half/spec.while -t n=0 -t n=2 -t n=4 -t n=6",
		"sempath infer --log examples/spool/spool.jsonl --run job -o draft.mmd",
	},
}

// inference is one call of infer.
type inference struct {
	*job
	out            *output
	spec           string
	seed           int64
	random, rounds int
	all            bool
	failUnder      float64
}

func setupInfer(inv *invocation) func([]string) error {
	c, f := &inference{job: newBareJob(inv), out: newOutput(inv, textFormat, jsonFormat, yamlFormat, mermaidFormat)}, inv.flags
	f.StringVar(&c.spec, "spec", "", "a While program in `FILE` that says what the program should do")
	f.Var(wholeFlag(&c.rounds, 0, 10_000), "rounds", "add the counterexamples and infer again, up to this many times, to find all the tests to add")
	f.Var(wholeFlag(&c.random, 1, 10_000_000), "random", "try no proof, and compare on this many random tests, or as many as the suite has")
	f.Var(wholeFlag(&c.seed, 0, math.MaxInt64), "seed", "the seed of the random tests (default 0)")
	f.BoolVar(&c.all, "all", false, "list everything, and shorten nothing")
	f.Var(percentFlag(&c.failUnder), "fail-under", "exit with 1 if the score is lower than this; it is 100 if the tests are adequate, and otherwise 0")
	c.declareDrafting()
	return c.run
}

func (c *inference) run(operands []string) error {
	if drafts, err := c.drafts(operands); err != nil {
		return err
	} else if drafts {
		return c.draft()
	}
	if err := c.out.settle(append(c.sources(operands), c.spec)...); err != nil {
		return err
	}
	program, err := c.loadWhile(operands)
	if err != nil {
		return err
	}
	var spec *sos.Program
	if c.flags.Changed("spec") {
		if spec, err = c.parseWhile(c.spec); err != nil {
			return err
		}
	}
	report, err := infer.Judge(c.ctx, program, spec, c.tests, infer.Options{
		Steps: c.opts.Steps, Timeout: c.opts.Timeout, Deadline: c.opts.Deadline, Memory: c.opts.Memory, Progress: c.opts.Progress,
		Solver: c.solver, Seed: uint64(c.seed), Random: c.random, Rounds: c.rounds,
	})
	if err != nil {
		return err
	}
	if err := c.out.write(func(w io.Writer) error { return c.write(w, report) }); err != nil {
		return err
	}
	if c.out.format == yamlFormat.name {
		c.notify("%s", report.Summary())
	}
	switch {
	case report.Outcome == infer.TestsExposeFault || len(report.Refused) > 0:
		return exitFailed
	case c.failUnder > 0 && report.Verdict() != coverage.Adequate:
		c.notify("the verdict is %s, which scores 0%% and is below --fail-under %g", report.Verdict(), c.failUnder)
		return exitFailed
	default:
		return nil
	}
}

func (c *inference) write(w io.Writer, report *infer.Report) error {
	switch c.out.format {
	case jsonFormat.name:
		return report.WriteJSON(w)
	case yamlFormat.name:
		return suite.WriteYAML(w, report.Additions)
	default:
		return report.WriteText(w, c.out.textOptions(c.all))
	}
}
