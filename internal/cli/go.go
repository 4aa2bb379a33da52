package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/internal/record/golang/pertest"
	"github.com/sempath/sempath/internal/report/native"
)

var goCommand = command{
	name: "go", operands: "[FLAGS] build|install|run|test|explore [GO-ARGS...]", setup: setupGo,
	summary: "Build, run or test a Go program so that it records its words, even if it is killed",
	details: "All that follows the verb goes to the go command, whose output and exit status pass through.\n" +
		"run and test end with the report. A built binary adds to DIR, or to $SEMPATH_DIR, each time it runs.\n" +
		"explore runs the packages' tests, and then searches for tests of what they leave, and for crashes.",
	examples: []string{
		"cd examples/cart",
		"sempath go test ./...",
		"sempath go --append build -o cart .",
		"sempath cover .sempath --func handle",
		"sempath go -k 2 --per-test test ./... && sempath minimize .sempath",
	},
}

// runnerFlag is how the go command calls sempath back, to run a test binary.
const runnerFlag = "test-runner"

func setupGo(inv *invocation) func([]string) error {
	opts := gocmd.Options{K: 3, Stdin: inv.stdin, Stdout: inv.stdout, Stderr: inv.stderr}
	f := inv.flags
	f.SetInterspersed(false)
	f.VarP(wholeFlag(&opts.K, 1, record.MaxK), "length", "k", "the length of the words, from 1 to 8 (default 3)")
	f.StringVar(&opts.Dir, "dir", "", "keep the recordings in `DIR` (default .sempath)")
	f.BoolVar(&opts.Append, "append", false, "add to the recordings in DIR, and do not start afresh")
	packages := f.StringSlice("pkg", nil, "measure the packages that match `PATTERNS`, with commas between them (default: the main module's)")
	f.StringArrayVar(&opts.Handlers, "handler", nil, "let the words of functions that match `REGEXP` run from one call into the next; add =PARAM to name the pointer that has the state; may be repeated")
	f.BoolVar(&opts.Check, "self-check", false, "also check, as the program runs, that each label may follow the last; slower")
	perTest := f.Bool("per-test", false, "run each top-level test in a process of its own, and record its words and its verdict")
	f.BoolVar(&opts.Quiet, "quiet", false, "write no report after run or test")
	exploring := addExploreFlags(f)
	asRunner := f.Bool(runnerFlag, false, "")
	f.Lookup(runnerFlag).Hidden = true

	return func(operands []string) error {
		if *asRunner && len(operands) > 1 {
			status, err := pertest.Run(inv.ctx, operands[0], operands[1:], inv.stdout)
			return cmp.Or(err, error(exitStatus(status)))
		}
		if len(operands) == 0 || !slices.Contains([]string{"build", "install", "run", "test", "explore"}, operands[0]) {
			return inv.usageError("go needs one of the verbs build, run and test, or install or explore, after its own flags")
		}
		operands, err := exploring.parse(inv, operands)
		if err != nil {
			return err
		}
		opts.Packages = strings.Fields(strings.Join(*packages, " "))
		if operands[0] != "build" && operands[0] != "install" { // the report must be read where the program writes
			opts.Dir = cmp.Or(opts.Dir, os.Getenv("SEMPATH_DIR"))
		}
		opts.Dir = cmp.Or(opts.Dir, ".sempath")
		if *perTest {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			opts.PerTest = []string{self, "go", "--" + runnerFlag}
		}
		if operands[0] == "explore" {
			return exploring.run(inv, opts, operands[1:])
		}
		outcome, err := gocmd.Run(inv.ctx, opts, operands[0], operands[1:])
		if err != nil {
			return err
		}
		inv.keepsStatus = outcome.Terminated
		if outcome.Ran && !opts.Quiet {
			// The exit status is the go command's, whatever becomes of the report.
			if err := inv.reportAfterGo(opts, outcome, nil); err != nil {
				inv.notify("no report: %v", err)
			}
		}
		return exitStatus(outcome.Status)
	}
}

func (inv *invocation) reportAfterGo(opts gocmd.Options, outcome gocmd.Outcome, excludes []string) error {
	s, err := inv.openRecordings([]string{opts.Dir}, nil)
	if err != nil || outcome.Status != 0 && !s.Ran() {
		return err
	}
	// Ctrl-C is how a server is stopped, and its report should still be whole.
	ctx := inv.ctx
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	j := job{invocation: inv, subject: s, excludes: excludes, opts: coverage.Options{K: min(opts.K, s.Describe().RecordedK), Progress: inv.progress.show}}
	j.exclude()
	report, err := coverage.Measure(ctx, s, nil, j.opts)
	if err != nil {
		return err
	}
	inv.progress.clear()
	to := *inv
	if outcome.JSON {
		to.stdout = inv.stderr
	}
	out := output{invocation: &to}
	return native.CoverText(to.stdout, report, native.Options{Options: out.textOptions(false)})
}
