package rank

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDominatorsAreThoseOfTheDefinition(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		f := &Flow{Steps: make([]Step, 2+random.IntN(12))}
		for i := range f.Steps {
			for range 1 + random.IntN(2) {
				f.Steps[i].Out = append(f.Steps[i].Out, Edge{To: random.IntN(len(f.Steps))})
			}
		}
		g := newCFG(f)
		reachable := g.ahead(0, len(f.Steps), func(arc) bool { return true })
		for _, a := range reachable {
			without := g.ahead(0, len(f.Steps), func(e arc) bool { return e.To != a })
			for _, b := range reachable {
				require.Equal(t, a == 0 || !slices.Contains(without, b), g.dominates(a, b), "seed %d: %d and %d", seed, a, b)
			}
		}
	}
}
