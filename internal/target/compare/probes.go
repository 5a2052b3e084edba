package compare

import (
	"fmt"
	"os"
	"strconv"
	"sync"
)

var (
	entered [len(causes)]bool // since the input began
	reached [statements]bool  // ever
)

// Entered is called by each function of the old revision that has changed, with an index into causes.
func Entered(cause int) { entered[cause] = true }

func enteredCauses() []string {
	names := []string{}
	for i, name := range causes {
		if entered[i] {
			names = append(names, name)
		}
	}
	return names
}

// Reached is called before each changed statement of the new revision.
func Reached(statement int) {
	if !reached[statement] {
		reached[statement] = true
		note(Statement, strconv.Itoa(statement))
	}
}

// Each line of the journal has one of these words, and then a value.
const (
	Statement = "statement" // the number of one that was reached
	Unstable  = "unstable"  // the name of a function that differs from itself
)

var journal struct {
	sync.Mutex
	file  *os.File
	noted map[string]bool
}

// OpenJournal names the file in which all processes of a run note what is no finding. The mode is for gnaw's guard.
func OpenJournal(path string, mode os.FileMode) bool {
	journal.Lock()
	defer journal.Unlock()
	journal.file, _ = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, mode) // Writing to nil does nothing.
	for line := range journal.noted {                                  // The packages have been initialized.
		fmt.Fprintln(journal.file, line)
	}
	return journal.file != nil
}

func note(word, value string) {
	journal.Lock()
	defer journal.Unlock()
	if journal.noted == nil {
		journal.noted = map[string]bool{}
	}
	if line := word + " " + value; !journal.noted[line] {
		journal.noted[line] = true
		fmt.Fprintln(journal.file, line)
	}
}
