package native

import (
	"io"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
)

// roomInComment keeps below the 65,536 characters that GitHub allows a comment.
const roomInComment = 60_000

// Markdown writes a comment for a pull request. Whatever came from the user
// stands in code, where nothing is markup.
func Markdown(w io.Writer, r *coverage.Report, opts Options) error {
	var findings strings.Builder
	inner := NewReportPage(&findings, r, render.Options{All: opts.All, Interruptible: opts.Interruptible})
	inner.findings(opts.Change)
	if err := inner.Flush(); err != nil {
		return err
	}

	p, name := render.NewPage(w, render.Options{}), text.Safe(r.Subject.Name)
	ticks := fenceFor(name, 1)
	p.Line("### %s %s %s: %s\n", ticks, name, ticks, Headline(r))
	unknown := r.Subject.StatusName(coverage.Unknown)
	p.Line("| k | score | covered | missing | %s | infeasible | excluded |\n|%s", unknown, strings.Repeat(" ---: |", 7))
	for k := 1; k <= r.K; k++ {
		c := r.Counts(k)
		p.Line("| %d | %s | %d | %d | %d | %d | %d |", k, render.Percent(c.Score()), c.Covered, c.Missing, c.Unknown, c.Infeasible, c.Excluded)
	}
	if hasTests(r) {
		p.Line("\nTests: %s.", tallyRuns(r.Runs))
	}
	for _, remark := range render.CutoffOf(r).Remarks() {
		p.Line("\n**%s**", remark)
	}
	if body := text.Shorten(strings.Trim(findings.String(), "\n"), roomInComment); body != "" {
		fence := fenceFor(body, 3)
		p.Line("\n%stext\n%s\n%s", fence, body, fence)
	}
	return p.Flush()
}

var backticks = text.Pattern("`+")

// fenceFor returns at least so many backticks, and more than s has in a row.
func fenceFor(s string, length int) string {
	for _, run := range backticks().FindAllString(s, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
