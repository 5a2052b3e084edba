//go:build integration

package main

import "testing"

// TestIntegration runs the scripts that are slow, or that need more than Go.
func TestIntegration(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/integration")
}
