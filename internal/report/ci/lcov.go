package ci

import (
	"io"
	"strconv"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
)

// LCOV writes line and branch data as a tracefile.
func LCOV(w io.Writer, r *coverage.Report) error {
	p := render.NewPage(w, render.Options{})
	for _, f := range sourceFiles(r) {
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
