package infer

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
)

// roomForSource is how many lines of an inferred program a report shows.
const roomForSource = 100

type jsonDifference struct {
	Test   suite.JSONTest `json:"test"`
	Reason string         `json:"reason"`
}

func differenceToJSON(d Difference) jsonDifference {
	return jsonDifference{suite.ToJSON(d.Test), d.Reason}
}

type jsonComparison struct {
	Of          string           `json:"of"`
	With        string           `json:"with"`
	Result      Result           `json:"result"`
	Reason      string           `json:"reason,omitzero"`
	RandomTests int              `json:"random_tests"`
	Differences []jsonDifference `json:"differences"`
}

// namedComparison is a comparison with the two that it compares.
type namedComparison struct {
	of, with string
	*Comparison
}

func comparisonsOf(r *Round) []namedComparison {
	return slices.DeleteFunc([]namedComparison{
		{"inferred", "program", r.WithProgram},
		{"inferred", "specification", r.WithSpecification},
		{"program", "specification", r.Conformance},
	}, func(c namedComparison) bool { return c.Comparison == nil })
}

// WriteJSON writes the result of the infer command for a program.
func (r *Report) WriteJSON(w io.Writer) error {
	o := render.NewObject(w)
	render.Member(o, "outcome", r.Outcome)
	render.Member(o, "verdict", r.Verdict())
	r.Members(o)
	render.Member(o, "seed", suite.JSONValue(fmt.Sprint(r.Seed)))
	var source *string
	if r.Inferred != nil {
		source = &r.Inferred.Source
	}
	render.Member(o, "inferred", source)
	if r.Inferred != nil {
		render.Member(o, "simplest", r.Inferred.Simplest)
		render.Member(o, "states", r.Inferred.States)
	} else if r.Obstacle != "" {
		render.Member(o, "reason", r.Obstacle)
	}
	render.List(o, "comparisons", slices.Values(comparisonsOf(r.Round)), func(c namedComparison) jsonComparison {
		j := jsonComparison{c.of, c.with, c.Result, c.Reason, c.RandomTests, []jsonDifference{}}
		for _, d := range c.Differences {
			j.Differences = append(j.Differences, differenceToJSON(d))
		}
		return j
	})
	render.List(o, "faults", slices.Values(r.Faults), differenceToJSON)
	render.List(o, "refused", slices.Values(r.Refused), differenceToJSON)
	render.List(o, "counterexamples", slices.Values(r.Counterexamples()), suite.ToJSON)
	render.List(o, "additions", slices.Values(r.Additions), suite.ToJSON)
	if r.Last != nil {
		render.Member(o, "with_additions", struct {
			Rounds  int              `json:"rounds"`
			Outcome Outcome          `json:"outcome"`
			Verdict coverage.Verdict `json:"verdict"`
		}{r.Rounds, r.Last.Outcome, r.Last.Verdict()})
	}
	return o.Close()
}

// Summary gives the outcome and what the additions do for it, in one line.
func (r *Report) Summary() string {
	summary := fmt.Sprintf("%s: %s; %s to add", r.Verdict(), finding(r.Round), text.Count(len(r.Additions), "test"))
	if r.Last != nil {
		summary += fmt.Sprintf(", and then %s: %s", r.Last.Verdict(), finding(r.Last))
	}
	return summary
}

// finding words an outcome.
func finding(r *Round) string {
	words := map[Outcome]string{
		TestsExposeFault:        "the tests expose a fault, so nothing is inferred",
		FurtherTestsExposeFault: "further tests expose a fault",
		Inadequate:              "the tests fit another program",
		ProgramAdequate:         "the tests are program-adequate",
		SpecificationAdequate:   "the tests are specification-adequate",
		InferenceAdequate:       "the tests are program-adequate and specification-adequate",
		Undecided:               "the inferred program could not be compared",
	}[r.Outcome]
	switch {
	case r.Outcome == Undecided && r.Inferred == nil:
		return "no program was inferred"
	case r.Outcome != ProgramAdequate && r.Outcome != SpecificationAdequate && r.Outcome != InferenceAdequate:
		return words
	case len(r.Faults) > 0:
		return "further tests expose a fault; " + words + " only"
	case r.Verdict() != coverage.Adequate:
		return words + " only"
	case slices.ContainsFunc(comparisonsOf(r), func(c namedComparison) bool { return c.of == "inferred" && c.Result == Agrees }):
		return words + ", by random tests and without a proof"
	default:
		return words
	}
}

// WriteText writes the result of the infer command for a person.
func (r *Report) WriteText(w io.Writer, opts render.Options) error {
	p := inferPage{render.NewPage(w, opts), r}
	subject := r.Program
	if r.Specification != "" {
		subject += " against " + r.Specification
	}
	p.Line("%s, %s", text.Safe(subject), text.Count(r.Tests, "test"))
	p.verdict("", r.Round)
	p.Cutoff(r.Cutoff)
	p.differences("Faults", r.Faults)
	p.differences("Tests that the program cannot take, which are left out", r.Refused)
	p.inferred()
	p.comparisons()
	p.additions()
	return p.Flush()
}

type inferPage struct {
	*render.Page
	report *Report
}

func (p inferPage) verdict(indent string, r *Round) {
	p.Line("%s%s: %s", indent, p.Verdict(r.Verdict()), finding(r))
	if r.Obstacle != "" {
		p.Line("%sThe inference stopped: %s.", indent, text.Safe(r.Obstacle))
	}
}

func (p inferPage) differences(title string, differences []Difference) {
	if len(differences) > 0 {
		p.Heading(title)
		render.Rows(p.Page, differences, render.RoomForProblems, p.row)
	}
}

func (p inferPage) row(d Difference) []string {
	name := p.Flags(d.Test)
	if d.Test.Name != "" {
		name = p.Title(d.Test)
	}
	return []string{name, p.Shorten(d.Reason, 400)}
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
	p.Heading(title)
	lines := slices.Collect(strings.Lines(inferred.Source))
	for line := range render.Listed(p.Page, lines, roomForSource) {
		p.Line("  %s", text.Safe(strings.TrimSuffix(line, "\n")))
	}
}

func (p inferPage) comparisons() {
	for _, c := range comparisonsOf(p.report.Round) {
		of := "It"
		if c.of == "program" {
			of = "The program"
		}
		switch reason := p.Shorten(c.Reason, 200); c.Result {
		case Equivalent:
			p.Heading(fmt.Sprintf("%s is proved equivalent to the %s", of, c.with))
		case Agrees:
			p.Heading(fmt.Sprintf("%s agrees with the %s on %s", of, c.with, text.Count(c.RandomTests, "random test")))
			p.Line("  That is no proof (%s). The seed is %d.", reason, p.report.Seed)
		case Unknown:
			p.Heading(fmt.Sprintf("%s could not be compared with the %s", of, c.with))
			p.Line("  %s", reason)
		case Differs:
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
	p.Heading("Add " + text.Count(len(r.Additions), "test"))
	var lines []string
	for _, test := range r.Additions {
		if flags, last := p.Flags(test), len(lines)-1; last >= 0 && len(lines[last])+len(flags) < width {
			lines[last] += " " + flags
		} else {
			lines = append(lines, flags)
		}
	}
	p.Line("  %s", strings.Join(lines, " \\\n  "))
	switch {
	case r.Last != nil:
		p.Heading("With those, after " + text.Count(r.Rounds, "round"))
		p.verdict("  ", r.Last)
		render.Rows(p.Page, r.Last.Faults, render.RoomForProblems, p.row)
		if last := r.Last.Inferred; r.Last.Outcome == Inadequate && last != nil && last.States > r.Inferred.States {
			p.Line("  The machine has grown to %s. If the program counts without bound, no suite is adequate.", text.Count(last.States, "state"))
		}
	case len(r.Faults) == 0:
		p.Line("  %s", p.Paint(render.Dim, "More may be needed: --rounds 20 looks for them, and -o FILE.yaml writes them as a suite."))
	}
}
