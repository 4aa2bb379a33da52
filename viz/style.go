package viz

import (
	"fmt"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Every system has these fonts, or ones of the same widths, so an SVG that was
// laid out on one machine fits its boxes on another.
const (
	textFont = "Helvetica,Arial,sans-serif"
	codeFont = "DejaVu Sans Mono,Menlo,Consolas,monospace"
)

const (
	ink      = "#1f2933"
	muted    = "#616e7c"
	hairline = "#b8c1cb"
	paper    = "#f5f7fa"
	accent   = "#2155cd" // bounds
)

// look is how one status is drawn. Any two differ in line or mark, so that
// colour is never needed.
type look struct {
	name         string // in the legend
	mark         string
	stroke, fill string
	line         string // solid, dashed or dotted
	heavy        bool
}

var (
	coveredLook    = look{name: "covered", stroke: "#23806b", fill: "#e1f4ee", line: "solid"}
	missingLook    = look{name: "missing", mark: "✗", stroke: "#c8321e", fill: "#fde3dc", line: "solid", heavy: true}
	unknownLook    = look{name: "unknown", mark: "?", stroke: "#9a6700", fill: "#fff3c9", line: "dashed"}
	infeasibleLook = look{name: "infeasible", mark: "∅", stroke: "#7b8794", fill: "#ffffff", line: "dotted"}
	excludedLook   = look{name: "excluded", mark: "–", stroke: "#7b8794", fill: "#e9ecf0", line: "solid"}
	// With no test every feasible word is missing, and that is no news.
	feasibleLook = look{name: "feasible", stroke: "#52667a", fill: "#edf2f7", line: "solid"}
	// A word to cover may lie outside the report, being longer than k.
	unmeasuredLook = look{name: "not in the report", mark: "·", stroke: "#52667a", fill: "#ffffff", line: "solid"}

	legendOrder = []look{coveredLook, feasibleLook, missingLook, unknownLook, infeasibleLook, excludedLook, unmeasuredLook}
)

func lookOf(r *coverage.Report, status coverage.Status) look {
	switch status {
	case coverage.Covered:
		return coveredLook
	case coverage.Missing:
		if len(r.Runs) == 0 {
			return feasibleLook
		}
		return missingLook
	case coverage.Unknown:
		return unknownLook
	case coverage.Infeasible:
		return infeasibleLook
	case coverage.Excluded:
		return excludedLook
	}
	return unmeasuredLook
}

// marked puts the mark before s.
func (l look) marked(s string) string { return strings.TrimSpace(l.mark + " " + s) }

func (l look) pen() attrs {
	width := "1.2"
	if l.heavy {
		width = "2.6"
	}
	return attrs{"color": l.stroke, "penwidth": width, "style": l.line}
}

func (l look) box() attrs {
	box := l.pen()
	box["shape"], box["style"], box["fillcolor"] = "box", "rounded,filled,"+l.line, l.fill
	if l == infeasibleLook {
		box["fontcolor"] = muted
	}
	return box
}

func (l look) swatch() markup {
	border, style := 1, ""
	if l.heavy {
		border = 2
	}
	if l.line != "solid" {
		style = ` style="` + l.line + `"`
	}
	return plain(" "+l.marked(l.name)+" ").styled(ink, 11).
		within("td", fmt.Sprintf(` border="%d" color="%s" bgcolor="%s"%s`, border, l.stroke, l.fill, style))
}

// heading is what stands above a drawing.
type heading struct {
	title, summary string
	used           map[look]bool // what the legend explains
	remarks        []string
	trimmed        []string
}

func newHeading(r *coverage.Report, what string) heading {
	h := heading{title: what + " of " + r.Subject.Name, summary: summary(r), used: map[look]bool{}}
	switch {
	case r.Interrupted:
		h.remarks = append(h.remarks, "Partial: the work was interrupted.")
	case r.TimedOut:
		h.remarks = append(h.remarks, "Time ran out, so another call may know more.")
	}
	return h
}

func summary(r *coverage.Report) string {
	c := r.Counts(r.K)
	s := fmt.Sprintf("All-%d-words is %s: %s of %s covered", r.K, c.Verdict(), text.Number(c.Covered), text.Number(c.Obligations()))
	if len(r.Runs) == 0 {
		s = "No tests: " + text.Count(c.Missing, fmt.Sprintf("feasible %d-word", r.K))
	}
	if c.Unknown > 0 {
		s += ", " + text.Number(c.Unknown) + " unknown"
	}
	s += map[lts.Alphabet]string{lts.Decisions: " (decisions only)", lts.Shared: " (shared steps only)"}[r.Subject.Alphabet]
	return s
}

// legend has a fixed size, or Graphviz would stretch it to the width of the title.
func (h heading) legend() markup {
	var swatches markup
	width := 0
	for _, l := range legendOrder {
		if h.used[l] {
			swatches += l.swatch()
			width += 40 + 7*len(l.name)
		}
	}
	return swatches.within("tr", "").
		within("table", fmt.Sprintf(` border="0" cellspacing="4" align="left" fixedsize="true" width="%d" height="34"`, width))
}

func (h heading) markup() markup {
	lines := []markup{
		plain(abridge(h.title, 80)).bold().styled(ink, 18),
		plain(h.summary).styled(muted, 13),
		h.legend(),
	}
	for _, remark := range h.remarks {
		lines = append(lines, plain(remark).styled(muted, 11))
	}
	for _, cut := range h.trimmed {
		lines = append(lines, plain("Trimmed: "+cut+".").bold().styled(unknownLook.stroke, 12))
	}
	return stack("left", append(lines, plain(" ").styled(ink, 8))...)
}

// evidence is a word's status with what shows it, for a tooltip.
func evidence(r *coverage.Report, e coverage.Entry) string {
	s := r.Graph.Format(e.Word) + ": " + lookOf(r, e.Status).name
	switch {
	case len(e.Runs) > 1:
		return fmt.Sprintf("%s by %s and %s", s, r.Runs[e.Runs[0]].Test.Title(), text.Count(len(e.Runs)-1, "other"))
	case len(e.Runs) == 1:
		return s + " by " + r.Runs[e.Runs[0]].Test.Title()
	case e.Witness != nil:
		return s + ", run by -t '" + e.Witness.String() + "'"
	case e.Reason != "":
		return s + ": " + e.Reason
	}
	return s
}
