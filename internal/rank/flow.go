package rank

import (
	"slices"

	"github.com/sempath/sempath/lts"
)

// Source is a subject that knows what its steps read and write.
type Source interface {
	// Flow describes one of the graph's units, or returns nil if it cannot.
	Flow(unit int) *Flow
}

// Flow is a control-flow graph with the definitions and uses of each step. It
// guides a person and proves nothing, so it may miss an access or guess one.
// Recordings store it as JSON.
type Flow struct {
	Vars  []Var  `json:"vars,omitempty"`
	Steps []Step `json:"steps"` // the first is the entry
	// Helper says that the code is there to serve tests, and Formats that it only makes text.
	Helper  bool `json:"helper,omitempty"`
	Formats bool `json:"formats,omitempty"`
}

// Var is a variable or a field.
type Var struct {
	Name   string `json:"name,omitempty"`   // empty for a temporary, which only passes values on
	Shared bool   `json:"shared,omitempty"` // it outlives a call
	Status bool   `json:"status,omitempty"` // it tells whether a call worked, as err does
	Holder bool   `json:"holder,omitempty"` // its fields are named, so to read it says little
}

// Step is a statement or a decision. Its lists are indices into Flow.Vars.
type Step struct {
	File   string `json:"-"`
	Line   int    `json:"line,omitempty"`
	Role   Role   `json:"role,omitempty"`
	Reads  []int  `json:"reads,omitempty"`
	Writes []int  `json:"writes,omitempty"`
	// Call names what the step calls. MayRead and MayWrite are what its callees touch.
	Call     string `json:"call,omitempty"`
	MayRead  []int  `json:"may_read,omitempty"`
	MayWrite []int  `json:"may_write,omitempty"`
	Out      []Edge `json:"out,omitempty"`
}

// Role marks the steps that ranking treats specially.
type Role string

// The roles.
const (
	Prints   Role = "prints"   // it only logs or formats
	Panics   Role = "panics"   // it ends the run on purpose
	Advances Role = "advances" // it moves a loop's own index on
	Waits    Role = "waits"    // it takes the next event
	Reenters Role = "reenters" // a handler returns here, and is called again
)

// Edge leads to a step. Its label may be lts.Silent.
type Edge struct {
	To    int       `json:"to"`
	Label lts.Label `json:"label,omitempty"`
}

// Valid reports whether every index is in range, as it may not be in a damaged file.
func (f *Flow) Valid() bool {
	return len(f.Steps) > 0 && !slices.ContainsFunc(f.Steps, func(s Step) bool {
		return slices.ContainsFunc(s.Out, func(e Edge) bool { return e.To < 0 || e.To >= len(f.Steps) }) ||
			slices.ContainsFunc(slices.Concat(s.Reads, s.Writes, s.MayRead, s.MayWrite), func(v int) bool { return v < 0 || v >= len(f.Vars) })
	})
}
