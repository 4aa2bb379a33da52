package fsm

import (
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// maxCachedSteps keeps the table under 50 MB. Steps beyond it are computed each time.
const maxCachedSteps = 1 << 22

// stepCache is a lazily built DFA table of unambiguous steps, so that most events of a
// log cost one read of a small table. It has a row for each state with the k-1
// labels before it, and a column for each event.
type stepCache struct {
	cells []position
	rows  map[place]row
	width int
}

// row is the offset of a row's first cell.
type row int32

// noRow is a row whose cells stay empty.
const noRow row = 0

type place struct {
	before kwords.ID
	state  lts.Node
}

// position is where a step leads. It is empty if its row is noRow.
type position struct {
	state  lts.Node
	window kwords.ID
	row    row
}

func newStepCache(events int) stepCache {
	return stepCache{cells: make([]position, events), rows: map[place]row{}, width: events}
}

func (s *stepCache) rowOf(p place) row {
	r, known := s.rows[p]
	if !known && len(s.cells)+s.width <= maxCachedSteps {
		r = row(len(s.cells))
		s.rows[p], s.cells = r, append(s.cells, make([]position, s.width)...)
	}
	return r
}

// stepFrom returns where an event leads, if exactly one transition fits it.
func (r *reading) stepFrom(at position, e event) (position, bool) {
	arcs := r.matching(at.state, e)
	if len(arcs) != 1 {
		return position{}, false
	}
	t := r.transitions[arcs[0]]
	next := position{state: t.to, window: r.windows.Slide(at.window, t.label)}
	p := place{next.window, next.state}
	if r.windows.Len(p.before) == r.windows.K() {
		p.before = r.windows.Suffix(p.before)
	}
	if next.row = r.stepCache.rowOf(p); at.row != noRow {
		r.stepCache.cells[int(at.row)+int(e)] = next
	}
	return next, true
}
