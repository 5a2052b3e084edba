package fuzz

import (
	"testing"

	"github.com/gnaw-fuzz/gnaw/internal/property"
	"github.com/gnaw-fuzz/gnaw/internal/property/choice"
)

// serve answers the gnaw command's request, which is in the file at path.
func (c *check) serve(f *testing.F, path string) {
	request, err := property.ReadRequest(path)
	if err != nil {
		failAt(f, c.site, "fuzz: "+err.Error())
	}
	answer := func(tb testing.TB, reply property.Reply) {
		if err := request.Answer(reply); err != nil {
			failAt(tb, c.site, "fuzz: "+err.Error())
		}
	}
	if len(request.Survey) > 0 {
		if c.bubble {
			request.Survey = nil // No bubble can be made here.
		}
		answer(f, c.survey(f, request.Survey))
		f.SkipNow()
	}
	c.shrinkTime = request.Shrink
	addStarters(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		c.examine(t, data, func(reply property.Reply) { answer(t, reply) })
	})
}

// examine describes and shrinks the case in data. It answers after each step, since the next may be fatal.
func (c *check) examine(tb testing.TB, data []byte, answer func(property.Reply)) {
	t := &T{tb: tb, site: c.site, drawLog: &drawLog{testPkg: c.testPkg}}
	t.drawLog.onDraw = func() {
		// Each answer repeats all draws, so a long case gets them less often.
		const often = 256
		if n := len(t.drawLog.draws); n < often || n%often == 0 {
			answer(t.drawLog.reply(data))
		}
	}
	t.drawLog.onExchange = t.drawLog.onDraw
	t.drawLog.onDraw()
	t.source.Decode(data)
	if t.run(c.property); t.failure == nil && t.concurrent && c.shrinkTime > 0 {
		t = c.rerunWithDrawLog(tb, t.source.Case().Choices, 0)
	}

	reply := t.drawLog.reply(choice.Encode(t.source.Case().Choices))
	reply.Failed, reply.Discarded = t.failure != nil, t.failure == nil && t.discarded != nil
	if reply.Failed && c.shrinkTime > 0 {
		answer(reply)
		original := reply
		shrunk, _ := c.shrink(t, func(better choice.Case) {
			reply = c.rerunWithDrawLog(tb, better.Choices, 0).drawLog.reply(choice.Encode(better.Choices))
			reply.Failed = true
			answer(reply)
		})
		if shrunk == nil {
			reply = original
		} else {
			t = shrunk
		}
	}
	reply.Done = true
	if answer(reply); reply.Failed {
		c.fail(t, "the case failed:\n"+t.drawLog.String())
	}
}

// survey counts the labels of the inputs that pass.
func (c *check) survey(tb testing.TB, inputs [][]byte) property.Reply {
	t := &T{tb: tb, stats: newStats()}
	for _, data := range inputs {
		t.source.Decode(data)
		if t.run(c.property); t.failure == nil && t.discarded == nil {
			t.stats.keep()
		}
		t.stats.forget()
	}
	reply := property.Reply{Done: true, Cases: t.stats.cases, Labels: map[string]int{}}
	for _, class := range t.stats.labelled() {
		reply.Labels[class.title()] = class.cases
	}
	for _, e := range t.stats.expected.unmet() {
		reply.Labels["warning: "+e.String()] = t.stats.cases
		if e.Share == 0 { // A corpus is no fair sample of the cases, so a share of it says little.
			reply.Warnings = append(reply.Warnings, e.String())
		}
	}
	return reply
}
