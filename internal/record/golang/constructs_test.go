package golang_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/kwords"
)

// In the fixtures, /*a*/ names the keyword that follows it, and comments say
// what must be found of the function that those names are in:
//
//	// ran: a.T a.F ε | a.T      its calls; the words must be exactly theirs
//	// infeasible: a.T b.F       minimal infeasible words
//	// open: a.T b.F             words that did not run, and have no proof
var (
	marker = regexp.MustCompile(`/\*(\w+)\*/ ?`)
	claim  = regexp.MustCompile(`^\s*// (ran|infeasible|open): (.*)`)
)

// checkClaims holds a report against those comments. A name refers to the next marker that has it.
func checkClaims(t *testing.T, r *coverage.Report, files map[string]string) {
	ran, claims := covered(r), 0
	infeasible := map[int][]string{}
	for e := range r.Words(r.K) {
		if unit := r.Graph.Info(e.Word[0]).Unit; e.Status == coverage.Infeasible {
			infeasible[unit] = append(infeasible[unit], r.Graph.Format(e.Word))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		lines := strings.Split(files[name], "\n")
		for i, line := range lines {
			found := claim.FindStringSubmatch(line)
			if found == nil {
				continue
			}
			claims++
			where := fmt.Sprintf("%s:%d: %s", name, i+1, line)
			var words []kwords.Word
			for spelled := range strings.SplitSeq(found[2], "|") {
				var w kwords.Word
				for label := range strings.FieldsSeq(spelled) {
					if site, outcome, ok := strings.Cut(label, "."); ok {
						label = name + ":" + findMarker(lines, i, site) + "." + outcome
					}
					l, ok := r.Graph.Lookup(label)
					require.True(t, ok, "%s: there is no label %s", where, label)
					w = append(w, l)
				}
				words = append(words, w)
			}
			unit := r.Graph.Info(words[0][0]).Unit
			var fitting []string
			for _, w := range words {
				if len(w) <= r.K {
					fitting = append(fitting, r.Graph.Format(w))
					e, _ := r.Lookup(w)
					assert.True(t, found[1] != "open" || e.Status == coverage.Unknown, where)
				}
			}
			switch found[1] {
			case "ran":
				assert.Equal(t, wordsOf(r, unit, words), ran[unit], where)
			case "infeasible":
				assert.Subset(t, infeasible[unit], fitting, where)
			}
		}
	}
	require.NotZero(t, claims)
}

func findMarker(lines []string, from int, name string) string {
	for i := from; i < len(lines); i++ {
		for _, at := range marker.FindAllStringSubmatchIndex(lines[i], -1) {
			if lines[i][at[2]:at[3]] == name {
				return fmt.Sprintf("%d:%d", i+1, at[1]+1)
			}
		}
	}
	return "nowhere"
}

func TestConstructs(t *testing.T) {
	t.Parallel()
	files := fixture(t, "constructs.txtar")
	files["crlf.go"] = "\ufeff" + strings.ReplaceAll(strings.TrimSpace(files["crlf.go"]), "\n", "\r\n")
	m := newModule(t, files)
	want := m.plain("run", "-tags=chosen", ".")
	// One k for each form of the window: none, one register and two.
	for _, opts := range []gocmd.Options{{K: 1}, {K: 3}, {K: 8, Check: true}} {
		assert.Equal(t, want, m.record(opts, "run", "-tags=chosen", "."))
		r := m.report()
		checkClaims(t, r, files)
		assert.Contains(t, r.Subject.Notes, "not instrumented, as generated: generated.go")
		assert.Contains(t, r.Subject.Notes, "not instrumented, as go:embed takes their text: quine.go")
		assert.Contains(t, r.Subject.Notes, "not instrumented, having no body in Go: main.nanotime")
	}
}

func TestProofs(t *testing.T) {
	t.Parallel()
	files := fixture(t, "proofs.txtar")
	m := newModule(t, files)
	m.record(gocmd.Options{K: 3, Check: true}, "run", ".")
	checkClaims(t, m.report(), files)
}

func TestHandlers(t *testing.T) {
	t.Parallel()
	files := fixture(t, "handlers.txtar")
	m := newModule(t, files)
	for _, k := range []int{3, 7} {
		assert.Equal(t, "done\n", m.record(gocmd.Options{K: k, Handlers: []string{"main.(*Door).byFlag"}, Check: k == 7}, "run", "."))
		r := m.report()
		checkClaims(t, r, files)
		assert.Contains(t, r.Subject.Notes[len(r.Subject.Notes)-1], "//sempath:handler: main.(*Door).unmarked")
	}
}

func TestEvents(t *testing.T) {
	t.Parallel()
	files := fixture(t, "events.txtar")
	m := newModule(t, files)
	for _, k := range []int{1, 2, 6} {
		assert.Equal(t, "done\n", m.record(gocmd.Options{K: k, Check: k == 6}, "run", "."))
		r := m.report()
		checkClaims(t, r, files)
		assert.Empty(t, r.Subject.Notes)
	}
}
