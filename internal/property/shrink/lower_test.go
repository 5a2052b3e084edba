package shrink

import (
	"strings"
	"testing"
)

func TestLowerValues(t *testing.T) {
	testPass(t, (*shrinker).lowerValues, []passTest{
		{"each value, and no length", draws(list(digit), boolean), "+ 2 . +", "[0],true [1],true [2],false"},
		{"nothing that is simplest", draws(digit, word), `0 ""`, ""},
		{"the simplest ends it", wide, "500", "0!"},
		{"the first few in order", signed, "3", "0 1 -1 2 -2"},
		{"only those that are simpler", signed, "-1", "0 1"},
		{"one of the few ends it", signed, "500", "0 1 -1!"},
		{"then a search on both sides", signed, "10", "0 1 -1 2 -2 5! 4 3 -4"},
		{"never out of bounds", integer(-2, 99), "5", "0 1 -1 2 -2 4 3"},
		{"from a positive bound", integer(10, 99), "30", "10 11 12 13 14 15 20 29 28"},
		{"from a negative bound", integer(-99, -10), "-20", "-10 -11 -12 -13 -14 -15!"},
		{"a float", float, "2.5", "0 1 2 3 0.5 1.5"},
		{"a text loses letters, then lowers and sorts them", word, `"cb"`, `"" "c" "b" "aa" "ab" "bb" "ca" "bc"`},
		{"a shorter text is kept", word, `"cb"`, `"" "c"! "a" "b"`},
		{"the simplest letters end it", word, `"cb"`, `"" "c" "b" "aa"!`},
		{"equal letters together, then alone", word, `"bcb"`, `"" "bc" "bb" "cb" "aaa" "aca" "acb" "bab" "bbb" "bca" "bbc"`},
		{"a branch leaves what follows its value alone", draws(either(nothing, digit), digit), "1 0 1", "A_,1 B0,0"},
	})
}

func TestLongTextsAreLoweredOnlyAtTheStart(t *testing.T) {
	const length = 258
	var last string
	word.shrinker(t.Context(), `"`+strings.Repeat("b", length)+`"`, func(text string) bool {
		if len(text) < length+2 || text[length] != 'b' {
			return false
		}
		last = text
		return true
	}).lowerValues()
	if want := `"` + strings.Repeat("a", 256) + `bb"`; last != want {
		t.Errorf("got %s, want %s", last, want)
	}
}

func TestLowerEqualValues(t *testing.T) {
	testPass(t, (*shrinker).lowerEqualValues, []passTest{
		{"integers", times(3, digit), "2 3 2", "0,3,0 1,3,1"},
		{"all of a group, once", times(3, digit), "1 1 1", "0,0,0"},
		{"texts", times(3, word), `"b" "b" "c"`, `"","","c" "a","a","c"`},
		{"within the bounds of each", draws(digit, integer(2, 9)), "3 3", "2,2"},
		{"not one that is simplest already", draws(digit, integer(2, 9), digit), "2 2 2", "0,2,0 1,2,1"},
		{"not of two kinds", draws(digit, boolean), "1 +", ""},
		{"not a branch", draws(digit, either(nothing, nothing), digit), "1 1 1", "0,B_,0"},
		{"not from a branch", draws(either(nothing, nothing), digit, digit), "1 1 1", "B_,0,0"},
		{"across values", draws(list(digit), digit), "+ 1 . 1", "[0],0"},
	})
}

func TestLowerNearbyInts(t *testing.T) {
	testPass(t, (*shrinker).lowerNearbyInts, []passTest{
		{"all the way, or by one", times(2, wide), "300 556", "0,256 299,555"},
		{"the greater first", times(2, signed), "556 300", "0,-256 555,299"},
		{"not far apart", times(2, wide), "300 557", ""},
		{"as far as the bounds let them", times(2, wide), "5 3", "4,2! 2,0!"},
		{"negative ones rise", times(2, signed), "-3 -5", "0,-2 -2,-4"},
		{"all the way ends it", times(2, signed), "3 5", "0,2!"},
		{"two can fall by one", times(2, signed), "2 5", "0,3 1,4"},
		{"with one bound in common", draws(digit, wide, integer(-5, 9)), "1 2 3", "0,1,2"},
		{"not with none", draws(digit, signed), "1 2", ""},
		{"not booleans", times(2, boolean), "+ +", ""},
		{"not branches", times(2, either(nothing, nothing)), "1 1", ""},
	})
}

func TestLowerByPeriods(t *testing.T) {
	testPass(t, (*shrinker).lowerByPeriods, []passTest{
		{"every period from three", wide, "10", "7 6 5 4 3 2 1 0"},
		{"then its multiples", wide, "22", "19 18! 2 6 10 14!"},
		{"negative", signed, "-5", "-2 -1 0"},
		{"from the bound", integer(10, 99), "14", "11 10"},
		{"the first three integers that are large enough", draws(digit, float, times(4, digit)), "2 1.5 3 3 3 3", "2,1.5,0,3,3,3 2,1.5,3,0,3,3 2,1.5,3,3,0,3"},
	})
}

func TestTradeAmounts(t *testing.T) {
	testPass(t, (*shrinker).tradeAmounts, []passTest{
		{"the sum, then the difference", times(2, digit), "3 4", "0,7 2,5 0,1 2,3"},
		{"only integers", draws(boolean, digit, boolean, digit), "+ 1 + 4", "true,0,true,5 true,0,true,3"},
		{"a sum ends it", times(3, digit), "1 0 0", "0,1,0! 0,0,1"},
		{"a difference ends it", times(3, digit), "1 1 0", "0,2,0 0,0,0!"},
		{"eight partners", draws(digit, times(7, integer(0, 0)), digit, digit), "1", "0,0,0,0,0,0,0,0,1,0"},
		{"a whole type wraps", times(2, integer(-128, 127)), "5 125", "0,-126 4,126 0,120 4,124"},
		{"a small range does not", times(2, integer(0, 127)), "5 125", "4,126 0,120 4,124"},
		{"nor does a large one", times(2, integer(0, 300)), "5 298", "4,299 0,293 4,297"},
	})
}
