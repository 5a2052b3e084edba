// Package dns unpacks and packs DNS messages with miekg/dns.
package dns

import "github.com/miekg/dns"

// Run feeds one input to the library.
func Run(data []byte) {
	var m dns.Msg
	if m.Unpack(data) == nil {
		_, _ = m.Pack()
	}
}
