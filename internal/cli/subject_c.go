package cli

import (
	"go/token"
	"os"
	"path"
	"slices"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// allC claims C files and compilation databases.
func allC(operands []string) bool {
	return len(operands) > 0 && !slices.ContainsFunc(operands, func(name string) bool { return !c.IsSource(name) })
}

func setupC(f *pflag.FlagSet) opener {
	var opts c.Options
	var ints, volatile string
	f.StringArrayVarP(&opts.Defines, "define", "D", nil, "define a macro as `NAME[=VALUE]`; may be repeated")
	f.StringArrayVarP(&opts.Undefines, "undefine", "U", nil, "undefine the predefined macro `NAME`; may be repeated")
	f.StringArrayVarP(&opts.Includes, "include-dir", "I", nil, "look for headers in `DIR`; may be repeated")
	f.StringVar(&opts.Entry, "entry", "", "start runs at `FUNC`, whose parameters become inputs (default main)")
	f.StringSliceVar(&opts.Stubs, "stub", nil, "take as input the results of externals that match `PATTERN`, such as 'hal_*'; may be repeated")
	f.Var(choiceFlag(&opts.ABI, syntax.LP64, syntax.ILP32, syntax.ARM32, syntax.AVR), "abi", "lp64, ilp32, arm32 or avr: the target, with its types and macros (default lp64)")
	f.Var(choiceFlag(&volatile, "input", "memory"), "volatile", "input or memory: whether a volatile that the program defines keeps what is written (default input)")
	f.StringSliceVar(&opts.Interrupts, "interrupt", nil, "let `FUNC` run as an interrupt handler, between any two accesses to what it shares; may be repeated")
	f.StringSliceVar(&opts.Masks, "mask", nil, "take a call of `FUNC` to turn interrupts off; may be repeated")
	f.StringSliceVar(&opts.Unmasks, "unmask", nil, "take a call of `FUNC` to turn interrupts on; may be repeated")
	f.Var(choiceFlag(&ints, "machine", "unbounded"), "ints", "machine or unbounded: whether signed integers overflow (default machine)")
	return func(j *job, operands []string) (coverage.Subject, error) {
		opts.VolatileMemory, opts.Unbounded = volatile == "memory", ints == "unbounded"
		if err := j.checkC(opts); err != nil {
			return nil, err
		}
		code, err := c.Load(operands, opts)
		if err != nil {
			return nil, err
		}
		subject, err := c.NewSubject(code, j.programOptions(lts.Decisions))
		if err != nil {
			return nil, err
		}
		return subject, nil
	}
}

// interruptible returns the subject if it has interrupt handlers.
func (j *job) interruptible() coverage.Tracer {
	if subject, isC := j.subject.(*c.Subject); isC && subject.HasHandlers() {
		return subject
	}
	return nil
}

var macroDefinition = text.Pattern(`^[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?$`)

func (j *job) checkC(opts c.Options) error {
	for _, define := range opts.Defines {
		if !macroDefinition().MatchString(define) {
			return j.usageError("-D takes NAME or NAME=VALUE, and %q is neither", define)
		}
	}
	for _, name := range opts.Undefines {
		if !token.IsIdentifier(name) {
			return j.usageError("-U takes the name of a macro, and %q is none", name)
		}
	}
	for _, dir := range opts.Includes {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return j.usageError("-I takes a folder, and there is none at %q", dir)
		}
	}
	for _, pattern := range opts.Stubs {
		if _, err := path.Match(pattern, ""); err != nil {
			return j.usageError("--stub takes a name with *, ? or [a-z] in it, and %q is malformed", pattern)
		}
	}
	return nil
}
