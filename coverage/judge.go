package coverage

import (
	"fmt"

	"github.com/sempath/sempath/lts"
)

// Outcome is the verdict on one run.
type Outcome string

// The outcomes.
const (
	Pass  Outcome = "pass"
	Fail  Outcome = "fail"
	None  Outcome = "none"  // nothing was expected, or a limit came first
	Error Outcome = "error" // the subject cannot take the test
)

// Judge holds a run against what its test expects, and says why if it fails.
// A fault fails unless the test has expectations and the run meets them.
// Reaching a limit never fails.
func Judge(run lts.Run) (outcome Outcome, why string) {
	want := run.Test.Expect
	switch {
	case run.Rejected:
		return Error, run.Reason
	case want == nil && run.End == lts.Faulted:
		return Fail, run.Reason
	case want == nil:
		return None, ""
	}
	for i, got := range run.Output[:min(len(run.Output), len(want.Output))] {
		if got != want.Output[i] {
			return Fail, fmt.Sprintf("output %d is %s, but %s was expected", i+1, got, want.Output[i])
		}
	}
	for i, got := range run.States[:min(len(run.States), len(want.States))] {
		if got != want.States[i] {
			return Fail, fmt.Sprintf("the state after event %d is %s, but %s was expected", i+1, got, want.States[i])
		}
	}
	expected := int64(len(want.Output))
	switch {
	case run.End == lts.Truncated:
		return None, ""
	case want.End != "" && want.End != run.End:
		why = fmt.Sprintf("its end is %s, but %s was expected", run.End, want.End)
	case len(run.States) < len(want.States):
		why = fmt.Sprintf("the number of states is %d, but %d was expected", len(run.States), len(want.States))
	case run.Outputs < expected && run.MoreOutput:
		return None, "" // the bound on steps came before the rest
	case run.Outputs < expected, run.Outputs > expected && want.Output != nil && run.End.Stopped():
		why = fmt.Sprintf("the number of outputs is %d, but %d was expected", run.Outputs, expected)
	default:
		return Pass, ""
	}
	if run.End == lts.Faulted {
		why += " (" + run.Reason + ")"
	}
	return Fail, why
}
