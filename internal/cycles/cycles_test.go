package cycles

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBordersAreTheLongest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		s := make([]int, random.IntN(12))
		for i := range s {
			s[i] = random.IntN(2)
		}
		for i, got := range Borders(s, func(a, b int) bool { return a == b }) {
			want := i
			for !slices.Equal(s[:want], s[i+1-want:i+1]) {
				want--
			}
			if got != want {
				t.Fatalf("the border of %v is %d, want %d", s[:i+1], got, want)
			}
		}
	}
}
