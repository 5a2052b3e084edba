package ci

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/gnaw-fuzz/gnaw/internal/toolchain"
)

// A Source is where CI gets gnaw: a git repository at some ref, or a directory of the user's own repository.
type Source struct {
	URL, Ref string
	Dir      string // from the repository's root, with slashes
}

var (
	refName = regexp.MustCompile(`^\w[\w./+-]*$`)
	// onlyUser matches what stands before the @ of a URL that has a user and no ref.
	onlyUser = regexp.MustCompile(`^\w+://[^/]*$`)
	// password matches a URL whose secret would be committed with the files.
	password = regexp.MustCompile(`^\w+://[^/@]*:[^/@]*@`)
)

// ParseSource reads URL@REF, or the path of a copy of gnaw inside the repository at root.
func ParseSource(text, root string) (Source, error) {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return Source{}, errors.New("--source holds a control character")
	}
	if _, err := os.Stat(filepath.Join(text, "cmd", "gnaw")); err == nil && text != "" {
		abs, err := filepath.Abs(text)
		if err != nil {
			return Source{}, err
		}
		dir, inside := toolchain.Inside(root, abs)
		if !inside {
			return Source{}, fmt.Errorf("CI cannot reach %s, which lies outside the repository: give --source as URL@REF", text)
		}
		return Source{Dir: dir}, nil
	}
	at := strings.LastIndexByte(text, '@')
	switch {
	case at < 1 || !refName.MatchString(text[at+1:]) || onlyUser.MatchString(text[:at]):
		return Source{}, errors.New("say where CI gets gnaw with --source: URL@REF for a git repository and its tag, " +
			"branch or commit, or the path of a copy inside this repository")
	case password.MatchString(text):
		return Source{}, errors.New("--source holds a password, which would be committed: let git get it from CI's secrets")
	}
	return Source{URL: text[:at], Ref: text[at+1:]}, nil
}
