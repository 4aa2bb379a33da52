// Package program makes an IR program a [coverage.Subject], whatever language it
// was lowered from. It runs tests on the VM, schedules the engines, lists paths
// and chains words into tests.
package program
