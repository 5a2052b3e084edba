package property

// MarkEnv holds [FailureMark] when it is the command that reads a test's log, rather than a person.
const MarkEnv = "GNAW_FAILURE_MARK"

// FailureMark starts the message of each failure in such a log, and of no other entry.
const FailureMark = "\x1e"

// Misuse is a line that a property prints before a failure that is no bug in the code under test: the property asks
// for what its generators cannot do.
const Misuse = "the property cannot run as it is written:"
