package native

import (
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
)

// CompareJSON writes the result of the compare command for a program.
func CompareJSON(w io.Writer, c *coverage.Comparison) error {
	type jsonCriterion struct {
		Name     string            `json:"name"`
		Counting coverage.Counting `json:"counting"`
		Verdict  coverage.Verdict  `json:"verdict"`
		Covered  int               `json:"covered"`
		Total    *suite.JSONValue  `json:"total"`
	}
	o := render.NewObject(w)
	SubjectMembers(o, c.Report)
	render.List(o, "criteria", slices.Values(c.Criteria), func(c coverage.Criterion) jsonCriterion {
		j := jsonCriterion{Name: c.Name, Counting: c.Counting, Verdict: c.Verdict, Covered: c.Covered}
		if c.Total != nil {
			j.Total = new(suite.JSONValue(c.Total.String()))
		}
		return j
	})
	return o.Close()
}

// CompareText writes the result of the compare command as a table, with a
// column for each way of counting.
func CompareText(w io.Writer, c *coverage.Comparison, opts render.Options) error {
	p, r := NewReportPage(w, c.Report, opts), c.Report
	p.Line("%s, %s\n", text.Safe(r.Subject.Name), text.Count(len(r.Runs), "run"))
	rows := [][]string{{"criterion", "counting every run", "counting terminated runs"}}
	someTotalLacks := false
	for _, criterion := range c.Criteria {
		if rows[len(rows)-1][0] != criterion.Name {
			rows = append(rows, []string{criterion.Name, "", ""})
		}
		total := "?"
		if criterion.Total != nil {
			total = text.Shorten(criterion.Total.String(), 24)
		}
		someTotalLacks = someTotalLacks || criterion.Total == nil
		column := 1
		if criterion.Counting == coverage.Complete {
			column = 2
		}
		rows[len(rows)-1][column] = fmt.Sprintf("%-10s  %d of %s", criterion.Verdict, criterion.Covered, total)
	}
	p.Table("", rows)
	p.Line("\n* demands only what is feasible.")
	if someTotalLacks {
		p.Line("? is infinite, or not known.")
	}
	p.Cutoff(render.CutoffOf(r))
	p.Contradictions()
	p.Failures(r.Runs)
	p.Notes(r.Subject.Notes)
	return p.Flush()
}
