package cli

import (
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
)

var generateCommand = command{
	name: "generate", operands: "SUBJECT [TESTS] [FLAGS]", setup: setupGenerate,
	summary: "Write a suite that covers every word known to be feasible",
	details: "The suite holds the given tests, unchanged, and then new ones for the words that they lack.\n" +
		"Each new test expects what it did. With --format stdin, -o names a folder, which gets\n" +
		"one file for each test, to feed to the compiled program. With --format c, a C program's suite is\n" +
		"one C file, which replays it when compiled together with the program.",
	examples: []string{
		"sempath generate examples/vending.while --labels decisions -k 3",
		"sempath generate examples/vending.while -s examples/vending.yaml -k 4 -o suite.yaml",
		"sempath generate examples/vending.while --format stdin -o streams",
	},
}

func setupGenerate(inv *invocation) func([]string) error {
	j, out := newJob(inv).withPassingOnly().withNotes().hiding("func"), newOutput(inv, yamlFormat, jsonFormat, stdinFormat, cFormat)
	inv.flags.Var(wholeFlag(&j.opts.MaxLength, 1, 1_000_000_000), "max-length", "give no new test more than this many events, so that an early mismatch wastes little")

	return func(operands []string) error {
		// A suite may be written over, since all of it is kept.
		if err := j.settleSuite(out, operands); err != nil {
			return err
		}
		if err := j.load(operands); err != nil {
			return err
		}
		if !j.subject.Describe().TakesTests() {
			return j.cannot("be given generated tests, since it is only watched")
		}
		replayer, err := j.replayer(out)
		if err != nil {
			return err
		}
		g, err := coverage.Generate(inv.ctx, j.subject, j.tests, j.opts)
		if err != nil {
			return err
		}
		if replayer != nil {
			err = j.writeReplay(out, replayer, slices.Concat(j.tests, g.Tests))
		} else if out.format == stdinFormat.name {
			err = j.writeStreams(out.file, slices.Concat(j.tests, g.Tests), operands)
		} else {
			err = j.writeExtended(out, g.Tests)
		}
		if err != nil {
			return err
		}
		for _, line := range native.GenerateSummary(g) {
			inv.notify("%s", line)
		}
		return inv.reportFailures(g.Report.Runs)
	}
}
