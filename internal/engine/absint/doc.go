// Package absint proves words infeasible, and runs endless, by abstract
// interpretation. It needs nothing installed.
//
//	served := 0; ticket := 1;
//	while [ticket > 0]open { if [ticket - served == 1]due served := ticket; ticket := ticket + 1 }
//
// Here it finds that ticket == served + 1 and ticket >= 1 at the head of the
// loop, so no run has open.F or due.F.
//
// A state describes many states of the program at once: by an interval and a
// congruence for each variable (package strided), bounds on differences (zone),
// affine equalities (affine), and bounds on a few longer sums, each part
// tightening the others. The solver finds a list of states for every node that
// holds all that runs can have there. A plan says which states are kept apart
// (trace partitioning): by recent decisions, the values of flags, remainders or
// signs. The refuter runs a word from the states at its first label; if none
// gets through, no run has the word. Then it runs it again with fewer and fewer
// facts, and quotes those that are left.
//
// Every operation may lose precision and none may lose a state. Work is counted
// and never timed, so the same program gives the same proofs.
//
// Not modelled: the limit on the size of integers, since a run that meets it
// says nothing of what comes next; the elements of long arrays that change; and
// products, quotients and bit operations beyond their bounds, their low bits
// and a few linear laws.
package absint
