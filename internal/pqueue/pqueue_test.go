package pqueue_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/pqueue"
)

func TestPopsInTheOrderOfASortedList(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var q pqueue.Queue[[]int64]
	var list [][]int64
	for order := range int64(3000) {
		if len(list) > 0 && r.IntN(5) < 2 {
			slices.SortFunc(list, slices.Compare)
			item, priority := q.Pop()
			require.Equal(t, list[0], item)
			require.Equal(t, item[0], priority)
			list = list[1:]
		} else {
			item := []int64{r.Int64N(9) - 4, r.Int64N(3), order}
			q.Push(item, item[0], item[1])
			list = append(list, item)
		}
		require.Equal(t, len(list), q.Len())
	}
}
