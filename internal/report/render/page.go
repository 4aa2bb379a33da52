// Package render is what every report is written with: a [Page] of text for
// people, and a streamed JSON [Object] for programs.
package render

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Options say how to write for a person.
type Options struct {
	All   bool // list everything, and shorten nothing
	Color bool
	// Interruptible is the subject if it has interrupt handlers, so that a witness can say where they come.
	Interruptible coverage.Tracer
}

// Page is a text report being written. Whatever came from the user goes
// through text.Safe on its way here.
type Page struct {
	Options
	w *bufio.Writer // keeps the first error
}

// NewPage starts a page, which must be flushed.
func NewPage(w io.Writer, opts Options) *Page { return &Page{opts, bufio.NewWriter(w)} }

// Line writes one line.
func (p *Page) Line(format string, args ...any) {
	_, _ = p.w.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// Heading starts a section.
func (p *Page) Heading(title string) { p.Line("\n%s", p.Paint(Bold, title)) }

// Flush writes out the lines so far, and returns the first error.
func (p *Page) Flush() error { return p.w.Flush() }

// Shown returns how many of count items to list, given room for that many.
func (p *Page) Shown(count, room int) int {
	if p.All || count <= room+1 { // the line that says "1 more" could hold the item
		return count
	}
	return room
}

// Listed yields the items that there is room for, and then says how many are left.
func Listed[T any](p *Page, items []T, room int) iter.Seq[T] {
	return func(yield func(T) bool) {
		shown := p.Shown(len(items), room)
		slices.Values(items[:shown])(yield)
		p.More(len(items) - shown)
	}
}

// Rows writes a table of the items that there is room for, and then says how many are left.
func Rows[T any](p *Page, items []T, room int, row func(T) []string) {
	rows := make([][]string, p.Shown(len(items), room))
	for i := range rows {
		rows[i] = row(items[i])
	}
	p.Table("  ", rows)
	p.More(len(items) - len(rows))
}

// More says how many items were left out, if any.
func (p *Page) More(hidden int) {
	if hidden > 0 {
		p.Line("  %s", p.Paint(Dim, fmt.Sprintf("… and %s more; --all lists them", text.Number(hidden))))
	}
}

// Shorten makes a user's text safe, and cuts it to a width unless all is to be shown.
func (p *Page) Shorten(s string, width int) string {
	if !p.All {
		s = text.Shorten(s, width)
	}
	return text.Safe(s)
}

// Title names a test.
func (p *Page) Title(t lts.Test) string {
	if t.Title() == "" {
		return "(the empty test)"
	}
	return p.Shorten(t.Title(), 60)
}

// Flags spells a test as [Flags] does, if it fits a screen.
func (p *Page) Flags(t lts.Test) string {
	const screenful = 1000
	if !p.All && len(t.String()) > screenful {
		return fmt.Sprintf("a test of %s, which --all prints", text.Count(t.NumEvents(), "event"))
	}
	return Flags(t)
}

// Flags spells a test as flags to paste into a shell.
func Flags(t lts.Test) string {
	if t.Go != "" { // no flag takes it
		return text.Safe(t.Name)
	}
	flags := "-t '" + strings.ReplaceAll(text.Safe(t.String()), "'", `'\''`) + "'"
	if t.Steps > 0 {
		flags += fmt.Sprintf(" --steps %d", t.Steps)
	}
	return flags
}

// Remarks says it in sentences.
func (c Cutoff) Remarks() (remarks []string) {
	if c.Interrupted {
		remarks = append(remarks, "This report is partial: it was interrupted.")
	}
	if c.TimedOut {
		remarks = append(remarks, "Time ran out before all was decided; a longer --timeout may decide more.")
	}
	return remarks
}

// Cutoff writes a cutoff's remarks.
func (p *Page) Cutoff(c Cutoff) {
	for _, remark := range c.Remarks() {
		p.Line("%s", p.Paint(Yellow, remark))
	}
}

// A Style is an ANSI attribute. It never carries a meaning that the words do not.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

var verdictStyles = map[coverage.Verdict]Style{coverage.Adequate: Green, coverage.Inadequate: Red, coverage.Undecided: Yellow}

// Verdict paints a verdict.
func (p *Page) Verdict(v coverage.Verdict) string { return p.Paint(verdictStyles[v], string(v)) }

// Paint gives words a style, if the page has colours.
func (p *Page) Paint(s Style, words string) string {
	if !p.Color {
		return words
	}
	return "\x1b[" + string(s) + "m" + words + "\x1b[0m"
}

// Table writes unpainted rows with their columns aligned.
func (p *Page) Table(indent string, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		var b strings.Builder
		for i, cell := range row {
			b.WriteString(cell)
			if i < len(row)-1 {
				b.WriteString(strings.Repeat(" ", widths[i]+2-utf8.RuneCountInString(cell)))
			}
		}
		p.Line("%s%s", indent, b.String())
	}
}

// End spells an end, with the subject's own name for it if there is one.
func End(end lts.End, flag string) string {
	if flag == "" {
		return string(end)
	}
	return string(end) + " (" + flag + ")"
}

// Percent spells a score.
func Percent(score float64) string { return fmt.Sprintf("%g%%", score) }

// Failures lists the runs whose verdict is fail or error.
func (p *Page) Failures(runs []lts.Run) {
	var lines []string
	for _, run := range runs {
		if outcome, why := coverage.Judge(run); outcome == coverage.Fail || outcome == coverage.Error {
			if run.At != (lts.Pos{}) && why == run.Reason {
				why = run.At.String() + ": " + why
			}
			lines = append(lines, fmt.Sprintf("  %s  %s: %s", p.Paint(Red, string(outcome)), p.Title(run.Test), p.Shorten(why, 400)))
		}
	}
	if len(lines) == 0 {
		return
	}
	p.Heading("Tests that went wrong")
	for line := range Listed(p, lines, RoomForProblems) {
		p.Line("%s", line)
	}
}

// Notes ends a report with its notes.
func (p *Page) Notes(notes []string) {
	if len(notes) > 0 {
		p.Line("")
	}
	for _, note := range notes {
		p.Line("Note: %s", text.Safe(note))
	}
}

// How much of each section is shown without --all.
const (
	RoomForProblems = 5
	RoomForListing  = 100
)
