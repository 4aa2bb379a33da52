//go:build linux

package proctree

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Each script starts a process that writes its pid once it is ready for the signal.
func TestNothingIsLeft(t *testing.T) {
	for name, c := range map[string]struct {
		script, lastWords string
		grace             time.Duration
	}{
		"a grandchild with no environment": {`env -i sh -c 'echo $$; exec sleep 600'; :`, "", time.Minute},
		"an orphan":                        {`(setsid sh -c 'sleep 0.1; echo $$; exec sleep 600' &); sleep 600`, "", time.Minute},
		"one that ignores the signal":      {`sh -c 'trap "" TERM; echo $$; exec sleep 600'; :`, "", time.Second},
		"one that shuts down in order":     {`sh -c 'trap "sleep 0.2; echo bye; exit" TERM; echo $$; while :; do sleep 0.1; done'; :`, "bye\n", time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, w, err := os.Pipe()
			require.NoError(t, err)
			defer r.Close()
			cmd := exec.Command("sh", "-c", c.script)
			cmd.Stdout = w
			ctx, cancel := context.WithCancel(t.Context())
			var pid int
			go func() {
				_, _ = fmt.Fscanln(r, &pid) // a failure leaves it 0
				cancel()
			}()
			err = run(ctx, cmd, c.grace)
			require.True(t, EndedBy(err, syscall.SIGTERM), err)
			status, err := Status(err)
			require.NoError(t, err)
			require.Equal(t, 143, status)
			require.NotZero(t, pid)
			require.False(t, slices.ContainsFunc(processes(""), func(p process) bool { return p.pid == pid }))
			require.NoError(t, w.Close())
			said, err := io.ReadAll(r)
			require.NoError(t, err)
			require.Equal(t, c.lastWords, string(said))
		})
	}
}
