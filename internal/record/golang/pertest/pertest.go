// Package pertest runs a test binary once for each of its top-level tests. The
// go command calls it through -exec.
//
// A process of its own is what makes a test's words exact. Parallel tests,
// goroutines that outlive a test, child processes and the windows of handlers
// cannot pass a word to another test, and a panic ends only one.
package pertest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sempath/sempath/internal/proctree"
	"github.com/sempath/sempath/internal/record"
)

// Plan is what sempath go tells each run of a test binary, in a JSON file.
type Plan struct {
	Dir      string            // for the recordings
	Packages map[string]string // import paths by folder
}

type runner struct {
	Plan
	pkg     string
	command []string
	out     io.Writer
	// signalled is not nil after Ctrl-C or SIGTERM, which reach the test too.
	signalled func() error
}

// Run stands in for a test binary, which command gives with its flags, and returns its exit status.
func Run(ctx context.Context, planFile string, command []string, out io.Writer) (status int, err error) {
	// The go command sends SIGQUIT when its time is up. Then, or when nobody reads on, the test must not stay behind.
	r := runner{command: joinRun(command), out: out, signalled: ctx.Err}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGQUIT, syscall.SIGPIPE)
	defer stop()
	data, err := os.ReadFile(planFile)
	if err != nil {
		return 0, err
	}
	if err := json.Unmarshal(data, &r.Plan); err != nil {
		return 0, err
	}
	folder, _ := os.Getwd() // it only serves as a name
	r.pkg = cmp.Or(r.Packages[folder], folder)
	names, err := r.list(ctx)
	if err != nil {
		return 0, err
	}
	chosen, err := choose(names, r.flag("run"))
	if err != nil || len(chosen) == 0 { // the binary says best what is wrong
		return proctree.Status(r.execute(ctx, r.Dir, out))
	}
	for _, c := range chosen {
		verdict := r.test(ctx, c)
		if verdict == record.Fail || verdict == record.Interrupted {
			status = 1
		}
		if ctx.Err() != nil || verdict == record.Interrupted || status != 0 && r.flag("failfast") == "true" {
			break
		}
	}
	if r.flag("v") == "test2json" {
		fmt.Fprint(out, frame)
	}
	_, err = fmt.Fprintln(out, []string{"PASS", "FAIL"}[status])
	return status, err
}

// joinRun gives a -test.run that came after -args the go command's spelling.
func joinRun(command []string) (joined []string) {
	for i := 0; i < len(command); i++ {
		arg := strings.Replace(command[i], "--test.run", "-test.run", 1)
		if arg == "-test.run" && i+1 < len(command) {
			i++
			arg += "=" + command[i]
		}
		joined = append(joined, arg)
	}
	return joined
}

// flag returns the value of one of package testing's flags, which the go command spells one way.
func (r *runner) flag(name string) string {
	for _, arg := range slices.Backward(r.command) {
		if value, ok := strings.CutPrefix(arg, "-test."+name+"="); ok {
			return value
		}
	}
	return ""
}

// list asks the binary for its tests. What that runs is no test, and is not kept.
func (r *runner) list(ctx context.Context) ([]string, error) {
	own, err := os.MkdirTemp("", "sempath-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(own)
	var listing strings.Builder
	if r.execute(ctx, own, &listing, "-test.list=.") != nil {
		return nil, ctx.Err()
	}
	return namesIn(listing.String()), nil
}

// test runs and records one test. It has no verdict if it did not run, as with -skip.
func (r *runner) test(ctx context.Context, c choice) record.Verdict {
	own, unwritable := record.StartTest(r.Dir, c.name)
	// Only verbose output tells a skipped test from one that passed.
	flags, verbose := []string{"-test.run=" + c.pattern}, !slices.Contains([]string{"", "false"}, r.flag("v"))
	if !verbose {
		flags = append(flags, "-test.v=true")
	}
	said := &transcript{name: c.name, out: r.out, verbose: verbose}
	exit := r.execute(ctx, own, said, flags...)
	t := record.Test{Package: r.pkg, Name: c.name, Time: time.Now().UnixNano()}
	if t.Verdict, t.Why = said.close(exit, exit != nil && (ctx.Err() != nil || proctree.EndedBy(exit, syscall.SIGINT))); t.Verdict != "" {
		if err := cmp.Or(unwritable, t.Collect(own, r.Dir)); err != nil {
			fmt.Fprintln(r.out, "sempath:", err)
			return t.Verdict // its words stay where they are
		}
	}
	record.EndTest(own)
	return t.Verdict
}

// execute runs the binary with more flags, and has it record in dir.
func (r *runner) execute(ctx context.Context, dir string, out io.Writer, flags ...string) error {
	// Ours come first, since an operand of the user's would end the flags.
	args := slices.Clone(r.command[1:])
	for _, ours := range flags {
		name, _, _ := strings.Cut(ours, "=")
		args = slices.Insert(slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, name+"=") }), 0, ours)
	}
	cmd := exec.CommandContext(ctx, r.command[0], args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "SEMPATH_DIR="+dir), out, out
	cmd.WaitDelay = proctree.Grace // to shut down, and for children that keep its output open
	cmd.Cancel = func() error {
		if r.signalled() != nil {
			return nil
		}
		return cmd.Process.Kill()
	}
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
