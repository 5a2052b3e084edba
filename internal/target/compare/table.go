package compare

// Each build replaces this file by one that describes its change.

var causes = [...]string{"p.First", "p.Second"}

const statements = 1
