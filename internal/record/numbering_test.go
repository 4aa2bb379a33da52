package record

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func randomFunc(r *rand.Rand) *Func {
	f, decisions := &Func{K: 1 + r.IntN(MaxK), First: r.IntN(9)}, 1+r.IntN(4)
	if f.Events = r.IntN(3) == 0; f.Events {
		decisions = 1
	}
	for at := range decisions {
		for range 1 + r.IntN(3) {
			f.Labels = append(f.Labels, Label{Kind: "case", At: Place(at), Next: Place(r.IntN(decisions+2) - 2)})
		}
	}
	return f
}

// TestNumbering takes random walks as a probe would. Each cell that it comes to must stand for the last k labels.
func TestNumbering(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		f := randomFunc(r)
		n := Fit(f)
		window, at, path := n.Start(), f.Start, []int{}
		check := func(cell, length int, ends bool) {
			cell += int(uint16(window.Low))
			require.Less(t, cell, n.Stray())
			labels, ended := n.Word(cell - f.First)
			require.Equal(t, fmt.Sprint(path[max(0, len(path)-length):], ends), fmt.Sprint(labels, ended), "%+v", f)
		}
		for len(path) < 20 && at >= 0 {
			if f.Events && r.IntN(8) == 0 {
				at = End
				break
			}
			label := r.IntN(len(f.Labels))
			if f.Labels[label].At != at {
				continue
			}
			cell, add := n.Step(label)
			path, at = append(path, label), f.Labels[label].Next
			check(cell, f.K, false)
			window = Window{window.Low>>16 + window.High<<48 + add.Low, window.High>>16 + add.High}
		}
		if at == End && f.K > 1 {
			check(f.First, f.K-1, true)
		}
		require.Greater(t, n.Reach(), n.Stray())
	}
}

func TestTooManyWordsLowerK(t *testing.T) {
	f := &Func{K: 8, Labels: slices.Repeat([]Label{{}}, 10)}
	require.Equal(t, 10+100+1000+10000, Fit(f).Words)
	require.Equal(t, 4, f.K)
}

func TestPredecessors(t *testing.T) {
	// if a { if b {} }; if c {}
	f := &Func{Labels: []Label{{At: 0, Next: 1}, {At: 0, Next: 2}, {At: 1, Next: 2}, {At: 1, Next: 2}, {At: 2, Next: End}, {At: 2, Next: End}}}
	require.Equal(t, []int{0, 3, 4}, PredecessorsOf(f).Extend(f, []int{3, 4}))
	require.Equal(t, []int{4}, PredecessorsOf(f).Extend(f, []int{4}))
	f.Handler = true
	require.Equal(t, []int{3, 4}, PredecessorsOf(f).Extend(f, []int{3, 4}))
}
