// Package generate compares generated suites with one witness a word.
//
//	go test -run '^$' -bench . -benchtime 1x ./bench/generate [-corpus DIR]
package generate

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

// size adds up suites, and the witnesses of their words.
type size struct {
	words, unknown, tests, events, witnessEvents int
	afterAnalysis                                time.Duration
}

// timedSubject notes when the analysis ends, and so when generating starts.
type timedSubject struct {
	*program.Subject
	decided time.Time
}

func (s *timedSubject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	s.Subject.Decide(ctx, ledger)
	s.decided = time.Now()
}

func (z *size) add(b *testing.B, p *ir.Program, alphabet lts.Alphabet, k int) {
	s, err := program.New(p, program.Options{Alphabet: alphabet, Solver: program.None})
	require.NoError(b, err)
	timed := &timedSubject{Subject: s}
	g, err := coverage.Generate(b.Context(), timed, nil, coverage.Options{K: k, Timeout: 2 * time.Minute})
	require.NoError(b, err)
	z.afterAnalysis += time.Since(timed.decided)
	z.unknown += len(g.Left)
	z.words, z.tests = z.words+g.Gained, z.tests+len(g.Tests)
	for _, test := range g.Tests {
		z.events += test.NumEvents()
	}
	for e := range g.Report.Words(k) {
		if e.Status == coverage.Missing {
			z.witnessEvents += e.Witness.NumEvents()
		}
	}
}

func measure(b *testing.B, fill func(*size)) {
	var z size
	for b.Loop() {
		z = size{}
		fill(&z)
	}
	b.ReportMetric(z.afterAnalysis.Seconds(), "s-generating")
	b.ReportMetric(float64(z.words), "words")
	b.ReportMetric(float64(z.unknown), "unknown")
	b.ReportMetric(float64(z.tests), "tests")
	b.ReportMetric(float64(z.events), "events")
	b.ReportMetric(float64(z.witnessEvents), "witness-events")
	b.ReportMetric(float64(z.events)/float64(z.witnessEvents), "ratio")
}

// BenchmarkRERS takes Problems 01 to 06 at k=8.
func BenchmarkRERS(b *testing.B) {
	for problem := 1; problem <= 6; problem++ {
		b.Run(fmt.Sprintf("Problem%02d", problem), func(b *testing.B) {
			lowered, err := c.Load(harness.RERS(b, fmt.Sprintf("%02d", problem))[:1], c.Options{})
			require.NoError(b, err)
			measure(b, func(z *size) { z.add(b, lowered.Program, lts.Decisions, 8) })
		})
	}
}
