package explore_test

import (
	"flag"
	"go/format"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record/golang/explore"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
)

var long = flag.Bool("long", false, "also run the tests that explore a package a further time")

func TestGeneratedInputStaysInTheProcess(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	precious := filepath.Join(outside, "precious")
	require.NoError(t, os.WriteFile(precious, []byte("as it was"), 0o666))
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer listener.Close()
	m := unpack(t, "guard.txtar", ".", "DIR", outside, "ADDRESS", listener.Addr().String())
	_, report := m.explore(explore.Options{Budget: 1500, Excluded: func(_, _, function string) bool { return function == "risky.Excluded" }})

	entries, err := os.ReadDir(outside)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	content, err := os.ReadFile(precious)
	require.NoError(t, err)
	assert.Equal(t, "as it was", string(content))
	require.NoError(t, listener.SetDeadline(time.Now().Add(50*time.Millisecond)))
	_, err = listener.Accept()
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
	assert.NoFileExists(t, filepath.Join(m.dir, explore.SuiteFile))

	notes := strings.Join(report.Subject.Notes, "\n")
	for _, stopped := range []string{
		"Parse (os.WriteFile)", "ByValue (os.WriteFile)", "Recovering (os.WriteFile)", "InGoroutine (os.WriteFile)", "Remove (os.Remove)",
		"Read (os.ReadFile)", "ToOpenFile (fmt.Fprintln)", "Raw (syscall.Mkdir)", "Spawn (os/exec.", "Send (net.Dial)", "Getenv (os.Getenv)",
		"Setenv (os.Setenv)", "Quit (os.Exit)", "Fatal (log.Fatal)", "ViaIgnored (example.com/risky.Ignored)", "ViaDependency (example.com/risky/store.Drop)",
		"Excluded, risky.Ignored",
	} {
		assert.Contains(t, notes, "risky."+stopped)
	}
	assert.Empty(t, report.Subject.Crashes)
	var witnessed []string
	for e := range report.Level(1) {
		if e.Status == coverage.Missing {
			witnessed = append(witnessed, report.Graph.Units()[report.Graph.Info(e.Word[0]).Unit].Name)
		}
	}
	assert.ElementsMatch(t, []string{"risky.Parse", "risky.Print"}, witnessed)
}

var shop = explore.Options{Budget: 30_000, Write: true}

func TestExploring(t *testing.T) {
	t.Parallel()
	m := unpack(t, "shop.txtar", ".")
	result, report := m.explore(shop)
	suite := m.suite()
	assert.Equal(t, shop.Budget, result.Tried)

	t.Run("every kind of argument is made", func(t *testing.T) {
		m.T = t
		m.assertReached(report)
		assert.Contains(t, strings.Join(report.Subject.Notes, "\n"), "which later tests would see: shop.SetVerbose")
	})

	t.Run("the score counts the user's tests alone", func(t *testing.T) {
		assert.Equal(t, 3, report.Counts(1).Covered) // one each in TrapCurrency, hidden and, as the package starts, TrapFirstKey
	})

	t.Run("each crash is reported once, and no misuse", func(t *testing.T) {
		m.T = t
		marks, crashes := m.marks("crash"), report.Subject.Crashes
		assert.Len(t, crashes, len(marks), "%v", crashes)
		for _, mark := range marks {
			assert.True(t, slices.ContainsFunc(crashes, func(c coverage.Crash) bool {
				return c.At.File == mark.file && mark.line <= c.At.Line && c.At.Line <= mark.line+2 && strings.HasPrefix(c.What, mark.what)
			}), "no crash at %v", mark)
		}
		at := slices.IndexFunc(crashes, func(c coverage.Crash) bool { return strings.Contains(c.What, "mutex") })
		require.GreaterOrEqual(t, at, 0)
		assert.Equal(t, []string{"till := shop.NewTill()", "till.Open(true)", "till.Open(false)"}, crashes[at].Witness.GoBody())
	})

	t.Run("the suite is plain and steady", func(t *testing.T) {
		formatted, err := format.Source([]byte(suite))
		require.NoError(t, err)
		assert.Equal(t, suite, string(formatted))
		assert.Empty(t, regexp.MustCompile(`want.*Trap.*|.*the wording.*|.*recover\(\)\).*`).FindAllString(suite, -1))
		assert.Contains(t, suite, "wantEqual(t, shop.Bulk(144), true)", "the boundary")
		assert.Contains(t, suite, "wantEqual(t, shop.Wrap(), shop.Wrapped{Inner: shop.Line{}})")
		output, err := m.goCommand("test", "-vet=all", "-count=50", "-shuffle=on")
		assert.NoError(t, err, output)
	})

	t.Run("a witness runs its words", func(t *testing.T) {
		fresh := unpack(t, "shop.txtar", ".")
		words := slices.DeleteFunc(slices.Collect(report.Words(3)), func(e coverage.Entry) bool { return e.Status != coverage.Missing })
		longest := slices.MaxFunc(words, func(a, b coverage.Entry) int { return len(a.Witness.Go) - len(b.Witness.Go) })
		fresh.write("witness_test.go", longest.Witness.Go)
		dir := t.TempDir()
		outcome, err := gocmd.Run(t.Context(), gocmd.Options{K: 3, Dir: dir}, "test", []string{"-C", fresh.dir, "-run", longest.Witness.Name})
		require.NoError(t, err)
		require.Zero(t, outcome.Status, longest.Witness.Go)
		e, _ := fresh.report(dir).Lookup(longest.Word)
		assert.Equal(t, coverage.Covered, e.Status, longest.Witness.Go)
	})

	if !*long {
		return
	}
	t.Run("a seed gives one result", func(t *testing.T) {
		again := unpack(t, "shop.txtar", ".")
		_, second := again.explore(shop)
		assert.Equal(t, suite, again.suite())
		assert.Equal(t, report.Subject.Crashes, second.Subject.Crashes)
		assert.Equal(t, slices.Collect(report.Words(3)), slices.Collect(second.Words(3)))
	})
}
