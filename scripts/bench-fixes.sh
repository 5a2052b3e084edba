#!/usr/bin/env bash
# Fuzzes each library of bench/fixes/libraries.txt from an empty corpus or one harmless archive, prints its findings
# with the seconds of fuzzing until each, and replays them in the release that has the fix.
#
#   bench-fixes.sh DIR [REGEXP]    keep the modules and their stores in DIR; only the lines that match
#
# GNAW_TIME is how long each is fuzzed (default 20s).
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?usage: bench-fixes.sh DIR [REGEXP]}"
work=$(cd "$1" && pwd)
go build -C "$repo" -o "$work/gnaw" ./cmd/gnaw

# confined runs a command to which only DIR and Go's cache are writable, since code that unpacks may write anywhere.
confined() {
	mkdir -p "$work/tmp"
	# shellcheck disable=SC2016
	TMPDIR=$work/tmp unshare --map-root-user --mount sh -ec \
		'mount --bind "$0" "$0"; mount --bind "$1" "$1"; mount -o remount,bind,ro /; cd "$PWD"; shift; exec "$@"' "$work" "$(go env GOCACHE)" "$@"
}

grep -v '^#' "$repo/bench/fixes/libraries.txt" | grep -E "${2:-.}" | while read -r suite name package fixed code; do
	rm -rf "${work:?}/$name"
	mkdir "$work/$name"
	cd "$work/$name"
	printf 'module example.com/%s\n\ngo 1.26\n' "$name" >go.mod
	cat >run_test.go <<-END
		package run

		import ("bytes"; "os"; "testing"; lib "${package%@*}")

		var _ bytes.Buffer

		func FuzzRun(f *testing.F) {
			if seed, err := os.ReadFile("seed"); err == nil {
				f.Add(seed)
			}
			f.Fuzz(func(t *testing.T, b []byte) { $code })
		}
	END
	[[ $suite != unpack ]] || tar -czf seed go.mod
	[[ $package != *@* ]] || go get "$package" 2>log
	began=$SECONDS
	confined "$work/gnaw" run --time "${GNAW_TIME:-20s}" --json >run.json 2>>log </dev/null || true
	echo "$suite $name, after $((SECONDS - began))s:"
	jq -r '.findings[] | "  \(.id)  \(.seconds * 10 | round / 10)s  \(.kind): \(.title)"' run.json
	if [[ $fixed != - ]]; then
		go get "${package%@*}@$fixed" 2>>log
		confined "$work/gnaw" replay --json 2>>log </dev/null | jq -r --arg fixed "$fixed" '.verdicts[].finding | "  \(.id)  \(.status) in \($fixed)"' || true
	fi
done
