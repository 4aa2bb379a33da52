package export

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/infer"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
)

// roomForSource is how many lines of an inferred program a report shows.
const roomForSource = 100

type jsonDifference struct {
	Test   suite.JSONTest `json:"test"`
	Reason string         `json:"reason"`
}

func differenceToJSON(d infer.Difference) jsonDifference {
	return jsonDifference{suite.ToJSON(d.Test), d.Reason}
}

type jsonComparison struct {
	Of          string           `json:"of"`
	With        string           `json:"with"`
	Result      infer.Result     `json:"result"`
	Reason      string           `json:"reason,omitzero"`
	RandomTests int              `json:"random_tests"`
	Differences []jsonDifference `json:"differences"`
}

// namedComparison is a comparison with the two that it compares.
type namedComparison struct {
	of, with string
	*infer.Comparison
}

func comparisonsOf(r *infer.Round) []namedComparison {
	return slices.DeleteFunc([]namedComparison{
		{"inferred", "program", r.WithProgram},
		{"inferred", "specification", r.WithSpecification},
		{"program", "specification", r.Conformance},
	}, func(c namedComparison) bool { return c.Comparison == nil })
}

// InferJSON writes the result of the infer command for a program.
func InferJSON(w io.Writer, r *infer.Report) error {
	o := newObject(w)
	member(o, "outcome", r.Outcome)
	member(o, "verdict", r.Verdict())
	Cutoff{r.TimedOut, r.Interrupted}.members(o)
	member(o, "seed", suite.JSONValue(fmt.Sprint(r.Seed)))
	var source *string
	if r.Inferred != nil {
		source = &r.Inferred.Source
	}
	member(o, "inferred", source)
	if r.Inferred != nil {
		member(o, "simplest", r.Inferred.Simplest)
		member(o, "states", r.Inferred.States)
	} else if r.Obstacle != "" {
		member(o, "reason", r.Obstacle)
	}
	list(o, "comparisons", slices.Values(comparisonsOf(r.Round)), func(c namedComparison) jsonComparison {
		j := jsonComparison{c.of, c.with, c.Result, c.Reason, c.RandomTests, []jsonDifference{}}
		for _, d := range c.Differences {
			j.Differences = append(j.Differences, differenceToJSON(d))
		}
		return j
	})
	list(o, "faults", slices.Values(r.Faults), differenceToJSON)
	list(o, "refused", slices.Values(r.Refused), differenceToJSON)
	list(o, "counterexamples", slices.Values(r.Counterexamples()), suite.ToJSON)
	list(o, "additions", slices.Values(r.Additions), suite.ToJSON)
	if r.Last != nil {
		member(o, "with_additions", struct {
			Rounds  int              `json:"rounds"`
			Outcome infer.Outcome    `json:"outcome"`
			Verdict coverage.Verdict `json:"verdict"`
		}{r.Rounds, r.Last.Outcome, r.Last.Verdict()})
	}
	return o.close()
}

// InferSummary gives the outcome and what the additions do for it, in one line.
func InferSummary(r *infer.Report) string {
	summary := fmt.Sprintf("%s: %s; %s to add", r.Verdict(), finding(r.Round), text.Count(len(r.Additions), "test"))
	if r.Last != nil {
		summary += fmt.Sprintf(", and then %s: %s", r.Last.Verdict(), finding(r.Last))
	}
	return summary
}

// finding words an outcome.
func finding(r *infer.Round) string {
	words := map[infer.Outcome]string{
		infer.TestsExposeFault:        "the tests expose a fault, so nothing is inferred",
		infer.FurtherTestsExposeFault: "further tests expose a fault",
		infer.Inadequate:              "the tests fit another program",
		infer.ProgramAdequate:         "the tests are program-adequate",
		infer.SpecificationAdequate:   "the tests are specification-adequate",
		infer.InferenceAdequate:       "the tests are program-adequate and specification-adequate",
		infer.Undecided:               "the inferred program could not be compared",
	}[r.Outcome]
	switch {
	case r.Outcome == infer.Undecided && r.Inferred == nil:
		return "no program was inferred"
	case r.Outcome != infer.ProgramAdequate && r.Outcome != infer.SpecificationAdequate && r.Outcome != infer.InferenceAdequate:
		return words
	case len(r.Faults) > 0:
		return "further tests expose a fault; " + words + " only"
	case r.Verdict() != coverage.Adequate:
		return words + " only"
	case slices.ContainsFunc(comparisonsOf(r), func(c namedComparison) bool { return c.of == "inferred" && c.Result == infer.Agrees }):
		return words + ", by random tests and without a proof"
	default:
		return words
	}
}

// InferText writes the result of the infer command for a person.
func InferText(w io.Writer, r *infer.Report, opts TextOptions) error {
	p := inferPage{newPage(w, opts), r}
	subject := r.Program
	if r.Specification != "" {
		subject += " against " + r.Specification
	}
	p.line("%s, %s", text.Safe(subject), text.Count(r.Tests, "test"))
	p.verdict("", r.Round)
	p.cutoff(Cutoff{r.TimedOut, r.Interrupted})
	p.differences("Faults", r.Faults)
	p.differences("Tests that the program cannot take, which are left out", r.Refused)
	p.inferred()
	p.comparisons()
	p.additions()
	return p.close()
}

type inferPage struct {
	*page
	report *infer.Report
}

func (p inferPage) verdict(indent string, r *infer.Round) {
	p.line("%s%s: %s", indent, p.paint(verdictStyles[r.Verdict()], string(r.Verdict())), finding(r))
	if r.Obstacle != "" {
		p.line("%sThe inference stopped: %s.", indent, text.Safe(r.Obstacle))
	}
}

func (p inferPage) differences(title string, differences []infer.Difference) {
	if len(differences) > 0 {
		p.heading(title)
		p.rows("  ", differences)
	}
}

func (p inferPage) rows(indent string, differences []infer.Difference) {
	shown := p.shown(len(differences), roomForProblems)
	var rows [][]string
	for _, d := range differences[:shown] {
		name := p.flags(d.Test)
		if d.Test.Name != "" {
			name = p.title(d.Test)
		}
		rows = append(rows, []string{name, p.shorten(d.Reason, 400)})
	}
	p.table(indent, rows)
	p.more(len(differences) - shown)
}

func (p inferPage) inferred() {
	inferred := p.report.Inferred
	if inferred == nil {
		return
	}
	title := "The simplest program that fits the tests"
	if !inferred.Simplest {
		title = "The simplest program that was found to fit the tests"
	}
	if inferred.States > 0 {
		title += ", a machine of " + text.Count(inferred.States, "state")
	}
	p.heading(title)
	lines := slices.Collect(strings.Lines(inferred.Source))
	shown := p.shown(len(lines), roomForSource)
	for _, line := range lines[:shown] {
		p.line("  %s", text.Safe(strings.TrimSuffix(line, "\n")))
	}
	p.more(len(lines) - shown)
}

func (p inferPage) comparisons() {
	for _, c := range comparisonsOf(p.report.Round) {
		of := "It"
		if c.of == "program" {
			of = "The program"
		}
		switch reason := p.shorten(c.Reason, 200); c.Result {
		case infer.Equivalent:
			p.heading(fmt.Sprintf("%s is proved equivalent to the %s", of, c.with))
		case infer.Agrees:
			p.heading(fmt.Sprintf("%s agrees with the %s on %s", of, c.with, text.Count(c.RandomTests, "random test")))
			p.line("  That is no proof (%s). The seed is %d.", reason, p.report.Seed)
		case infer.Unknown:
			p.heading(fmt.Sprintf("%s could not be compared with the %s", of, c.with))
			p.line("  %s", reason)
		case infer.Differs:
			if c.of != "program" { // those are the faults
				p.differences(fmt.Sprintf("%s differs from the %s", of, c.with), c.Differences)
			}
		}
	}
}

func (p inferPage) additions() {
	const width = 100
	r := p.report
	if len(r.Additions) == 0 {
		return
	}
	p.heading("Add " + text.Count(len(r.Additions), "test"))
	var lines []string
	for _, test := range r.Additions {
		if flags, last := p.flags(test), len(lines)-1; last >= 0 && len(lines[last])+len(flags) < width {
			lines[last] += " " + flags
		} else {
			lines = append(lines, flags)
		}
	}
	p.line("  %s", strings.Join(lines, " \\\n  "))
	switch {
	case r.Last != nil:
		p.heading("With those, after " + text.Count(r.Rounds, "round"))
		p.verdict("  ", r.Last)
		p.rows("  ", r.Last.Faults)
		if last := r.Last.Inferred; r.Last.Outcome == infer.Inadequate && last != nil && last.States > r.Inferred.States {
			p.line("  The machine has grown to %s. If the program counts without bound, no suite is adequate.", text.Count(last.States, "state"))
		}
	case len(r.Faults) == 0:
		p.line("  %s", p.paint(dim, "More may be needed: --rounds 20 looks for them, and -o FILE.yaml writes them as a suite."))
	}
}
