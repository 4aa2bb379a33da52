package html

import (
	"cmp"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/locate"
	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// document is what the page's script reads. It travels with that script, so it
// is no stored format. Each of its strings has been through text.Safe.
type document struct {
	Name       string   `json:"name"`
	K          int      `json:"k"`
	Alphabet   string   `json:"alphabet"`
	Unknown    string   `json:"unknown"` // the name of that status
	TakesTests bool     `json:"takesTests"`
	KeepsPaths bool     `json:"keepsPaths"`
	Remarks    []string `json:"remarks,omitempty"`
	Unmeasured []string `json:"unmeasured,omitempty"`
	Partial    []string `json:"partial,omitempty"` // those of the remarks that say so

	Edges   score         `json:"edges"`
	Scores  []score       `json:"scores"` // for each k from 1
	Parts   []part        `json:"parts,omitempty"`
	Curves  []curve       `json:"curves,omitempty"`
	Runs    []run         `json:"runs,omitempty"`
	Crashes []crash       `json:"crashes,omitempty"`
	Faults  []kwords.Word `json:"faults,omitempty"`

	*layout
	Words    *wordTable       `json:"words"`
	Gaps     []gap            `json:"gaps,omitempty"`
	Suspects []locate.Suspect `json:"suspects,omitempty"`
	Evidence string           `json:"evidence,omitempty"` // how the suspects were scored
	Change   *change          `json:"change,omitempty"`
	Drawings []drawing        `json:"drawings"`
}

type run struct {
	Name    string           `json:"name"`
	Verdict coverage.Outcome `json:"verdict"`
	Why     string           `json:"why,omitempty"`
	End     lts.End          `json:"end"`
	Flag    string           `json:"flag,omitempty"` // the subject's own name for that end
	Steps   int64            `json:"steps"`
	LastNew int64            `json:"lastNew"`
	First   int              `json:"first"` // the words that no earlier run had
}

type crash struct {
	What    string  `json:"what"`
	File    int     `json:"file"`
	Line    int     `json:"line"`
	Witness witness `json:"witness"`
}

type gap struct {
	Word     kwords.Word `json:"word"`
	Explains int         `json:"explains"`
	Why      string      `json:"why,omitempty"`
	Remarks  []string    `json:"remarks,omitempty"` // by step
}

const maxSuspects = 200

type change struct {
	Lost      []kwords.Word `json:"lost"`
	Gained    []kwords.Word `json:"gained"`
	Unordered []kwords.Word `json:"unordered"`
	Gone      int           `json:"gone"`
}

func newDocument(r *coverage.Report, opts Options) *document {
	doc := &document{
		Name: text.Safe(r.Subject.Name), K: r.K, Alphabet: r.Subject.Alphabet.String(),
		Unknown: r.Subject.StatusName(coverage.Unknown), TakesTests: r.Subject.TakesTests(), KeepsPaths: r.Subject.KeepsPaths(),
		Edges: scoreOf(r.EdgeCounts()), Curves: curvesOf(r), Runs: runsOf(r),
		Remarks: safeAll(native.Remarks(r)), Partial: render.CutoffOf(r).Remarks(), Unmeasured: safeAll(r.Unmeasured),
		layout: newLayout(r),
	}
	for k := 1; k <= r.K; k++ {
		doc.Scores = append(doc.Scores, scoreOf(r.Counts(k)))
	}
	doc.Scores[r.K-1].Verdict, doc.Parts = r.Verdict(), partsOf(r, doc.Units)
	doc.Words = newWordTable(r, doc.layout, maxListed)
	doc.Words.placeInterrupts(opts.Interruptible)
	doc.Gaps = gapsOf(r, doc.Words.Longest)
	for _, c := range r.Subject.Crashes {
		doc.Crashes = append(doc.Crashes, crash{text.Safe(text.Shorten(c.What, 400)), doc.file(c.At.File), c.At.Line, witnessOf(c.Witness)})
	}
	doc.Faults = wordsOf(r.Faults())
	if ranking := opts.Ranking; ranking != nil {
		leads := ranking.Leads()
		doc.Suspects, doc.Evidence = leads[:min(len(leads), maxSuspects)], text.Safe(ranking.Evidence())
	}
	if c := opts.Change; c != nil {
		doc.Change = &change{wordsOf(c.Lost), wordsOf(c.Gained), wordsOf(c.Unordered), c.Gone}
	}
	return doc
}

func gapsOf(r *coverage.Report, longest int) (gaps []gap) {
	ranker := rank.New(r)
	for _, g := range native.Gaps(r) {
		if w := g.Cause.Word; len(w) <= longest {
			remarks := safeAll(ranker.Remarks(w))
			if strings.Join(remarks, "") == "" {
				remarks = nil
			}
			gaps = append(gaps, gap{w, g.Folded, text.Safe(g.Why), remarks})
		}
	}
	return gaps
}

func safeAll(texts []string) (safe []string) {
	for _, s := range texts {
		safe = append(safe, text.Safe(s))
	}
	return safe
}

func wordsOf(entries []coverage.Entry) []kwords.Word {
	words := make([]kwords.Word, len(entries))
	for i, e := range entries {
		words[i] = e.Word
	}
	return words
}

func runsOf(r *coverage.Report) []run {
	runs := make([]run, len(r.Runs))
	for i, ran := range r.Runs {
		verdict, why := coverage.Judge(ran)
		if why != "" && why == ran.Reason && ran.At != (lts.Pos{}) {
			why = ran.At.String() + ": " + why
		}
		name := cmp.Or(text.Shorten(ran.Test.Title(), 200), "(the empty test)")
		runs[i] = run{text.Safe(name), verdict, text.Safe(text.Shorten(why, 1000)), ran.End, r.Subject.EndNames[ran.End], ran.Steps, ran.LastNewWordAt, 0}
	}
	for i := range r.Arrivals(r.K) {
		runs[i].First++
	}
	return runs
}
