package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/fsm/diagram"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// frontEnd is one kind of subject.
type frontEnd struct {
	noun     string // "a While program"
	spelling string // ".while"
	// claims reports whether the operands, of which there may be none, name such a subject.
	claims func(operands []string) bool
	// grows marks a subject that a running program adds to, and so can be watched.
	grows bool
	// setup declares the flags that only this kind has, and returns how to
	// open a subject once they are parsed.
	setup func(flags *pflag.FlagSet) opener
}

type opener func(j *job, operands []string) (coverage.Subject, error)

// frontEnds is in the order of the help. The first to claim the operands gets them.
var frontEnds = []frontEnd{
	{noun: "a While program", spelling: ".while", claims: oneFileWith(".while"), setup: noFlags(openWhile)},
	{noun: "a C program", spelling: ".c files, or compile_commands.json", claims: allC, setup: setupC},
	{noun: "an instruction sequence", spelling: ".pga", claims: oneFileWith(".pga"), setup: noFlags(openInstructions)},
	{noun: "a state machine", spelling: ".mmd, .puml, .dot, .scxml, .aut, .md", claims: oneFileWith(diagram.Extensions()...), setup: setupModel},
	{noun: "a Go program's recordings", spelling: "folders that `sempath go` wrote", claims: allFolders, grows: true, setup: setupRecordings},
}

func noFlags(open opener) func(*pflag.FlagSet) opener {
	return func(*pflag.FlagSet) opener { return open }
}

// claimant returns the index of the front end that takes the operands, or -1.
func claimant(operands []string) int {
	return slices.IndexFunc(frontEnds, func(f frontEnd) bool { return f.claims(operands) })
}

// oneFileWith claims a single operand with one of the extensions.
func oneFileWith(extensions ...string) func([]string) bool {
	return func(operands []string) bool {
		return len(operands) == 1 && slices.Contains(extensions, strings.ToLower(filepath.Ext(operands[0])))
	}
}

// declareFrontEnds adds the flags of every kind of subject.
func (j *job) declareFrontEnds() {
	for _, f := range frontEnds {
		own := newFlagSet(f.noun)
		j.openers = append(j.openers, f.setup(own))
		own.VisitAll(func(flag *pflag.Flag) {
			flag.Annotations = map[string][]string{subjectAnnotation: {f.noun}}
			j.flags.AddFlag(flag)
		})
	}
}

func (j *job) openSubject(operands []string) (coverage.Subject, error) {
	i := claimant(operands)
	if i < 0 {
		return nil, j.unclaimed(operands)
	}
	var misplaced error
	j.flags.Visit(func(flag *pflag.Flag) {
		if noun := subjectOf(flag); noun != "" && noun != frontEnds[i].noun {
			misplaced = j.usageError("--%s is for %s, and this is %s", flag.Name, noun, frontEnds[i].noun)
		}
	})
	if misplaced != nil {
		return nil, misplaced
	}
	return j.openers[i](j, operands)
}

func (j *job) unclaimed(operands []string) error {
	if len(operands) == 0 {
		return j.usageError("%s needs a subject", j.name)
	}
	if _, err := os.Stat(operands[0]); err != nil {
		return text.FileError(operands[0], err)
	}
	if len(operands) > 1 {
		return j.usageError("%s takes one subject, and %q is a second; give tests with -t '...' or -s FILE", j.name, operands[1])
	}
	var kinds []string
	for _, f := range frontEnds {
		kinds = append(kinds, f.noun+" ("+f.spelling+")")
	}
	return lts.Pos{File: operands[0]}.Errorf("its name does not say what it is; a subject is %s", strings.Join(kinds, ", or "))
}
