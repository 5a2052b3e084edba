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
//
// # Replies
//
// Besides what [Client.Do] names, a handler fails if it writes more than 64 MiB, or a reply that no client could read.
// The context of one that hangs is cancelled, but its goroutine cannot be ended, and each step of shrinking waits
// again.
//
// A reply departs from the spec by a status or content type that its operation does not list, a missing or wrong
// header, a JSON body outside its schema, or a 2xx for a request that is no operation's. Numbers are compared exactly,
// formats count, and a writeOnly field must not be sent. Any other body is checked only for its content type.
//
// A request counts as invalid only beyond doubt. Null may stand for an optional field, and an empty text for an
// optional parameter. A readOnly field is ignored, and of the formats only date and date-time count. [DeletedIsGone]
// and [CreatedIsFound] judge a GET with the query and credentials of the write, when no other write, other client or
// step without a request came between.
//
// # Requests from a spec
//
// Paths start with the path of the first server's URL, which may be relative.
//
//   - Values follow types, bounds, lengths, multipleOf, enum, const, pattern, nullable, readOnly, uniqueItems, allOf,
//     oneOf, anyOf and discriminators. The formats known are date, date-time, time, uuid, email, hostname, uri, ipv4,
//     ipv6, byte, int32 and float.
//   - Examples and defaults are used often, and an example date is also moved by up to 31 days.
//   - Parameters go in the path, query, headers and cookies, in their style or as their content. Accept and
//     Content-Type are none.
//   - A body is JSON if the operation takes it, or else a form, a multipart form or plain text. A form follows its
//     encoding: by default an object in it is JSON, and a binary string is a file. A range such as image/* is sent as
//     one type within it.
//
// Other keywords, such as not, if and prefixItems, are checked but do not shape requests. Patterns must suit package
// regexp. Links and $dynamicRef are not read.
//
// # References
//
// A client remembers the strings and numbers of each successful JSON reply, the first and last eight elements of an
// array, and the last segment of a Location: {{1.id}}, {{2.items.0.id}} and {{1.Location}} refer to them. With a spec,
// path parameters and fields named like IDs mostly take one that fits. A JSON string that is only a reference takes the
// value's type.
//
// # Credentials
//
// From [NewClient] on, a case prints no value of [Options.Header]: not the token after Bearer, a Basic password, a
// cookie, their usual escapes, or any 12 bytes of them. Accept, Accept-Encoding, Accept-Language and Content-Type are
// shown, and a value of under four bytes is hidden only in its header.
//
// # Warnings
//
// An operation gets one if all its well-formed requests got 401, 403 or 404, if under half of those drawn were valid by
// the spec, or if nine in ten got 400, 405, 415 or 422.
package httpfuzz
