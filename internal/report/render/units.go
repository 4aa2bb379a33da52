package render

import (
	"strconv"

	"github.com/sempath/sempath/lts"
)

// UnitNames names each unit's function so that no other in its package has that
// name: a second init is "init#2". Units at one place are of one function.
func UnitNames(g *lts.Graph) []string {
	names, seen := make([]string, len(g.Units())), map[[2]string]int{}
	for i, u := range g.Units() {
		key := [2]string{u.Group, u.Name}
		if i == 0 || u.Pos != g.Units()[i-1].Pos {
			seen[key]++
		}
		if names[i] = u.Name; seen[key] > 1 {
			names[i] += "#" + strconv.Itoa(seen[key])
		}
	}
	return names
}
