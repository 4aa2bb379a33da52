package harness

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// bench/run sets TPDB, since a flag would have to be known to every package.
var corpus = flag.String("corpus", os.Getenv("TPDB"), "the `folder` of a copy of the repository TermCOMP/TPDB")

// RERS matches the RERS 2012 problems whose number a pattern matches.
func RERS(tb testing.TB, number string) []string {
	return Public(tb, "C/SV-COMP_Mixed_Categories/Problem"+number+"_*.c")
}

// Public lists the files of the public corpus that match, and skips if the user has named no copy of it.
func Public(tb testing.TB, pattern string) []string {
	if *corpus == "" {
		tb.Skip("name the folder of a copy of TermCOMP/TPDB with -corpus")
	}
	files, err := filepath.Glob(filepath.Join(*corpus, pattern))
	require.NoError(tb, err)
	require.NotEmpty(tb, files, "%s holds no %s", *corpus, pattern)
	return files
}
