// Package rules holds the test that catches package short. It lives apart, so that short's own suite stays green.
package rules

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/window/short"
	"github.com/gnaw-fuzz/gnaw/examples/window/windowtest"
)

func TestShortWindow(t *testing.T) { windowtest.FollowsRules(t, short.Bookable) }
