#!/usr/bin/env bash
# Measures `gnaw run --schedules` on the Go toolchain's own programs that leak or deadlock, and on the wallets of examples/.
#
#   bench-schedules.sh DIR    keep the module and the stores in DIR
#
# GNAW_TIME is how long the programs run together (default 1m), and GNAW_RUNS how often each wallet does (default 20).
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?usage: bench-schedules.sh DIR}"
work=$(cd "$1" && pwd)
go build -C "$repo" -o "$work/gnaw" ./cmd/gnaw

rm -rf "$work/goker"
mkdir "$work/goker"
cd "$work/goker"
printf 'module example.com/goker\n\ngo 1.26\n' >go.mod
# Each program would print Go's own profile of leaks.
for file in "$(go env GOROOT)"/src/runtime/testdata/testgoroutineleakprofile/goker/*.go; do
	sed 's/prof\.WriteTo(os\.Stdout, 2)/_, _ = prof, os.Stdout/' "$file" >"$(basename "$file")"
done
{
	printf 'package main\n\nimport "testing"\n\n'
	sed -n 's/^\tregister("\(\w*\)", \(\w*\))/func Fuzz\1(f *testing.F) { f.Fuzz(func(*testing.T, bool) { \2() }) }/p' ./*.go
} >"$work/targets"
mv "$work/targets" goker_test.go
for flag in --schedules=false --schedules; do
	began=$SECONDS
	"$work/gnaw" run "$flag" --time "${GNAW_TIME:-1m}" --dir "store$flag" --json >"run$flag.json" 2>"log$flag" </dev/null || true
	jq -r --arg head "$flag, after $((SECONDS - began))s" '([.findings[].target] | unique) as $found |
		"\($head): \($found | length) of \(.targets | length), without \([.targets[].name] - $found | join(" "))"' "run$flag.json"
done

cd "$repo/examples"
for wallet in overdrawn stale twice wrapped; do
	for seed in $(seq "${GNAW_RUNS:-20}"); do
		rm -rf "$work/store"
		"$work/gnaw" run --schedules --time 10s --fail-fast --seed "$seed" --dir "$work/store" --json "./wallet/$wallet" 2>/dev/null </dev/null || true
	done | jq -rs --arg wallet "$wallet" '[.[].findings[0] | values] |
		"\($wallet): \(length) runs, within \(map(.seconds) | max)s and \(map([.draws[].name | select(startswith("step"))] | length) | max) steps"'
done
