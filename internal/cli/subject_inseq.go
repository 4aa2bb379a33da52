package cli

import (
	"github.com/spf13/pflag"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/pga"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos/feasible"
)

func init() {
	addFrontEnd(frontEnd{
		noun: "an instruction sequence", spelling: ".pga", rank: 25, claims: oneFileWith(".pga"),
		setup: func(*pflag.FlagSet) opener { return openInstructions },
	})
}

func openInstructions(j *job, operands []string) (coverage.Subject, error) {
	subject, err := pga.Load(operands[0], feasible.Options{Alphabet: j.alphabet(lts.AllLabels), Solver: j.solver})
	if err != nil {
		return nil, err
	}
	return subject, nil
}
