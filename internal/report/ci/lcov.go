package ci

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// LCOV writes line and branch data as a tracefile.
func LCOV(w io.Writer, r *coverage.Report, paths Paths) error {
	files := sourceFiles(r, paths, isObligation)
	if !slices.ContainsFunc(files, hasBranch) {
		spare := spareOutcome(r)
		files = sourceFiles(r, paths, func(e coverage.Entry) bool { return isObligation(e) || e.Word[0] == spare })
	}
	p := render.NewPage(w, render.Options{})
	for _, f := range files {
		p.Line("TN:\nSF:%s", text.Safe(f.path))
		lcovUnits(p, f.units)
		for _, line := range f.lines {
			for _, b := range line.branches {
				taken := "-"
				if b.reached {
					taken = strconv.Itoa(b.hits)
				}
				p.Line("BRDA:%d,%d,%d,%s", line.number, b.decision, b.outcome, taken)
			}
		}
		lines, branches := sharesOf(f.lines)
		p.Line("BRF:%d\nBRH:%d", branches.total, branches.covered)
		for _, line := range f.lines {
			p.Line("DA:%d,%d", line.number, len(line.hits))
		}
		p.Line("LF:%d\nLH:%d\nend_of_record", lines.total, lines.covered)
	}
	return p.Flush()
}

func hasBranch(f *sourceFile) bool {
	_, branches := sharesOf(f.lines)
	return branches.total > 0
}

// spareOutcome chooses an excluded label to write all the same, since genhtml
// refuses a file with no line or no branch. It prefers one that ran, and then a decision's.
func spareOutcome(r *coverage.Report) (spare lts.Label) {
	best := 0
	for e := range r.Level(1) {
		merit := 1
		if kind := r.Graph.Info(e.Word[0]).Kind; kind != lts.Statement && kind != lts.Entry {
			merit++
		}
		if len(r.RunsOf(e.Word)) > 0 {
			merit += 2
		}
		if e.Status == coverage.Excluded && merit > best {
			spare, best = e.Word[0], merit
		}
	}
	return spare
}

func lcovUnits(p *render.Page, units []*sourceUnit) {
	if len(units) == 0 {
		return
	}
	name := func(u *sourceUnit) string { return strings.ReplaceAll(text.Safe(u.name), ",", ";") } // a comma ends a name
	for _, u := range units {
		p.Line("FN:%d,%s", u.line, name(u))
	}
	var called share
	for _, u := range units {
		p.Line("FNDA:%d,%s", len(u.hits), name(u))
		called.add(len(u.hits))
	}
	p.Line("FNF:%d\nFNH:%d", called.total, called.covered)
}
