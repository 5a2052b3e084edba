#!/usr/bin/env bash
# Runs `gnaw diff` on each commit of bench/changes/commits.txt against its parent, with the parent's tests in place of
# its own, and prints the differences. A fix gets up to a minute, and ends at its first. A refactoring gets 20 s.
#
#   bench-diff.sh DIR [REGEXP]    keep the clones and the results in DIR; only the lines that match
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?usage: bench-diff.sh DIR [REGEXP]}"
work=$(cd "$1" && pwd)
go build -C "$repo" -o "$work/gnaw" ./cmd/gnaw

grep -v '^#' "$repo/bench/changes/commits.txt" | grep -E "${2:-.}" | while read -r kind name commit; do
	[[ -d $work/${name#*/} ]] || git clone -q "https://github.com/$name" "$work/${name#*/}"
	cd "$work/${name#*/}"
	git checkout -qf "$commit"
	git clean -qfdx
	git ls-files -z '*_test.go' | xargs -0 rm
	git checkout -q HEAD~1 -- '*_test.go'
	[[ -f go.mod ]] || go mod init "github.com/$name" 2>/dev/null
	budget=(--time 20s)
	[[ $kind != fix ]] || budget=(--time 1m --fail-fast)
	began=$SECONDS code=0
	"$work/gnaw" diff HEAD~1 "${budget[@]}" --json >"../$commit.json" 2>"../$commit.log" </dev/null || code=$?
	echo "$kind $name $commit: exit code $code after $((SECONDS - began))s, $(jq '.targets | length' "../$commit.json") functions"
	jq -r '.findings[] | "  \(.title): \(.input | join(", "))\n    \(.message | gsub("\n"; "\n    "))"' "../$commit.json"
done
