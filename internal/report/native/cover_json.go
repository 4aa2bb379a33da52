package native

import (
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

type jsonInput struct {
	Name string          `json:"name"`
	Min  suite.JSONValue `json:"min,omitzero"`
	Max  suite.JSONValue `json:"max,omitzero"`
}

type jsonCounts struct {
	Covered    int `json:"covered"`
	Missing    int `json:"missing"`
	Unknown    int `json:"unknown"`
	Infeasible int `json:"infeasible"`
	Excluded   int `json:"excluded"`
}

type jsonWord struct {
	Word      []string        `json:"word"`
	Status    coverage.Status `json:"status"`
	Tests     []string        `json:"tests,omitzero"`
	Witness   *suite.JSONTest `json:"witness,omitzero"`
	Reason    string          `json:"reason,omitzero"`
	Unordered string          `json:"unordered,omitzero"`
}

type jsonCrash struct {
	What    string          `json:"what"`
	At      string          `json:"at"`
	Witness *suite.JSONTest `json:"witness"`
}

type jsonNext struct {
	Word  []string `json:"word"`
	Kind  string   `json:"kind"`
	Why   string   `json:"why"`
	Minor bool     `json:"minor,omitzero"`
}

// CoverJSON writes the report of the cover command. change may be nil.
func CoverJSON(w io.Writer, r *coverage.Report, change *baseline.Change) error {
	g, counts := r.Graph, r.Counts(r.K)
	titles := make([]string, len(r.Runs))
	for i, run := range r.Runs {
		titles[i] = run.Test.Title()
	}
	word := func(e coverage.Entry) jsonWord {
		j := jsonWord{Word: g.Names(e.Word), Status: e.Status, Witness: render.Witness(e.Witness), Reason: e.Reason}
		j.Unordered = Unordered(r, e.Word)
		for _, run := range e.Runs {
			j.Tests = append(j.Tests, titles[run])
		}
		return j
	}

	o := render.NewObject(w)
	render.Member(o, "k", r.K)
	render.Member(o, "verdict", r.Verdict())
	render.Member(o, "score", counts.Score())
	render.Member(o, "counts", jsonCounts(counts))
	SubjectMembers(o, r)
	render.List(o, "crashes", slices.Values(r.Subject.Crashes), func(c coverage.Crash) jsonCrash {
		return jsonCrash{c.What, c.At.String(), render.Witness(&c.Witness)}
	})
	render.List(o, "faults", slices.Values(r.Faults()), word)
	render.List(o, "next", slices.Values(rank.New(r).Next()), func(it rank.Item) jsonNext { return jsonNext{g.Names(it.Word), it.Kind(), it.Why, it.Minor()} })
	render.List(o, "words", r.Words(r.K), word)
	RunsAndLabels(o, r)
	if len(r.Unmeasured) > 0 {
		render.Member(o, "unmeasured", r.Unmeasured)
	}
	if change != nil {
		render.Member(o, "baseline", changeToJSON(change, g))
	}
	return o.Close()
}

// SubjectMembers says what was measured, and how far the figures can be trusted.
func SubjectMembers(o *render.Object, r *coverage.Report) {
	render.Member(o, "subject", baseline.Subject{Name: r.Subject.Name, Kind: r.Subject.Kind, Labels: r.Subject.Alphabet.String()})
	render.List(o, "inputs", slices.Values(r.Subject.Inputs), func(in coverage.Input) jsonInput {
		return jsonInput{in.Name, suite.JSONValue(in.Min), suite.JSONValue(in.Max)}
	})
	render.CutoffOf(r).Members(o)
	render.Member(o, "notes", render.OrEmpty(r.Subject.Notes))
	render.List(o, "contradictions", slices.Values(r.Contradictions), func(w kwords.Word) []string { return r.Graph.Names(w) })
}

// RunsAndLabels writes what the words of a report refer to.
func RunsAndLabels(o *render.Object, r *coverage.Report) {
	render.List(o, "runs", slices.Values(r.Runs), func(run lts.Run) jsonRun { return runToJSON(r.Graph, run, r.Subject.EndNames[run.End]) })
	render.List(o, "labels", slices.Values(baseline.Labels(r)), func(l baseline.Label) baseline.Label { return l })
}

type jsonPath struct {
	Prefix []string `json:"prefix"`
	Cycle  []string `json:"cycle"`
	Cut    bool     `json:"cut,omitzero"`
}

func pathToJSON(g *lts.Graph, p lts.Path) jsonPath {
	return jsonPath{g.Names(p.Prefix), g.Names(p.Cycle), p.Cut}
}

type jsonRun struct {
	Name          string           `json:"name"`
	End           lts.End          `json:"end"`
	Flag          string           `json:"flag,omitzero"`
	Verdict       coverage.Outcome `json:"verdict"`
	Steps         int64            `json:"steps"`
	LastNewWordAt int64            `json:"last_new_word_at"`
	Reason        string           `json:"reason,omitzero"`
	At            string           `json:"at,omitzero"`
	Failure       string           `json:"failure,omitzero"`
	Path          jsonPath         `json:"path"`
}

func runToJSON(g *lts.Graph, run lts.Run, flag string) jsonRun {
	outcome, why := coverage.Judge(run)
	return jsonRun{
		Name: run.Test.Title(), End: run.End, Flag: flag, Verdict: outcome, Steps: run.Steps, LastNewWordAt: run.LastNewWordAt,
		Reason: run.Reason, At: run.At.String(), Failure: why, Path: pathToJSON(g, run.Path),
	}
}

type jsonChange struct {
	Gained    [][]string `json:"gained"`
	Lost      [][]string `json:"lost"`
	Gone      int        `json:"gone"`
	Unordered [][]string `json:"unordered,omitempty"`
}

func changeToJSON(c *baseline.Change, g *lts.Graph) jsonChange {
	names := func(entries []coverage.Entry) [][]string {
		words := make([][]string, len(entries))
		for i, e := range entries {
			words[i] = g.Names(e.Word)
		}
		return words
	}
	return jsonChange{names(c.Gained), names(c.Lost), c.Gone, names(c.Unordered)}
}
