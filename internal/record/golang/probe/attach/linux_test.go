//go:build linux

package attach

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAMappedFileHasNoHoles(t *testing.T) {
	const size = 1 << 20
	f, err := os.Create(filepath.Join(t.TempDir(), "sparse"))
	require.NoError(t, err)
	defer f.Close()
	if syscall.Fallocate(int(f.Fd()), 0, 0, 1) != nil {
		t.Skip("needs a file system that can reserve room")
	}
	require.NoError(t, f.Truncate(size))
	_, err = mapFile(f.Name(), size)
	require.NoError(t, err)
	var stat syscall.Stat_t
	require.NoError(t, syscall.Stat(f.Name(), &stat))
	require.GreaterOrEqual(t, stat.Blocks*512, int64(size))
}
