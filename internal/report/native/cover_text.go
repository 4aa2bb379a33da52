// Package native writes sempath's own formats, text and JSON, for cover and the
// commands that share its report.
package native

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// ReportPage is a page of text about a report.
type ReportPage struct {
	*render.Page
	report *coverage.Report
	counts coverage.Counts
	ranker *rank.Ranker
}

// Options say how to write the report of the cover command.
type Options struct {
	render.Options
	Change *baseline.Change // since a baseline, if there is one
}

// NewReportPage starts a page about a report.
func NewReportPage(w io.Writer, r *coverage.Report, opts render.Options) ReportPage {
	return ReportPage{render.NewPage(w, opts), r, r.Counts(r.K), rank.New(r)}
}

// CoverText writes the report of the cover command: the verdict, then what
// went wrong, then what to test next.
func CoverText(w io.Writer, r *coverage.Report, opts Options) error {
	p := NewReportPage(w, r, opts.Options)
	p.summary()
	p.findings(opts.Change)
	return p.Flush()
}

func (p ReportPage) findings(change *baseline.Change) {
	r := p.report
	p.crashes()
	p.Contradictions()
	p.faults()
	p.Failures(r.Runs)
	p.change(change)
	if len(r.Runs) == 0 && r.Subject.TakesTests() {
		p.listing()
	} else {
		p.gaps()
	}
	p.units()
	if p.All {
		p.settled()
	}
	p.Notes(r.Subject.Notes)
}

func (p ReportPage) unknownTitle() string {
	if name := p.report.Subject.StatusName(coverage.Unknown); name != string(coverage.Unknown) {
		return capitalized(name)
	}
	return "Unknown: no witness and no proof"
}

// Headline gives a report's verdict and score in a few words.
func Headline(r *coverage.Report) string { return headline(new(render.Page), r) }

func headline(p *render.Page, r *coverage.Report) string {
	return fmt.Sprintf("%s for All-%d-words, %s", p.Verdict(r.Verdict()), r.K, p.Paint(render.Bold, render.Percent(r.Counts(r.K).Score())))
}

// Remarks lists what a reader must be told beside a report's figures.
func Remarks(r *coverage.Report) []string {
	remarks := slices.Concat(r.Subject.Notes, render.CutoffOf(r).Remarks())
	if len(r.Contradictions) > 0 {
		remarks = append(remarks, "SEMPATH HAS A BUG: it had thought "+r.Graph.Format(r.Contradictions[0])+" impossible, and that ran. Please report it.")
	}
	return remarks
}

func (p ReportPage) summary() {
	r := p.report
	p.Line("%s: %s", text.Safe(r.Subject.Name), headline(p.Page, r))
	rows := [][]string{{"words", p.tallyWords()}}
	if r.K > 1 && len(r.Runs) > 0 {
		rows = append(rows, []string{"shorter", p.shorterScores()})
	}
	if hasTests(r) {
		rows = append(rows, []string{"tests", tallyRuns(r.Runs)})
	}
	if r.Subject.EndNames != nil && len(r.Runs) > 0 {
		rows = append(rows, []string{"ends", tallyEnds(r)})
	}
	if len(r.Subject.Inputs) > 0 {
		rows = append(rows, []string{"inputs", p.Shorten(describeInputs(r.Subject.Inputs), 200)})
	}
	p.Table("  ", rows)
	p.Cutoff(render.CutoffOf(r))
}

func (p ReportPage) tallyWords() string {
	c, unknown := p.counts, p.report.Subject.StatusName(coverage.Unknown)
	parts := []string{fmt.Sprintf("%s of %s covered", text.Number(c.Covered), text.Number(c.Obligations()))}
	tally := strings.Join(appendCount(appendCount(parts, c.Missing, "missing"), c.Unknown, unknown), ", ")
	return strings.Join(appendCount(appendCount([]string{tally}, c.Infeasible, "proved infeasible"), c.Excluded, "excluded"), "; ")
}

func appendCount(parts []string, count int, what string) []string {
	if count == 0 {
		return parts
	}
	return append(parts, text.Number(count)+" "+what)
}

func (p ReportPage) shorterScores() string {
	const room = 7
	var scores []string
	for k := 1; k < p.report.K && (k <= room || p.All); k++ {
		scores = append(scores, fmt.Sprintf("%s at k=%d", render.Percent(p.report.Counts(k).Score()), k))
	}
	return strings.Join(scores, ", ")
}

// hasTests is false for a subject that was only watched, with no test to end.
func hasTests(r *coverage.Report) bool {
	return r.Subject.TakesTests() || slices.ContainsFunc(r.Runs, func(run lts.Run) bool { return run.End.Stopped() })
}

func tallyRuns(runs []lts.Run) string {
	if len(runs) == 0 {
		return "none given; add them with -t or -s"
	}
	outcomes, truncated := map[coverage.Outcome]int{}, 0
	for _, run := range runs {
		outcome, _ := coverage.Judge(run)
		outcomes[outcome]++
		if run.End == lts.Truncated && !run.Rejected {
			truncated++
		}
	}
	parts := []string{text.Number(len(runs)) + " run"}
	parts = appendCount(parts, outcomes[coverage.Pass], "passed")
	parts = appendCount(parts, outcomes[coverage.Fail], "failed")
	parts = appendCount(parts, outcomes[coverage.Error], "in error")
	return strings.Join(appendCount(parts, truncated, "truncated"), ", ")
}

func tallyEnds(r *coverage.Report) string {
	counts := map[lts.End]int{}
	for _, run := range r.Runs {
		counts[run.End]++
	}
	var parts []string
	for _, end := range []lts.End{lts.Terminated, lts.Faulted, lts.Waiting, lts.Diverges, lts.Truncated} {
		parts = appendCount(parts, counts[end], render.End(end, r.Subject.EndNames[end]))
	}
	return strings.Join(parts, ", ")
}

func describeInputs(inputs []coverage.Input) string {
	described := make([]string, len(inputs))
	for i, in := range inputs {
		described[i] = in.Name + " (any integer)"
		if in.Min != "" {
			described[i] = fmt.Sprintf("%s in %s..%s", in.Name, in.Min, in.Max)
		}
	}
	return strings.Join(described, ", ")
}

func (p ReportPage) word(w kwords.Word) string { return text.Safe(p.report.Graph.Format(w)) }

// Contradictions lists the words that ran though they were refuted.
func (p ReportPage) Contradictions() {
	words := p.report.Contradictions
	if len(words) == 0 {
		return
	}
	p.Line("\n%s", p.Paint(render.Red, "SEMPATH HAS A BUG: these words ran, and it had thought them impossible. Please report it."))
	for w := range render.Listed(p.Page, words, render.RoomForProblems) {
		p.Line("  %s", p.word(w))
	}
}

func (p ReportPage) crashes() {
	crashes := p.report.Subject.Crashes
	if len(crashes) == 0 {
		return
	}
	p.Line("\n%s", p.Paint(render.Red, "Crashes"))
	for c := range render.Listed(p.Page, crashes, render.RoomForProblems) {
		p.Line("  %s  %s", p.Paint(render.Bold, p.place(c.At)), p.Shorten(c.What, 200))
		p.witness(c.Witness)
	}
}

func (p ReportPage) faults() {
	faults := p.report.Faults()
	if len(faults) == 0 {
		return
	}
	p.Line("\n%s", p.Paint(render.Red, "Reachable faults"))
	for e := range render.Listed(p.Page, faults, render.RoomForProblems) {
		if e.Status == coverage.Covered {
			run := p.report.Runs[e.Runs[0]]
			if e.Witness = &run.Test; run.Steps >= lts.TraceSteps {
				e.Witness.Steps = max(run.Steps, lts.DefaultSteps)
			}
		}
		p.Finding(e, "")
	}
}

// listing gives L^k, for a report with no tests.
func (p ReportPage) listing() {
	title := fmt.Sprintf("Feasible %d-words, each with a witness", p.report.K)
	p.section(title, coverage.Missing, p.counts.Missing, func(e coverage.Entry) string { return p.Flags(*e.Witness) })
	p.section(p.unknownTitle(), coverage.Unknown, p.counts.Unknown, noRemark)
}

func noRemark(coverage.Entry) string { return "" }

// section lists the words of one status, each with a remark beside it.
func (p ReportPage) section(title string, status coverage.Status, count int, remark func(coverage.Entry) string) {
	if count == 0 {
		return
	}
	p.Heading(title)
	shown := p.Shown(count, render.RoomForListing)
	rows := make([][]string, 0, shown)
	for e := range p.report.Words(p.report.K) {
		if len(rows) == shown {
			break
		}
		if e.Status == status {
			rows = append(rows, []string{p.word(e.Word), remark(e)})
		}
	}
	p.Table("  ", rows)
	p.More(count - shown)
}

// settled lists what needs no more work.
func (p ReportPage) settled() {
	r := p.report
	titles := make([]string, len(r.Runs))
	rows := [][]string{{"test", "verdict", "end", "steps", "last new word"}}
	for i, run := range r.Runs {
		outcome, _ := coverage.Judge(run)
		titles[i] = text.Shorten(p.Title(run.Test), 60)
		rows = append(rows, []string{titles[i], string(outcome), render.End(run.End, r.Subject.EndNames[run.End]), text.Number(run.Steps), text.Number(run.LastNewWordAt)})
	}
	p.section("Infeasible", coverage.Infeasible, p.counts.Infeasible, func(e coverage.Entry) string { return text.Safe(e.Reason) })
	p.section("Excluded", coverage.Excluded, p.counts.Excluded, noRemark)
	p.section("Covered", coverage.Covered, p.counts.Covered, func(e coverage.Entry) string {
		return strings.Join(appendCount([]string{titles[e.Runs[0]]}, len(e.Runs)-1, "more"), ", and ")
	})
	if len(r.Runs) > 0 && r.Subject.KeepsPaths() {
		p.Heading("Runs")
		p.Table("  ", rows)
	}
}

// change lists the words lost and gained.
func (p ReportPage) change(c *baseline.Change) {
	if c == nil {
		return
	}
	p.Heading("Since the baseline: " + changeSummary(c))
	for e := range render.Listed(p.Page, c.Lost, render.RoomForProblems) {
		remark := "(lost)"
		if p.report.Subject.Unordered != nil {
			if cause, instead := p.report.Subject.Unordered(e.Word); len(instead) > 0 {
				remark = "(lost; " + text.Safe(cause) + " took nothing new in its place)"
			}
		}
		p.Finding(e, remark)
	}
	for e := range render.Listed(p.Page, c.Unordered, render.RoomForProblems) {
		cause, _ := p.report.Subject.Unordered(e.Word)
		p.Line("  %s  %s", p.word(e.Word), p.Paint(render.Dim, "(not run this time; "+text.Safe(cause)+" may choose the order)"))
	}
	for e := range render.Listed(p.Page, c.Gained, render.RoomForProblems) {
		p.Line("  %s  %s", p.word(e.Word), p.Paint(render.Dim, "(gained)"))
	}
}

// Unordered says what may choose the order of a word, or returns "".
func Unordered(r *coverage.Report, w kwords.Word) string {
	if r.Subject.Unordered != nil {
		if cause, instead := r.Subject.Unordered(w); len(instead) == 0 {
			return cause
		}
	}
	return ""
}

func changeSummary(c *baseline.Change) string {
	parts := []string{text.Count(len(c.Lost), "word") + " lost", text.Number(len(c.Gained)) + " gained"}
	parts = appendCount(parts, len(c.Unordered), "left to the order of a map or a select")
	return strings.Join(appendCount(parts, c.Gone, "no longer asked for"), ", ")
}
