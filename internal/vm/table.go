package vm

import (
	"math"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// table remembers the blocks whose words are in a set already. It is filled
// as runs go, since few of the windows that the control flow allows ever occur.
type table struct {
	words *kwords.Set
	// stamped says that the words are of one run, and keep the step at which each came.
	stamped bool
	// first holds the first row of each window, and others the rest: a window mostly implies its node.
	first  []*row
	others map[origin]*row
	spare  []row

	shortcuts shortcuts
}

// origin is where a block begins.
type origin struct {
	at     lts.Node
	window kwords.ID
}

type row struct {
	cells [2]cell // by outcome
	origin
}

type cell struct {
	to    *row
	steps int64
}

// unfilled takes more steps than any fuel allows, so one test finds both.
var unfilled = cell{steps: math.MaxInt64}

func newTable(words *kwords.Set) *table { return &table{words: words, others: map[origin]*row{}} }

func (t *table) row(o origin) *row {
	if lacking := int(o.window) + 1 - len(t.first); lacking > 0 {
		t.first = append(t.first, make([]*row, max(lacking, len(t.first)))...)
	}
	if t.first[o.window] == nil {
		t.first[o.window] = t.newRow(o)
	}
	r := t.first[o.window]
	if r.at != o.at {
		if r = t.others[o]; r == nil {
			r = t.newRow(o)
			t.others[o] = r
		}
	}
	return r
}

func (t *table) newRow(o origin) *row {
	if len(t.spare) == 0 {
		t.spare = make([]row, min(8+len(t.first)+len(t.others), 256))
	}
	r := &t.spare[0]
	*r, t.spare = row{[2]cell{unfilled, unfilled}, o}, t.spare[1:]
	return r
}
