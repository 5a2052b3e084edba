package target

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Withheld replaces the value of an argument in all that gnaw stores or shows.
const Withheld = "<withheld>"

const (
	// minWithheld is the length from which a value could be a secret. A shorter one, such as a level, is kept.
	minWithheld = 4
	// minSecret is the length from which a value is taken out of other texts too. A shorter one occurs there by chance.
	minSecret = 5
)

// Args are the arguments after --, which go to the test binary. Their values may be passwords, so their JSON form is
// that of [Args.Public].
type Args []string

// splitArg returns an argument's flag with its =, if it has either, and the value that may be a secret.
func splitArg(arg string) (flag, value string) {
	name, value, _ := strings.Cut(arg, "=")
	switch {
	case !strings.HasPrefix(arg, "-"):
		return "", arg
	case strings.HasPrefix(strings.TrimLeft(name, "-"), "test.") || value == "true" || value == "false":
		return arg, ""
	}
	return strings.TrimSuffix(arg, value), value
}

// Public returns the arguments with each value withheld, except short ones, booleans and those of package testing's flags.
func (a Args) Public() Args {
	public := slices.Clone(a)
	for i, arg := range a {
		if flag, value := splitArg(arg); len(value) >= minWithheld {
			public[i] = flag + Withheld
		}
	}
	return public
}

// MarshalJSON implements [json.Marshaler].
func (a Args) MarshalJSON() ([]byte, error) { return json.Marshal([]string(a.Public())) }

// Usable returns the arguments without those whose values have been withheld.
func (a Args) Usable() Args {
	var usable Args
	for i, arg := range a {
		takesNext := i+1 < len(a) && a[i+1] == Withheld && !strings.Contains(arg, "=")
		if !strings.HasSuffix(arg, Withheld) && !takesNext {
			usable = append(usable, arg)
		}
	}
	return usable
}

// Complete reports whether no value has been withheld.
func (a Args) Complete() bool { return len(a.Usable()) == len(a) }

// Secrets returns the values to keep out of other texts, the longest first. A URL's password is one by itself.
func (a Args) Secrets() []string {
	var secrets []string
	for _, arg := range a.Usable() {
		_, value := splitArg(arg)
		secrets = append(secrets, value)
		if u, err := url.Parse(value); err == nil {
			password, _ := u.User.Password()
			secrets = append(secrets, password)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return slices.DeleteFunc(secrets, func(s string) bool { return len(s) < minSecret })
}

// Redact returns a text from the test binary with the secrets withheld.
func (a Args) Redact(text string) string {
	for _, secret := range a.Secrets() {
		text = strings.ReplaceAll(text, secret, Withheld)
	}
	return text
}
