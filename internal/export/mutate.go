package export

import (
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/mutate"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// MutateJSON writes the result of the mutate command for a program.
func MutateJSON(w io.Writer, r *mutate.Report) error {
	type jsonCounts struct {
		Killed     int `json:"killed"`
		Alive      int `json:"alive"`
		Equivalent int `json:"equivalent"`
		Unknown    int `json:"unknown"`
	}
	type jsonSurvivor struct {
		Status  mutate.Status   `json:"status"`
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
	o, c := newObject(w), r.Counts
	member(o, "d", r.Options.D)
	member(o, "reductions", r.Options.Reductions)
	member(o, "verdict", r.Verdict())
	member(o, "score", c.Score())
	member(o, "counts", jsonCounts{c.Killed, c.Alive, c.Equivalent, c.Unknown})
	member(o, "left_out", c.Embedding)
	member(o, "sampled", r.Sampled())
	member(o, "seed", suite.JSONValue(fmt.Sprint(r.Options.Seed)))
	Cutoff{r.TimedOut, r.Interrupted}.members(o)
	if r.Critical != nil {
		list(o, "critical", slices.Values(r.Critical.Points), func(p mutate.Point) suite.JSONTest { return suite.ToJSON(p.Test) })
		member(o, "critical_complete", r.Critical.Complete)
	}
	if r.Minimal != nil {
		list(o, "minimal", slices.Values(r.Minimal.Tests), suite.ToJSON)
		member(o, "minimal_smallest", r.Minimal.Smallest)
	}
	list(o, "survivors", slices.Values(r.Survivors), func(s mutate.Survivor) jsonSurvivor {
		j := jsonSurvivor{Status: s.Status, Test: witnessToJSON(s.Test), Reason: s.Reason, Limited: s.Limited}
		for _, h := range s.Diff() {
			j.Diff = append(j.Diff, hunkToJSON(h))
		}
		return j
	})
	list(o, "runs", slices.Values(r.Runs), func(run lts.Run) jsonResult {
		outcome, why := coverage.Judge(run)
		return jsonResult{run.Test.Title(), run.End, outcome, why}
	})
	return o.close()
}

// MutateSummary gives the verdict and the counts on one line.
func MutateSummary(r *mutate.Report) string {
	p := mutatePage{new(page), r}
	summary := p.verdict() + "; " + p.counts()
	for _, remark := range slices.Concat(p.sampling(), Cutoff{r.TimedOut, r.Interrupted}.remarks()) {
		summary += " " + remark
	}
	return summary
}

// MutateText writes the result of the mutate command: the verdict, what was asked for besides, and the survivors.
func MutateText(w io.Writer, r *mutate.Report, opts TextOptions) error {
	p := mutatePage{newPage(w, opts), r}
	p.line("%s: %s", text.Safe(r.Name), p.verdict())
	p.line("%s", p.counts())
	if n := r.Counts.Embedding; n > 0 {
		p.line("Left out: %s more in which the program is embedded.", text.Number(n))
	}
	for _, remark := range p.sampling() {
		p.line("%s", p.paint(yellow, remark))
	}
	p.cutoff(Cutoff{r.TimedOut, r.Interrupted})
	p.failures(r.Runs)
	p.critical()
	p.minimal()
	// Someone who asks for critical points and gives no test knows that everything survives.
	if r.Critical == nil || len(r.Runs) > 0 || p.All {
		p.survivors(mutate.Alive, "Alive, each with a test that kills it", roomForSurvivors)
		p.survivors(mutate.Unknown, "Unknown: no killing test and no proof", roomForProblems)
		p.survivors(mutate.Equivalent, "Equivalent, each with a proof", roomForProofs)
	}
	return p.close()
}

const roomForSurvivors, roomForProofs = 8, 2

type mutatePage struct {
	*page
	report *mutate.Report
}

func (p mutatePage) verdict() string {
	r, by := p.report, ""
	if r.Options.Reductions {
		by = " by reductions"
	}
	return fmt.Sprintf("%s at distance %d%s, %s", p.paint(verdictStyles[r.Verdict()], string(r.Verdict())), r.Options.D, by, p.paint(bold, percent(r.Counts.Score())))
}

func (p mutatePage) counts() string {
	c := p.report.Counts
	return fmt.Sprintf("%s, %s: %s killed, %s alive, %s equivalent, %s unknown.", text.Count(len(p.report.Runs), "test"), text.Count(c.Total(), "neighbour"),
		text.Number(c.Killed), text.Number(c.Alive), text.Number(c.Equivalent), text.Number(c.Unknown))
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
	p.heading(fmt.Sprintf("Critical points: %s of %s", text.Number(len(c.Points)), text.Count(c.Domain, "input")))
	shown := p.shown(len(c.Points), roomForListing)
	var rows [][]string
	for _, point := range c.Points[:shown] {
		given, hunk := "missing", point.Neighbour.Diff()[0]
		if point.Given {
			given = "given"
		}
		rows = append(rows, []string{p.flags(point.Test), given, "it alone kills " + p.change(point.Neighbour.Diff()) + " at " + text.Safe(hunk.At.String())})
	}
	p.table("  ", rows)
	p.more(len(c.Points) - shown)
	if !c.Complete {
		p.line("  %s", p.paint(yellow, "There may be more: some neighbours were not judged on every input."))
	}
}

// change names a neighbour by its first new line.
func (p mutatePage) change(diff []mutate.Hunk) string {
	name := "the deletion"
	if added := diff[0].Added; len(added) > 0 {
		name = "`" + p.shorten(added[0], 60) + "`"
	}
	if len(diff) > 1 {
		name = "a neighbour with " + name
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
	p.heading(fmt.Sprintf("%s: %s of %s", title, text.Number(len(m.Tests)), text.Count(len(p.report.Runs), "test")))
	shown := p.shown(len(m.Tests), roomForListing)
	for _, test := range m.Tests[:shown] {
		p.line("  %s", p.title(test))
	}
	p.more(len(m.Tests) - shown)
	if !m.Smallest {
		p.line("  A smaller one may exist.")
	}
}

// survivors lists those of one status. If there is no room for all, it shows one for each place before a second for any.
func (p mutatePage) survivors(status mutate.Status, title string, room int) {
	type ranked struct {
		mutate.Survivor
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
	shown := p.shown(len(all), room)
	if shown < len(all) {
		slices.SortStableFunc(all, func(a, b ranked) int { return a.rank - b.rank })
	}
	p.heading(title)
	for i, s := range all[:shown] {
		if i > 0 {
			p.line("")
		}
		p.hunks(s.Diff())
		if s.Test != nil {
			p.line("    On %s it %s.", p.flags(*s.Test), p.shorten(s.Reason, 200))
		} else {
			p.line("    (%s)", p.shorten(s.Reason, 200))
		}
		if s.Limited > 0 {
			p.line("    A limit stopped the comparison on %s, which kills nothing.", text.Count(s.Limited, "given test"))
		}
	}
	p.more(len(all) - shown)
}
