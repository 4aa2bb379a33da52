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
	"go/version"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/record/golang/pertest"
	"github.com/sempath/sempath/internal/record/golang/probe"
	"github.com/sempath/sempath/internal/text"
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

// prepare fills the overlay and the folder of recordings, and returns the go command's arguments.
func (b *build) prepare(ctx context.Context, chosen []*listed) ([]string, error) {
	home, importPath, err := b.probeHome(chosen)
	if err != nil {
		return nil, err
	}
	root := probe.Root(importPath)
	all, err := b.instrumentAll(ctx, chosen, root)
	if err != nil {
		return nil, err
	}
	if err := b.review(all); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	var linked []probe.Package
	for _, m := range all {
		for name, content := range m.Files {
			files[name] = content
		}
		if stamp := record.StampOf(m.changed); len(m.Files) > 0 {
			linked = append(linked, probe.Package{
				ID: m.id, FileName: m.Head.FileName(m.path), Head: m.Head, Stamp: stamp[:], Cells: m.Cells, Handlers: m.Handlers,
			})
		}
	}
	for name, content := range root.Source(b.Dir, linked) {
		files[filepath.Join(home, name)] = []byte(content)
	}
	linkFile, err := b.link(files, root)
	if err != nil {
		return nil, err
	}
	for name, content := range files {
		if err := b.overlay.put(name, content); err != nil {
			return nil, err
		}
	}
	if err := b.startRecordings(all); err != nil {
		return nil, err
	}
	saved, err := saveJSON(b.overlay.dir, "overlay.json", b.overlay)
	if err != nil || len(b.PerTest) == 0 {
		return b.in.instrumented(saved, linkFile), err
	}
	runner, err := b.testRunner()
	return slices.Insert(b.in.instrumented(saved, linkFile), 1, "-exec="+runner), err
}

// testRunner returns the value of -exec that runs each test by itself.
func (b *build) testRunner() (string, error) {
	plan := pertest.Plan{Dir: b.Dir, Packages: map[string]string{}}
	for _, p := range b.targets {
		plan.Packages[p.Dir] = p.ImportPath
	}
	planFile, err := saveJSON(b.overlay.dir, "plan.json", plan)
	return quote(append(slices.Clip(b.PerTest), planFile)), err
}

// review passes on what the instrumenter has to say.
func (b *build) review(all []measured) error {
	for _, m := range all {
		for _, warning := range m.Warnings {
			b.warn(warning)
		}
		if len(m.Handlers) > 0 && version.IsValid(b.env.GOVERSION) && version.Compare(b.env.GOVERSION, "go1.24") < 0 {
			return fmt.Errorf("handlers need the weak pointers of Go 1.24, and this is %s; use a newer toolchain", b.env.GOVERSION)
		}
	}
	for i, pattern := range b.Handlers {
		if !slices.ContainsFunc(all, func(m measured) bool { return i < len(m.Matched) && m.Matched[i] }) {
			b.warn(fmt.Sprintf("--handler %s matches no function; names look like main.(*Door).handle", pattern))
		}
	}
	return nil
}

func (b *build) warn(message string) { fmt.Fprintln(b.Stderr, "sempath:", text.Safe(message)) }

// link adds to each program, or each package's tests, a file that imports the
// probe. Nothing imports those, so no other package is initialised any later for it.
func (b *build) link(files map[string][]byte, root probe.Root) (name string, err error) {
	for _, p := range b.targets {
		pkg := p.Name
		switch {
		case b.in.verb == "test" && len(p.TestGoFiles)+len(p.XTestGoFiles) > 0:
			name, pkg = "zz_sempath_link_test.go", p.Name+"_test"
		case b.in.verb != "test" && p.Name == "main":
			name = "zz_sempath_link.go"
		default:
			continue
		}
		if within(b.env.GOMODCACHE, p.Dir) {
			return "", fmt.Errorf("%s is in the module cache, where the go command takes no overlay; build it from a copy of its source", p.ImportPath)
		}
		files[filepath.Join(p.Dir, name)] = fmt.Appendf(nil, "package %s\nimport _ %q\n", pkg, root.Link())
	}
	return name, nil
}

// startRecordings writes each package's recording with no word in it, so that
// a package which never runs still counts. A folder that cannot be written
// stops nothing: the program may run elsewhere, and warns if it cannot record.
func (b *build) startRecordings(all []measured) error {
	if !b.Append {
		if err := record.Clear(b.Dir); err != nil && isDir(b.Dir) {
			return err // old words would pass for new
		}
	}
	now := record.StampOf(time.Now())
	for _, m := range all {
		r := record.Recording{Package: &record.Package{Path: m.path}, Head: m.Head, Stamp: now, Cells: make([]byte, m.Cells)}
		if err := r.AddTo(b.Dir); err != nil {
			if b.in.verb != "run" { // go test hides what a passing test says
				b.warn(err.Error())
			}
			break
		}
	}
	return nil
}

// run runs the go command to its end. The terminal sends it an interrupt by
// itself, and what was recorded until then is still worth a report.
func (b *build) run(dir string, args []string) (status int, err error) {
	cmd := exec.Command(b.goCommand, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, b.Stdin, b.Stdout, b.Stderr
	if os.Getenv("SEMPATH_DIR") != "" {
		cmd.Env = append(cmd.Environ(), "SEMPATH_DIR="+b.Dir)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	defer close(signals)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("the go command did not start: %w", err)
	}
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s) // it may have ended
		}
	}()
	return statusOf(cmd.Wait())
}

// signalled is what a shell adds to the number of the signal that ended a command.
const signalled = 128

func statusOf(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if wait, ok := exit.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
			return signalled + int(wait.Signal()), nil
		}
		return exit.ExitCode(), nil
	}
	return 0, err
}
