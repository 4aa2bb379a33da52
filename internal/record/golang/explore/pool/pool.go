// Package pool runs workers as processes, and replaces them when they die or stall.
package pool

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
)

// Limits by the real clock. Ticks end nearly every endless trial long before, so these can allow for a busy machine.
const (
	startLimit = 2 * time.Minute
	stallLimit = 3 * time.Second
)

// Binary is a test binary with a worker in it.
type Binary struct {
	Path string // in a temporary folder, which takes the workers' files too
	Dir  string // in which it runs
}

// Worker is a process of a Binary, started when it is first needed. It serves one goroutine.
type Worker struct {
	// StallLimit is how long a trial may take by the real clock.
	StallLimit time.Duration
	// TestFlags choose the package's tests that a Late worker runs before it serves.
	TestFlags []string

	binary Binary
	start  trial.Start
	seed   int
	known  []trial.Known // all that it has been told, for its successor

	cmd      *exec.Cmd
	stdin    io.Closer
	stdout   io.Reader
	requests *gob.Encoder
	replies  *gob.Decoder
	marks    *os.File
}

// Outcome is what came of a trial. If the worker died of a mutant, Flipped is its outcome, and else -1.
type Outcome struct {
	trial.Outcome
	Flipped int
}

// StartError is all that a process said that ended before it could serve.
type StartError string

func (e StartError) Error() string {
	said := strings.TrimSpace(string(e))
	if why := cmp.Or(lastWords().FindString(said), said[strings.LastIndexByte(said, '\n')+1:]); why != "" {
		return "its test binary ends as it starts: " + why
	}
	return "its test binary ends as it starts"
}

// Worker returns a worker. What a process leaves to chance as it starts depends on seed, a small number.
func (b Binary) Worker(start trial.Start, seed int) *Worker {
	return &Worker{StallLimit: stallLimit, binary: b, start: start, seed: seed}
}

func (w *Worker) launch(ctx context.Context) (err error) {
	args := slices.Repeat([]string{"-"}, 1+w.seed)
	env := []string{trial.Variable + "=" + string(w.start), "GOTRACEBACK=single", "GODEBUG=" + strings.TrimPrefix(os.Getenv("GODEBUG")+",asynctimerchan=0", ",")}
	if w.start == trial.Late {
		args, env = nil, append(env, "GOMAXPROCS=4", trial.Flags+"="+strings.Join(w.TestFlags, "\n"))
	} else {
		env = append(env, "GOMAXPROCS=1")
	}
	if w.marks, err = os.CreateTemp(filepath.Dir(w.binary.Path), "marks-"); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, w.binary.Path, args...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.SysProcAttr = w.binary.Dir, append(os.Environ(), env...), w.marks, diesWithParent()
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		w.dropMarks()
		return fmt.Errorf("a worker did not start: %w", err)
	}
	w.cmd, w.stdin, w.stdout = cmd, stdin, stdout
	defer time.AfterFunc(startLimit, func() { _ = cmd.Process.Kill() }).Stop()
	replies := bufio.NewReaderSize(stdout, 1<<16)
	var said strings.Builder // by init functions and TestMain
	for !strings.HasSuffix(said.String(), trial.Greeting) {
		line, err := replies.ReadString('\n')
		if said.WriteString(line); err != nil {
			said.Write(w.reap())
			return cmp.Or(ctx.Err(), error(StartError(said.String())))
		}
	}
	w.requests, w.replies = gob.NewEncoder(stdin), gob.NewDecoder(replies)
	return nil
}

// Do has the worker answer a request. A trial that kills it ends as Died or TimedOut, and another worker does the rest.
func (w *Worker) Do(ctx context.Context, request trial.Request) (outcomes []Outcome, err error) {
	w.known = append(w.known, request.Known...)
	for done := 0; len(request.Trials) > 0; {
		if w.cmd == nil {
			if err := w.launch(ctx); err != nil {
				return nil, err
			}
			request.Known = w.known
		}
		some, last := w.exchange(&request)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, o := range some {
			o.Trial += done
			if request.Mode != trial.First || o.End < trial.Died || request.Like != nil && o.Resembles(request.Like) {
				outcomes = append(outcomes, o)
			}
		}
		if request.Mode == trial.First && len(outcomes) > 0 {
			break
		}
		done, request.Trials = done+last+1, request.Trials[last+1:]
	}
	return outcomes, nil
}

// exchange sends a request, and returns the outcomes and the index of the last trial that was tried.
func (w *Worker) exchange(request *trial.Request) (outcomes []Outcome, last int) {
	from := w.marked()
	stalled, stop := w.watch(w.StallLimit * time.Duration(min(max(request.Patience, 1), 4)))
	defer stop()
	for err := w.requests.Encode(request); err == nil; {
		o := Outcome{Flipped: -1}
		if err = w.replies.Decode(&o.Outcome); err != nil {
			break
		}
		if last = len(request.Trials) - 1; !o.Final {
			outcomes, last = append(outcomes, o), o.Trial
		}
		if o.Tired {
			w.Close()
		}
		if o.Tired || o.Final {
			return outcomes, last
		}
	}
	said := w.reap()
	death := postMortem(string(said[min(from, int64(len(said))):]))
	if stalled.Load() {
		death.End = trial.TimedOut
	}
	death.Trial = min(death.Trial, len(request.Trials)-1)
	// It may have died between trials, of a goroutine that one left behind.
	outcomes = slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Trial == death.Trial })
	return append(outcomes, death), death.Trial
}

// marked returns how much the worker has written to its standard error.
func (w *Worker) marked() int64 {
	info, err := w.marks.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

// watch ends the worker if it starts no trial for some time.
func (w *Worker) watch(limit time.Duration) (stalled *atomic.Bool, stop func()) {
	stalled = new(atomic.Bool)
	done, process, marks, size := make(chan struct{}), w.cmd.Process, w.marks, w.marked()
	go func() {
		const looks = 4 // in each limit
		for idle := 1; ; idle++ {
			select {
			case <-done:
				return
			case <-time.After(limit / looks):
			}
			switch info, err := marks.Stat(); {
			case err == nil && info.Size() != size && !stalled.Load():
				size, idle = info.Size(), 0
			case idle%looks != 0:
			case stalled.Swap(true) || process.Signal(syscall.SIGQUIT) != nil: // which prints its stack
				_ = process.Kill()
			}
		}
	}()
	return stalled, func() { close(done) }
}

// reap ends the process, and returns its standard error.
func (w *Worker) reap() []byte {
	_ = w.cmd.Process.Kill() // it may have ended
	_ = w.cmd.Wait()
	said, _ := os.ReadFile(w.marks.Name())
	w.cmd = nil
	w.dropMarks()
	return said
}

func (w *Worker) dropMarks() {
	_ = w.marks.Close()
	_ = os.Remove(w.marks.Name())
}

// Close ends the process, if there is one. The worker may be used again.
func (w *Worker) Close() {
	if w.cmd != nil {
		_ = w.marks.Truncate(0)
		w.reap()
	}
}

// Finish lets the process end by itself, and reports whether it was content.
func (w *Worker) Finish() bool {
	if w.cmd == nil {
		return true
	}
	_ = w.stdin.Close()
	process := w.cmd.Process
	defer time.AfterFunc(10*stallLimit, func() { _ = process.Kill() }).Stop()
	go func(r io.Reader) { _, _ = io.Copy(io.Discard, r) }(w.stdout)
	state, err := process.Wait()
	w.Close()
	return err == nil && state.Success()
}
