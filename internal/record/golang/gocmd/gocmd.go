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
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/sempath/sempath/internal/proctree"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/instrument"
)

// Options say what to record, and where.
type Options struct {
	K        int
	Dir      string   // for the recordings
	Append   bool     // keep the recordings that Dir has
	Packages []string // patterns; none means the main module
	Handlers []string // as instrument.ParseHandler takes them
	Quiet    bool     // say nothing that is not a warning
	Check    bool     // see instrument.Options
	// NeedsNoTest replaces the recordings even if no package has a test.
	NeedsNoTest bool
	// PerTest, if not empty, records each test by itself. It is a command that
	// passes its further arguments, a plan and then a test binary, to pertest.Run.
	PerTest []string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Outcome is how the go command ended.
type Outcome struct {
	Status int // its exit status
	// Ran says that it ran instrumented code, and did not only build it.
	Ran bool
	// JSON says that it wrote JSON to standard output, which nothing else should follow.
	JSON bool
	// Terminated says that SIGTERM ended it, with all that it had started.
	Terminated bool
}

type build struct {
	Options
	in         *invocation
	handlers   []instrument.HandlerFlag
	goCommand  string
	workDir    string
	env        environment
	packages   map[string]*listed // all that the command builds, by import path
	targets    []*listed          // those that it names
	overlay    *overlay
	session    *record.Session // nil in a dry run
	terminated context.Context // ends at SIGTERM
}

// Run runs go with a verb, which is build, install, run or test, and its arguments.
func Run(ctx context.Context, opts Options, verb string, args []string) (outcome Outcome, err error) {
	terminated, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	defer func() {
		if outcome.Terminated = terminated.Err() != nil; outcome.Terminated && err != nil {
			outcome.Status, err = proctree.StatusOf(syscall.SIGTERM), nil
		}
	}()
	b, err := newBuild(ctx, opts, verb, args)
	if err != nil {
		return Outcome{}, err
	}
	b.terminated = terminated
	if b.in.has("h") || b.in.has("help") {
		outcome.Status, err = b.runPlain()
		return outcome, err
	}
	replaces := false
	if !b.in.isDryRun() {
		// It begins before the slow work, so that commands which start together overlap.
		if b.session, err = record.Begin(b.Dir, !b.Append); err != nil {
			return Outcome{}, err
		}
		defer func() { b.endSession(replaces) }()
	}
	if err := b.load(ctx); err != nil {
		return b.explainFailure(ctx, err)
	}
	chosen, err := b.choose(ctx)
	if err != nil {
		return Outcome{}, err
	}
	if !slices.ContainsFunc(chosen, (*listed).isBuilt) {
		nothing := fmt.Errorf("go %s builds no package to measure; name those that you want with --pkg", verb)
		if len(b.targets) == 0 || slices.ContainsFunc(b.targets, (*listed).isBroken) {
			return b.explainFailure(ctx, nothing)
		}
		return Outcome{}, nothing
	}
	if b.overlay, err = newOverlay(b.in.flags["overlay"], b.workDir); err != nil {
		return Outcome{}, err
	}
	defer b.overlay.remove()
	goArgs, err := b.prepare(ctx, chosen)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return Outcome{}, err
	}
	outcome.Status, replaces, err = b.runInstrumented(goArgs)
	outcome.Ran, outcome.JSON = replaces && b.in.runs(), b.in.has("json")
	return outcome, err
}

func (b *build) endSession(replaces bool) {
	if !replaces {
		b.session.Rollback()
		return
	}
	b.session.Commit()
	switch {
	case b.Append:
	case b.session.Joined:
		b.inform("another sempath go was recording in " + b.Dir + ", so the words of both count")
	case b.session.InUse:
		b.inform("a program was still recording in " + b.Dir + ", so the words in its files were kept; stop it first to start afresh")
	}
}

func newBuild(ctx context.Context, opts Options, verb string, args []string) (b *build, err error) {
	b = &build{Options: opts, in: parse(verb, args), terminated: context.Background()}
	if opts.K < 1 || opts.K > record.MaxK {
		return nil, fmt.Errorf("k is %d, but for Go it must be from 1 to %d", opts.K, record.MaxK)
	}
	for _, pattern := range opts.Handlers {
		compiled, err := instrument.ParseHandler(pattern)
		if err != nil {
			return nil, err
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
	if proctree.EndedBy(cause, syscall.SIGINT) {
		return Outcome{Status: proctree.StatusOf(syscall.SIGINT)}, nil
	}
	status, err := b.runPlain()
	if status == 0 {
		return Outcome{}, cmp.Or(err, cause)
	}
	return Outcome{Status: status}, nil
}
