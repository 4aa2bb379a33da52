package locate

import (
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
)

const roomForSuspects = 5

// WriteJSON writes the result of the locate command for a program.
func (ranking *Ranking) WriteJSON(w io.Writer) error {
	type jsonSuspect struct {
		Word      []string `json:"word"`
		Score     float64  `json:"score"`
		Failing   int      `json:"failing"`
		Passing   int      `json:"passing"`
		Redundant bool     `json:"redundant"`
	}
	o, r := render.NewObject(w), ranking.Report
	render.Member(o, "k", r.K)
	render.Member(o, "failing", ranking.Failing)
	render.Member(o, "passing", ranking.Passing)
	native.SubjectMembers(o, r)
	render.List(o, "suspects", slices.Values(ranking.Suspects), func(s Suspect) jsonSuspect {
		return jsonSuspect{r.Graph.Names(s.Word), s.Score, s.Failing, s.Passing, s.Redundant}
	})
	native.RunsAndLabels(o, r)
	return o.Close()
}

// WriteText writes the best suspects as source lines.
func (ranking *Ranking) WriteText(w io.Writer, opts render.Options) error {
	r := ranking.Report
	p := native.NewReportPage(w, r, opts)
	p.Line("%s: %s", text.Safe(r.Subject.Name), ranking.Evidence())
	p.Cutoff(render.CutoffOf(r))
	p.Contradictions()
	p.Failures(r.Runs)

	suspects := ranking.Suspects
	if !p.All {
		suspects = ranking.Leads()
	}
	shown := p.Shown(len(suspects), roomForSuspects)
	if shown > 0 {
		p.Heading("Suspects, best first")
	}
	for _, s := range suspects[:shown] {
		remark := fmt.Sprintf("(score %.3f, in %s failing and %s passing)", s.Score, text.Number(s.Failing), text.Number(s.Passing))
		p.Finding(coverage.Entry{Word: s.Word}, p.InUnit(s.Word, remark))
	}
	if shown < len(suspects) {
		p.More(len(ranking.Suspects) - shown)
	}
	p.Notes(slices.Concat(advice(ranking), r.Subject.Notes))
	return p.Flush()
}

// Evidence says in a few words what a ranking rests on.
func (ranking *Ranking) Evidence() string {
	if ranking.Failing == 0 {
		return "no run fails, so there is nothing to locate"
	}
	return fmt.Sprintf("words of up to %s, scored by Ochiai on %s failing and %s",
		text.Count(ranking.Report.K, "label"), text.Number(ranking.Failing), text.Count(ranking.Passing, "passing run"))
}

// advice says what would make a ranking sharper.
func advice(ranking *Ranking) (notes []string) {
	if leftOut := len(ranking.Report.Runs) - ranking.Failing - ranking.Passing; leftOut > 0 {
		notes = append(notes, "left out, with a verdict that is neither pass nor fail: "+text.Count(leftOut, "run"))
	}
	switch {
	case ranking.Failing == 0:
	case len(ranking.Suspects) == 0:
		notes = append(notes, "the failing runs have no word to rank; they ended before their first label, or all their words are excluded")
	case ranking.Passing == 0:
		notes = append(notes, "no run passes, so nothing clears a word; add tests that pass")
	case !slices.ContainsFunc(ranking.Suspects, func(s Suspect) bool { return s.Passing == 0 }):
		notes = append(notes, "every suspect is in a passing run too; a larger k may tell the runs apart")
	}
	return notes
}
