package draft

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/eventlog"
)

func draftOf(t *testing.T, k int, runs [][]string) *Model {
	log := "run,event\n"
	for id, run := range runs {
		for _, event := range run {
			log += fmt.Sprintf("%d,%s\n", id, event)
		}
	}
	tally := eventlog.NewTally(k)
	require.NoError(t, tally.Add(t.Context(), []string{"-"}, eventlog.Options{Stdin: strings.NewReader(log), Run: []string{"run"}}))
	m, err := New(tally)
	require.NoError(t, err)
	return m
}

func (m *Model) sequences(from, length int, before string, into map[string]bool) {
	if length == 0 {
		into[before] = true
		return
	}
	for _, a := range m.states[from] {
		m.sequences(a.to, length-1, before+a.event, into)
	}
}

func TestADraftAllowsTheRunsAndOnlyTheirWords(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		k, runs, logged := 1+random.IntN(4), make([][]string, 1+random.IntN(5)), map[string]bool{}
		for i := range runs {
			for n := 1 + random.IntN(12); len(runs[i]) < n; {
				if runs[i] = append(runs[i], string(rune('a'+random.IntN(4)))); len(runs[i]) >= k {
					logged[strings.Join(runs[i][len(runs[i])-k:], "")] = true
				}
			}
		}
		m, allowed := draftOf(t, k, runs), map[string]bool{}
		for state := range m.states {
			m.sequences(state, k, "", allowed)
		}
		require.Equal(t, logged, allowed, "seed %d", seed)
		for _, run := range runs {
			state := 0
			for _, event := range run {
				i := slices.IndexFunc(m.states[state], func(a arrow) bool { return a.event == event })
				require.GreaterOrEqual(t, i, 0, "seed %d", seed)
				state = m.states[state][i].to
			}
		}
	}
}

func TestStatesWithOneFutureAreJoinedAndNamed(t *testing.T) {
	var written strings.Builder
	m := draftOf(t, 2, [][]string{{"log in", "READ", "quit"}, {"log in", "write", "READ", "write", "write", "quit"}, {"log in", "quit"}, {"log in", "READ", "READ"}})
	require.NoError(t, m.WriteMermaid(&written))
	_, body, _ := strings.Cut(written.String(), "whole\n")
	require.Equal(t, `  [*] --> Start

  %% seen: log in 4
  Start --> AfterLogIn: log in

  %% seen: READ 4; quit 3; write 3; 1 run stopped here
  AfterLogIn --> AfterLogIn: READ
  AfterLogIn --> Finished: quit
  AfterLogIn --> AfterLogIn: write

  Finished --> [*]
`, body)
}

func TestAnEventThatNoModelCanNameIsRefused(t *testing.T) {
	tally := eventlog.NewTally(2)
	require.NoError(t, tally.Add(t.Context(), []string{"-"}, eventlog.Options{Stdin: strings.NewReader("open\ncaf\xe9\n")}))
	_, err := New(tally)
	require.ErrorContains(t, err, `standard input:2: the event "caf\xe9" is not UTF-8`)
}
