package html

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

type score struct {
	Counts  [5]int           `json:"counts"` // in the order of statuses
	Percent float64          `json:"percent"`
	Verdict coverage.Verdict `json:"verdict"`
}

func scoreOf(c coverage.Counts) score {
	return score{[5]int{c.Covered, c.Missing, c.Unknown, c.Infeasible, c.Excluded}, c.Score(), c.Verdict()}
}

// A part is a package, a file or a function. A word belongs where it starts.
type part struct {
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	Unit     int    `json:"unit"` // the first in it
	Words    score  `json:"words"`
	Branches score  `json:"branches"`

	group           string
	words, branches coverage.Counts
}

func partsOf(r *coverage.Report, units []unit) []part {
	var parts []part
	index, byLabel := map[part]int{}, map[lts.Label][]int{}
	for e := range r.Level(1) {
		info := r.Graph.Info(e.Word[0])
		holders := []part{{Kind: "file", Name: text.Safe(info.Pos.File)}}
		if u := units[info.Unit]; u.Group != "" {
			holders = append(holders, part{Kind: "package", Name: u.Group}, part{Kind: "function", Name: u.Name, group: u.Group})
		}
		for _, p := range holders {
			i := intern(index, &parts, p, func() part { return part{Kind: p.Kind, Name: p.Name, Unit: info.Unit} })
			parts[i].branches.Add(e.Status)
			byLabel[e.Word[0]] = append(byLabel[e.Word[0]], i)
		}
	}
	for e := range r.Words(r.K) {
		for _, i := range byLabel[e.Word[0]] {
			parts[i].words.Add(e.Status)
		}
	}
	for i, p := range parts {
		parts[i].Words, parts[i].Branches = scoreOf(p.words), scoreOf(p.branches)
	}
	return parts
}

// curvePoints is about as many as the curve is wide in pixels.
const curvePoints = 600

// A curve tells how many k-words had run by each step, with the runs laid end to end.
type curve struct {
	K      int        `json:"k"`
	Points [][2]int64 `json:"points"` // step, words
}

// curvesOf gives the curves for 1 and for k. If no run counted its steps, each counts as one.
func curvesOf(r *coverage.Report) (curves []curve) {
	counted := slices.ContainsFunc(r.Runs, func(run lts.Run) bool { return run.Steps > 0 })
	if !counted && len(r.Runs) < 2 {
		return nil
	}
	before := make([]int64, len(r.Runs)+1)
	for i, run := range r.Runs {
		if before[i+1] = before[i] + run.Steps; !counted {
			before[i+1]++
		}
	}
	for _, k := range slices.Compact([]int{1, r.K}) {
		var steps []int64
		for run, step := range r.Arrivals(k) {
			// A word of no recorded step had surely come by the end of its run.
			length := before[run+1] - before[run]
			steps = append(steps, before[run]+min(cmp.Or(step, length), length))
		}
		slices.Sort(steps)
		c := curve{K: k, Points: [][2]int64{{0, 0}}}
		stride := int64(len(steps)/curvePoints + 1)
		for i, step := range steps {
			count, last := int64(i+1), i == len(steps)-1
			if last || step < steps[i+1] && count-c.Points[len(c.Points)-1][1] >= stride {
				c.Points = append(c.Points, [2]int64{step, count})
			}
		}
		curves = append(curves, c)
	}
	return curves
}
