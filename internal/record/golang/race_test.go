//go:build long

package golang_test

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record/golang/gocmd"
)

func needsCgo(t *testing.T) {
	out, _ := exec.Command("go", "env", "CGO_ENABLED").Output()
	if strings.TrimSpace(string(out)) != "1" {
		t.Skip("needs cgo")
	}
}

// This compiles the standard library again, for the race detector.
func TestLongRaceDetectorAndCgo(t *testing.T) {
	t.Parallel()
	needsCgo(t)
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("needs the race detector")
	}
	files := fixture(t, "race.txtar")
	m := newModule(t, files)
	m.record(gocmd.Options{K: 3}, "build", "-race", "-gcflags=std="+unoptimised, "-ldflags=-w", "-o", "race.exe", ".")
	out, err := exec.Command(m.path("race.exe")).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, "done\n", string(out))
	checkClaims(t, m.report(), files)

	// The probe's own atomics must not order goroutines, and so hide the user's race.
	out, err = exec.Command(m.path("race.exe"), "racy").CombinedOutput()
	require.Error(t, err)
	assert.Equal(t, 1, strings.Count(string(out), "DATA RACE"), "%s", out)
}
