package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/limit"
	"github.com/sempath/sempath/internal/safefile"
)

// limits are a command's --timeout and --memory.
type limits struct {
	*coverage.Options // takes their values, and the deadline
	watchdog          *limit.Watchdog
}

// declareLimits adds the flags, which dispatch then enforces.
func (inv *invocation) declareLimits(opts *coverage.Options) {
	inv.limits.Options = opts
	inv.flags.Var(durationFlag(&opts.Timeout), "timeout", "the time for analysis; if given, the whole command ends within twice this (default 30s)")
	inv.flags.Var(sizeFlag(&opts.Memory), "memory", "the memory for analysis; the whole command takes at most twice this (default 2GiB)")
}

// watch is replaced in the tests that a slow machine must not fail.
var watch = limit.Watch

// withinLimits runs a command under a watchdog, if it has declared the limits.
// Time is bounded only if the user says so, since tests and logs may be of any
// length, and never for a command that goes on until Ctrl-C.
func (inv *invocation) withinLimits(command func() error) error {
	l := &inv.limits
	if l.Options == nil {
		return command()
	}
	var timeout time.Duration
	if l.Timeout > 0 && !inv.isSet("follow") && !inv.isSet("watch") {
		timeout, l.Deadline = l.Timeout, limit.Deadline(l.Timeout)
	}
	ends := *inv // a command may change its invocation meanwhile
	l.watchdog = watch(timeout, cmp.Or(l.Memory, coverage.DefaultMemory), ends.expire)
	defer l.watchdog.Stop()
	return command()
}

func (inv *invocation) isSet(flag string) bool {
	set, _ := inv.flags.GetBool(flag) // false if the command has no such flag
	return set
}

// expire ends the process, since what overran may be anywhere, even in a library that takes no context.
func (inv *invocation) expire(r limit.Resource) {
	value := cmp.Or(inv.flags.Lookup(string(r)).Value.String(), "2GiB")
	inv.notify("--%s %s is too little, so %s stopped with no result (%s); give a greater --%[1]s",
		r, value, inv.name, cmp.Or(inv.progress.last(), "reading its input"))
	safefile.Abandon()
	os.Exit(int(exitBadInput))
}

// analysis returns the context for one analysis that the command runs itself.
func (l limits) analysis(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := cmp.Or(l.Timeout, coverage.DefaultTimeout)
	return limit.Analysis(ctx, timeout, l.Deadline)
}

// layout returns the context for Graphviz, which must not outlive the command.
func (l limits) layout(ctx context.Context) (context.Context, context.CancelFunc) {
	if l.Options == nil || l.Deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, l.Deadline.Add(l.Timeout/4))
}
