package window

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/examples/window/windowtest"
)

func TestRules(t *testing.T) { windowtest.FollowsRules(t, Bookable) }
