// Package cycles finds repetition, in graphs and in sequences.
package cycles

import "github.com/sempath/sempath/lts"

// SilentlyEndless marks the nodes from which a run might go on for ever without
// a label: those that Kahn's topological sort of the reversed silent edges leaves.
func SilentlyEndless(g *lts.Graph) []bool {
	into, left := make([][]lts.Node, g.NumNodes()), make([]int, g.NumNodes())
	for e := range g.Edges() {
		if e.Label == lts.Silent {
			into[e.To] = append(into[e.To], e.From)
			left[e.From]++
		}
	}
	diverges := make([]bool, g.NumNodes())
	var sorted []lts.Node
	for n, count := range left {
		if diverges[n] = count > 0; !diverges[n] {
			sorted = append(sorted, lts.Node(n))
		}
	}
	for ; len(sorted) > 0; sorted = sorted[1:] {
		for _, from := range into[sorted[0]] {
			if left[from]--; left[from] == 0 {
				diverges[from], sorted = false, append(sorted, from)
			}
		}
	}
	return diverges
}

// Borders is the failure function of Knuth, Morris and Pratt: for each prefix of s, the
// length of its longest border. Its length less that is its shortest period.
func Borders[T any](s []T, equal func(a, b T) bool) []int {
	borders := make([]int, len(s))
	for i := 1; i < len(s); i++ {
		border := borders[i-1]
		for border > 0 && !equal(s[i], s[border]) {
			border = borders[border-1]
		}
		if equal(s[i], s[border]) {
			border++
		}
		borders[i] = border
	}
	return borders
}
