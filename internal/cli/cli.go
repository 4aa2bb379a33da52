// Package cli is the command line: flags, exit statuses and progress.
//
// The table of commands is below, and that of subjects is in subject.go. Results
// go to standard output, and all else to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/internal/text"
)

// exitStatus is an error that has been reported already, if it needs to be.
type exitStatus int

const (
	exitFailed      exitStatus = 1 // a test failed, or a gate was missed
	exitBadInput    exitStatus = 2
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// command is one verb of the command line.
type command struct {
	name     string
	operands string
	summary  string
	details  string
	examples []string
	// setup declares the flags, and returns the action to take once they are parsed.
	setup func(*invocation) func(operands []string) error
}

// commands is in the order of the help.
var commands = []command{
	coverCommand,
	runCommand,
	pathsCommand,
	compareCommand,
	generateCommand,
	minimizeCommand,
	locateCommand,
	posetCommand,
	graphCommand,
	mutateCommand,
	distanceCommand,
	inferCommand,
	goCommand,
	mergeCommand,
	completionCommand,
}

// invocation is one call of a command.
type invocation struct {
	ctx      context.Context // ends at Ctrl-C
	commands []command       // the table, to which its own rows cannot refer
	name     string
	flags    *pflag.FlagSet
	stdin    io.Reader
	stdout   io.Writer
	stderr   io.Writer
	progress *progress
	limits   limits
	// keepsStatus says that the exit status stands although a signal came.
	keepsStatus bool
}

// notify tells the user something that is no result.
func (inv *invocation) notify(format string, args ...any) {
	inv.progress.clear()
	fmt.Fprintln(inv.stderr, "sempath:", text.Safe(fmt.Sprintf(format, args...)))
}

// usageError words a mistake in the call, and says where the help is.
func (inv *invocation) usageError(format string, args ...any) error {
	return fmt.Errorf("%s; see `sempath %s --help`", fmt.Sprintf(format, args...), inv.name)
}

// Main runs the process's command line and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	inv := &invocation{ctx: ctx, commands: commands, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, progress: newProgress(os.Stderr)}
	err := inv.dispatch(os.Args[1:])
	inv.progress.clear()
	status, reported := errors.AsType[exitStatus](err)
	if err != nil && !reported && !errors.Is(err, context.Canceled) {
		for _, line := range separately(err) {
			inv.notify("%v", line)
		}
		status = exitBadInput
	}
	if ctx.Err() != nil && !inv.keepsStatus {
		status = exitInterrupted
	}
	return int(status)
}

// separately undoes errors.Join, whose newlines notify would escape.
func separately(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Join(joined.Unwrap()...).Error() == err.Error() {
		return joined.Unwrap()
	}
	return []error{err}
}

func (inv *invocation) dispatch(args []string) error {
	if len(args) == 0 {
		writeOverview(inv.stderr)
		return exitBadInput
	}
	switch args[0] {
	case "--version", "version":
		_, err := fmt.Fprintln(inv.stdout, "sempath", version())
		return err
	case "--help", "-h", "help":
		if len(args) == 1 {
			writeOverview(inv.stdout)
			return nil
		}
		args = []string{args[1], "--help"}
	}
	i := slices.Index(commandNames(commands), args[0])
	if i < 0 {
		return fmt.Errorf("there is no command %q; the commands are %s", args[0], strings.Join(commandNames(commands), ", "))
	}
	action := inv.prepare(commands[i])
	switch err := inv.flags.ParseAll(args[1:], setOnce(inv.flags)); {
	case errors.Is(err, pflag.ErrHelp):
		writeHelp(inv.stdout, commands[i], inv.flags)
		return nil
	case err != nil:
		return inv.usageError("%v", err)
	}
	return inv.withinLimits(func() error { return action(inv.flags.Args()) })
}

func (inv *invocation) prepare(c command) (action func(operands []string) error) {
	inv.name, inv.flags = c.name, newFlagSet(c.name)
	return c.setup(inv)
}

func newFlagSet(name string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	flags.SetOutput(io.Discard)
	return flags
}

func commandNames(commands []command) []string {
	names := make([]string, len(commands))
	for i, c := range commands {
		names[i] = c.name
	}
	return names
}
