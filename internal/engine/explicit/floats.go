package explicit

import (
	"math"
	"slices"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// floats samples the values of a floating-point input: round numbers of several
// sizes, the program's constants, and a short number between each two of those.
func (m *domains) floats(all arith.Range) *domain {
	var marks []float64
	for _, bits := range m.constants {
		width := ir.F64
		if ir.F32.Range().Contains(bits) {
			width = ir.F32
		}
		// What is far from 1 is more likely an integer than a float.
		if f := width.Value(bits); width.Range().Contains(bits) && 1e-6 < math.Abs(f) && math.Abs(f) < 1e9 {
			marks = append(marks, rounded(f, 6)) // a comparison may have moved it by one bit
		}
	}
	slices.Sort(marks)
	marks = slices.Compact(marks)
	values := []float64{0, 1, -1, 0.5, 10, -10, 100, -100, 1000, -1000}
	if m.breadth == broad {
		values = append(values, 1e6, -1e6, 1e30, -1e30, math.Inf(1), math.Inf(-1), math.NaN())
	}
	for i := 0; i < len(marks); i += 1 + len(marks)/(4*m.breadth.constants) {
		values = append(values, marks[i], math.Floor(marks[i]+1), math.Ceil(marks[i]-1))
		if i > 0 {
			values = append(values, between(marks[i-1], marks[i]))
		}
	}
	var events []arith.Int
	for _, f := range values {
		if f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			events = append(events, arith.Of(int64(f)))
		} else {
			events = append(events, arith.FloatCode(f))
		}
	}
	for x := all.Lo; x.Cmp(ir.FloatEvents.Lo) < 0; x = x.Add(arith.Of(1)) { // the failures of a scanf
		events = append(events, x)
	}
	events = simplestFirst(events)
	return &domain{listed: events, count: int64(len(events))}
}

// between returns a number with few digits that is above lo and below hi.
func between(lo, hi float64) float64 {
	for digits := 1; ; digits++ {
		if f := rounded((lo+hi)/2, digits); lo < f && f < hi || digits > 7 {
			return f
		}
	}
}

func rounded(f float64, digits int) float64 {
	f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', digits, 64), 64)
	return f
}
