package inputgen

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
)

const (
	// A field is added to each of the last maxRecords objects or elements, under up to maxKeys names.
	maxRecords = 4
	maxKeys    = 64
	// A number up to maxElements may be the length of a list.
	maxElements = 8
)

// planNumberFields is [Mutator.planFields] for a constant that zero was compared with, perhaps by < or >.
func (m *Mutator) planNumberFields(n int64, attempts *uint8) {
	beyond := fmt.Append(nil, n+int64(cmp.Compare(n, 0)))
	json := [][]byte{fmt.Append(nil, n), beyond}
	if 0 < n && n <= maxElements {
		for _, element := range []string{"{}", "null"} {
			json = append(json, fmt.Appendf(nil, "[%s%s]", element, strings.Repeat(","+element, int(n-1))))
		}
	}
	m.planFields(attempts, json[m.intn(2)], json...)
}

// planFields plans to add a field to a text in XML or JSON, with a value in that syntax. What a text lacks is decoded
// as zero, and when that is compared, there is nothing in the text to swap.
func (m *Mutator) planFields(attempts *uint8, xml []byte, json ...[]byte) {
	p := &m.compares.plan
	before := len(p.edits)
	if *attempts >= maxAttempts || before >= maxEdits {
		return
	}
	for i, in := range m.parent {
		add := func(at int, format string, pieces ...any) {
			p.edits = append(p.edits, edit{arg: i, from: at, to: at, with: fmt.Appendf(nil, format, pieces...)})
		}
		end, isXML := "}", bytes.HasPrefix(bytes.TrimSpace(in), []byte("<"))
		if isXML {
			end = "</"
		}
		for range maxRecords {
			at := bytes.LastIndex(in, []byte(end))
			if at < 0 || m.Signature[i].Width() > 0 {
				break
			}
			in = in[:at]
			comma := ","
			if bytes.HasSuffix(bytes.TrimSpace(in), []byte("{")) {
				comma = ""
			}
			for _, key := range m.someKeys() {
				if isXML {
					add(at, "<%s>%s</%[1]s>", key, xml)
					add(max(0, bytes.LastIndexByte(in, '>')), ` %s="%s"`, key, xml)
					continue
				}
				for _, value := range json {
					add(at, `%s"%s":%s`, comma, key, value)
				}
			}
		}
	}
	if len(p.edits) > before {
		*attempts++
	}
}

func (m *Mutator) someKeys() [][]byte {
	from := m.intn(max(0, len(m.Keys)-maxKeys) + 1)
	return m.Keys[from:min(len(m.Keys), from+maxKeys)]
}
