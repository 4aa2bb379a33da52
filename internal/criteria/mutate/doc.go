// Package mutate judges tests by whether they tell a While program from its
// mutants: the "neighbours" of Davis and Weyuker, "Metric Space-based Test-data
// Adequacy Criteria".
//
// Their distance counts uses of the grammar's productions, forward and
// backward, and is the greater of the two counts:
//
//	y := x  ←  y := ⟨expression⟩  →  y := ⟨expression⟩ ⟨operator⟩ ⟨expression⟩  →→→  y := 2 * z
//
// is one step back and four forward, so 4. Productions rewrite text and not
// trees, so a program is held as a string of tokens, and a mutant as a few
// splices in that string. [Distance] looks for the cheapest splices from one
// program to another, and [Judge] makes all that are cheap enough.
//
// Package equiv says whether a test kills a mutant, and whether any can.
package mutate
