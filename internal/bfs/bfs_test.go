package bfs_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/bfs"
)

func TestFindsAShortestPath(t *testing.T) {
	var tree bfs.Tree[int, string]
	for n, depth := range tree.From(1) {
		if n == 10 {
			require.Equal(t, 4, depth)
			require.Equal(t, []string{"+1", "*2", "+1", "*2", "end"}, tree.Path("end"))
			return
		}
		tree.Add("+1", n+1)
		tree.Add("*2", n*2)
	}
	t.Fatal("10 was not reached")
}
