package record

import (
	"encoding/json"

	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/lts"
)

// Flow implements [rank.Source]. A recording of format 1 has none.
func (s *Subject) Flow(unit int) *rank.Flow {
	if s.units[unit].Events && unit+1 < len(s.units) { // the function's whole flow comes next
		unit++
	}
	u, f := s.units[unit], &rank.Flow{}
	if json.Unmarshal(u.Dataflow, f) != nil || !f.Valid() {
		return nil
	}
	for i := range f.Steps {
		step := &f.Steps[i]
		step.Line += u.Line
		for j, e := range step.Out {
			if e.Label < 0 || int(e.Label) > len(u.IDs) {
				return nil
			}
			if e.Label != lts.Silent {
				step.Out[j].Label = u.IDs[e.Label-1]
			}
		}
	}
	return f
}
