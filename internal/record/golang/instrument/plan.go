package instrument

import (
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
)

// plan is a function's control flow, reduced to which decision follows each label.
type plan struct {
	fn        *flow.Func
	labels    []*flow.Label
	described []record.Label
	start     record.Place
	last      []bool        // by label: no other follows it in the same call
	ends      []*flow.Point // where ε must be recorded
}

func newPlan(fn *flow.Func, handler bool) *plan {
	p := &plan{fn: fn, start: record.Nowhere}
	places := map[*flow.Point]record.Place{}
	for i, d := range fn.Decisions {
		places[d] = record.Place(i)
		p.labels = append(p.labels, d.Labels...)
	}
	if first, _ := flow.Ahead(fn.Entry); first != nil && first.Kind == flow.Decide {
		p.start = places[first]
	} else if !handler {
		p.start = record.End // its decisions are all dead code
	}
	stops, marked := make([]*flow.Point, len(p.labels)), map[*flow.Point]bool{}
	for i, l := range p.labels {
		described := record.Label{At: places[l.Decision], Next: record.Nowhere}
		for spelling, kind := range record.Kinds {
			if kind == l.Kind {
				described.Kind = spelling
			}
		}
		stop, certain := flow.Ahead(l.Next)
		switch {
		case stop == nil || stop.Kind == flow.Stuck || handler && stop.Kind == flow.Exit:
		case stop.Kind == flow.Decide:
			described.Next = places[stop]
		case handler:
			described.Next = p.start
		default:
			described.Next, stops[i] = record.End, stop
			if !certain && !marked[stop] {
				p.ends, marked[stop] = append(p.ends, stop), true
			}
		}
		p.described = append(p.described, described)
		p.last = append(p.last, stop == nil || stop.Kind != flow.Decide)
	}
	for i, stop := range stops {
		p.described[i].Final = stop != nil && !marked[stop]
	}
	return p
}
