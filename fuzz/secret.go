package fuzz

import "strings"

// secret is a text that no output of its case may hold.
type secret struct{ text, placeholder string }

type secrets []secret

const (
	// A secret is often printed in pieces: cut short, split by a diff, or with escapes in it.
	// A piece of this length is too long to occur by chance.
	minPiece = 12
	// A shorter secret may well be part of an ordinary word, so it is hidden only where it stands alone.
	minWithinWord = 8
	// A shorter text keeps nothing secret, and would be found in every message.
	minSecret = 4
)

// texts returns the secrets that are long enough to be any.
func (s secrets) texts() (texts []string) {
	for _, secret := range s {
		if len(secret.text) >= minSecret {
			texts = append(texts, secret.text)
		}
	}
	return texts
}

// hide replaces each secret in text, and each long piece of one, by its placeholder.
func (s secrets) hide(text string) string {
	if len(s) == 0 {
		return text
	}
	var hidden strings.Builder
	for i := 0; i < len(text); {
		length, placeholder := 0, ""
		for _, secret := range s {
			if n := secret.lengthAt(text, i); n > length {
				length, placeholder = n, secret.placeholder
			}
		}
		if length == 0 {
			length, placeholder = 1, text[i:i+1]
		}
		hidden.WriteString(placeholder)
		i += length
	}
	return hidden.String()
}

// lengthAt returns how many bytes of text, from i on, give the secret away.
func (s secret) lengthAt(text string, i int) int {
	end := i + min(len(s.text), minPiece)
	if len(s.text) < minSecret || text[i] == ' ' || end > len(text) || !strings.Contains(s.text, text[i:end]) {
		return 0
	}
	if len(s.text) < minWithinWord && (isAlphanumeric(text, i-1) || isAlphanumeric(text, end)) {
		return 0
	}
	for end < len(text) && strings.Contains(s.text, text[i:end+1]) {
		end++
	}
	return end - i
}

// isAlphanumeric reports whether text has an ASCII letter or digit at i.
func isAlphanumeric(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
