// Package gocmd runs the go command on instrumented source.
//
// It asks go list what the command would build, instruments the chosen
// packages, and hands them and the probe to the command in an overlay. So the
// user's tree and go.mod are never written, and the build cache keeps plain and
// instrumented packages apart by their content.
package gocmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
)

// Options say what to record, and where.
type Options struct {
	K        int
	Dir      string   // for the recordings
	Append   bool     // keep the recordings that Dir has
	Packages []string // patterns; none means the main module
	Handlers []string // regular expressions
	Check    bool     // see instrument.Options
	// PerTest, if not empty, records each test by itself. It is a command that
	// passes its further arguments, a plan and then a test binary, to pertest.Run.
	PerTest []string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Outcome is how the go command ended.
type Outcome struct {
	Status int // its exit status
	// Ran says that it was to run instrumented code, and not only to build it.
	Ran bool
	// JSON says that it wrote JSON to standard output, which nothing else should follow.
	JSON bool
}

type build struct {
	Options
	in        *invocation
	handlers  []*regexp.Regexp
	goCommand string
	workDir   string
	env       environment
	packages  map[string]*listed // all that the command builds, by import path
	targets   []*listed          // those that it names
	overlay   *overlay
}

// Run runs go with a verb, which is build, run or test, and its arguments.
func Run(ctx context.Context, opts Options, verb string, args []string) (Outcome, error) {
	b, err := newBuild(ctx, opts, verb, args)
	if err != nil {
		return Outcome{}, err
	}
	if err := b.load(ctx); err != nil {
		return b.explainFailure(ctx, err)
	}
	chosen, err := b.choose(ctx)
	if err != nil {
		return Outcome{}, err
	}
	// What does not compile is left as it is, for the go command to say why.
	broken := func(p *listed) bool { return p.Export == "" && p.ImportPath != "unsafe" }
	if chosen = slices.DeleteFunc(chosen, broken); len(chosen) == 0 {
		nothing := fmt.Errorf("go %s builds no package to measure; name those that you want with --pkg", verb)
		if len(b.targets) == 0 || slices.ContainsFunc(b.targets, broken) {
			return b.explainFailure(ctx, nothing)
		}
		return Outcome{}, nothing
	}
	if b.overlay, err = newOverlay(b.in.flags["overlay"], b.workDir); err != nil {
		return Outcome{}, err
	}
	defer b.overlay.remove()
	goArgs, err := b.prepare(ctx, chosen)
	if err != nil {
		return Outcome{}, err
	}
	status, err := b.run(b.workDir, goArgs)
	return Outcome{Status: status, Ran: verb != "build" && !b.in.has("c") && !b.in.has("n"), JSON: b.in.has("json")}, err
}

func newBuild(ctx context.Context, opts Options, verb string, args []string) (b *build, err error) {
	b = &build{Options: opts, in: parse(verb, args)}
	if opts.K < 1 || opts.K > record.MaxK {
		return nil, fmt.Errorf("k is %d, but for Go it must be from 1 to %d", opts.K, record.MaxK)
	}
	for _, pattern := range opts.Handlers {
		compiled, err := flow.Pattern(pattern)
		if err != nil {
			return nil, fmt.Errorf("--handler takes a regular expression: %w", err)
		}
		b.handlers = append(b.handlers, compiled)
	}
	if b.goCommand, err = exec.LookPath("go"); err != nil {
		return nil, errors.New("the go command is not on the PATH; install Go")
	}
	if b.Dir, err = filepath.Abs(opts.Dir); err != nil {
		return nil, err
	}
	if b.workDir, err = filepath.Abs(b.in.flags["C"]); err != nil {
		return nil, err
	}
	if !isDir(b.workDir) {
		return nil, fmt.Errorf("-C names %s, which is no folder", b.in.flags["C"])
	}
	if err := b.readEnvironment(ctx); err != nil {
		return nil, err
	}
	b.in.inherit(b.env.GOFLAGS)
	return b, b.in.check(len(opts.PerTest) > 0)
}

// explainFailure lets the go command, given just what the user typed, say what is wrong.
func (b *build) explainFailure(ctx context.Context, cause error) (Outcome, error) {
	if ctx.Err() != nil {
		return Outcome{}, ctx.Err()
	}
	// Ctrl-C may reach go list first, and must not start the user's program.
	if status, _ := statusOf(cause); status == signalled+int(syscall.SIGINT) {
		return Outcome{Status: status}, nil
	}
	status, err := b.run("", append([]string{b.in.verb}, b.in.args...))
	if status == 0 {
		return Outcome{}, cmp.Or(err, cause)
	}
	return Outcome{Status: status}, nil
}
