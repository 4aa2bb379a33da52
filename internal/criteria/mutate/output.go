package mutate

import (
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// WriteJSON writes the result of the mutate command for a program.
func (r *Report) WriteJSON(w io.Writer) error {
	type jsonSurvivor struct {
		Status  Status          `json:"status"`
		Diff    []jsonHunk      `json:"diff"`
		Test    *suite.JSONTest `json:"test,omitzero"`
		Reason  string          `json:"reason"`
		Limited int             `json:"limited,omitzero"`
	}
	type jsonResult struct {
		Name    string           `json:"name"`
		End     lts.End          `json:"end"`
		Verdict coverage.Outcome `json:"verdict"`
		Failure string           `json:"failure,omitzero"`
	}
	o, c := render.NewObject(w), r.Counts
	render.Member(o, "d", r.Options.D)
	render.Member(o, "reductions", r.Options.Reductions)
	render.Member(o, "verdict", r.Verdict())
	render.Member(o, "score", c.Score())
	render.Member(o, "counts", c)
	render.Member(o, "left_out", c.Embedding)
	render.Member(o, "sampled", r.Sampled())
	render.Member(o, "seed", suite.JSONValue(fmt.Sprint(r.Options.Seed)))
	r.Members(o)
	if r.Critical != nil {
		render.List(o, "critical", slices.Values(r.Critical.Points), func(p Point) suite.JSONTest { return suite.ToJSON(p.Test) })
		render.Member(o, "critical_complete", r.Critical.Complete)
	}
	if r.Minimal != nil {
		render.List(o, "minimal", slices.Values(r.Minimal.Tests), suite.ToJSON)
		render.Member(o, "minimal_smallest", r.Minimal.Smallest)
	}
	render.List(o, "survivors", slices.Values(r.Survivors), func(s Survivor) jsonSurvivor {
		j := jsonSurvivor{Status: s.Status, Test: render.Witness(s.Test), Reason: s.Reason, Limited: s.Limited}
		for _, h := range s.Diff() {
			j.Diff = append(j.Diff, hunkToJSON(h))
		}
		return j
	})
	render.List(o, "runs", slices.Values(r.Runs), func(run lts.Run) jsonResult {
		outcome, why := coverage.Judge(run)
		return jsonResult{run.Test.Title(), run.End, outcome, why}
	})
	return o.Close()
}

// Summary gives the verdict and the counts on one line.
func (r *Report) Summary() string {
	p := mutatePage{new(render.Page), r}
	summary := p.verdict() + "; " + p.counts()
	for _, remark := range slices.Concat(p.sampling(), r.Remarks()) {
		summary += " " + remark
	}
	return summary
}

// WriteText writes the result of the mutate command: the verdict, what was asked for besides, and the survivors.
func (r *Report) WriteText(w io.Writer, opts render.Options) error {
	p := mutatePage{render.NewPage(w, opts), r}
	p.Line("%s: %s", text.Safe(r.Name), p.verdict())
	p.Line("%s", p.counts())
	if n := r.Counts.Embedding; n > 0 {
		p.Line("Left out: %s more in which the program is embedded.", text.Number(n))
	}
	for _, remark := range p.sampling() {
		p.Line("%s", p.Paint(render.Yellow, remark))
	}
	p.Cutoff(r.Cutoff)
	p.Failures(r.Runs)
	p.critical()
	p.minimal()
	// Someone who asks for critical points and gives no test knows that everything survives.
	if r.Critical == nil || len(r.Runs) > 0 || p.All {
		p.survivors(Survived, "Survived, each with a test that kills it", roomForSurvivors)
		p.survivors(Unknown, "Unknown: no killing test and no proof", render.RoomForProblems)
		p.survivors(Equivalent, "Equivalent, each with a proof", roomForProofs)
	}
	return p.Flush()
}

const roomForSurvivors, roomForProofs = 8, 2

type mutatePage struct {
	*render.Page
	report *Report
}

func (p mutatePage) verdict() string {
	r, by := p.report, ""
	if r.Options.Reductions {
		by = " by reductions"
	}
	return fmt.Sprintf("%s at distance %d%s, %s", p.Verdict(r.Verdict()), r.Options.D, by, p.Paint(render.Bold, render.Percent(r.Counts.Score())))
}

func (p mutatePage) counts() string {
	c := p.report.Counts
	return fmt.Sprintf("%s, %s: %s killed, %s survived, %s equivalent, %s unknown.", text.Count(len(p.report.Runs), "test"), text.Count(c.Total(), "mutant"),
		text.Number(c.Killed), text.Number(c.Survived), text.Number(c.Equivalent), text.Number(c.Unknown))
}

func (p mutatePage) sampling() []string {
	r, which := p.report, "These are"
	if !r.Sampled() {
		return nil
	}
	if r.Whole > 0 {
		which = fmt.Sprintf("Those beyond distance %d are", r.Whole)
	}
	return []string{fmt.Sprintf("%s a sample, by --seed %d; a greater --sample judges more.", which, r.Options.Seed)}
}

func (p mutatePage) critical() {
	c := p.report.Critical
	if c == nil {
		return
	}
	p.Heading(fmt.Sprintf("Critical points: %s of %s", text.Number(len(c.Points)), text.Count(c.Domain, "input")))
	render.Rows(p.Page, c.Points, render.RoomForListing, func(point Point) []string {
		given, hunk := "missing", point.Mutant.Diff()[0]
		if point.Given {
			given = "given"
		}
		return []string{p.Flags(point.Test), given, "it alone kills " + p.change(point.Mutant.Diff()) + " at " + text.Safe(hunk.At.String())}
	})
	if !c.Complete {
		p.Line("  %s", p.Paint(render.Yellow, "There may be more: some mutants were not judged on every input."))
	}
}

// change names a mutant by its first new line.
func (p mutatePage) change(diff []Hunk) string {
	name := "the deletion"
	if added := diff[0].Added; len(added) > 0 {
		name = "`" + p.Shorten(added[0], 60) + "`"
	}
	if len(diff) > 1 {
		name = "a mutant with " + name
	}
	return name
}

func (p mutatePage) minimal() {
	m := p.report.Minimal
	if m == nil {
		return
	}
	title := "A minimal subset that kills as much"
	if p.report.Verdict() == coverage.Adequate {
		title = "A minimally adequate subset"
	}
	p.Heading(fmt.Sprintf("%s: %s of %s", title, text.Number(len(m.Tests)), text.Count(len(p.report.Runs), "test")))
	for test := range render.Listed(p.Page, m.Tests, render.RoomForListing) {
		p.Line("  %s", p.Title(test))
	}
	if !m.Smallest {
		p.Line("  A smaller one may exist.")
	}
}

// survivors lists those of one status. If there is no room for all, it shows one for each place before a second for any.
func (p mutatePage) survivors(status Status, title string, room int) {
	type ranked struct {
		Survivor
		rank int
	}
	var all []ranked
	atPlace := map[lts.Pos]int{}
	for _, s := range p.report.Survivors {
		if s.Status == status {
			at := s.Diff()[0].At
			all = append(all, ranked{s, atPlace[at]})
			atPlace[at]++
		}
	}
	if len(all) == 0 {
		return
	}
	shown := p.Shown(len(all), room)
	if shown < len(all) {
		slices.SortStableFunc(all, func(a, b ranked) int { return a.rank - b.rank })
	}
	p.Heading(title)
	for i, s := range all[:shown] {
		if i > 0 {
			p.Line("")
		}
		writeHunks(p.Page, slices.Values(s.Diff()))
		if s.Test != nil {
			p.Line("    On %s it %s.", p.Flags(*s.Test), p.Shorten(s.Reason, 200))
		} else {
			p.Line("    (%s)", p.Shorten(s.Reason, 200))
		}
		if s.Limited > 0 {
			p.Line("    A limit stopped the comparison on %s, which kills nothing.", text.Count(s.Limited, "given test"))
		}
	}
	p.More(len(all) - shown)
}
