package shrink

import "testing"

func TestDeleteElements(t *testing.T) {
	testPass(t, (*shrinker).deleteElements, []passTest{
		{"all, then each", draws(list(digit), digit), "+ 3 + 5 . 7", "[],7 [3],7 [5],7!"},
		{"of the property's own", steps(digit, 0, 9), "+ 3 + 5 .", "[] [3] [5]"},
		{"outer before inner", list(list(digit)), "+ + 3 . .", "[] [[]]"},
		{"a list that must not be empty leaves what follows alone", draws(spanned(steps(digit, 1, 9)), digit), "+ 3 . 7", "[0],7"},
		{"not of a fixed length", spanned(steps(digit, 2, 2)), "3 5", ""},
	})
}

func TestDeleteAndRenumber(t *testing.T) {
	testPass(t, (*shrinker).deleteAndRenumber, []passTest{
		{"indexes past the element, then all", list(digit), "+ 2 + 1 + 0 .", "[0,0] [1,0] [2,1]"},
		{"an index outside the list", draws(list(boolean), digit), "+ + + . . 1", "[false],0 [true],1 [true],0"},
		{"not a number that is no index", draws(list(boolean), digit), "+ + + . . 2", "[false],2 [true],2"},
		{"not below its bound", draws(list(boolean), integer(1, 9)), "+ + + . . 1", "[false],1 [true],1"},
		{"one deletion ends it", list(digit), "+ 2 + 1 + 0 .", "[0,0]!"},
	})
}

func TestPromoteDescendants(t *testing.T) {
	const deep = "+ + . 1 . 2 . 3" // ((1,2),3)
	testPass(t, (*shrinker).promoteDescendants, []passTest{
		{"each part", draws(tree, digit), "+ . 1 . 2 7", "1,7 1,7 2,7 (1,0),7 (2,0),7"},
		{"again after one that fails", tree, deep, "(1,2)! 1 1 2!"},
		{"not a single choice", tuple(digit, digit), "1 2", ""},
		{"not of another sort", tuple(boolean, tuple(digit, digit)), "+ 1 2", ""},
		{"once for a wrapped value", spanned(tuple(digit, tuple(digit, digit))), "1 2 3", "(2,(3,0))"},
		{"not an element, nor into one", list(tuple(digit, digit)), "+ 1 2 + 3 4 .", ""},
		{"a list within a list", list(list(digit)), "+ + 3 . .", "[[]]"},
	})
}

func TestBlankSpans(t *testing.T) {
	testPass(t, (*shrinker).blankSpans, []passTest{
		{"outer before inner", draws(tuple(digit, tuple(digit, digit)), digit), "1 2 3 7", "(0,(0,0)),7 (1,(0,0)),7"},
		{"a first part", tuple(tuple(digit, digit), digit), "1 2 3", "((0,0),0) ((0,0),3)"},
		{"not what is simplest", tuple(digit, digit), "0 0", ""},
		{"once for a wrapped value", spanned(tuple(digit, digit)), "1 2", "(0,0)"},
		{"not an element", list(digit), "+ 3 .", "[]"},
		{"the value of an element", spanned(steps(tuple(digit, digit), 1, 1)), "1 2", "[(0,0)] [(0,0)]"},
	})
}

func TestShortenCounted(t *testing.T) {
	booleans := func(n int) gen { return times(n, boolean) }
	testPass(t, (*shrinker).shortenCounted, []passTest{
		{"the property's own draws", sized(digit, booleans), "2 . +", "1:false 0: 1:false 1:true!"},
		{"a collection's", sized(digit, func(n int) gen { return spanned(steps(boolean, n, n)) }), "2 . +", "1:[false] 0:[] 1:[false] 1:[true]"},
		{"two draws for each", sized(digit, func(n int) gen { return booleans(2 * n) }), "2 . . + +", "1:false,false 0: 1:false,false 1:true,true"},
		{"within the count's bounds", sized(integer(1, 9), booleans), "2 . +", "1:false 1:false 1:true"},
		{"one item", draws(boolean, sized(digit, booleans)), "+ 1 +", "true,0: true,0:"},
		{"a number that counts nothing costs one call", draws(digit, boolean, boolean), "2 + +", "1,true,true"},
		{"one that is too large costs none", draws(boolean, digit, boolean), "+ 3 +", ""},
	})
}

func TestJoinCollections(t *testing.T) {
	testPass(t, (*shrinker).joinCollections, []passTest{
		{"neighbours", list(list(digit)), "+ + 1 . + + 2 . .", "[[1,2]]"},
		{"one after another", list(list(digit)), "+ . + . + + 2 . .", "[[],[2]]! [[2]]!"},
		{"not an empty one", times(2, list(digit)), "+ 1 . .", ""},
		{"not the property's booleans", draws(boolean, list(digit), boolean), ". + 1 . +", ""},
		{"at the very end", draws(list(digit), steps(nothing, 0, 1)), ". + .", "[],[]"},
	})
}

func TestDeleteRuns(t *testing.T) {
	testPass(t, (*shrinker).deleteRuns, []passTest{
		{"long before short", times(6, digit), "1 2 3 4 5 6", `
			5,6,0,0,0,0 1,6,0,0,0,0
			4,5,6,0,0,0 1,5,6,0,0,0 1,2,6,0,0,0
			3,4,5,6,0,0 1,4,5,6,0,0 1,2,5,6,0,0 1,2,3,6,0,0
			2,3,4,5,6,0 1,3,4,5,6,0 1,2,4,5,6,0 1,2,3,5,6,0 1,2,3,4,6,0`},
		{"only runs after which the rest lines up", loop(digit), "+ 1 + 2 .", "; 2; 1;"},
		{"again in the same place", loop(times(3, digit)), "+ 1 1 1 + 2 2 2 .", "2,2,2;! ;!"},
		{"not from a length", list(nothing), "+ + .", ""},
	})
}

func TestSortSiblings(t *testing.T) {
	testPass(t, (*shrinker).sortSiblings, []passTest{
		{"elements", list(digit), "+ 5 + 3 + 4 .", "[3,4,5]"},
		{"the property's own draws", times(2, digit), "5 3", "3,5"},
		{"not if they are sorted", times(2, digit), "3 5", ""},
		{"only those like the last", draws(digit, boolean, digit, nothing), "5 + 3", "3,true,5,_"},
		{"by what comes first, whatever its length", list(list(digit)), "+ + 5 . + + 3 + 3 . .", "[[3,3],[5]]"},
	})
}

func TestSwapSpans(t *testing.T) {
	testPass(t, (*shrinker).swapSpans, []passTest{
		{"wherever they are", draws(digit, tuple(boolean, digit)), "5 + 3", "3,(true,5)"},
		{"only to bring the simpler forward", times(3, digit), "3 5 3", "3,3,5"},
		{"one swap ends it", times(3, digit), "5 3 4", "3,5,4! 3,4,5"},
		{"once for a wrapped value", draws(nothing, digit, nothing, spanned(digit)), "5 3", "_,3,_,5"},
		{"not an element and a list", times(2, list(digit)), "+ 0 . .", "[],[0]"},
		{"not what drew nothing", draws(digit, nothing), "5", ""},
		{"not a branch and a value", draws(either(nothing, nothing), digit), "1 0", ""},
		{"not a value and its part", tuple(digit, boolean, digit, boolean), "0 . 0 .", ""},
		{"eight partners", times(10, digit), "1 1 1 1 1 1 1 1 1 0", `
			1,0,1,1,1,1,1,1,1,1 1,1,0,1,1,1,1,1,1,1 1,1,1,0,1,1,1,1,1,1 1,1,1,1,0,1,1,1,1,1
			1,1,1,1,1,0,1,1,1,1 1,1,1,1,1,1,0,1,1,1 1,1,1,1,1,1,1,0,1,1 1,1,1,1,1,1,1,1,0,1`},
	})
}

func TestSwitchBranches(t *testing.T) {
	many := either(boolean, boolean, boolean, boolean, boolean, boolean, boolean, boolean, boolean, boolean)
	testPass(t, (*shrinker).switchBranches, []passTest{
		{"each earlier one, blank", draws(either(digit, digit, digit), digit), "2 5 7", "A0,7 B0,7"},
		{"one ends it", either(digit, digit, digit), "2 5", "A0!"},
		{"eight at most", many, "9 .", "Afalse Bfalse Cfalse Dfalse Efalse Ffalse Gfalse Hfalse"},
		{"a value with few alternatives is a branch too", draws(digit, tuple(digit, integer(0, 7), digit)), "1 4 2 5", "1,(4,0,0) 1,(4,1,0)"},
		{"so is a boolean", tuple(boolean, digit), "+ 5", "(false,0)"},
		{"within its own value", draws(tuple(boolean, digit), tuple(digit, digit)), "+ 5 0 9", "(false,0),(0,9)"},
		{"not a later value", draws(tuple(digit, digit), boolean), "0 9 +", ""},
		{"not one with more", tuple(integer(0, 8), digit), "2 5", ""},
		{"not a length or a text", list(word), `+ "b" .`, ""},
		{"not a draw of the property's own", draws(boolean, digit), "+ 5", ""},
	})
}
