package cli

import (
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

func openWhile(j *job, operands []string) (coverage.Subject, error) {
	program, err := sos.ParseFile(operands[0])
	if err != nil {
		return nil, err
	}
	return j.programSubject((*while.Lowered)(program).IR(), program.Trace, lts.AllLabels)
}
