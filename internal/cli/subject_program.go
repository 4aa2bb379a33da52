package cli

import (
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/pga"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program/concurrent"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

func openWhile(j *job, operands []string) (coverage.Subject, error) {
	parsed, err := sos.ParseFile(operands[0])
	if err != nil {
		return nil, err
	}
	opts := j.programOptions(lts.AllLabels)
	opts.Trace = parsed.Trace
	return concurrent.Open((*while.Lowered)(parsed), opts)
}

func openInstructions(j *job, operands []string) (coverage.Subject, error) {
	return pga.Load(operands[0], j.programOptions(lts.AllLabels))
}
