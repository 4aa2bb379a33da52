package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

// notes says what the figures leave out, and how they could say more.
func (s *Subject) notes(packages []*pkg, whole bool) (notes []string) {
	for _, err := range s.Warnings {
		notes = append(notes, err.Error())
	}
	var strays, lowered, setAside []string
	var likely []Unit
	for _, u := range s.units {
		if slices.ContainsFunc(u.samples, func(t sample) bool { return t.cells[t.number.Words] != 0 }) {
			strays = append(strays, u.Name)
		}
		if u.k < s.description.RecordedK {
			lowered = append(lowered, fmt.Sprintf("%s (k=%d)", u.Name, u.k))
		}
		if u.Likely {
			likely = append(likely, u)
		}
	}
	skipped := map[string][]string{}
	for _, p := range packages {
		setAside = append(setAside, p.setAside...)
		for _, skip := range p.skipped {
			skipped[skip.Why] = append(skipped[skip.Why], skip.What)
		}
	}
	note := func(format string, names []string) {
		if len(names) > 0 {
			notes = append(notes, fmt.Sprintf(format, strings.Join(names, ", ")))
		}
	}
	note("SEMPATH HAS A BUG: control went where it thought none could, in %s. Please report it.", strays)
	note("too many words, so measured at a lower k: %s", lowered)
	if len(s.tests) > 0 && len(s.rest) > 0 {
		notes = append(notes, "words that ran outside the tests, or only in an earlier run of one, are put down to a run named "+otherRun)
	}
	if whole {
		note("changed since they were recorded, so their older recordings are set aside: %s", setAside)
		for _, why := range slices.Sorted(maps.Keys(skipped)) {
			notes = append(notes, why+": "+strings.Join(skipped[why], ", "))
		}
	}
	note("likely handlers, whose words would run from one call into the next if you marked them //sempath:handler: %s", largest(likely))
	return notes
}

func largest(units []Unit) (names []string) {
	const room = 5
	slices.SortStableFunc(units, func(a, b Unit) int { return len(b.IDs) - len(a.IDs) })
	for _, u := range units[:min(room, len(units))] {
		names = append(names, u.Name)
	}
	if len(units) > room {
		names = append(names, "and "+text.Number(len(units)-room)+" more")
	}
	return names
}
