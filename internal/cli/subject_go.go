package cli

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/lts"
)

func allFolders(operands []string) bool {
	return len(operands) > 0 && !slices.ContainsFunc(operands, func(name string) bool {
		info, err := os.Stat(name)
		if err != nil {
			return name == operands[0] // a later one is then reported as missing
		}
		return !info.IsDir()
	})
}

func setupRecordings(f *pflag.FlagSet) opener {
	only := f.StringArray("func", nil, "keep only the functions whose names, such as main.(*Door).handle, match `REGEXP`; may be repeated")
	return func(j *job, dirs []string) (coverage.Subject, error) {
		if j.alphabet(lts.Decisions) != lts.Decisions {
			return nil, j.usageError("Go is recorded by its decisions alone; drop --labels")
		}
		pattern, err := anyFunction(*only)
		if err != nil {
			return nil, j.usageError("--func takes a regular expression: %v", err)
		}
		s, err := j.openRecordings(dirs, pattern)
		if err != nil {
			return nil, err
		}
		recorded := s.Describe().RecordedK
		if j.opts.K = cmp.Or(j.opts.K, recorded); j.opts.K > recorded {
			return nil, lts.Pos{File: s.Describe().Name}.Errorf("these words were recorded at k=%d; ask for no more, or record again with sempath go -k", recorded)
		}
		return s, nil
	}
}

// anyFunction joins patterns for the names of functions. It returns nil if all match.
func anyFunction(patterns []string) (*regexp.Regexp, error) {
	if len(patterns) == 0 || slices.Contains(patterns, "") {
		return nil, nil
	}
	var alternatives []string
	for _, expr := range patterns {
		pattern, err := flow.Pattern(expr)
		if err != nil || len(patterns) == 1 {
			return pattern, err
		}
		alternatives = append(alternatives, "(?:"+pattern.String()+")")
	}
	return regexp.Compile(strings.Join(alternatives, "|"))
}

func (inv *invocation) openRecordings(dirs []string, only *regexp.Regexp) (*record.Subject, error) {
	s, err := golang.Open(dirs, only)
	if err != nil {
		return nil, err
	}
	for _, warning := range s.Warnings {
		inv.notify("%v", warning)
	}
	return s, nil
}
