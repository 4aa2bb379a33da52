//go:build linux

package cli_test

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record/golang"
)

// startEndless starts the program that takes turns, in a group of its own, and
// returns once it has some words. It then blocks until its output is read on.
func startEndless(t *testing.T, cmd *exec.Cmd) (turns *bufio.Reader) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	turns = bufio.NewReader(pipe)
	_, err = turns.ReadString('A')
	require.NoError(t, err)
	return turns
}

func TestSIGTERMEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"run", "."}, {"--per-test", "test", "-v"}} {
		cmd, mark := onEndless(t, t.TempDir(), append([]string{"-k", "1"}, args...)...), "TMPDIR="+t.TempDir()
		cmd.Env = append(cmd.Env, mark)
		turns := startEndless(t, cmd)
		require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		output, err := io.ReadAll(turns)
		require.NoError(t, err)
		require.EqualError(t, cmd.Wait(), "exit status 143")
		require.Empty(t, processesWith(t, mark))
		require.Contains(t, string(output), "for All-1-words")
	}
}

func TestWordsOfARunningTestCountAndOutliveIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir() + "/not yet made"
	watch := exec.CommandContext(t.Context(), "sempath", "cover", dir, "-k", "1", "--watch")
	pipe, err := watch.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, watch.Start())
	watched := bufio.NewScanner(pipe)
	require.True(t, watched.Scan())
	require.Contains(t, watched.Text(), "waiting for recordings")

	cmd := onEndless(t, dir, "--per-test", "test", "-v")
	cmd.Env = append(cmd.Env, "TMPDIR="+t.TempDir())
	startEndless(t, cmd)
	for watched.Scan() && strings.Contains(watched.Text(), "; 0 of") {
	}
	require.Regexp(t, `; [1-9]\d* of \d+ words`, watched.Text())
	require.NoError(t, watch.Process.Kill())
	require.Error(t, watch.Wait())
	ran := func() bool {
		s, err := golang.Open([]string{dir}, nil)
		require.NoError(t, err)
		return s.Ran()
	}

	// A second command keeps them, since the first is still at work.
	second := onEndless(t, dir, "test", "-run", "None")
	out, err := second.CombinedOutput()
	require.NoError(t, err)
	require.Contains(t, string(out), "another sempath go was recording")
	require.NoError(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	require.Error(t, cmd.Wait())
	require.True(t, ran())

	require.Eventually(t, func() bool { return len(processesWith(t, cmd.Env[len(cmd.Env)-1])) == 0 }, time.Minute, 10*time.Millisecond)
	timed(t, onEndless(t, dir, "test", "-run", "None"))
	require.False(t, ran())
}

func TestARunningProgramIsNotCutOff(t *testing.T) {
	t.Parallel()
	dir, program := t.TempDir(), filepath.Join(t.TempDir(), "endless")
	timed(t, onEndless(t, dir, "build", "-o", program))
	server := exec.Command(program)
	turns := startEndless(t, server)
	out, err := onEndless(t, dir, "test", "-run", "None").CombinedOutput()
	require.NoError(t, err)
	require.Contains(t, string(out), "a program was still recording")
	require.NoError(t, server.Process.Kill())
	taken, err := io.ReadAll(turns)
	require.NoError(t, err)
	require.Error(t, server.Wait())
	recorded := recordedTurns(t, dir)
	for i := 3; i <= len(taken); i++ {
		require.True(t, recorded[string(taken[i-3:i])])
	}
}
