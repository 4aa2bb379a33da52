package golang_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
)

// uncovered spells each word that is still to be covered by its source.
func uncovered(r *coverage.Report, function string) (words []string) {
	for e := range r.Words(r.K) {
		if e.Status != coverage.Covered && strings.Contains(r.Graph.Units()[r.Graph.Info(e.Word[0]).Unit].Name, function) {
			words = append(words, r.Graph.Info(e.Word[0]).Text+", "+r.Graph.Info(e.Word[1]).Text)
		}
	}
	return words
}

// TestExampleServer holds the demonstration in docs/go.md to its word.
func TestExampleServer(t *testing.T) {
	t.Parallel()
	m := newModule(t, nil)
	require.NoError(t, os.CopyFS(m.dir, os.DirFS("../../../examples/cart")))
	assert.Contains(t, m.plain("test", "-cover", "-vet=off"), "coverage: 100.0% of statements")
	m.record(gocmd.Options{K: 2}, "test")
	const twoCoupons = `case "coupon", case "coupon"`
	assert.Equal(t, []string{twoCoupons}, uncovered(m.report(), ""))

	m.record(gocmd.Options{K: 2}, "build", "-ldflags=-w", "-o", "cart.exe")
	server := exec.CommandContext(t.Context(), m.path("cart.exe"), "-port", "0")
	log, err := server.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	line, err := bufio.NewReader(log).ReadString('\n')
	require.NoError(t, err)
	_, address, _ := strings.Cut(strings.TrimSpace(line), "listening on ")
	post := func(path string) string {
		response, err := http.Post(address+path, "", nil)
		require.NoError(t, err)
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(reply)
	}

	// Two customers' coupons are not one customer's two.
	for _, path := range []string{"/ann/add", "/bob/coupon", "/ann/coupon"} {
		post(path)
	}
	live := uncovered(m.report(), "handle")
	assert.Len(t, live, 8)
	assert.Contains(t, live, twoCoupons)

	assert.Equal(t, "due 0\n", post("/ann/coupon"), "the bug")
	require.NoError(t, server.Process.Kill())
	require.Error(t, server.Wait())
	killed := uncovered(m.report(), "handle")
	assert.Len(t, killed, 7)
	assert.NotContains(t, killed, twoCoupons)
}
