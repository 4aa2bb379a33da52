package zone_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/engine/absint/zone"
)

const variables, reach = 3, 3

// point has variable 0 too.
type point [variables + 1]int64

// randomZone returns a zone within a little cube, and all its points.
func randomZone(t *testing.T, r *rand.Rand) (zone.Zone, []point) {
	z, points := zone.New(variables), []point{{}}
	for i := 1; i <= variables; i++ {
		z.Limit(i, 0, reach)
		z.Limit(0, i, reach)
		var more []point
		for _, p := range points {
			for p[i] = -reach; p[i] <= reach; p[i]++ {
				more = append(more, p)
			}
		}
		points = more
	}
	for range r.IntN(8) {
		i, j, b := r.IntN(variables+1), r.IntN(variables+1), r.Int64N(7)-3
		left := slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p[i]-p[j] > b })
		limited := z.Clone()
		require.Equal(t, len(left) > 0, limited.Limit(i, j, zone.Bound(b)))
		if len(left) > 0 {
			z, points = limited, left
		}
	}
	return z, points
}

// tight checks that each bound is met by a point and passed by none.
func tight(t *testing.T, z zone.Zone, points []point) {
	t.Helper()
	for i := range variables + 1 {
		for j := range variables + 1 {
			most := int64(math.MinInt64)
			for _, p := range points {
				most = max(most, p[i]-p[j])
			}
			require.Equal(t, zone.Bound(most), z.At(i, j))
		}
	}
}

func TestOperationsAreExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		a, aPoints := randomZone(t, r)
		b, bPoints := randomZone(t, r)
		tight(t, a, aPoints)

		joined, widened := a.Clone(), a.Clone()
		joined.Join(b)
		tight(t, joined, slices.Concat(aPoints, bPoints))
		widened.Widen(b, func(int, int) []arith.Int { return []arith.Int{arith.Of(0), arith.Of(2)} })
		require.True(t, widened.Close())
		require.True(t, joined.Within(widened))
		require.Equal(t, !slices.ContainsFunc(aPoints, func(p point) bool { return !slices.Contains(bPoints, p) }), a.Within(b))

		a.Shift(1, -2, 2)
		for i := range aPoints {
			aPoints[i][1] += 2
		}
		tight(t, a, aPoints)
		a.Forget(1)
		require.Equal(t, zone.Unbounded, a.At(1, 2))
	}
}

func TestLargeBoundsAreLoosenedAndNeverWrap(t *testing.T) {
	huge := arith.Of(1).Lsh(70)
	require.Equal(t, zone.Unbounded, zone.AtMost(huge))
	for _, far := range []arith.Int{huge.Neg(), arith.Of(math.MinInt64), arith.Of(-1 << 61), arith.Of(1 << 61)} {
		z := zone.New(6)
		for i := range 6 {
			require.True(t, z.Limit(i+1, i, zone.AtMost(far)))
		}
		require.True(t, z.Close())
		b := z.At(6, 0)
		require.True(t, b == zone.Unbounded || arith.Of(int64(b)).Cmp(far.Mul(arith.Of(6))) >= 0)
		require.Equal(t, far.Sign() < 0, b < 0)
	}
}
