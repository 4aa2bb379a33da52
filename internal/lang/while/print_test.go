package while_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/lang/while"
)

func TestFormat(t *testing.T) {
	tree, err := while.Parse("p.while", `input n in -1..3, m
		if [n = 0]zero then output - -m else if n ≤ 1 then skip else [read m in 0..1]get end end
		while m do m ← (m - 1) * -2; assert !(m < n) end`)
	require.NoError(t, err)
	require.Equal(t, `input n in -1..3, m;
if ([n == 0]zero) {
  print --m;
} else if (n <= 1) {
  skip;
} else {
  [read m in 0..1]get;
}
while (m) {
  m := (m - 1) * -2;
  assert !(m < n);
}
`, while.Format(tree))
	require.Equal(t, "if n == 0", tree.Body[0].Head(tree.Vars))
}

func TestPrintedProgramsReadBack(t *testing.T) {
	for seed := range uint64(300) {
		tree, err := while.Parse("p.while", randprog.Source(seed))
		require.NoError(t, err)
		again, err := while.Parse("p.while", while.Format(tree))
		require.NoError(t, err)
		before, after := while.Lower(tree), while.Lower(again)
		require.Equal(t, before.Inputs, after.Inputs)
		require.Len(t, after.Nodes, len(before.Nodes))
		for i, n := range before.Nodes {
			m := after.Nodes[i]
			n.Pos, n.Text = m.Pos, m.Text
			require.Equal(t, n, m, strings.TrimSpace(tree.Source))
		}
	}
}
