package mutate

import (
	"cmp"
	"time"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

// Options say which neighbours to judge, and how. The zero value judges those at a distance of 1.
type Options struct {
	D          int
	Reductions bool // use the seven reduction rules instead of the grammar
	// Limit is the most neighbours to judge. Beyond it they are sampled, by Seed.
	Limit int
	Seed  uint64

	Critical bool // find the critical points
	Minimal  bool // find a minimally adequate subset of the tests

	// These are as in [coverage.Options].
	Steps    int64
	Timeout  time.Duration
	Memory   int64
	Progress func(doing string)
	Solver   program.Solver
}

const (
	// defaultLimit takes in the distance 2 for a program of a dozen statements.
	defaultLimit = 100_000
	// defaultTokens lowers that limit for a long program, each of whose neighbours takes longer.
	defaultTokens = 20_000_000
)

func (o Options) resolve(p *source) Options {
	common, _ := coverage.Options{Steps: o.Steps, Timeout: o.Timeout, Memory: o.Memory, Progress: o.Progress}.Resolve() // the defaults are filled in either way
	o.Steps, o.Timeout, o.Memory, o.Progress = common.Steps, common.Timeout, common.Memory, common.Progress
	o.D = cmp.Or(o.D, 1)
	o.Limit = cmp.Or(o.Limit, min(defaultLimit, 1+defaultTokens/(1+len(p.tokens))))
	return o
}

// Status is what is known of a survivor.
type Status string

// The statuses.
const (
	Alive      Status = "alive"      // a test kills it, but no given one
	Equivalent Status = "equivalent" // proved to do the same on every test
	Unknown    Status = "unknown"
)

// Counts tallies neighbours by their status.
type Counts struct {
	Killed, Alive, Equivalent, Unknown int
	// Embedding counts those that are left out, since they reduce to a program that does the same.
	Embedding int
}

func (c Counts) asWords() coverage.Counts {
	return coverage.Counts{Covered: c.Killed, Missing: c.Alive, Unknown: c.Unknown}
}

// Total counts the neighbours that are not left out.
func (c Counts) Total() int { return c.Killed + c.Alive + c.Equivalent + c.Unknown }

// Score is killed / (killed + alive + unknown) as a percentage, rounded down.
func (c Counts) Score() float64 { return c.asWords().Score() }

// Report is the result of [Judge].
type Report struct {
	Name    string
	Options Options // with no default left out
	Runs    []lts.Run

	Counts Counts
	// Whole is the greatest distance up to which every neighbour was judged.
	Whole     int
	Survivors []Survivor // nearest first, and then in source order

	Critical *Critical
	Minimal  *Minimal

	TimedOut, Interrupted bool
}

// Sampled reports whether some neighbours were not judged.
func (r *Report) Sampled() bool { return r.Whole < r.Options.D }

// Verdict says whether the tests are d-adequate. A sample can only show that they are not.
func (r *Report) Verdict() coverage.Verdict {
	if verdict := r.Counts.asWords().Verdict(); verdict != coverage.Adequate || !r.Sampled() {
		return verdict
	}
	return coverage.Undecided
}

// Survivor is a neighbour that no given test kills.
type Survivor struct {
	Neighbour
	Status Status
	// Reason says what an alive one does on Test, why an equivalent one is, or why neither is known.
	Reason string
	Test   *lts.Test
	// Limited counts the given tests on which a limit stopped the comparison.
	Limited int
}

// Neighbour is a changed program.
type Neighbour struct {
	original *source
	script   script
}

// Diff shows how the neighbour differs from the program.
func (n Neighbour) Diff() []Hunk { return n.original.diff(n.script) }

// Source spells the neighbour in While, with every input declared.
func (n Neighbour) Source() string { return spellProgram(n.tokens()) }

func (n Neighbour) tokens() []token { return n.script.apply(n.original.tokens) }

// Critical lists the inputs that every adequate suite must have.
type Critical struct {
	Points []Point // in ascending order
	Domain int     // how many inputs there are
	// Complete says that there is no other: no neighbour was left out by sampling, or undecided.
	Complete bool
}

// Point is the only input on which some neighbour differs from the program.
type Point struct {
	Test      lts.Test
	Given     bool // it is among the tests
	Neighbour Neighbour
}

// Minimal is a subset of the tests that kills every neighbour that they kill, and has none to spare.
type Minimal struct {
	Tests    []lts.Test
	Smallest bool // no smaller subset does
}

// KillingTests lists, once each, the tests that kill the alive neighbours.
func (r *Report) KillingTests() (tests []lts.Test) {
	listed := map[string]bool{}
	for _, s := range r.Survivors {
		if s.Status == Alive && !listed[s.Test.String()] {
			listed[s.Test.String()], tests = true, append(tests, *s.Test)
		}
	}
	return tests
}
