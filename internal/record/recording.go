// Package record is the format in which an instrumented program leaves its
// words, and the [Subject] that reads them. A [Language] supplies the rest.
//
// A recording is one file for one version of one package. It has a description
// that never changes, with the source, the flow and what proofs need, and then
// a cell for each word that the flow allows. Running programs map the file and
// set cells to 1. Nothing ever sets one back, so any number of processes can
// share a file, it can be read at any moment, and merging is a union.
//
// docs/recordings.md gives the layout.
package record

import (
	"encoding/json"

	"github.com/sempath/sempath/lts"
)

// MaxK is the length of the longest words that can be recorded.
const MaxK = 8

// Package describes one version of a package.
type Package struct {
	Path  string `json:"path"` // its import path
	K     int    `json:"k"`    // what was asked for; a function may have less
	Files []File `json:"files"`
	// Others names the files that build constraints left out. A recording
	// from another system may have them.
	Others  []string  `json:"others,omitempty"`
	Skipped []Skipped `json:"skipped,omitempty"`
	Cells   int       `json:"cells"`
	// Build describes the system, the compiler and the tags. Format 1 lacks it.
	Build string `json:"build,omitempty"`
	// Sources has digests, by import path, of its source and of that of the packages
	// whose constants it uses. They take in the files of every system.
	Sources map[string]string `json:"sources,omitempty"`
	// Unbuilt marks a description that is of no package. Its Skipped names the
	// packages that were asked for and not built; another build may have them.
	Unbuilt bool   `json:"unbuilt,omitempty"`
	Order   *Order `json:"order,omitempty"`
}

// Skipped is something that is not measured, or not fully. Why says which.
type Skipped struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

// Excluded is why a file or a package is skipped when it is for other systems or tags.
const Excluded = "not measured, as build constraints exclude them"

// File is a source file.
type File struct {
	Name  string `json:"name"` // as labels spell it
	Text  string `json:"text"`
	Funcs []Func `json:"funcs"`
}

// Func is a function. Its decisions are numbered from 0, in the order of the source.
type Func struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	Col  int    `json:"col"`
	// Sum is a digest of the function's text and flow. It stays the same
	// when the function only moves.
	Sum     string  `json:"sum"`
	K       int     `json:"k"`
	Handler bool    `json:"handler,omitempty"`
	Likely  bool    `json:"likely,omitempty"` // it looks like a handler, but was not made one
	First   int     `json:"first"`            // its first cell
	Start   Place   `json:"start"`
	Labels  []Label `json:"labels"` // by decision
	// Proof is the function as package lower encodes it, if there is anything to prove.
	Proof json.RawMessage `json:"proof,omitempty"`
	// Dataflow is what its statements read and write, as a rank.Flow with labels
	// numbered from 1 and lines counted from its first.
	Dataflow json.RawMessage `json:"dataflow,omitempty"`

	// Constants is a digest of the values of those that it uses.
	Constants string `json:"constants,omitempty"`
	// A function whose events are marked is described twice. First it has Events,
	// and only the marked decision. Then it has Branches, all its decisions, and a K of 1.
	Events   bool `json:"events,omitempty"`
	Branches bool `json:"branches,omitempty"`
	// Node is its name in the package's Order.
	Node      string      `json:"node,omitempty"`
	Unordered []Unordered `json:"unordered,omitempty"`
}

// Place is a decision, End or Nowhere.
type Place int

// The places that are not decisions.
const (
	End     Place = -1 // the call ends, and ε follows
	Nowhere Place = -2 // nothing follows: a loop with no decision, or an empty select
)

// Label is one outcome of a decision.
type Label struct {
	Kind string `json:"kind"` // a key of Kinds
	Line int    `json:"line"`
	Col  int    `json:"col"`
	Text string `json:"text"`
	At   Place  `json:"at"`
	Next Place  `json:"next"`
	// Final marks a label after which the call surely ends, so that its ε
	// needs no cell of its own.
	Final bool `json:"final,omitempty"`
	// MayEnd marks an event after which the call may end, in place of Next.
	MayEnd bool `json:"may_end,omitempty"`
	// Lines has the statements that run between it and the next decision.
	Lines   []int `json:"lines,omitempty"`
	Ignored bool  `json:"ignored,omitempty"` // by a sempath:ignore comment
}

// Kinds maps the spelling of each kind of label to its meaning.
var Kinds = map[string]lts.Kind{"T": lts.True, "F": lts.False, "case": lts.Case, "none": lts.None, "entry": lts.Entry}
