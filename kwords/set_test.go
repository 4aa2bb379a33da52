package kwords_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

func randomLabels(random *rand.Rand, n int) (labels []lts.Label) {
	for range n {
		labels = append(labels, lts.Label(2+random.IntN(3)))
	}
	return labels
}

// windows slices a written-out run.
func windows(run []lts.Label, k int) map[string]bool {
	words := map[string]bool{}
	for i := 0; i+k <= len(run) && run[i] != lts.Epsilon; i++ {
		words[fmt.Sprint(run[i:i+k])] = true
	}
	return words
}

func wordsOf(t *testing.T, s *kwords.Set, k int) map[string]bool {
	words := map[string]bool{}
	for w := range s.Words(k) {
		require.True(t, s.Has(w))
		require.False(t, words[fmt.Sprint(w)], "twice")
		words[fmt.Sprint(w)] = true
	}
	return words
}

func TestOfPathHasExactlyTheWindowsOfTheRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		k := 1 + random.IntN(6)
		class := lts.Class{End: lts.Waiting, Path: lts.Path{Prefix: randomLabels(random, random.IntN(12))}}
		run := class.Path.Prefix
		switch random.IntN(4) {
		case 0:
			class.End, run = lts.Terminated, slices.Concat(run, slices.Repeat([]lts.Label{lts.Epsilon}, k))
		case 1:
			class.End, class.Path.Cycle = lts.Diverges, randomLabels(random, 1+random.IntN(4))
			run = slices.Concat(run, slices.Repeat(class.Path.Cycle, k+1))
		case 2:
			class.End, class.Path.Unpadded = lts.Faulted, true
		}
		set := kwords.OfPath(class, k)
		for length := 1; length <= k; length++ {
			require.Equal(t, windows(run, length), wordsOf(t, set, length), "%v at %d of %d", class, length, k)
		}
	}
}

func TestMergeIsUnionCutToTheSmallerK(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 200 {
		a, b := randomLabels(random, 9), randomLabels(random, 9)
		into, from := kwords.NewSet(3), kwords.NewSet(5)
		into.Add(a)
		from.Add(b)
		reported := 0
		into.Merge(from, func(kwords.ID) { reported++ })

		want := windows(a, 3)
		for w := range windows(b, 3) {
			want[w] = true
		}
		require.Equal(t, want, wordsOf(t, into, 3))
		require.Empty(t, wordsOf(t, into, 4))
		require.Equal(t, len(windows(b, 1))+len(windows(b, 2))+len(windows(b, 3)), reported)
	}
}

func TestBelow(t *testing.T) {
	ab, bc, abc := kwords.Word{2, 3}, kwords.Word{3, 4}, kwords.Word{2, 3, 4}
	require.True(t, kwords.Below([]kwords.Word{ab, bc}, []kwords.Word{abc}))
	require.True(t, kwords.Below([]kwords.Word{ab}, []kwords.Word{ab}))
	require.True(t, kwords.Below(nil, nil))
	require.False(t, kwords.Below([]kwords.Word{abc}, []kwords.Word{ab, bc}))
	require.False(t, kwords.Below([]kwords.Word{{2, 4}}, []kwords.Word{abc}), "a factor has no gaps")
}

func TestAWordOnNoPathHasNoBound(t *testing.T) {
	path := kwords.NewSet(2)
	path.Add([]lts.Label{2, 3})
	bounds, all := kwords.Bounds([]kwords.Word{{2}, {3, 2}}, []*kwords.Set{path}, 10)
	require.Empty(t, bounds)
	require.True(t, all)
}

func TestASetWithManySiblingsIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, stride := range []int{1, 64, 6765} {
		set, plain := kwords.NewSet(2), map[[2]lts.Label]bool{}
		pair := func() [2]lts.Label {
			return [2]lts.Label{lts.Label(2 + random.IntN(3)), lts.Label(2 + stride*random.IntN(5000))}
		}
		for range 8000 {
			w := pair()
			set.Add(w[:])
			plain[w] = true
		}
		for range 8000 {
			w := pair()
			require.Equal(t, plain[w], set.Has(w[:]), w)
		}
		require.Len(t, slices.Collect(set.Words(2)), len(plain))
	}
}
