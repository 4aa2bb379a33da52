package while_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// FuzzParse holds that any text is either refused with its place, or is a
// program that lowers and that prints as text which reads the same.
func FuzzParse(f *testing.F) {
	f.Add("input x in -1..2, y; while ([x > 0]b) { [x := x - 1]c; read e in 0..3; if e print y / e else assert !x }")
	f.Add("if x = 0 then y ← 1 else while y ≠ 2 do output (y % 2) end end # done")
	f.Add("[skip]1; if [a && b || -c]l' { } else if (true) skip // done")
	f.Fuzz(func(t *testing.T, source string) {
		tree, err := while.Parse("p.while", source)
		if err != nil {
			var refusal *lts.InputError
			require.ErrorAs(t, err, &refusal)
			require.Positive(t, refusal.Pos.Col, err)
			return
		}
		printed := while.Format(tree)
		again, err := while.Parse("p.while", printed)
		require.NoError(t, err, printed)
		require.Equal(t, printed, while.Format(again))
		require.Len(t, while.Lower(again).Nodes, len(while.Lower(tree).Nodes), printed)
	})
}
