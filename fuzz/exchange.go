package fuzz

import (
	"slices"

	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/property/literal"
)

// exchange is a request that an extension has sent, and its reply.
type exchange struct {
	after    int // the number of draws and steps before it
	describe func() (request, reply string)
}

// addExchange leaves out those of a machine's Observe, which would bury the steps.
func (l *drawLog) addExchange(request any, describe func() (request, reply string)) {
	if l.observing {
		return
	}
	text := literal.Of(request, l.testPkg).Text
	for i, d := range slices.Backward(l.draws) {
		if !d.sent && d.value.Text == text {
			l.draws[i].sent = true
			break
		}
	}
	l.exchanges = append(l.exchanges, exchange{len(l.draws), describe})
	if l.onExchange != nil {
		l.onExchange()
	}
}

// withExchanges is named, with each request and reply after the draw or step that led to it.
// A draw or step that holds nothing but requests gives its name to the first of them instead.
func (l *drawLog) withExchanges() []property.Draw {
	var draws []property.Draw
	rest, done := l.exchanges, 0
	addRequests := func(name string) {
		for ; len(rest) > 0 && rest[0].after <= done; rest, name = rest[1:], "request" {
			request, reply := rest[0].describe()
			if draws = append(draws, property.Draw{Name: name, Value: request}); reply != "" {
				draws = append(draws, property.Draw{Name: "reply", Value: reply})
			}
		}
	}
	addRequests("request")
	named := l.named()
	for i, group := range l.groups() {
		done += len(group)
		switch sends := len(rest) > 0 && rest[0].after <= done; {
		case sends && onlyRequests(group):
			addRequests(named[i].Name)
		case !group[0].sent:
			draws = append(draws, named[i])
			addRequests("request")
		}
	}
	return draws
}

// onlyRequests reports whether a draw, or each argument of a step that has some, was sent as a request.
func onlyRequests(group []loggedDraw) bool {
	if group[0].step {
		group = group[1:]
	}
	return len(group) > 0 && !slices.ContainsFunc(group, func(d loggedDraw) bool { return !d.sent })
}
