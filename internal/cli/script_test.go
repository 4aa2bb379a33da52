package cli_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

// onTheClock, in the environment, lets the watchdog end a command that is late. On a busy machine any may be.
const onTheClock = "TEST_TIMED"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sempath": func() {
		if os.Getenv(onTheClock) == "" {
			cli.StopTheWatchdogsClock()
		}
		os.Exit(cli.Main())
	}})
}

// TestScripts runs testdata/*.txtar. $REPO is the project's root, and
// "exits N COMMAND..." runs a command that must exit with that status.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", root)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "tracefile": tracefile},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND [ARG...]")
	}
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
}
