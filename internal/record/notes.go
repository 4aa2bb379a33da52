package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

// notes says what the figures leave out, and how they could say more.
func (s *Subject) notes(packages []*pkg, skips []Skipped) (notes []string) {
	for _, err := range s.Warnings {
		notes = append(notes, err.Error())
	}
	var strays, lowered, setAside, short []string
	var likely []Unit
	for _, u := range s.units {
		k := min(u.k, s.description.RecordedK)
		if slices.ContainsFunc(u.samples, func(t sample) bool { return t.cells[t.number.Words] != 0 }) {
			strays = append(strays, u.Name)
		}
		if u.k < s.description.RecordedK && !u.Branches {
			lowered = append(lowered, fmt.Sprintf("%s (k=%d)", u.Name, u.k))
		}
		if at, needed := u.spanOfTwoCalls(); u.Handler && 1 < k && k < needed {
			short = append(short, fmt.Sprintf("%s (the decision near line %d needs k=%d)", u.Name, at.Line, needed))
		}
		if u.Likely {
			likely = append(likely, u)
		}
	}
	for _, p := range packages {
		setAside, skips = append(setAside, p.setAside...), append(skips, p.skipped...)
	}
	skipped := map[string][]string{}
	for _, skip := range skips {
		if !slices.Contains(skipped[skip.Why], skip.What) {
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
	note("changed since they were recorded, so their older recordings are set aside: %s", setAside)
	for _, why := range slices.Sorted(maps.Keys(skipped)) {
		notes = append(notes, why+": "+strings.Join(skipped[why], ", "))
	}
	note("words are too short to span two calls of these handlers, so they do not show the order of events; "+
		"put //sempath:event above the switch or select that tells the events apart: %s", short)
	note("likely handlers, whose words would run from one call into the next if you marked them //sempath:handler: %s", largest(likely))
	return notes
}

// spanOfTwoCalls takes a handler's events to be the outcomes of its widest
// decision. It returns the first, and the least k at which each is in a word with the next.
func (u Unit) spanOfTwoCalls() (first Label, k int) {
	if !u.Handler {
		return first, 0
	}
	outcomes, into := map[Place][]Label{}, map[Place][]Place{}
	for _, l := range u.Labels {
		outcomes[l.At], into[l.Next] = append(outcomes[l.At], l), append(into[l.Next], l.At)
		if len(outcomes[l.At]) > len(outcomes[first.At]) {
			first.At = l.At
		}
	}
	distance := map[Place]int{first.At: 0} // to that decision, by breadth-first search
	for todo := []Place{first.At}; len(todo) > 0; todo = todo[1:] {
		for _, before := range into[todo[0]] {
			if _, seen := distance[before]; !seen {
				distance[before], todo = distance[todo[0]]+1, append(todo, before)
			}
		}
	}
	for _, l := range outcomes[first.At] {
		k = max(k, distance[l.Next]+2)
	}
	return outcomes[first.At][0], k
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
