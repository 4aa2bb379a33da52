package cli

import (
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/pga"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

func openInstructions(j *job, operands []string) (coverage.Subject, error) {
	subject, err := pga.Load(operands[0], program.Options{Alphabet: j.alphabet(lts.AllLabels), Solver: j.solver})
	if err != nil {
		return nil, err
	}
	return subject, nil
}
