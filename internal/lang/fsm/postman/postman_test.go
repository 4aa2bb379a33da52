package postman

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func randomGraph(random *rand.Rand, nodes, extra int, share float64) []Arc {
	var arcs []Arc
	for to := 1; to < nodes; to++ {
		arcs = append(arcs, Arc{int32(random.IntN(to)), int32(to), random.Float64() < share})
	}
	for range extra {
		arcs = append(arcs, Arc{int32(random.IntN(nodes)), int32(random.IntN(nodes)), random.Float64() < share})
	}
	return arcs
}

func requireCovers(t *testing.T, arcs []Arc, tour Tour) {
	t.Helper()
	used, length := map[int32]bool{}, 0
	for _, walk := range tour.Walks {
		at := int32(0)
		for _, arc := range walk {
			require.Equal(t, at, arcs[arc].From)
			at, used[arc] = arcs[arc].To, true
			length++
		}
	}
	for i, a := range arcs {
		require.True(t, used[int32(i)] || !a.Required)
	}
	require.EqualValues(t, length, tour.Length)
}

// bruteForce relaxes every pair of a node and a set of arcs until none improves.
func bruteForce(arcs []Arc) (length, walks int) {
	type place struct {
		at   int32
		left int
	}
	all := 0
	for i, a := range arcs {
		if a.Required {
			all |= 1 << i
		}
	}
	if all == 0 {
		return 0, 0
	}
	const step = 100
	cost, best := map[place]int{{0, all}: 1}, 1<<30
	for todo := []place{{0, all}}; len(todo) > 0; todo = todo[1:] {
		p := todo[0]
		reach := func(next place, c int) {
			if old, seen := cost[next]; !seen || c < old {
				cost[next], todo = c, append(todo, next)
			}
		}
		if p.left == 0 {
			best = min(best, cost[p])
		}
		reach(place{0, p.left}, cost[p]+1)
		for i, a := range arcs {
			if a.From == p.at {
				reach(place{a.To, p.left &^ (1 << i)}, cost[p]+step)
			}
		}
	}
	return best / step, best % step
}

func TestAgainstBruteForce(t *testing.T) {
	random, unproved := rand.New(rand.NewPCG(1, 1)), 0
	for i := range 2000 {
		nodes, share := 1+random.IntN(6), []float64{1, 0.4}[i%2]
		arcs := randomGraph(random, nodes, random.IntN(6), share)
		length, walks := bruteForce(arcs)
		tour := Solve(t.Context(), nodes, arcs)
		requireCovers(t, arcs, tour)
		require.True(t, tour.Shortest, arcs)
		require.Equal(t, [2]int{length, walks}, [2]int{int(tour.Length), len(tour.Walks)}, arcs)

		tour = solve(t.Context(), nodes, arcs, 0) // as if the arcs were too many to order
		requireCovers(t, arcs, tour)
		require.LessOrEqual(t, int(tour.AtLeast), length, arcs)
		if !tour.Shortest {
			require.Less(t, share, 1.0, "a tour of all the arcs is always proved: %v", arcs)
			unproved++
			continue
		}
		require.Equal(t, [2]int{length, walks}, [2]int{int(tour.Length), len(tour.Walks)}, arcs)
	}
	require.Positive(t, unproved, "no graph fell apart")
}

func TestLargerGraphsWithAndWithoutTime(t *testing.T) {
	late, cancel := context.WithCancel(t.Context())
	cancel()
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		nodes := 2 + random.IntN(100)
		arcs := randomGraph(random, nodes, random.IntN(200), random.Float64())
		timely, hurried := Solve(t.Context(), nodes, arcs), Solve(late, nodes, arcs)
		requireCovers(t, arcs, timely)
		requireCovers(t, arcs, hurried)
		require.LessOrEqual(t, timely.AtLeast, hurried.Length)
		require.True(t, !hurried.Shortest || hurried.Length == timely.AtLeast)
	}
}
