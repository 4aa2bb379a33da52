//go:build linux

package cli_test

import (
	"bufio"
	"bytes"
	"flag"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

var kills = flag.Int("kills", 12, "how many times TestKills kills a recording program, merge and cover")

// onEndless is sempath go on a program that takes turns for ever, and writes a letter after each.
func onEndless(t *testing.T, dir string, args ...string) *exec.Cmd {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	cmd := exec.Command("sempath", slices.Concat([]string{"go", "--dir", dir}, args)...)
	cmd.Dir, cmd.Env = "testdata/endless", append(os.Environ(), "GOWORK=off", "GOFLAGS=-buildvcs=false")
	return cmd
}

// timed runs a command that must succeed.
func timed(t *testing.T, cmd *exec.Cmd) time.Duration {
	start := time.Now()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return time.Since(start)
}

// recordedTurns reads a folder, none of whose files may be damaged, and spells its 3-words as the program would.
func recordedTurns(t *testing.T, dir string) map[string]bool {
	turns := map[string]bool{}
	if files, _ := filepath.Glob(dir + "/*" + record.Extension); len(files) == 0 {
		return turns
	}
	s, err := golang.Open([]string{dir}, nil)
	require.NoError(t, err)
	require.Empty(t, s.Warnings)
	g := s.Graph()
	units := g.Units()
	letters := map[lts.Label]byte{}
	for i, e := range g.Out(units[len(units)-1].Start) {
		letters[e.Label] = 'A' + byte(i)
	}
	require.NoError(t, s.Recordings(t.Context(), 3, func(_ lts.Run, words *kwords.Set) {
		for w := range words.Words(3) {
			if letters[w[0]] != 0 {
				turns[string([]byte{letters[w[0]], letters[w[1]], letters[w[2]]})] = true
			}
		}
	}))
	return turns
}

func requireAll(t *testing.T, want, got map[string]bool) {
	for word := range want {
		if !got[word] {
			t.Fatalf("%s is lost", word)
		}
	}
}

func temporaries(dir string) int {
	files, _ := filepath.Glob(dir + "/*.tmp") // the pattern is sound
	return len(files)
}

// killAfter runs the program until wait returns, and gives the words that it acknowledged.
func killAfter(t *testing.T, program, dir string, wait func(turns *bufio.Reader)) map[string]bool {
	var complaints strings.Builder
	cmd := exec.Command(program)
	cmd.Env, cmd.Stderr = []string{"SEMPATH_DIR=" + dir}, &complaints
	pipe, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	reader := bufio.NewReader(pipe)
	wait(reader)
	require.NoError(t, cmd.Process.Kill())
	turns, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.EqualError(t, cmd.Wait(), "signal: killed")
	require.Empty(t, complaints.String())
	words := map[string]bool{}
	for i := 3; i <= len(turns); i++ {
		words[string(turns[i-3:i])] = true
	}
	return words
}

func untilTurn(n int) func(*bufio.Reader) {
	return func(turns *bufio.Reader) { _, _ = turns.Peek(n) } // an early end shows in the exit status
}

func TestKills(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "endless")
	timed(t, onEndless(t, t.TempDir(), "build", "-o", program))
	random := rand.New(rand.NewPCG(1, 0))
	pause := func(limit time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(limit)))) }
	// interrupt ends sempath at some moment of its work, which it may also have finished.
	interrupt := func(t *testing.T, trial int, within time.Duration, args ...string) {
		cmd := exec.Command("sempath", args...)
		require.NoError(t, cmd.Start())
		pause(within)
		require.NoError(t, cmd.Process.Signal([]os.Signal{os.Kill, os.Kill, os.Kill, os.Interrupt}[trial%4]))
		_ = cmd.Wait() // the state says more
		require.Contains(t, []string{"exit status 0", "exit status 130", "signal: killed", "signal: interrupt"}, cmd.ProcessState.String())
	}
	first, second := t.TempDir(), t.TempDir()
	startUp := time.Hour
	for _, dir := range []string{first, second, t.TempDir()} {
		killAfter(t, program, dir, func(turns *bufio.Reader) {
			start := time.Now()
			untilTurn(1)(turns)
			startUp = min(startUp, time.Since(start)+time.Millisecond)
			untilTurn(300)(turns)
		})
	}

	t.Run("program", func(t *testing.T) {
		var dir string
		var before map[string]bool
		early, strays, total := 0, 0, 0
		for trial := range *kills {
			if trial%3 == 0 { // the other two start on what a kill has left
				dir, before = filepath.Join(t.TempDir(), "new"), nil
			}
			wait, left := untilTurn(3+random.IntN(1000)), temporaries(dir)
			if trial%3 < 2 && random.IntN(4) > 0 {
				wait = func(*bufio.Reader) { pause(startUp) }
			}
			acknowledged := killAfter(t, program, dir, wait)
			recorded := recordedTurns(t, dir)
			requireAll(t, acknowledged, recorded)
			if total += len(acknowledged); len(acknowledged) == 0 {
				early++
			}
			maps.Copy(acknowledged, before)
			requireAll(t, acknowledged, recorded)
			require.LessOrEqual(t, len(recorded), len(acknowledged)+1, "only the last word may be recorded and not acknowledged")
			before, strays = recorded, strays+temporaries(dir)-left
		}
		require.NotZero(t, total)
		t.Logf("%d kills, %d before the first word, %d while the file was made; %d words acknowledged", *kills, early, strays, total)
	})

	t.Run("merge", func(t *testing.T) {
		old, all := recordedTurns(t, first), recordedTurns(t, second)
		maps.Copy(all, old)
		took, partial := timed(t, exec.Command("sempath", "merge", first, second, "-o", t.TempDir())), 0
		for trial := range *kills {
			into, had := t.TempDir(), map[string]bool{}
			if trial%3 > 0 {
				require.NoError(t, os.CopyFS(into, os.DirFS(first)))
				had = old
			}
			interrupt(t, trial, took, "merge", first, second, "-o", into)
			got := recordedTurns(t, into)
			requireAll(t, had, got)
			requireAll(t, got, all)
			if len(had) < len(got) && len(got) < len(all) || temporaries(into) > 0 {
				partial++
				timed(t, exec.Command("sempath", "merge", first, second, "-o", into))
				require.Equal(t, all, recordedTurns(t, into))
			}
		}
		t.Logf("%d kills, %d while it wrote", *kills, partial)
	})

	t.Run("report", func(t *testing.T) {
		dir := t.TempDir()
		report := filepath.Join(dir, "report.json")
		args := []string{"cover", first, "-k", "2", "-o", report}
		took := timed(t, exec.Command("sempath", args...))
		whole, err := os.ReadFile(report)
		require.NoError(t, err)
		for trial := range *kills {
			require.NoError(t, os.WriteFile(report, []byte("old"), 0o600))
			interrupt(t, trial*4, took, args...) // only SIGKILL: Ctrl-C gives a whole report of less
			got, err := os.ReadFile(report)
			require.NoError(t, err)
			require.True(t, string(got) == "old" || bytes.Equal(got, whole), "it has %d of %d bytes", len(got), len(whole))
		}
		timed(t, exec.Command("sempath", args...))
		got, err := os.ReadFile(report)
		require.NoError(t, err)
		require.Equal(t, whole, got)
		t.Logf("%d kills, %d while it wrote", *kills, temporaries(dir))
	})
}

// TestGoLeavesNothingBehind presses Ctrl-C, which a terminal sends to the whole
// group, or closes the pipe, once the command is at work.
func TestGoLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	stuckCompiler := filepath.Join(t.TempDir(), "stuck")
	require.NoError(t, os.WriteFile(stuckCompiler, []byte("#!/bin/sh\necho A > \"$STARTED\"\nexec sleep 60\n"), 0o700))
	for _, c := range []struct {
		name  string
		ctrlC bool
		args  []string
	}{
		{"Ctrl-C/build", true, []string{"build", "-toolexec", stuckCompiler, "-o", os.DevNull}},
		{"Ctrl-C/run", true, []string{"-k", "1", "run", "."}},
		{"Ctrl-C/test", true, []string{"-k", "1", "test", "-v"}},
		{"Ctrl-C/per-test", true, []string{"-k", "1", "--per-test", "test", "-v"}},
		{"pipe/run", false, []string{"-k", "1", "run", "."}},
		{"pipe/test", false, []string{"-k", "1", "test", "-v"}},
		{"pipe/per-test", false, []string{"-k", "1", "--per-test", "test", "-v"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			temporary, output := t.TempDir(), filepath.Join(t.TempDir(), "output")
			require.NoError(t, syscall.Mkfifo(output, 0o600))
			reader, err := os.OpenFile(output, os.O_RDWR, 0)
			require.NoError(t, err)
			defer reader.Close()
			writer, err := os.OpenFile(output, os.O_WRONLY, 0)
			require.NoError(t, err)
			defer writer.Close()
			if !c.ctrlC {
				require.NoError(t, reader.Close())
			}
			cmd, mark := onEndless(t, t.TempDir(), c.args...), "STARTED="+output
			cmd.Env, cmd.Stdout = append(cmd.Env, mark, "TMPDIR="+temporary), writer
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			require.NoError(t, cmd.Start())
			defer func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }() // for a test that fails
			if c.ctrlC {
				require.NoError(t, reader.SetReadDeadline(time.Now().Add(5*time.Minute)))
				_, err := bufio.NewReader(reader).ReadString('A')
				require.NoError(t, err)
				go func() { _, _ = io.Copy(io.Discard, reader) }()
				require.NoError(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
			}
			if err := cmd.Wait(); c.ctrlC {
				require.EqualError(t, err, "exit status 130")
			} else { // the pipe ends the go command, and sempath too if a word ran in time for a report
				require.Regexp(t, `^(exit status 141|signal: broken pipe)$`, err)
			}
			require.Eventually(t, func() bool { return len(processesWith(t, mark)) == 0 }, 20*time.Second, 10*time.Millisecond)
			left, err := filepath.Glob(temporary + "/sempath*")
			require.NoError(t, err)
			require.Empty(t, left)
		})
	}
}
