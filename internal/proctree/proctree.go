// Package proctree runs a command, and can end it with all its descendants.
//
// A process group would be simpler, but would take the command away from the
// terminal, and from a SIGKILL that is sent to the caller's group.
package proctree

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Grace is how long a process has between SIGTERM and SIGKILL. It is half of
// what Docker gives the caller, which may have a report to write.
const Grace = 5 * time.Second

const pollInterval = 20 * time.Millisecond

// Run is cmd.Run. If ctx ends, or SIGTERM ends the command, then the command and
// its descendants get SIGTERM, and Run returns once none is left.
func Run(ctx context.Context, cmd *exec.Cmd) error { return run(ctx, cmd, Grace) }

func run(ctx context.Context, cmd *exec.Cmd, grace time.Duration) error {
	t := tree{mark: "SEMPATH_TREE=" + rand.Text()}
	cmd.Env = append(cmd.Environ(), t.mark)
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		if ctx.Err() != nil || EndedBy(err, syscall.SIGTERM) {
			t.terminate(grace)
		}
		return err
	case <-ctx.Done():
		t.members = map[int]bool{cmd.Process.Pid: true}
		t.terminate(grace)
		_ = cmd.Process.Kill() // it has ended, unless processes cannot be listed here
		return <-ended
	}
}

// process is one that has not ended.
type process struct {
	pid, parent int
	marked      bool // its environment has the tree's mark, by which an orphan is known
}

type tree struct {
	mark    string
	members map[int]bool
}

func (t *tree) terminate(grace time.Duration) {
	// A process may fork as the signal is sent, so this repeats. But what is
	// started later on is part of an orderly shutdown, and is left to finish.
	signalled := map[int]bool{}
	for range 2 {
		for _, pid := range t.list() {
			if !signalled[pid] {
				signalled[pid] = true
				signal(pid, syscall.SIGTERM)
			}
		}
	}
	for start := time.Now(); time.Since(start) < 2*grace; time.Sleep(pollInterval) {
		left := t.list()
		if len(left) == 0 {
			return
		}
		if time.Since(start) > grace {
			for _, pid := range left {
				signal(pid, os.Kill)
			}
		}
	}
}

// list returns the members that are left. It remembers them, as their parents may end.
func (t *tree) list() (pids []int) {
	all, members := processes(t.mark), map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range all {
			if !members[p.pid] && (p.marked || t.members[p.pid] || members[p.parent]) {
				pids, members[p.pid], grew = append(pids, p.pid), true, true
			}
		}
	}
	t.members = members
	return pids
}

func signal(pid int, s os.Signal) {
	if p, err := os.FindProcess(pid); err == nil {
		_ = p.Signal(s) // it may have ended
		_ = p.Release()
	}
}

// StatusOf returns the exit status that a shell gives a command which a signal ended.
func StatusOf(s syscall.Signal) int { return 128 + int(s) }

// Status turns the result of running a command into its exit status, as a shell
// gives it. The error is that of a command which did not run.
func Status(err error) (int, error) {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return 0, err
	}
	if wait, ok := exit.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return StatusOf(wait.Signal()), nil
	}
	return exit.ExitCode(), nil
}

// EndedBy reports whether err is the result of a command that the signal ended.
func EndedBy(err error, s syscall.Signal) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return false
	}
	wait, ok := exit.Sys().(syscall.WaitStatus)
	return ok && wait.Signaled() && wait.Signal() == s
}
