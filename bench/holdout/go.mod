module example.com/holdout

go 1.26.0

require (
	github.com/fxamacker/cbor/v2 v2.10.0
	github.com/miekg/dns v1.1.74
	golang.org/x/net v0.65.0
	mvdan.cc/sh/v3 v3.15.0
)

require (
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/sys v0.51.0 // indirect
)
