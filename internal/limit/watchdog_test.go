package limit

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// pager takes a minute over each write.
type pager struct{}

func (pager) Write(p []byte) (int, error) {
	time.Sleep(time.Minute)
	return len(p), nil
}

func TestTheWatchdogExpiresWithinTwiceTheTimeLessThatOfWriting(t *testing.T) {
	for _, c := range []struct{ timeout, least, most time.Duration }{
		{time.Millisecond, 3 * time.Second, 3100 * time.Millisecond},
		{10 * time.Second, 15 * time.Second, 20 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			start, expired := time.Now(), make(chan Resource, 1)
			w := Watch(c.timeout, longest, func(r Resource) { expired <- r })
			_, err := io.WriteString(w.Untimed(pager{}), "a result")
			require.NoError(t, err)
			require.Equal(t, Time, <-expired)
			require.WithinRange(t, time.Now().Add(-time.Minute), start.Add(c.least), start.Add(c.most))
			time.Sleep(interval)
		})
	}
}

func TestAnalysesLeaveTimeForLaterOnesAndForTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const timeout = 10 * time.Second
		start, deadline := time.Now(), Deadline(timeout)
		for range 5 {
			share := Share(timeout, deadline)
			require.True(t, 0 < share && share <= timeout, share)
			time.Sleep(share)
		}
		require.LessOrEqual(t, time.Since(start), timeout*3/2)
	})
}

func TestOvertimeIsShortAfterAnInterrupt(t *testing.T) {
	for interrupt, want := range map[time.Duration]time.Duration{time.Second: 3 * time.Second, time.Hour: 70 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer time.AfterFunc(interrupt, cancel).Stop()
			start := time.Now()
			later, stop := Overtime(ctx, 10*time.Second)
			defer stop()
			<-later.Done()
			require.Equal(t, want, time.Since(start))
		})
	}
}
