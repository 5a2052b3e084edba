package search

import (
	"slices"
	"strings"

	"github.com/gnaw-fuzz/gnaw/internal/worker/trace"
)

// secretPiece is the length from which a part of a secret gives it away.
const secretPiece = 8

// forgetSecrets drops from the last log the comparisons that would copy a secret into an input, and so into the corpus.
func (s *Search) forgetSecrets() {
	secrets := s.secrets
	if s.Secrets != nil {
		s.edges.Uncounted(func() { secrets = slices.Concat(secrets, s.Secrets()) })
	}
	if len(secrets) == 0 {
		return
	}
	s.edges.Uncounted(func() {
		s.log.Texts = slices.DeleteFunc(s.log.Texts, func(c trace.TextCompare) bool {
			a, b := c.Operands()
			return slices.ContainsFunc(secrets, func(secret string) bool { return reveals(string(a), secret) || reveals(string(b), secret) })
		})
	})
}

func reveals(text, secret string) bool {
	n := min(len(secret), secretPiece)
	for i := range len(text) - n + 1 {
		if strings.Contains(secret, text[i:i+n]) {
			return true
		}
	}
	return false
}
