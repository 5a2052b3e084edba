module github.com/gnaw-fuzz/gnaw/examples

go 1.26.0

require github.com/gnaw-fuzz/gnaw v0.0.0

require (
	github.com/bojanz/currency v1.5.1 // indirect
	github.com/cockroachdb/apd/v3 v3.2.3 // indirect
	github.com/google/go-cmp v0.7.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace github.com/gnaw-fuzz/gnaw => ..
