// Package viz draws a coverage report as graphs in Graphviz's DOT language.
//
// [Poset] draws the words of each length up to k, ordered by "is a factor of",
// under the semantic paths that cover them. [Flow] draws the labelled control
// flow and [States] a transition system.
//
// A status shows in line style and in a mark as well as in colour. The same
// report gives the same bytes, and no text of the subject's is ever read as
// markup. What is too large to read is trimmed around what is missing; the
// picture then says so, and so does [Drawing].Trimmed.
//
// The poset is that of section III.B of Gotlieb and Petit, "Towards a Theory
// for Testing Non-terminating Programs". Its elements there are sets of words
// and of paths. Only the sets with one member are drawn, and the upper bounds
// that are asked for. Layout is left to Graphviz, which the package never runs.
package viz

// Drawing is a graph that is ready for Graphviz's dot.
type Drawing struct {
	DOT string
	// Trimmed says what was left out, in one sentence each. It is empty if
	// the drawing is whole.
	Trimmed []string
}
