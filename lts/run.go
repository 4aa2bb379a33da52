package lts

// End says how a run ended.
type End string

// The ends of a run.
const (
	Terminated End = "terminated"
	Faulted    End = "faulted"
	Diverges   End = "diverges"  // proved never to stop
	Waiting    End = "waiting"   // its stream ran out
	Truncated  End = "truncated" // a bound was reached
)

// Stopped reports whether the subject itself ended the run.
func (e End) Stopped() bool { return e == Terminated || e == Faulted }

// CutShort reports whether the run could have gone on.
func (e End) CutShort() bool { return e == Waiting || e == Truncated }

const (
	// DefaultSteps bounds a run that has no other bound.
	DefaultSteps = 10_000_000
	// TraceSteps bounds a run that is shown step by step and has no other bound.
	TraceSteps = 1000
	// MaxKept is how many labels of its path, and how many outputs, a run
	// keeps. Without such a bound its memory would grow with its steps.
	MaxKept = 10_000
)

// RunOptions says how to run a test. The zero value records no words and
// stops after [DefaultSteps].
type RunOptions struct {
	K     int   // record words of up to K labels
	Steps int64 // the bound for a test that has none of its own
	// WholePath asks for a Path that tells this run from every other even
	// when it is longer than MaxKept. That takes a slower pass over the run.
	WholePath bool
	// WordsOnly says that the run's Path and Output will not be looked at, so
	// that a subject may save the time of keeping them.
	WordsOnly bool
	// Progress, if not nil, is told now and then how many steps were taken.
	Progress func(steps int64)
}

// Bound returns the number of steps after which a run of t is truncated.
func (o RunOptions) Bound(t Test) int64 {
	switch {
	case t.Steps > 0:
		return t.Steps
	case o.Steps > 0:
		return o.Steps
	}
	return DefaultSteps
}

// Run is what one test did.
type Run struct {
	Test Test
	End  End
	// Reason says why the run faulted, diverges or was truncated, or why the
	// test was rejected. At is the place that it speaks of.
	Reason string
	At     Pos
	// Rejected marks a test that the subject cannot take, such as one with a
	// value out of range. It covers nothing, and its End is Truncated.
	Rejected bool
	// Steps counts the transitions. For a run that diverges, it counts those
	// that it took to show that and to show all its words.
	Steps         int64
	LastNewWordAt int64 // the step after which the run had nothing new
	Reads         int64 // values taken from the stream and cycle
	// Output holds the first outputs: up to MaxKept, or as many as the test
	// expects if that is more. Outputs counts them all.
	Output  []Value
	Outputs int64
	// MoreOutput marks a diverging run that goes on printing for ever. It is
	// followed until it has printed what its test expects, if the bound allows.
	MoreOutput bool
	Path       Path
	// States has a state machine's state after each event, if the test's Expect.States is not nil.
	States []Value
}

// Binding is a variable with its value.
type Binding struct {
	Name  string
	Value Value
}

// Transition is one step of a run, as shown to a person.
type Transition struct {
	Edge    Edge      // From and To may be left at 0
	Rule    string    // the rule of the semantics that allowed it, if they have names
	Thread  int       // the thread that took the step, or 0
	Changed []Binding // what it did to the state
	Output  []Value
}
