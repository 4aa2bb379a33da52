package native

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// These are in lines: what is left of a screen below the summary, and how much
// of that branches may take from sequences.
const (
	roomForGaps     = 38
	roomForBranches = 14
)

// A Gap is a shortest word that is not covered, standing for the listed words
// that are not covered because of it.
type Gap struct {
	Cause  coverage.Entry
	Why    string           // it has its place in the order
	Folded int              // words other than the cause itself
	minor  bool             // a test of it is unlikely to be worth writing
	words  []coverage.Entry // those words, if all are to be shown
}

// gaps lists what to test next. Branches and sequences each have a section, so
// that many of one kind cannot push the other off the screen.
func (p ReportPage) gaps() {
	r, branches := p.report, "branches"
	if r.Subject.NamedEvents {
		branches = "transitions"
	}
	for _, status := range []coverage.Status{coverage.Missing, coverage.Unknown} {
		gaps := ranked(p.ranker, fold(r, status, p.All))
		gaps = slices.DeleteFunc(gaps, func(g *Gap) bool { // these stand above, as reachable faults
			w := g.Cause.Word
			return status == coverage.Missing && len(w) == 1 && r.Graph.Info(w[0]).Kind == lts.Fault && len(g.words) == 0
		})
		title := capitalized(r.Subject.StatusName(status))
		if status == coverage.Unknown && r.Subject.TakesTests() {
			p.gapList(p.unknownTitle(), gaps, roomForGaps)
			continue
		}
		sequences := slices.DeleteFunc(slices.Clone(gaps), func(g *Gap) bool { return len(g.Cause.Word) == 1 })
		gaps = slices.DeleteFunc(gaps, func(g *Gap) bool { return len(g.Cause.Word) > 1 })
		room := roomForGaps
		for i, g := range sequences {
			if i == 0 || !g.minor { // the other minor ones get what branches leave
				room = max(room-g.lines(), roomForBranches)
			}
		}
		used := p.gapList(title+": "+branches, gaps, room)
		p.gapList(title+": sequences", sequences, roomForGaps-used)
	}
}

func capitalized(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

func (g *Gap) lines() int {
	if g.Cause.Witness != nil {
		return len(g.Cause.Word) + 2 + max(len(g.Cause.Witness.GoBody()), 1)
	}
	return len(g.Cause.Word) + 2
}

// gapList writes as many gaps as fit, and returns how many lines they took.
func (p ReportPage) gapList(title string, gaps []*Gap, room int) (lines int) {
	for i, g := range gaps {
		if i == 0 {
			p.Heading(title)
		} else if lines+g.lines() > room && i+1 < len(gaps) && !p.All {
			p.More(len(gaps) - i)
			break
		}
		lines += g.lines()
		remark := ""
		if g.Folded > 0 && p.report.Graph.Info(g.Cause.Word[0]).Kind != lts.Entry { // a bare call explains only itself
			remark = "(explains " + text.Count(g.Folded, "word") + ")"
		}
		p.explained(g.Cause, p.InUnit(g.Cause.Word, remark), g.Why)
		for _, e := range g.words {
			line := "      " + p.word(e.Word)
			if e.Witness != nil {
				line += "  " + p.Flags(*e.Witness)
			}
			p.Line("%s", line)
		}
	}
	return lines
}

// Gaps returns what to test next, best first.
func Gaps(r *coverage.Report) []*Gap {
	return ranked(rank.New(r), append(fold(r, coverage.Missing, false), fold(r, coverage.Unknown, false)...))
}

// ranked sorts gaps, and gives each its reason.
func ranked(ranker *rank.Ranker, gaps []*Gap) []*Gap {
	causes, byWord := make([]coverage.Entry, len(gaps)), map[string]*Gap{}
	for i, g := range gaps {
		causes[i], byWord[fmt.Sprint(g.Cause.Word)] = g.Cause, g
	}
	for i, it := range ranker.Order(causes) {
		gaps[i] = byWord[fmt.Sprint(it.Word)]
		gaps[i].Why, gaps[i].minor = it.Why, it.Minor()
	}
	return gaps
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
func (p ReportPage) Finding(e coverage.Entry, remark string) { p.explained(e, remark, "") }

func (p ReportPage) explained(e coverage.Entry, remark, why string) {
	steps, remarks := p.report.EdgesOf(e.Word), p.ranker.Remarks(e.Word)
	if remark != "" {
		remark = "  " + p.Paint(render.Dim, remark)
	}
	p.Line("  %s%s", p.Paint(render.Bold, p.word(e.Word)), remark)
	var rows [][]string
	for i, step := range steps {
		outcome := cmp.Or(outcomes[p.report.Graph.Info(step.Label).Kind], captions(p.report.Graph, step))
		if remarks[i] != "" {
			outcome = strings.TrimSpace(outcome + " (" + text.Safe(remarks[i]) + ")")
		}
		rows = append(rows, []string{p.place(step.Pos), text.Safe(text.Shorten(step.Text, 64)), outcome})
	}
	if len(steps) < len(e.Word) && p.report.Graph.Info(steps[len(steps)-1].Label).Kind != lts.Fault {
		rows = append(rows, []string{"", "(the end)"})
	}
	if p.Table("    ", rows); why != "" {
		p.Line("    %s", p.Paint(render.Dim, "why: "+text.Safe(why)))
	}
	if e.Witness != nil {
		p.witness(*e.Witness)
	}
}

// captions names the ends of a transition as its diagram does, if that is not by their ids.
func captions(g *lts.Graph, e lts.Edge) string {
	from, _ := g.Caption(e.From)
	to, _ := g.Caption(e.To)
	if from == g.NodeName(e.From) && to == g.NodeName(e.To) {
		return ""
	}
	return text.Safe(text.Excerpt(from) + " → " + text.Excerpt(to))
}

// witness shows a test as flags, or as its statements if it is written in Go.
func (p ReportPage) witness(t lts.Test) {
	if t.Go == "" {
		p.Line("    %s", p.Paint(render.Cyan, p.Flags(t)))
	}
	for _, line := range Interrupts(p.Interruptible, t) {
		p.Line("    %s", p.Paint(render.Yellow, line))
	}
	for _, line := range t.GoBody() {
		p.Line("    %s", p.Paint(render.Cyan, p.Shorten(strings.ReplaceAll(line, "\t", "    "), 400)))
	}
}

// place leaves out the file if the subject is that one file.
func (p ReportPage) place(pos lts.Pos) string {
	if pos.File == p.report.Subject.Name {
		return "line " + strconv.Itoa(pos.Line)
	}
	return text.Safe(lts.Pos{File: pos.File, Line: pos.Line}.String())
}
