package fuzz_test

import (
	"encoding/csv"
	"math"
	"math/big"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gnaw-fuzz/gnaw/fuzz"
)

// domain requires that every value of g is valid, and that each wanted sort turns up in 1,000 cases.
func domain[V any](t *testing.T, g fuzz.Gen[V], valid func(V) bool, wanted ...func(V) bool) {
	t.Helper()
	values, r := drawn(g, fuzz.Cases(1000))
	r.want(t, false)
	for _, v := range values {
		if !valid(v) {
			t.Fatalf("generated %#v", v)
		}
	}
	for i, want := range wanted {
		if !slices.ContainsFunc(values, want) {
			t.Errorf("no value is of wanted sort %d", i)
		}
	}
}

func is[V comparable](want V) func(V) bool { return func(v V) bool { return v == want } }

func anything[V any](V) bool { return true }

func between[V int | uint64 | float32 | float64 | time.Duration](lo, hi V) func(V) bool {
	return func(v V) bool { return lo <= v && v <= hi }
}

func TestNumbers(t *testing.T) {
	domain(t, fuzz.Int(-1e9, int(2e9)), between(-1e9, int(2e9)), is(int(-1e9)), is(int(2e9)), is(0), is(-1), between(1e9, int(1.9e9)))
	domain(t, fuzz.Int[uint64](1<<63-5, math.MaxUint64), between[uint64](1<<63-5, math.MaxUint64), is[uint64](math.MaxUint64))
	domain(t, fuzz.AnyInt[int16](), anything, is[int16](math.MinInt16), is[int16](math.MaxInt16))
	domain(t, fuzz.Float(0.1, 0.7), between(0.1, 0.7), is(0.1), is(0.7), between(0.3, 0.4))
	domain(t, fuzz.Float[float32](-1, 1e30), between[float32](-1, 1e30), is[float32](0))
	domain(t, fuzz.AnyFloat[float64](), anything, math.IsNaN, is(math.Inf(1)), is(math.Inf(-1)),
		func(f float64) bool { return f == 0 && math.Signbit(f) })
	domain(t, fuzz.Duration(-time.Minute, time.Hour), between(-time.Minute, time.Hour), is(-time.Minute), is(time.Hour))
}

func TestTimes(t *testing.T) {
	zone := time.FixedZone("PET", -5*3600)
	lo, hi := time.Date(1600, 1, 1, 0, 0, 0, 7, zone), time.Date(2600, 1, 1, 0, 0, 0, 9, time.UTC)
	domain(t, fuzz.Time(lo, hi), func(v time.Time) bool { return !v.Before(lo) && !v.After(hi) && v.Location() == zone }, lo.Equal, hi.Equal)
}

func TestTexts(t *testing.T) {
	runes := func(n int) func(string) bool { return func(s string) bool { return utf8.RuneCountInString(s) == n } }
	domain(t, fuzz.String(2, 40), regexp.MustCompile(`^(?s).{2,40}$`).MatchString, runes(2), runes(40),
		func(s string) bool { return strings.ContainsRune(s, 0) }, regexp.MustCompile(`[\x{10000}-\x{10ffff}]`).MatchString)
	domain(t, fuzz.String(0, math.MaxInt), utf8.ValidString, is(""))
	domain(t, fuzz.Rune(), utf8.ValidRune, is('a'))
	domain(t, fuzz.Bytes(1, 9), func(b []byte) bool { return between(1, 9)(len(b)) && cap(b) == len(b) },
		func(b []byte) bool { return !utf8.Valid(b) })
	for _, pattern := range []string{
		`^\d{1,2}-\d{1,2}$`, `(?i)straße|k+`, `(a|bc*)+x?`, `[^a-z]{3,}\pL.`, `\b\w*\b`, `(?s).*`, `a|[^\x00-\x{10ffff}]`, ``, `((a*)*)*`,
	} {
		domain(t, fuzz.Matching(pattern), regexp.MustCompile(`^(?:`+pattern+`)$`).MatchString)
	}
}

func TestCollections(t *testing.T) {
	domain(t, fuzz.Distinct(fuzz.Int(0, 20), 15, 40), func(s []int) bool { return len(s) >= 15 && distinct(s) == len(s) },
		func(s []int) bool { return len(s) == 21 })
	domain(t, fuzz.MapOf(fuzz.String(0, 3), fuzz.Bool(), 2, 5), func(m map[string]bool) bool { return between(2, 5)(len(m)) })
	domain(t, fuzz.Pointer(fuzz.AnyInt[int]()), anything, is[*int](nil), func(p *int) bool { return p != nil })
	depths := fuzz.Recursive(5, fuzz.OneOf(0), func(smaller fuzz.Gen[int]) fuzz.Gen[int] {
		return fuzz.Map(fuzz.Slice(smaller, 1, 50), func(s []int) int { return 1 + slices.Max(s) })
	})
	domain(t, depths, between(0, 5), is(0), is(5))
}

type (
	address struct {
		Zip   string
		floor uint8
	}
	customer struct {
		sync.Mutex
		ID        int64
		Addresses []address
		Balance   *big.Int
		Visits    map[[2]bool]time.Time
		Friends   []*customer
	}
)

func TestStruct(t *testing.T) {
	balances := fuzz.Type(fuzz.Map(fuzz.Int[int64](1, 9), big.NewInt))
	domain(t, fuzz.Pointer(fuzz.Struct[customer](balances, fuzz.Field("Addresses.Zip", fuzz.Matching(`\d{5}`)))),
		func(c *customer) bool {
			return c == nil || c.TryLock() && c.Balance.Sign() > 0 && !slices.ContainsFunc(c.Addresses, func(a address) bool { return len(a.Zip) != 5 })
		},
		func(c *customer) bool { return c != nil && c.ID < math.MinInt32 },
		func(c *customer) bool { return c != nil && len(c.Visits) == 4 },
		func(c *customer) bool { return c != nil && len(c.Addresses) > 0 && c.Addresses[0].floor > 200 },
		func(c *customer) bool {
			return c != nil && len(c.Friends) > 0 && c.Friends[0] != nil && len(c.Friends[0].Friends) > 0
		})
}

// A url.URL may point to a Userinfo, whose fields only package url can set.
func TestStructLeavesOtherPackagesFieldsZero(t *testing.T) {
	check(func(t *fuzz.T) {
		u := fuzz.Struct[url.URL]().Draw(t, "url")
		t.Cover(0, "a user", u.User != nil)
		t.Cover(0, "a host", u.Host != "")
		if u.User != nil {
			fuzz.Equal(t, *u.User, url.Userinfo{})
		}
	}).want(t, false, "warning: Struct leaves each url.Userinfo zero")
	refused(t, fuzz.Struct[url.Userinfo](), "the type url.Userinfo has no exported fields")
	domain(t, fuzz.Struct[url.URL](fuzz.Type(fuzz.OneOf(url.User("ana")))), func(u url.URL) bool { return u.User.Username() == "ana" })
	domain(t, fuzz.Struct[csv.Writer](), func(w csv.Writer) bool { return w == csv.Writer{Comma: w.Comma, UseCRLF: w.UseCRLF} })

	// The scheme and the opaque part, a user with a name and a password that is set, and the host.
	saved := fuzz.Choices("url", "s\xfd\xfd\x01name\xfdword\xfd\x01host\xfd")
	check(func(t *fuzz.T) {
		fuzz.Equal(t, fuzz.Struct[url.URL]().Draw(t, "url"), url.URL{Scheme: "s", User: &url.Userinfo{}, Host: "host"})
	}, fuzz.Example(saved), fuzz.Cases(0)).want(t, false)
}

func TestDistinctTakesEveryValue(t *testing.T) {
	pairs := fuzz.Custom(func(t *fuzz.T) int { return 15*fuzz.Int(0, 14).Draw(t, "row") + fuzz.Int(0, 14).Draw(t, "column") })
	for size, g := range map[int]fuzz.Gen[int]{200: fuzz.Int(1, 200), 225: pairs} {
		simplest := fuzz.Example(fuzz.Choices("all", ""))
		r := check(func(t *fuzz.T) {
			fuzz.Equal(t, distinct(fuzz.Distinct(g, size, size).Draw(t, "all")), size)
			fuzz.Equal(t, len(fuzz.MapOf(g, fuzz.Bool(), size, size).Draw(t, "map")), size)
		}, simplest)
		if r.want(t, false, "passed 100 cases"); strings.Contains(r.String(), "discarded") {
			t.Error(r.String())
		}
	}
	refused(t, fuzz.Distinct(fuzz.Int(1, 20), 21, 21), "too few distinct values")
}

func refused[V any](t *testing.T, g fuzz.Gen[V], want string) {
	t.Helper()
	_, r := drawn(g)
	r.want(t, true, want)
}

func TestImpossibleGeneratorsNameTheirLine(t *testing.T) {
	refused(t, fuzz.Int(5, 1), below(0)+"fuzz: Int(5, 1): the lower bound is above the upper")
	refused(t, fuzz.Float(0, math.NaN()), below(0)+"fuzz: Float(0, NaN)")
	refused(t, fuzz.Duration(1, 0), below(0)+"fuzz: Duration(1ns, 0s)")
	refused(t, fuzz.Time(time.Unix(1, 0), time.Unix(0, 0)), below(0)+"fuzz: Time(")
	refused(t, fuzz.String(3, 2), below(0)+"fuzz: String: no length lies from 3 to 2")
	refused(t, fuzz.Bytes(1<<30, 1<<30), below(0)+"fuzz: Bytes: the least length")
	refused(t, fuzz.Slice(fuzz.Bool(), -1, 2), below(0)+"fuzz: Slice: no length")
	refused(t, fuzz.StringOf("", 0, 1), below(0)+`fuzz: StringOf("")`)
	refused(t, fuzz.Matching(`(`), below(0)+"fuzz: Matching: error parsing regexp: missing closing )")
	refused(t, fuzz.OneOf[int](), below(0)+"fuzz: OneOf has no values")
	refused(t, fuzz.Weighted(fuzz.Weight(0, fuzz.Bool())), below(0)+"fuzz: there is no generator to choose from")
	refused(t, fuzz.Struct[struct{ Err error }](), "field Err: the type error needs a generator")
	refused(t, fuzz.Struct[customer](), "field Balance: the type big.Int has no exported fields")
	refused(t, fuzz.Struct[address](fuzz.Field("Zap", fuzz.Bool())), "there is no field Zap")
	refused(t, fuzz.Struct[address](fuzz.Type(fuzz.Bool())), "there is no value of type bool")
	refused(t, fuzz.Struct[address](fuzz.Field("Zip", fuzz.Rune())), "field Zip: its type is string, but its generator makes int32")
	refused(t, fuzz.Distinct(fuzz.Bool(), 3, 3), "too few distinct values")
	refused(t, fuzz.Gen[int]{}, "the zero Gen")
}

func TestFilterThatNeverPasses(t *testing.T) {
	never := func(int) bool { return false }
	check(func(t *fuzz.T) {
		fuzz.AnyInt[int]().Filter(never).Draw(t, "n")
	}).want(t, true, below(-1)+"fuzz: the Filter passed no value in 30 cases")
	check(func(t *fuzz.T) {
		fuzz.Bool().Draw(t, "first")
		fuzz.Int(0, 9).Filter(never).Draw(t, "n")
	}).want(t, true, below(-1)+"gave up: Filter rejected every possible value")
	check(func(t *fuzz.T) {
		if tenth.Draw(t, "rare") {
			fuzz.Int(0, 9).Filter(never).Draw(t, "n")
		}
	}).want(t, true, below(-2), "the Filter passed no value")
}

func TestRunawayGenerators(t *testing.T) {
	var endless fuzz.Gen[int]
	endless = fuzz.Custom(func(t *fuzz.T) int { return endless.Draw(t, "again") })
	refused(t, endless, below(-1)+"fuzz: a runaway recursion")
	check(func(t *fuzz.T) {
		for {
			fuzz.Bool().Draw(t, "again")
		}
	}).want(t, true, below(-2)+"fuzz: a runaway generator")
}

// shrinks requires that each of several seeds ends at the given value.
func shrinks[V any](t *testing.T, g fuzz.Gen[V], fails func(V) bool, want string) {
	t.Helper()
	for seed := range uint64(10) {
		r := check(holds(func(t *fuzz.T) bool { return !fails(g.Draw(t, "v")) }), fuzz.Seed(seed), fuzz.Cases(5000))
		if got := r.draws(); got != "v = "+want {
			t.Errorf("seed %d ends at %s, want %s", seed, got, want)
		}
	}
}

func TestShrinking(t *testing.T) {
	shrinks(t, fuzz.Int(0, 1<<30).Filter(func(n int) bool { return n%7 == 3 }), func(n int) bool { return n > 100 }, "101")
	shrinks(t, fuzz.Int(-900, -5), func(n int) bool { return n < -70 }, "-71")
	shrinks(t, fuzz.Int(0, 1<<30), func(n int) bool { return n%100 == 37 }, "37")
	shrinks(t, fuzz.Int(0, 100_000), func(n int) bool { return n > 0 && n%60 == 0 }, "60")
	shrinks(t, fuzz.Float(0.25, 1e9), func(f float64) bool { return f > 7.5 }, "8.0")
	shrinks(t, fuzz.AnyFloat[float32](), func(f float32) bool { return f+1 == f }, "float32(1.6777216e+07)")
	shrinks(t, fuzz.String(0, 99), func(s string) bool { return len(s) > utf8.RuneCountInString(s) }, `"\u0080"`)
	shrinks(t, fuzz.String(3, 99), func(s string) bool { return strings.Contains(s, "-") }, `"aa-"`)
	shrinks(t, fuzz.String(0, 500), func(s string) bool { return utf8.RuneCountInString(s) > 300 }, `"`+strings.Repeat("a", 301)+`"`)
	shrinks(t, fuzz.Matching(`[a-z]+@(mail|post)\.\w{2,3}`), func(s string) bool { return strings.Contains(s, "@post") }, `"a@post.aa"`)
	shrinks(t, fuzz.Distinct(fuzz.AnyInt[int](), 3, 9), anything, "[]int{0, 1, -1}")
	shrinks(t, fuzz.Slice(fuzz.Int(0, 60), 0, 50), func(s []int) bool { return sum(s) >= 100 }, "[]int{40, 60}")
	shrinks(t, fuzz.Slice(fuzz.Int(0, 99), 4, 4), func(s []int) bool { return slices.Max(s) > 50 }, "[]int{0, 0, 0, 51}")
	shrinks(t, fuzz.MapOf(fuzz.String(0, 9), fuzz.Int(0, 99), 0, 9), func(m map[string]int) bool { return len(m) > 1 }, `map[string]int{"": 0, "a": 0}`)
	shrinks(t, fuzz.Permutation([]int{1, 2, 3, 4, 5, 6}), func(s []int) bool { return !slices.IsSorted(s) }, "[]int{1, 2, 3, 4, 6, 5}")
	shrinks(t, fuzz.Slice(fuzz.Struct[address](), 0, 30), func(s []address) bool {
		return len(s) > 1 && s[0].Zip != "" && s[0].Zip == s[len(s)-1].Zip
	}, `[]address{{Zip: "a"}, {Zip: "a"}}`)
	hours := fuzz.Custom(func(t *fuzz.T) [2]int {
		return [2]int{fuzz.Int(7, 21).Draw(t, "start"), fuzz.Int(1, 3).Draw(t, "hours")}
	})
	shrinks(t, fuzz.Slice(hours, 2, 2), func(s [][2]int) bool { return s[1][0] < s[0][0] && s[0][0] < s[1][0]+s[1][1] }, "[][2]int{{8, 1}, {7, 2}}")
	shrinks(t, fuzz.Custom(func(t *fuzz.T) (list []int) {
		for fuzz.Bool().Draw(t, "more") {
			list = append(list, fuzz.Int(0, 99).Draw(t, "n"))
		}
		return list
	}), func(s []int) bool { return slices.Contains(s, 42) }, "[]int{42}")
}
