package viz

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// rank is the words of one length that are drawn.
type rank struct {
	length  int
	counts  coverage.Counts // of all the report's words of this length
	entries []coverage.Entry
}

func (k *rank) tally(r *coverage.Report) string {
	switch {
	case k.length > r.K:
		return "beyond k"
	case len(r.Runs) == 0:
		return text.Number(k.counts.Missing) + " feasible"
	}
	return text.Number(k.counts.Covered) + " of " + text.Number(k.counts.Obligations())
}

// urgency orders words by how much a reader needs to see them.
type urgency int

const (
	missingFault urgency = iota
	missingCause         // missing, although every shorter word in it is covered
	unknownCause
	consequence // missing or unknown, as is a shorter word in it
	settled
	impossible
	urgencies
)

func urgencyOf(r *coverage.Report, e coverage.Entry) urgency {
	w := e.Word
	covered := func(part kwords.Word) bool {
		shorter, ok := r.Lookup(part)
		return !ok || shorter.Status == coverage.Covered
	}
	switch {
	case e.Status == coverage.Infeasible:
		return impossible
	case e.Status != coverage.Missing && e.Status != coverage.Unknown:
		return settled
	case e.Status == coverage.Missing && r.Graph.Info(w[len(w)-1]).Kind == lts.Fault:
		return missingFault
	case len(r.Runs) == 0:
		return settled
	case !covered(w[:len(w)-1]) || !covered(w[1:]):
		return consequence
	case e.Status == coverage.Missing:
		return missingCause
	}
	return unknownCause
}

// chooser fills ranks of a limited width. A word comes with all the shorter
// words in it or not at all, so no line of the diagram is left dangling.
type chooser struct {
	report *coverage.Report
	width  int
	ranks  map[int]*rank
}

// chooseWords returns the ranks to draw, shortest first, and what they leave out.
// If some rank has more words than width, each is trimmed to trimmedWidth.
func chooseWords(r *coverage.Report, wanted []kwords.Word, width, trimmedWidth int) (ranks []*rank, cuts []string) {
	c := chooser{r, width, map[int]*rank{}}
	queues, total, fits := c.survey()
	if most := max(width/5, 2, c.leastRanks()); r.K > most {
		c.keepRanks(most, queues)
		cuts = append(cuts, fmt.Sprintf("%d of the %d word lengths are drawn", most, r.K))
	}
	if !fits {
		c.width = trimmedWidth
	}
	for _, w := range wanted {
		c.force(w)
	}
	for _, w := range wanted {
		c.add(w)
	}
	var gaps []kwords.Word
	urgent := slices.Concat(queues[:settled]...)
	if !fits && len(slices.Concat(queues[:consequence]...)) > 2*width {
		urgent = urgent[:max(width/4, 1)] // most cannot be drawn, so a few are drawn well
	}
	for _, w := range urgent {
		if c.add(w) {
			gaps = append(gaps, w)
		}
	}
	for _, w := range gaps {
		c.addAlternatives(c.addApproach(w))
	}
	if fits || len(gaps) == 0 || len(r.Runs) == 0 {
		for _, w := range slices.Concat(queues[settled:]...) {
			c.add(w)
		}
	}

	var drawn coverage.Counts
	for _, length := range slices.Sorted(maps.Keys(c.ranks)) {
		k := c.ranks[length]
		slices.SortFunc(k.entries, func(a, b coverage.Entry) int { return slices.Compare(a.Word, b.Word) })
		for _, e := range k.entries {
			drawn.Add(e.Status)
		}
		ranks = append(ranks, k)
	}
	if size(drawn) < size(total) {
		cuts = append(cuts, portion(r, drawn, total, "words"))
	}
	return ranks, cuts
}

// leastRanks keeps a state machine's ranks, though they are narrow.
func (c *chooser) leastRanks() int {
	if c.report.Subject.NamedEvents {
		return 4
	}
	return 0
}

func size(c coverage.Counts) int { return c.Obligations() + c.Infeasible + c.Excluded }

// portion says how much of something is drawn, and how much of what is not covered.
func portion(r *coverage.Report, drawn, total coverage.Counts, things string) string {
	s := fmt.Sprintf("%s of %s %s are drawn", text.Number(size(drawn)), text.Number(size(total)), things)
	switch shown, open := drawn.Missing+drawn.Unknown, total.Missing+total.Unknown; {
	case open == 0 || len(r.Runs) == 0:
		return s
	case shown == open:
		return s + ", with all that are missing or unknown"
	default:
		return fmt.Sprintf("%s, with %s of the %s missing or unknown", s, text.Number(shown), text.Number(open))
	}
}

// survey counts the words and queues the first of each length and urgency.
// It reports whether every rank fits whole.
func (c *chooser) survey() (queues [urgencies][]kwords.Word, total coverage.Counts, fits bool) {
	fits = true
	for length := 1; length <= c.report.K; length++ {
		k := &rank{length: length}
		var found [urgencies][]kwords.Word
		for e := range c.report.Level(length) {
			k.counts.Add(e.Status)
			total.Add(e.Status)
			// Some will not fit, so more are queued than can be drawn.
			if u := urgencyOf(c.report, e); len(found[u])/4 < c.width {
				found[u] = append(found[u], e.Word)
			}
		}
		for u := range settled {
			queues[u] = append(queues[u], found[u]...)
		}
		// Longest first, since a rank that is full shuts out those above it.
		for u := settled; u < urgencies; u++ {
			queues[u] = append(found[u], queues[u]...)
		}
		c.ranks[length] = k
		fits = fits && size(k.counts) <= c.width
	}
	return queues, total, fits
}

// keepRanks keeps the top and bottom ranks, then those in which words first go
// missing, then the lowest.
func (c *chooser) keepRanks(most int, queues [urgencies][]kwords.Word) {
	lengths := []int{1, c.report.K}
	for _, w := range slices.Concat(queues[missingCause], queues[unknownCause]) {
		lengths = append(lengths, len(w))
	}
	kept := map[int]*rank{}
	for _, length := range append(lengths, slices.Sorted(maps.Keys(c.ranks))...) {
		if len(kept) < most {
			kept[length] = c.ranks[length]
		}
	}
	c.ranks = kept
}

func holds(entries []coverage.Entry, w kwords.Word) bool {
	return slices.ContainsFunc(entries, func(e coverage.Entry) bool { return slices.Equal(e.Word, w) })
}

// force draws a word whatever its length, and even if the report lacks it.
func (c *chooser) force(w kwords.Word) {
	k := cmp.Or(c.ranks[len(w)], &rank{length: len(w)})
	if c.ranks[len(w)] == nil && len(w) <= c.report.K {
		for e := range c.report.Level(len(w)) {
			k.counts.Add(e.Status)
		}
	}
	c.ranks[len(w)] = k
	if e, _ := c.report.Lookup(w); len(w) > 0 && !holds(k.entries, w) {
		e.Word = w
		k.entries = append(k.entries, e)
	}
}

// add draws w and the words in it, and reports whether there was room.
func (c *chooser) add(w kwords.Word) bool {
	if c.ranks[len(w)] == nil {
		return false
	}
	grown := map[*rank][]coverage.Entry{}
	for length, k := range c.ranks {
		entries := k.entries
		for start := 0; start+length <= len(w); start++ {
			if e, ok := c.report.Lookup(w[start : start+length]); ok && !holds(entries, e.Word) {
				if entries = append(entries, e); len(entries) > c.width {
					return false
				}
			}
		}
		grown[k] = entries
	}
	for k, entries := range grown {
		k.entries = entries
	}
	return true
}

// addApproach draws a word of the top rank that ends in w, so that a reader
// sees how a run comes to w. It returns the longest such word that it found.
func (c *chooser) addApproach(w kwords.Word) kwords.Word {
	for label := lts.Epsilon + 1; int(label) < c.report.Graph.NumLabels() && len(w) < c.report.K; label++ {
		longer := slices.Concat(kwords.Word{label}, w)
		if e, ok := c.report.Lookup(longer); ok && e.Status != coverage.Infeasible {
			w, label = longer, lts.Epsilon
		}
	}
	c.add(w)
	return w
}

// addAlternatives draws the words that differ from w in the last label alone:
// what the tests do instead.
func (c *chooser) addAlternatives(w kwords.Word) {
	if len(w) == 1 {
		return
	}
	for label := range c.report.Graph.NumLabels() {
		other := append(slices.Clone(w[:len(w)-1]), lts.Label(label))
		if _, ok := c.report.Lookup(other); ok {
			c.add(other)
		}
	}
}

// choosePaths returns the bounds and the paths to draw: first the paths of
// those bounds, then those that cover some drawn word that no earlier one does.
func (p *poset) choosePaths(ranks []*rank) (bounds [][]int, paths []int) {
	most := max(p.opts.Width/3, 1)
	chosen := map[int]bool{}
	for _, bound := range p.opts.Bounds {
		with := maps.Clone(chosen)
		for _, path := range bound {
			with[path] = true
		}
		if len(bounds) == 0 || len(bounds) < most && len(with) <= most {
			bounds, chosen = append(bounds, bound), with
		}
	}
	var unjoined []coverage.Entry
	for _, k := range ranks {
		unjoined = append(unjoined, k.entries...)
	}
	for path := 0; path < len(p.opts.Paths) && len(chosen) < most; path++ {
		before := len(unjoined)
		unjoined = slices.DeleteFunc(unjoined, func(e coverage.Entry) bool { return p.opts.PathWords[path].Has(e.Word) })
		if len(unjoined) < before {
			chosen[path] = true
		}
	}
	for path := 0; path < len(p.opts.Paths) && len(chosen) < most; path++ {
		chosen[path] = true
	}
	p.noteCut(len(chosen), len(p.opts.Paths), "paths")
	p.noteCut(len(bounds), len(p.opts.Bounds), "smallest covering sets")
	return bounds, slices.Sorted(maps.Keys(chosen))
}

func (p *poset) noteCut(drawn, total int, things string) {
	if drawn < total {
		p.heading.trimmed = append(p.heading.trimmed, fmt.Sprintf("%s of %s %s are drawn", text.Number(drawn), text.Number(total), things))
	}
}
