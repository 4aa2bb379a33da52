package export

import (
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/locate"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const roomForSuspects = 5

// SuspectsJSON writes the result of the locate command for a program.
func SuspectsJSON(w io.Writer, ranking *locate.Ranking) error {
	type jsonSuspect struct {
		Word      []string `json:"word"`
		Score     float64  `json:"score"`
		Failing   int      `json:"failing"`
		Passing   int      `json:"passing"`
		Redundant bool     `json:"redundant"`
	}
	o, r := newObject(w), ranking.Report
	member(o, "k", r.K)
	member(o, "failing", ranking.Failing)
	member(o, "passing", ranking.Passing)
	subjectMembers(o, r)
	list(o, "suspects", slices.Values(ranking.Suspects), func(s locate.Suspect) jsonSuspect {
		return jsonSuspect{r.Graph.Names(s.Word), s.Score, s.Failing, s.Passing, s.Redundant}
	})
	list(o, "runs", slices.Values(r.Runs), func(run lts.Run) jsonRun { return runToJSON(r.Graph, run, r.Subject.EndNames[run.End]) })
	list(o, "labels", slices.Values(describeLabels(r)), func(l jsonLabel) jsonLabel { return l })
	return o.close()
}

// SuspectsText writes the best suspects as source lines.
func SuspectsText(w io.Writer, ranking *locate.Ranking, opts TextOptions) error {
	r := ranking.Report
	p := coverPage{page: newPage(w, opts), report: r}
	p.line("%s: %s", text.Safe(r.Subject.Name), Evidence(ranking))
	p.cutoff(cutoffOf(r))
	p.contradictions()
	p.failures(r.Runs)

	suspects := ranking.Suspects
	if !p.All {
		suspects = ranking.Leads()
	}
	shown := p.shown(len(suspects), roomForSuspects)
	if shown > 0 {
		p.heading("Suspects, best first")
	}
	for _, s := range suspects[:shown] {
		remark := fmt.Sprintf("(score %.3f, in %s failing and %s passing)", s.Score, text.Number(s.Failing), text.Number(s.Passing))
		p.finding(coverage.Entry{Word: s.Word}, p.inUnit(s.Word, remark))
	}
	if shown < len(suspects) {
		p.more(len(ranking.Suspects) - shown)
	}
	p.notes(slices.Concat(advice(ranking), r.Subject.Notes))
	return p.close()
}

// Evidence says in a few words what a ranking rests on.
func Evidence(ranking *locate.Ranking) string {
	if ranking.Failing == 0 {
		return "no run fails, so there is nothing to locate"
	}
	return fmt.Sprintf("words of up to %s, scored by Ochiai on %s failing and %s",
		text.Count(ranking.Report.K, "label"), text.Number(ranking.Failing), text.Count(ranking.Passing, "passing run"))
}

// advice says what would make a ranking sharper.
func advice(ranking *locate.Ranking) (notes []string) {
	if leftOut := len(ranking.Report.Runs) - ranking.Failing - ranking.Passing; leftOut > 0 {
		notes = append(notes, "left out, with a verdict that is neither pass nor fail: "+text.Count(leftOut, "run"))
	}
	switch {
	case ranking.Failing == 0:
	case len(ranking.Suspects) == 0:
		notes = append(notes, "the failing runs have no word to rank; they ended before their first label, or all their words are excluded")
	case ranking.Passing == 0:
		notes = append(notes, "no run passes, so nothing clears a word; add tests that pass")
	case !slices.ContainsFunc(ranking.Suspects, func(s locate.Suspect) bool { return s.Passing == 0 }):
		notes = append(notes, "every suspect is in a passing run too; a larger k may tell the runs apart")
	}
	return notes
}
