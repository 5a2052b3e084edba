module github.com/gnaw-fuzz/gnaw/bench/properties

go 1.26.0

require (
	github.com/gnaw-fuzz/gnaw v0.0.0
	pgregory.net/rapid v1.3.0
)

require github.com/google/go-cmp v0.7.0 // indirect

replace github.com/gnaw-fuzz/gnaw => ../..
