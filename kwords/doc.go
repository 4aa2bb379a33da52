// Package kwords holds sets of k-words, the order between such sets, and the
// smallest sets of paths that cover them.
//
// A k-word is k consecutive labels of a run. A run that has ended goes on with
// ε for ever, and a word starts with a real label: the run "a b" has the
// 3-words "a b ε" and "b ε ε".
//
// A [Set] is exact, and closed under factors: with a word it holds every
// run of consecutive labels in it. So one Set of the k-words of a run also answers for
// each smaller k, and doubles as the automaton that slides a window along the
// run; see [Set.Slide].
//
// The order and the bounds are those of Definition 7 and section III.B of
// Gotlieb and Petit, "Towards a Theory for Testing Non-terminating Programs".
package kwords
