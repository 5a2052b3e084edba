// Package httpfuzz tests an [net/http.Handler] from within a property. It calls
// the handler in the same process, so coverage guides the search, and it opens
// no connection.
//
// With an OpenAPI file, a few lines explore sequences of requests:
//
//	func FuzzAPI(f *testing.F) {
//		spec, err := httpfuzz.LoadSpec("openapi.yaml")
//		if err != nil {
//			f.Fatal(err)
//		}
//		fuzz.Check(f, func(t *fuzz.T) {
//			client := httpfuzz.NewClient(t, newHandler(), httpfuzz.Options{Spec: spec})
//			fuzz.Machine{Commands: client.Commands()}.Run(t)
//		})
//	}
//
// Without one, draw from [Requests] and pass the result to [Client.Do].
package httpfuzz
