package record

import "sort"

// MaxWords bounds the cells of one function, so that a word's number fits 16
// bits. No tests cover that many; such a function gets a lower k.
const MaxWords = 1<<16 - 1

// Numbering is Ball-Larus path numbering, applied to the words of a function.
//
// The words that start with a label form a tree, whose leaves are numbered in
// order. A word's number is then a sum with one term for each label, which
// depends only on the label and on how many come after it. Running code keeps
// the k-1 partial sums side by side in one register, and each label shifts that
// and adds a constant.
//
// The words of the first k-1 labels of a call are numbered too, as are those
// that end in the first ε.
type Numbering struct {
	f      *Func
	spans  []span  // by decision: its labels
	paths  [][]int // paths[n][d] counts the sequences of n labels from decision d
	terms  [][]int // terms[n][l] is label l's term when n labels come after it
	starts []int   // starts[n] numbers the first word made of a call's first n labels
	Words  int     // more than MaxWords means too many
}

type span struct{ from, to int }

// Number numbers the words of f. Its labels must be in the order of their decisions.
func Number(f *Func) *Numbering {
	n := &Numbering{f: f, paths: make([][]int, f.K), terms: make([][]int, f.K), starts: make([]int, f.K)}
	for i, l := range f.Labels {
		if int(l.At) == len(n.spans) {
			n.spans = append(n.spans, span{from: i})
		}
		n.spans[l.At].to = i + 1
	}
	for length := 1; length < f.K; length++ {
		n.paths[length], n.terms[length-1] = make([]int, len(n.spans)), make([]int, len(f.Labels))
		if length == 1 && f.Events && !f.Handler {
			n.paths[length][0] = 1 // ε may come in place of an event, and is the first leaf
		}
		for i, l := range f.Labels {
			sum := &n.paths[length][l.At]
			n.terms[length-1][i] = *sum
			*sum = min(*sum+n.count(length-1, l.Next), MaxWords+1)
		}
		n.starts[length] = n.Words
		n.Words += n.count(length, f.Start)
	}
	n.terms[f.K-1] = make([]int, len(f.Labels))
	for i, l := range f.Labels {
		n.terms[f.K-1][i] = n.Words
		if n.Words += n.count(f.K-1, l.Next); f.K > 1 {
			n.Words = min(n.Words, MaxWords+1)
		}
	}
	return n
}

// Fit lowers f.K until its words can be numbered, and numbers them.
func Fit(f *Func) *Numbering {
	n := Number(f)
	for n.Words > MaxWords && f.K > 1 {
		f.K--
		n = Number(f)
	}
	return n
}

func (n *Numbering) count(length int, from Place) int {
	switch {
	case length == 0, length == 1 && from == End:
		return 1
	case from < 0:
		return 0
	}
	return n.paths[length][from]
}

// Window is the unfinished sums, the next to be finished in the lowest 16 bits.
type Window struct{ Low, High uint64 }

func pack(sums func(after int) int, k int) Window {
	var halves [2]uint64
	for i := range k - 1 {
		halves[i/4] |= uint64(sums(i+1)) << (i % 4 * 16)
	}
	return Window{halves[0], halves[1]}
}

// Start returns the window with which a call starts.
func (n *Numbering) Start() Window {
	return pack(func(after int) int { return n.starts[after] }, n.f.K)
}

// Step returns what a label does: it sets the cell at cell plus the window's
// lowest sum, then shifts the window and adds add. ε is cell f.First.
func (n *Numbering) Step(label int) (cell int, add Window) {
	return n.f.First + n.terms[0][label], pack(func(after int) int { return n.terms[after][label] }, n.f.K)
}

// Stray returns the cell that says that control went where the flow does not allow.
func (n *Numbering) Stray() int { return n.f.First + n.Words }

// Reach bounds the cells that the steps can set in any order at all. Running
// code checks no bounds, so this many must exist.
func (n *Numbering) Reach() int {
	sum := n.starts[n.f.K-1]
	for _, terms := range n.terms {
		greatest := 0
		for _, term := range terms {
			greatest = max(greatest, term)
		}
		sum += greatest
	}
	return max(n.f.First+sum, n.Stray()) + 1
}

// Word returns the labels of the word with this number, and whether ε follows them.
func (n *Numbering) Word(number int) (labels []int, ends bool) {
	length, choices := n.f.K, span{0, len(n.f.Labels)}
	if number < n.terms[length-1][0] {
		length = sort.Search(length-1, func(i int) bool { return n.starts[i+1] > number })
		if number -= n.starts[length]; n.f.Start == End {
			return nil, true
		}
		choices = n.spans[n.f.Start]
	}
	for {
		length--
		terms := n.terms[length][choices.from:choices.to]
		chosen := sort.SearchInts(terms, number+1) - 1
		if chosen < 0 {
			return labels, true
		}
		number -= terms[chosen]
		labels = append(labels, choices.from+chosen)
		l := n.f.Labels[choices.from+chosen]
		if length == 0 || l.Next == End {
			return labels, length > 0 || l.Final
		}
		choices = n.spans[l.Next]
	}
}
