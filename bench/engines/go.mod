module github.com/gnaw-fuzz/gnaw/bench/engines

go 1.26.0

replace github.com/gnaw-fuzz/gnaw => ../..

require (
	github.com/gnaw-fuzz/gnaw v0.0.0-00010101000000-000000000000
	golang.org/x/tools v0.53.0
)

require (
	github.com/dustin/go-humanize v1.1.0 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)
