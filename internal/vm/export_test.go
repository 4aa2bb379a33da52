package vm

import "testing"

// SetMinChain lets a test find chains in small programs.
func SetMinChain(t *testing.T, decisions int) {
	usual := minChain
	minChain = decisions
	t.Cleanup(func() { minChain = usual })
}

// Chains counts the chains of decisions that m looks up.
func (m *Machine) Chains() int { return len(m.chains) }
