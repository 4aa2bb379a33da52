package cli

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record/golang/explore"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const defaultExploreTime = 10 * time.Second

// exploring is what sempath go has for the verb explore alone.
type exploring struct {
	explore.Options
	seed     int64
	excludes []string
}

var exploreFlags = []string{"timeout", "memory", "budget", "seed", "write", "exclude"}

func addExploreFlags(f *pflag.FlagSet) *exploring {
	e := &exploring{}
	f.Var(durationFlag(&e.Timeout), "timeout", "explore: search each package for this long (default 10s, or with --budget no limit)")
	f.Var(sizeFlag(&e.Memory), "memory", "explore: the memory for the search, whose processes take at most twice this (default 2GiB)")
	f.Var(wholeFlag(&e.Budget, 1, math.MaxInt32), "budget", "explore: try this many tests on each package, so that the result is the same each time")
	f.Var(wholeFlag(&e.seed, 0, math.MaxInt64), "seed", "explore: the seed of the search (default 0)")
	f.BoolVar(&e.Write, "write", false, "explore: add the tests that are kept to each package's "+explore.SuiteFile)
	f.StringArrayVar(&e.excludes, "exclude", nil, "explore: never call the functions, files or packages that match `PATTERN`, such as '*.Drop*'; may be repeated")
	return e
}

// parse takes sempath's own flags from after the verb explore too. Those with one dash are the go command's, but for -k.
func (e *exploring) parse(inv *invocation, operands []string) (rest []string, err error) {
	if operands[0] != "explore" {
		if at := slices.IndexFunc(exploreFlags, inv.flags.Changed); at >= 0 {
			return nil, inv.usageError("--%s is for the verb explore, not %s", exploreFlags[at], operands[0])
		}
		return operands, nil
	}
	var own []string
	for i := 0; i < len(operands); i++ {
		name, _, hasValue := strings.Cut(operands[i], "=")
		flag := inv.flags.Lookup(strings.TrimPrefix(name, "--"))
		if name == "-k" {
			flag = inv.flags.ShorthandLookup("k")
		}
		if flag == nil || !strings.HasPrefix(name, "-") || name == "--help" {
			rest = append(rest, operands[i])
			continue
		}
		if own = append(own, operands[i]); !hasValue && flag.NoOptDefVal == "" && i+1 < len(operands) {
			i++
			own = append(own, operands[i])
		}
	}
	if err := inv.flags.ParseAll(own, setOnce(inv.flags)); err != nil {
		return nil, inv.usageError("%v", err)
	}
	return rest, nil
}

func (e *exploring) run(inv *invocation, opts gocmd.Options, args []string) error {
	if e.Timeout == 0 && e.Budget == 0 {
		e.Timeout = defaultExploreTime
	}
	if e.Memory = cmp.Or(e.Memory, coverage.DefaultMemory); e.Memory < explore.LeastMemory {
		return inv.usageError("--memory %s is too little for one worker; give at least %dMiB", inv.flags.Lookup("memory").Value, explore.LeastMemory>>20)
	}
	e.Seed, e.Progress = uint64(e.seed), inv.progress.show
	var matchers []func(lts.LabelInfo, lts.Unit) bool
	for _, pattern := range e.excludes {
		matchers = append(matchers, labelMatcher(pattern))
	}
	e.Excluded = func(pkg, file, function string) bool {
		return slices.ContainsFunc(matchers, func(matches func(lts.LabelInfo, lts.Unit) bool) bool {
			return matches(lts.LabelInfo{Pos: lts.Pos{File: file}}, lts.Unit{Name: function, Group: pkg})
		})
	}
	e.Done = func(r explore.Result) {
		inv.progress.clear()
		switch {
		case r.Skipped != "":
			inv.notify("%s is not explored: %s", r.Package, r.Skipped)
		case e.Write && r.Written > 0:
			inv.notify("%s: tried %s, and added %s to %s", r.Package, text.Count(r.Tried, "test"), text.Number(r.Written), explore.SuiteFile)
		case e.Write:
			inv.notify("%s: tried %s, and had none to add to %s", r.Package, text.Count(r.Tried, "test"), explore.SuiteFile)
		default:
			inv.notify("%s: tried %s", r.Package, text.Count(r.Tried, "test"))
		}
	}
	outcome, err := explore.Run(inv.ctx, opts, e.Options, args)
	if inv.progress.clear(); err != nil {
		return err
	}
	inv.keepsStatus = outcome.Terminated
	if outcome.Ran && !opts.Quiet {
		if err := inv.reportAfterGo(opts, outcome, e.excludes); err != nil {
			inv.notify("no report: %v", err)
		}
	}
	return exitStatus(outcome.Status)
}
