package native

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
)

// Listing is the report on logs that have no model: their words, and no score.
type Listing struct {
	Logs        []string
	Tally       *eventlog.Tally
	Change      *baseline.ListingChange // nil with no baseline
	Interrupted bool
}

func (l Listing) titles() []string {
	titles := make([]string, len(l.Logs))
	for i, name := range l.Logs {
		titles[i] = eventlog.Title(name)
	}
	return titles
}

func (l Listing) notes() []string {
	if l.Change == nil {
		return slices.Clone(l.Tally.Notes)
	}
	return slices.Concat(l.Change.Notes, l.Tally.Notes)
}

// WriteText lists the commonest words first.
func (l Listing) WriteText(w io.Writer, opts render.Options) error {
	p, t := render.NewPage(w, opts), l.Tally
	words, events := t.Words()
	p.Line("%s: %s in %s of %s; with no model there is no score", p.Shorten(strings.Join(l.titles(), ", "), 100),
		p.Paint(render.Bold, text.Count(len(words), fmt.Sprintf("%d-word", t.K))), text.Count(t.Events, "event"), text.Count(t.Runs, "run"))
	p.Cutoff(render.Cutoff{Interrupted: l.Interrupted})
	if c := l.Change; c != nil {
		p.Line("since %s: %s new, and %s no longer seen", p.Shorten(c.Since, 100), text.Count(len(c.Gained), "word"), text.Number(len(c.Lost)))
		writeCounted(p, "New since the baseline", c.Gained)
		writeCounted(p, "Only in the baseline", c.Lost)
	}
	if len(words) > 0 {
		p.Heading("Words seen")
		shown, width := p.Shown(len(words), render.RoomForListing), len(text.Number(words[0].Count))
		for _, seen := range words[:shown] {
			p.Line("  %*s  %s", width, text.Number(seen.Count), p.Shorten(events.Format(seen.Word), 400))
		}
		p.More(len(words) - shown)
	}
	p.Notes(append(l.notes(), t.String()))
	return p.Flush()
}

func writeCounted(p *render.Page, heading string, words []baseline.CountedWord) {
	if len(words) == 0 {
		return
	}
	p.Heading(heading)
	width := len(text.Number(words[0].Count))
	for w := range render.Listed(p, words, render.RoomForListing) {
		first := ""
		if w.First.Line > 0 {
			first = "  " + p.Paint(render.Dim, "first at "+w.First.String())
		}
		p.Line("  %*s  %s%s", width, text.Number(w.Count), p.Shorten(w.Spelled, 400), first)
	}
}

// WriteJSON lists every word.
func (l Listing) WriteJSON(w io.Writer) error {
	type jsonSeen struct {
		Word  []string `json:"word"`
		Count int64    `json:"count"`
	}
	o, t := render.NewObject(w), l.Tally
	words, events := t.Words()
	render.Member(o, "k", t.K)
	render.Member(o, "logs", l.titles())
	render.Member(o, "events", t.Events)
	render.Member(o, "run_count", t.Runs)
	render.Member(o, "last_new_word_at", t.Event)
	render.Member(o, "partial", l.Interrupted)
	render.Member(o, "notes", render.OrEmpty(l.notes()))
	render.List(o, "words", slices.Values(words), func(s eventlog.Seen) jsonSeen { return jsonSeen{events.Names(s.Word), s.Count} })
	if c := l.Change; c != nil {
		names := func(words []baseline.CountedWord) [][]string {
			names := make([][]string, len(words))
			for i, w := range words {
				names[i] = w.Word
			}
			return names
		}
		render.Member(o, "baseline", jsonChange{Gained: names(c.Gained), Lost: names(c.Lost)})
	}
	return o.Close()
}
