package native

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// roomForGaps is in lines: what is left of a screen below the summary.
const roomForGaps = 32

// A Gap is a shortest word that is not covered, standing for the listed words
// that are not covered because of it.
type Gap struct {
	Cause  coverage.Entry
	Folded int              // words other than the cause itself
	words  []coverage.Entry // those words, if all are to be shown
}

// gaps lists the words of one status, folded under their causes.
func (p ReportPage) gaps(status coverage.Status, title string) {
	gaps := fold(p.report, status, p.All)
	if len(gaps) == 0 {
		return
	}
	p.Heading(title)
	lines := 0
	for i, g := range gaps {
		if lines += len(g.Cause.Word) + 2; lines > roomForGaps && i > 0 && !p.All {
			p.More(len(gaps) - i)
			return
		}
		remark := ""
		if g.Folded > 0 {
			remark = "(explains " + text.Count(g.Folded, "word") + ")"
		}
		p.Finding(g.Cause, p.InUnit(g.Cause.Word, remark))
		for _, e := range g.words {
			line := "      " + p.word(e.Word)
			if e.Witness != nil {
				line += "  " + p.Flags(*e.Witness)
			}
			p.Line("%s", line)
		}
	}
}

// Gaps returns what to test next, in the order of the text report.
func Gaps(r *coverage.Report) []*Gap {
	return append(fold(r, coverage.Missing, false), fold(r, coverage.Unknown, false)...)
}

// fold returns the gaps of one status, shortest first and then in source order.
func fold(r *coverage.Report, status coverage.Status, keepWords bool) []*Gap {
	causes := kwords.NewSet(r.K)
	byCause := map[kwords.ID]*Gap{}
	var gaps []*Gap
	for e := range r.Words(r.K) {
		if e.Status != status {
			continue
		}
		cause := r.Cause(e)
		id := causes.Add(cause.Word)
		if byCause[id] == nil {
			byCause[id] = &Gap{Cause: cause}
			gaps = append(gaps, byCause[id])
		}
		if g := byCause[id]; len(cause.Word) < len(e.Word) {
			if g.Folded++; keepWords {
				g.words = append(g.words, e)
			}
		}
	}
	slices.SortFunc(gaps, func(a, b *Gap) int {
		return cmp.Or(cmp.Compare(len(a.Cause.Word), len(b.Cause.Word)), slices.Compare(a.Cause.Word, b.Cause.Word))
	})
	return foldStatements(r, gaps, keepWords)
}

// foldStatements puts the statements of a branch that never ran under its
// decision, since the decision's witness runs them too.
func foldStatements(r *coverage.Report, gaps []*Gap, keepWords bool) []*Gap {
	byWitness := map[*lts.Test]*Gap{}
	return slices.DeleteFunc(gaps, func(g *Gap) bool {
		w := g.Cause.Word
		if len(w) > 1 || g.Cause.Witness == nil {
			return false
		}
		if r.Graph.Info(w[0]).Kind != lts.Statement {
			byWitness[g.Cause.Witness] = g
			return false
		}
		under := byWitness[g.Cause.Witness]
		if under == nil {
			return false
		}
		if r.K == 1 {
			if g.Folded = 1; keepWords {
				g.words = []coverage.Entry{g.Cause}
			}
		}
		under.Folded, under.words = under.Folded+g.Folded, append(under.words, g.words...)
		return true
	})
}

var outcomes = map[lts.Kind]string{
	lts.True: "true", lts.False: "false", lts.Case: "chosen", lts.None: "no case", lts.Entry: "called", lts.Fault: "faults",
}

// Outcome says in a word what happened at a label of this kind; for a statement, nothing.
func Outcome(kind lts.Kind) string { return outcomes[kind] }

// Finding shows a word as source lines, and then its witness.
func (p ReportPage) Finding(e coverage.Entry, remark string) {
	steps := p.report.EdgesOf(e.Word)
	if remark != "" {
		remark = "  " + p.Paint(render.Dim, remark)
	}
	p.Line("  %s%s", p.Paint(render.Bold, p.word(e.Word)), remark)
	var rows [][]string
	for _, step := range steps {
		rows = append(rows, []string{p.place(step.Pos), text.Safe(text.Shorten(step.Text, 64)), outcomes[p.report.Graph.Info(step.Label).Kind]})
	}
	if len(steps) < len(e.Word) && p.report.Graph.Info(steps[len(steps)-1].Label).Kind != lts.Fault {
		rows = append(rows, []string{"", "(the end)"})
	}
	p.Table("    ", rows)
	if e.Witness != nil {
		p.Line("    %s", p.Paint(render.Cyan, p.Flags(*e.Witness)))
	}
}

// place leaves out the file if the subject is that one file.
func (p ReportPage) place(pos lts.Pos) string {
	if pos.File == p.report.Subject.Name {
		return "line " + strconv.Itoa(pos.Line)
	}
	return text.Safe(lts.Pos{File: pos.File, Line: pos.Line}.String())
}
