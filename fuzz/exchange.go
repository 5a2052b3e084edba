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
func (s *story) addExchange(request any, describe func() (request, reply string)) {
	if s.observing {
		return
	}
	text := literal.Of(request, s.home).Text
	for i, d := range slices.Backward(s.draws) {
		if !d.sent && d.value.Text == text {
			s.draws[i].sent = true
			break
		}
	}
	s.exchanges = append(s.exchanges, exchange{len(s.draws), describe})
	if s.onExchange != nil {
		s.onExchange()
	}
}

// withExchanges is named, with each request and reply after the draw or step that led to it.
// A draw or step that holds nothing but requests gives its name to the first of them instead.
func (s *story) withExchanges() []property.Draw {
	var draws []property.Draw
	rest, told := s.exchanges, 0
	addRequests := func(name string) {
		for ; len(rest) > 0 && rest[0].after <= told; rest, name = rest[1:], "request" {
			request, reply := rest[0].describe()
			if draws = append(draws, property.Draw{Name: name, Value: request}); reply != "" {
				draws = append(draws, property.Draw{Name: "reply", Value: reply})
			}
		}
	}
	addRequests("request")
	named := s.named()
	for i, group := range s.groups() {
		told += len(group)
		switch sends := len(rest) > 0 && rest[0].after <= told; {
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
func onlyRequests(group []told) bool {
	if group[0].step {
		group = group[1:]
	}
	return len(group) > 0 && !slices.ContainsFunc(group, func(d told) bool { return !d.sent })
}
