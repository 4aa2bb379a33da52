package mealy

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// stopReply is the reply of every transition to Stop.
const stopReply = 9

func randomMachine(r *rand.Rand, states, events int) Machine {
	m := Machine{Start: []Transition{{}}, States: make([][]Transition, states)}
	for s := range m.States {
		for e := range events {
			tr := Transition{e, r.IntN(2), r.IntN(states)}
			if r.IntN(12) == 0 {
				tr.Reply, tr.To = stopReply, Stop
			}
			m.States[s] = append(m.States[s], tr)
		}
	}
	return m
}

// talk returns the dialogue on a word, as far as the machine has transitions for it.
func talk(m Machine, word []int) (dialogue []Step) {
	row := m.Start
	for _, event := range slices.Concat([]int{0}, word) {
		i := slices.IndexFunc(row, func(tr Transition) bool { return tr.Event == event })
		if i < 0 {
			break
		}
		if dialogue = append(dialogue, Step{event, row[i].Reply, row[i].To == Stop}); row[i].To == Stop {
			break
		}
		row = m.States[row[i].To]
	}
	return dialogue
}

func randomDialogues(r *rand.Rand, m Machine, count, length int) (dialogues [][]Step) {
	for range count {
		word := make([]int, r.IntN(length+1))
		for i := range word {
			word[i] = r.IntN(len(m.States[0]))
		}
		dialogues = append(dialogues, talk(m, word))
	}
	return dialogues
}

func gives(m Machine, dialogues [][]Step) bool {
	return !slices.ContainsFunc(dialogues, func(d []Step) bool {
		var word []int
		for _, step := range d[1:] {
			word = append(word, step.Event)
		}
		return !slices.Equal(d, talk(m, word))
	})
}

func learn(t *testing.T, p Problem) Machine {
	t.Helper()
	m, err := Learn(t.Context(), p)
	require.NoError(t, err)
	return m
}

func TestTheMachineGivesEveryDialogueInAnyOrder(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		dialogues := randomDialogues(r, randomMachine(r, 1+r.IntN(8), 1+r.IntN(4)), 1+r.IntN(12), 15)
		m := learn(t, Problem{Dialogues: dialogues, Effort: 20_000})
		require.True(t, gives(m, dialogues), "seed %d", seed)
		slices.Reverse(dialogues)
		require.Equal(t, m, learn(t, Problem{Dialogues: dialogues, Effort: 20_000}), "seed %d", seed)
	}
}

// someMachineGives tries every table of targets over two events. The replies follow from it.
func someMachineGives(states int, dialogues [][]Step) bool {
	targets := make([]int, 2*states)
	fits := func() bool {
		replies := slices.Repeat([]int{-1}, len(targets))
		for _, d := range dialogues {
			state := 0
			for _, step := range d[1:] {
				cell := 2*state + step.Event
				if replies[cell] >= 0 && replies[cell] != step.Reply {
					return false
				}
				replies[cell], state = step.Reply, targets[cell]
			}
		}
		return true
	}
	var fill func(cell int) bool
	fill = func(cell int) bool {
		if cell == len(targets) {
			return fits()
		}
		for targets[cell] = 0; targets[cell] < states; targets[cell]++ {
			if fill(cell + 1) {
				return true
			}
		}
		return false
	}
	return states > 0 && fill(0)
}

func TestNoMachineHasFewerStates(t *testing.T) {
	improved := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		dialogues := randomDialogues(r, randomMachine(r, 2+r.IntN(3), 2), 6, 10)
		m := learn(t, Problem{Dialogues: dialogues})
		require.True(t, m.Fewest, "seed %d", seed)
		require.True(t, someMachineGives(len(m.States), dialogues), "seed %d", seed)
		require.False(t, someMachineGives(len(m.States)-1, dialogues), "seed %d", seed)
		if greedy := learn(t, Problem{Dialogues: dialogues, Effort: 1}); len(greedy.States) > len(m.States) {
			assert.False(t, greedy.Fewest)
			improved++
		}
	}
	assert.Greater(t, improved, 10, "the first merge that fits is not always the best")
}

// separate returns a shortest word on which two states reply differently.
func separate(a, b Machine, x, y int) (word []int, found bool) {
	type pair struct{ x, y int }
	words := map[pair][]int{{x, y}: nil}
	for queue := []pair{{x, y}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for e, left := range a.States[at.x] {
			word := append(slices.Clone(words[at]), e)
			if len(b.States[at.y]) != len(a.States[at.x]) || b.States[at.y][e].Reply != left.Reply {
				return word, true
			}
			next := pair{left.To, b.States[at.y][e].To}
			if _, seen := words[next]; !seen && left.To != Stop {
				words[next], queue = word, append(queue, next)
			}
		}
	}
	return nil, false
}

// characteristic takes each transition by a shortest way, and then tells its target from every other state.
func characteristic(m Machine) (dialogues [][]Step) {
	access := map[int][]int{0: nil}
	try := func(word []int, state int) {
		dialogues = append(dialogues, talk(m, word))
		for other := 0; other < len(m.States) && state != Stop; other++ {
			if rest, found := separate(m, m, state, other); found {
				dialogues = append(dialogues, talk(m, slices.Concat(word, rest)))
			}
		}
	}
	try(nil, 0)
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for _, tr := range m.States[queue[0]] {
			word := append(slices.Clone(access[queue[0]]), tr.Event)
			try(word, tr.To)
			if _, seen := access[tr.To]; !seen && tr.To != Stop {
				access[tr.To], queue = word, append(queue, tr.To)
			}
		}
	}
	return dialogues
}

func TestACharacteristicSampleGivesBackTheMachine(t *testing.T) {
	largest := 0
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		want := randomMachine(r, 1+r.IntN(25), 2+r.IntN(3))
		dialogues := slices.Concat(characteristic(want), randomDialogues(r, want, r.IntN(5), 30))
		got := learn(t, Problem{Dialogues: dialogues, Effort: 100_000})
		word, differ := separate(want, got, 0, 0)
		require.False(t, differ, "seed %d: %v", seed, word)
		require.LessOrEqual(t, len(got.States), len(want.States))
		largest = max(largest, len(got.States))
	}
	assert.GreaterOrEqual(t, largest, 20)
}

func TestLimitsAreErrors(t *testing.T) {
	dialogues := [][]Step{make([]Step, 100)}
	_, err := Learn(t.Context(), Problem{Dialogues: dialogues, Memory: 1000})
	require.ErrorIs(t, err, ErrMemory)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Learn(ctx, Problem{Dialogues: dialogues})
	require.ErrorIs(t, err, context.Canceled)
}
