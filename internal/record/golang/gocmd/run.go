package gocmd

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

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
