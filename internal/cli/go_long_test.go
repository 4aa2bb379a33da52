//go:build long

package cli_test

import "testing"

// These compile the runtimes of other systems.
func TestLongGoScripts(t *testing.T) { runGoScripts(t, "testdata/go/long") }
