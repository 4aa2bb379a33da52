package cli

import (
	"math"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

// job is what most commands take: a subject, tests, and how to measure them.
type job struct {
	*invocation
	opts coverage.Options // with 0 for what the user left to its default

	// Set by load.
	subject coverage.Subject
	tests   []lts.Test

	// What the command says of itself.
	testsOnly  bool // it has no use for logs
	givesNotes bool // its result holds the subject's notes

	labels   string
	solver   program.Solver
	lines    []string // from -t
	suites   []string // from -s
	excludes []string
	openers  []opener // by index in frontEnds
}

// newJob declares the common flags.
func newJob(inv *invocation) *job {
	j, f := newBareJob(inv), inv.flags
	f.VarP(wholeFlag(&j.opts.K, 1, kwords.MaxK), "length", "k", "the length of the words (default 2; for recordings, the recorded k)")
	f.Var(choiceFlag(&j.labels, "all", "decisions", "shared"), "labels", "form words of all labels, of decisions only, or of the steps that threads share (the default depends on the subject)")
	f.StringArrayVar(&j.excludes, "exclude", nil, "leave out the labels, files, functions or packages that match `PATTERN`, such as 'log_*'; may be repeated")
	j.declareFrontEnds()
	return j
}

// newBareJob declares only the tests and the limits, for a command that forms no words.
func newBareJob(inv *invocation) *job {
	j := &job{invocation: inv, opts: coverage.Options{Progress: inv.progress.show}}
	f := inv.flags
	f.StringArrayVarP(&j.lines, "test", "t", nil, "one `TEST`: inputs, a stream and a cycle, as in 'x=1 2 3 (4 5)*'; may be repeated")
	f.StringArrayVarP(&j.suites, "suite", "s", nil, "a `FILE` of tests in YAML or JSON; may be repeated")
	f.Var(wholeFlag(&j.opts.Steps, 1, math.MaxInt64), "steps", "truncate a run after this many steps (default 10,000,000)")
	inv.declareLimits(&j.opts)
	f.Var(choiceFlag(&j.solver, program.Auto, program.Z3, program.None), "solver", "auto, z3 or none (default auto: z3 if it is installed)")
	return j
}

// withPassingOnly declares the flag, for a command that counts what runs cover.
func (j *job) withPassingOnly() *job {
	j.flags.BoolVar(&j.opts.PassingOnly, "passing-only", false, "count only the runs whose verdict is pass")
	return j
}

// withTestsOnly is for a command that needs tests where others also take logs.
func (j *job) withTestsOnly() *job {
	j.testsOnly = true
	return j.hiding("log").hiding(logFlagsOf(j.invocation).dependents...)
}

// hiding keeps out of the help the flags that the command could only refuse.
func (j *job) hiding(names ...string) *job {
	for _, name := range names {
		j.flags.Lookup(name).Hidden = true
	}
	return j
}

// withNotes is for a command whose result holds the subject's notes, so that
// they need not be told as it is opened.
func (j *job) withNotes() *job {
	j.givesNotes = true
	return j
}

// sources lists the files that the job reads, which no result may replace.
func (j *job) sources(operands []string) []string { return slices.Concat(operands, j.suites) }

// load opens the subject and reads the tests.
func (j *job) load(operands []string) (err error) {
	j.progress.show("reading the subject")
	if j.subject, err = j.openSubject(operands); err != nil {
		return err
	}
	j.exclude()
	if err := j.readTests(j.valueKind()); err != nil {
		return err
	}
	for _, test := range j.tests {
		if err := j.subject.Check(test); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) valueKind() suite.Values {
	if j.subject.Describe().NamedEvents {
		return suite.Names
	}
	if j.subject.Describe().Kind == "c" {
		return suite.Numbers
	}
	return suite.Integers
}

// hasTests reports whether -t or -s was given, even if a suite then holds no test.
func (j *job) hasTests() bool { return len(j.lines)+len(j.suites) > 0 }

// readTests reads those of -s, then those of -t.
func (j *job) readTests(kind suite.Values) error {
	j.tests = nil
	for _, file := range j.suites {
		j.progress.show("reading " + file)
		tests, err := suite.ReadFile(file, kind)
		if err != nil {
			return err
		}
		j.tests = append(j.tests, tests...)
	}
	for _, line := range j.lines {
		test, err := suite.ParseTest(line, kind)
		if err != nil {
			return err
		}
		j.tests = append(j.tests, test)
	}
	return nil
}

// loadWithTests is load for a command that has nothing to do without tests.
func (j *job) loadWithTests(operands []string) error {
	if err := j.load(operands); err != nil {
		return err
	}
	if _, recorded := j.subject.(coverage.Recorded); !j.hasTests() && !recorded {
		return j.needsTests()
	}
	return nil
}

func (j *job) needsTests() error {
	return j.usageError("%s needs tests: give -t '...' or -s FILE (-t '' is the test with no input)", j.name)
}

// loadWhile is loadWithTests for a bare job, which takes one While program and opens no subject.
func (j *job) loadWhile(operands []string) (*sos.Program, error) {
	program, err := j.oneWhile(operands)
	if err != nil {
		return nil, err
	}
	if !j.hasTests() {
		return nil, j.needsTests()
	}
	return program, j.readTests(suite.Integers)
}

func (j *job) oneWhile(operands []string) (*sos.Program, error) {
	if len(operands) != 1 {
		return nil, j.usageError("%s takes one While program; give tests with -t '...' or -s FILE", j.name)
	}
	return j.parseWhile(operands[0])
}

func (inv *invocation) parseWhile(file string) (*sos.Program, error) {
	if !oneFileWith(".while")([]string{file}) {
		return nil, lts.Pos{File: file}.Errorf("%s takes only While programs, whose names end in .while", inv.name)
	}
	program, err := sos.ParseFile(file)
	if err == nil && (*while.Lowered)(program).System() != nil {
		return nil, lts.Pos{File: file}.Errorf("%s takes only programs with no par, await or atomic; `sempath cover` and `sempath generate` take this one", inv.name)
	}
	return program, err
}

// alphabet returns what --labels asks for, or else the subject's usual one.
func (j *job) alphabet(usual lts.Alphabet) lts.Alphabet {
	for _, a := range []lts.Alphabet{lts.AllLabels, lts.Decisions, lts.Shared} {
		if j.labels == a.String() {
			return a
		}
	}
	return usual
}

// programOptions serves every front end that lowers to the IR.
func (j *job) programOptions(usual lts.Alphabet) program.Options {
	return program.Options{Alphabet: j.alphabet(usual), Solver: j.solver}
}

// cannot refuses a command that the subject has no means for.
func (j *job) cannot(what string) error {
	return lts.Pos{File: j.subject.Describe().Name}.Errorf("this kind of subject cannot %s; `sempath cover` works on it", what)
}
