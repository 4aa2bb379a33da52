package mutate

import (
	"cmp"
	"time"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/lts"
)

// Options say which mutants to judge, and how. The zero value judges those at a distance of 1.
type Options struct {
	D          int
	Reductions bool // use the seven reduction rules instead of the grammar
	// Limit is the most mutants to judge. Beyond it they are sampled, by Seed.
	Limit int
	Seed  uint64

	Critical bool // find the critical points
	Minimal  bool // find a minimally adequate subset of the tests

	// These are as in [coverage.Options].
	Steps    int64
	Timeout  time.Duration
	Deadline time.Time
	Memory   int64
	Progress func(doing string)
	Solver   program.Solver
}

const (
	// defaultLimit takes in the distance 2 for a program of a dozen statements.
	defaultLimit = 100_000
	// defaultTokens lowers that limit for a long program, each of whose mutants takes longer.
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
	Survived   Status = "alive"      // a test kills it, but no given one
	Equivalent Status = "equivalent" // proved to do the same on every test
	Unknown    Status = "unknown"
)

// Counts tallies mutants by their status.
type Counts struct {
	Killed     int `json:"killed"`
	Survived   int `json:"alive"`
	Equivalent int `json:"equivalent"`
	Unknown    int `json:"unknown"`
	// Embedding counts those that are left out, since they reduce to a program that does the same.
	Embedding int `json:"-"`
}

func (c Counts) asWords() coverage.Counts {
	return coverage.Counts{Covered: c.Killed, Missing: c.Survived, Unknown: c.Unknown}
}

// Total counts the mutants that are not left out.
func (c Counts) Total() int { return c.Killed + c.Survived + c.Equivalent + c.Unknown }

// Score is killed / (killed + survived + unknown) as a percentage, rounded down.
func (c Counts) Score() float64 { return c.asWords().Score() }

// Report is the result of [Judge].
type Report struct {
	Name    string
	Options Options // with no default left out
	Runs    []lts.Run

	Counts Counts
	// Whole is the greatest distance up to which every mutant was judged.
	Whole     int
	Survivors []Survivor // nearest first, and then in source order

	Critical *Critical
	Minimal  *Minimal

	render.Cutoff
}

// Sampled reports whether some mutants were not judged.
func (r *Report) Sampled() bool { return r.Whole < r.Options.D }

// Verdict says whether the tests are d-adequate. A sample can only show that they are not.
func (r *Report) Verdict() coverage.Verdict {
	if verdict := r.Counts.asWords().Verdict(); verdict != coverage.Adequate || !r.Sampled() {
		return verdict
	}
	return coverage.Undecided
}

// Survivor is a mutant that no given test kills.
type Survivor struct {
	Mutant
	Status Status
	// Reason says what a killable one does on Test, why an equivalent one is, or why neither is known.
	Reason string
	Test   *lts.Test
	// Limited counts the given tests on which a limit stopped the comparison.
	Limited int
}

// Mutant is a changed program.
type Mutant struct {
	original *source
	script   script
}

// Diff shows how the mutant differs from the program.
func (n Mutant) Diff() []Hunk { return n.original.diff(n.script) }

// Source spells the mutant in While, with every input declared.
func (n Mutant) Source() string { return spellProgram(n.tokens()) }

func (n Mutant) tokens() []token { return n.script.apply(n.original.tokens) }

// Critical lists the inputs that every adequate suite must have.
type Critical struct {
	Points []Point // in ascending order
	Domain int     // how many inputs there are
	// Complete says that there is no other: no mutant was left out by sampling, or undecided.
	Complete bool
}

// Point is the only input on which some mutant differs from the program.
type Point struct {
	Test   lts.Test
	Given  bool // it is among the tests
	Mutant Mutant
}

// Minimal is a subset of the tests that kills every mutant that they kill, and has none to spare.
type Minimal struct {
	Tests    []lts.Test
	Smallest bool // no smaller subset does
}

// KillingTests lists, once each, the tests that kill survivors.
func (r *Report) KillingTests() (tests []lts.Test) {
	listed := map[string]bool{}
	for _, s := range r.Survivors {
		if s.Status == Survived && !listed[s.Test.String()] {
			listed[s.Test.String()], tests = true, append(tests, *s.Test)
		}
	}
	return tests
}
