//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/cli"
)

// unlimited says why a command has no --timeout and --memory of its own.
var unlimited = map[string]string{
	"go":         "it runs the user's programs, for as long as they take",
	"completion": "it reads nothing",
}

// ended is how a call went. Its time is processor time, which a busy machine does not add to.
type ended struct {
	args       []string
	status     int
	complaints string
	cpu        time.Duration
}

// callEach calls every command of the table on a file, all at once. A new
// command must take a program and a test, or else get a case here.
func callEach(t *testing.T, file string, env []string, flags ...string) []ended {
	var calls []ended
	for _, name := range cli.Commands {
		args := []string{name, file, "-t", "x=1 y=1 z=1 1"}
		switch {
		case unlimited[name] != "":
			continue
		case name == "distance":
			args = []string{name, file, vending}
		case name == "merge":
			folder := t.TempDir()
			require.NoError(t, os.Symlink(file, filepath.Join(folder, "p.sprec")))
			args = []string{name, folder, "-o", t.TempDir()}
		case name == "graph":
			args = []string{name, file, "--states"}
		}
		calls = append(calls, ended{args: slices.Concat(args, flags)})
	}
	var all sync.WaitGroup
	for i := range calls {
		all.Go(func() {
			var stderr strings.Builder
			cmd := exec.Command("sempath", calls[i].args...)
			cmd.Stderr, cmd.Env = &stderr, append(os.Environ(), env...)
			_ = cmd.Run() // the state tells
			state := cmd.ProcessState
			calls[i] = ended{calls[i].args, state.ExitCode(), stderr.String(), state.UserTime() + state.SystemTime()}
		})
	}
	all.Wait()
	return calls
}

func (e ended) mustSay(t *testing.T, refusal string) {
	if e.args[0] == "merge" && !strings.Contains(e.complaints, refusal) { // it takes the flags, and soon sees what it was given
		refusal = "no recording is left"
	}
	assert.Equal(t, 2, e.status, e.args)
	assert.Contains(t, e.complaints, refusal, e.args)
}

func programFile(t *testing.T, source string) string {
	file := filepath.Join(t.TempDir(), "p.while")
	require.NoError(t, os.WriteFile(file, []byte(source), 0o600))
	return file
}

func TestTheTimeoutBoundsTheLoadingOfEveryCommand(t *testing.T) {
	t.Parallel()
	never := filepath.Join(t.TempDir(), "p.while")
	require.NoError(t, syscall.Mkfifo(never, 0o600))
	for _, call := range callEach(t, never, []string{onTheClock + "=1"}, "--timeout", "1s") {
		call.mustSay(t, "--timeout 1s is too little")
	}
}

func TestTheMemoryBoundsTheLoadingOfEveryCommand(t *testing.T) {
	t.Parallel()
	for _, call := range callEach(t, programFile(t, strings.Repeat("x := y + z;\n", 2_000_000)), nil, "--memory", "16MiB") {
		call.mustSay(t, "--memory 16MiB is too little")
	}
}

// No watchdog is on the clock here. An analysis that missed the timeout would run for 30 seconds or
// more, and one that keeps it leaves some tenths of a second of other work.
func TestEveryAnalysisKeepsTheTimeout(t *testing.T) {
	loop := "while (true) { read e in 0..29;\n"
	for i := range 30 {
		loop += fmt.Sprintf("if (e == %d && x*x*x + y*y*y + n == z*z*z + 33) { n := n + x; print n }\n", i)
	}
	for _, body := range []string{loop + "}", "par { " + loop + "} } || { n := n + y }"} {
		for _, call := range callEach(t, programFile(t, "input x, y, z; n := 0; "+body), nil, "--timeout", "100ms") {
			assert.Less(t, call.cpu, 8*time.Second, call.args)
			if call.status == 2 {
				call.mustSay(t, "takes only programs with no par")
			}
		}
	}
}

// A machine may be too slow for any one timeout, but a wait that is timed fails them all.
func TestWaitingForAPagerIsNotTimed(t *testing.T) {
	t.Parallel()
	program := programFile(t, "n := 0; while (true) { read e; n := n + e; if (n > 1000000) n := 0 }")
	var complaints []byte
	for _, seconds := range []int{1, 5, 25} {
		cmd := exec.Command("sh", "-c", fmt.Sprintf(`%s=1 sempath run "$0" -t '(1 0)*' --steps 5000 --timeout %ds --format json | { head -c 1; sleep %d.5; cat; } >/dev/null`,
			onTheClock, seconds, 2*seconds+1), program)
		var err error
		complaints, err = cmd.CombinedOutput()
		require.NoError(t, err)
		if len(complaints) == 0 {
			return
		}
	}
	t.Fatalf("%s", complaints)
}

func TestWordsThatWouldNotFitAreRefusedAtOnce(t *testing.T) {
	state, complaint := ending(t, exec.Command("sempath", "cover", vending, "-k", "64", "--memory", "100MiB"))
	require.Equal(t, "exit status 2", state)
	require.Regexp(t, `would not fit in --memory; give a greater one, or at most -k \d\d$`, complaint)
}
