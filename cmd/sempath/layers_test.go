package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "github.com/sempath/sempath/"

// layers lists the packages from the top down. A package may import those in
// later rows, and those in its own. A folder stands for all below it that has
// no entry of its own. docs/architecture.md draws the five groups.
var layers = [][]string{
	// Commands
	{"cmd/sempath"},
	{"internal/cli"},

	// Reports and criteria
	{"internal/report/html", "internal/report/ci"},
	{"internal/criteria"},
	{"internal/report/native"},
	{"internal/report/baseline"},
	{"internal/report/render"},
	{"viz"},

	// Subjects
	{"internal/record/golang"},
	{"internal/record"},
	{"internal/lang/c", "internal/lang/pga", "internal/lang/fsm"},
	{"sos/feasible"},
	{"sos"},
	{"internal/engine/enginetest", "internal/ir/irtest/randprog"},
	{"internal/lang/while"},
	{"internal/program"},

	// The IR and its engines
	{"internal/engine"},
	{"internal/ir/irtest/oracle"},
	{"internal/vm"},
	{"internal/ir"},

	// Foundations, which know no language
	{"internal/rank"},
	{"coverage"},
	{"internal/suite", "internal/eventlog"},
	{"internal/graphviz", "internal/changes"},
	{"internal/cycles", "kwords"},
	{"internal/text", "internal/safefile", "internal/proctree"},
	{"lts"},
	{"internal/arith", "internal/setcover"},
	{"internal/bfs", "internal/limit", "internal/pqueue"},
}

func TestImportsRunDownward(t *testing.T) {
	rows := map[string]int{}
	for row, packages := range layers {
		for _, pkg := range packages {
			require.DirExists(t, "../../"+pkg)
			rows[pkg] = row
		}
	}
	rowOf := func(pkg string) int {
		for folder := pkg; folder != ""; folder = folder[:max(0, strings.LastIndex(folder, "/"))] {
			if row, listed := rows[folder]; listed {
				return row
			}
		}
		t.Fatalf("%s has no row in the table of layers", pkg)
		return 0
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	require.NoError(t, err)
	checked := 0
	for line := range strings.Lines(string(listing)) {
		imports := strings.Fields(line)
		importer := strings.TrimPrefix(imports[0], module)
		if strings.HasPrefix(importer, "bench") || strings.HasPrefix(importer, "examples") {
			continue
		}
		for _, imported := range imports[1:] {
			if imported, ours := strings.CutPrefix(imported, module); ours {
				require.GreaterOrEqual(t, rowOf(imported), rowOf(importer), "%s imports %s", importer, imported)
				checked++
			}
		}
	}
	require.Greater(t, checked, 50)
}
