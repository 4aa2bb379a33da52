package chart

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFlatChartIsCopiedAsTheSearchWouldFindIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		c := &Chart{Root: &State{}}
		for i := range 1 + random.IntN(5) {
			c.States = append(c.States, &State{ID: fmt.Sprint(i), Parent: c.Root})
		}
		pick := func() []*State { return []*State{c.States[random.IntN(len(c.States))]} }
		c.Root.Initial = []*Transition{{Source: c.Root, Targets: pick()}}
		for range random.IntN(10) {
			c.Transitions = append(c.Transitions, &Transition{
				Source: pick()[0], Targets: pick(), Event: fmt.Sprint(random.IntN(2)), Output: "x"[:random.IntN(2)],
				Guard: &Guard{Unknown: random.IntN(2) == 0},
			})
		}
		require.True(t, c.isFlat())
		copied := c.copyFlat(nil)
		found, err := c.explore(t.Context(), nil, 1<<20)
		require.NoError(t, err)
		require.Equal(t, copied.Configurations, found.Configurations)
		require.Equal(t, copied.Labels, found.Labels)
	}
}
