package fsm

import (
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// maxShortcuts keeps the table under 50 MB. Steps beyond it take the long way.
const maxShortcuts = 1 << 22

// shortcuts remembers steps that were not in doubt, so that most events of a
// log cost one read of a small table. It has a row for each state with the k-1
// labels before it, and a column for each event.
type shortcuts struct {
	cells []shortcut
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

// shortcut is where a step leads. It is empty if its row is noRow.
type shortcut struct {
	state  lts.Node
	window kwords.ID
	row    row
}

func newShortcuts(events int) shortcuts {
	return shortcuts{cells: make([]shortcut, events), rows: map[place]row{}, width: events}
}

func (s *shortcuts) rowOf(p place) row {
	r, known := s.rows[p]
	if !known && len(s.cells)+s.width <= maxShortcuts {
		r = row(len(s.cells))
		s.rows[p], s.cells = r, append(s.cells, make([]shortcut, s.width)...)
	}
	return r
}

// stepFrom returns where an event leads, if exactly one transition fits it.
func (r *reading) stepFrom(at shortcut, e event) (shortcut, bool) {
	labels := r.fitting(at.state, e)
	if len(labels) != 1 {
		return shortcut{}, false
	}
	next := shortcut{state: r.transitions[labels[0]].to, window: r.windows.Slide(at.window, labels[0])}
	p := place{next.window, next.state}
	if r.windows.Len(p.before) == r.windows.K() {
		p.before = r.windows.Suffix(p.before)
	}
	if next.row = r.shortcuts.rowOf(p); at.row != noRow {
		r.shortcuts.cells[int(at.row)+int(e)] = next
	}
	return next, true
}
