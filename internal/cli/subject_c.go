package cli

import (
	"os"
	"path"
	"regexp"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/lts"
)

func setupC(f *pflag.FlagSet) opener {
	var opts c.Options
	var abi, ints string
	f.StringArrayVarP(&opts.Defines, "define", "D", nil, "define a macro as `NAME[=VALUE]`; may be repeated")
	f.StringArrayVarP(&opts.Includes, "include-dir", "I", nil, "look for headers in `DIR`; may be repeated")
	f.StringVar(&opts.Entry, "entry", "", "start runs at `FUNC`, whose parameters become inputs (default main)")
	f.StringSliceVar(&opts.Stubs, "stub", nil, "take as input the results of externals that match `PATTERN`, such as 'hal_*'; may be repeated")
	f.Var(choiceFlag(&abi, "lp64", "ilp32"), "abi", "lp64 or ilp32: whether long has 64 bits or 32 (default lp64)")
	f.Var(choiceFlag(&ints, "machine", "unbounded"), "ints", "machine or unbounded: whether signed integers overflow (default machine)")
	return func(j *job, operands []string) (coverage.Subject, error) {
		opts.ILP32, opts.Unbounded = abi == "ilp32", ints == "unbounded"
		if err := j.checkC(opts); err != nil {
			return nil, err
		}
		code, err := c.Load(operands[0], opts)
		if err != nil {
			return nil, err
		}
		return c.NewSubject(code, j.programOptions(lts.Decisions))
	}
}

var macroDefinition = regexp.MustCompile(`^[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?$`)

func (j *job) checkC(opts c.Options) error {
	for _, define := range opts.Defines {
		if !macroDefinition.MatchString(define) {
			return j.usageError("-D takes NAME or NAME=VALUE, and %q is neither", define)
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
