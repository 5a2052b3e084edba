#!/usr/bin/env bash
# Runs `gnaw run --auto` in a copy of each module of bench/auto/modules.txt, and prints a row for each.
#
#   bench-auto.sh DIR [REGEXP]    keep the copies and their stores in DIR; only the lines that match
#
# GNAW_TIME is how long each is fuzzed (default 1m).
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?usage: bench-auto.sh DIR [REGEXP]}"
work=$(cd "$1" && pwd)
go build -C "$repo" -o "$work/gnaw" ./cmd/gnaw

# fetch MODULE@VERSION DIR makes the module the main one of a new directory.
fetch() {
	(cd "$work" && go mod download "$1")
	cp -r "$(cd "$work" && go list -m -f '{{.Dir}}' "$1")" "$2"
	chmod -R u+w "$2"
	[[ -f $2/go.mod ]] || go -C "$2" mod init "${1%@*}"
	go -C "$2" mod tidy -e
}

echo '| Suite | Module | Targets | Left out | Statements | Findings | Seconds | Exit code |'
grep -v '^#' "$repo/bench/auto/modules.txt" | grep -E "${2:-.}" | while read -r suite name module; do
	[[ -d $work/$name ]] || fetch "$module" "$work/$name" >&2
	cd "$work/$name"
	rm -rf .gnaw
	began=$SECONDS code=0
	"$work/gnaw" run --auto --time "${GNAW_TIME:-1m}" --json >"../$name.json" 2>"../$name.log" </dev/null || code=$?
	seconds=$((SECONDS - began))
	count() { grep -c "^      \"$1\":" "../$name.json" || true; }
	statements=$("$work/gnaw" cover --auto 2>>"../$name.log" </dev/null | awk '$1 == "total" { print $2 " of " substr($3, index($3, "/") + 1) }') || true
	echo "| $suite | $name | $(count executions) | $(count why) | $statements | $(count id) | $seconds | $code |"
done
