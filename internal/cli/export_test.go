package cli

import (
	"time"

	"github.com/sempath/sempath/internal/limit"
)

// Commands names the rows of the table of commands.
var Commands = commandNames(commands)

// StopTheWatchdogsClock leaves --timeout to bound only the analyses.
func StopTheWatchdogsClock() {
	watch = func(_ time.Duration, memory int64, expire func(limit.Resource)) *limit.Watchdog {
		return limit.Watch(0, memory, expire)
	}
}
