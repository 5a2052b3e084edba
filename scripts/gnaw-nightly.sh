#!/usr/bin/env bash
# A night of fuzzing on gnaw's own engine, on one machine or on many. It needs gnaw, go and git on PATH.
#
#   gnaw-nightly.sh                  fuzz every target, and then finish
#   gnaw-nightly.sh shard I/N        fuzz one part of the targets
#   gnaw-nightly.sh finish STORE...  merge the shards' stores, prune the corpus, and write the reports and a patch
#
# GNAW_TIME is how long to fuzz (default 30m), and GNAW_OUT is where the reports go (default .gnaw/night).
# It exits as gnaw does: with 1 when something was found, and with 2 when something could not run.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
module=$root
status=0

# step runs gnaw in the module, and lets the night go on whatever it finds.
step() {
  local code=0
  (cd "$module" && gnaw "$@") || code=$?
  if ((code == 1)); then status=1; elif ((code > 1 && status == 0)); then status=2; fi
}

absolute() { if [[ $1 == /* ]]; then echo "$1"; else echo "$PWD/$1"; fi; }

# snapshot prints the ID of a tree that holds the files as they are, and leaves git's own index alone.
snapshot() (
  scratch=$(mktemp -d)
  trap 'rm -r "$scratch"' EXIT
  export GIT_INDEX_FILE=$scratch/index
  git -C "$root" add --all && git -C "$root" write-tree
)

# promote writes the findings' tests as a patch, and takes them out of the tree again.
promote() {
  local before after patch=$out/tests.patch
  rm -f "$patch"
  before=$(snapshot)
  step promote --all
  after=$(snapshot)
  if [[ $before != "$after" ]]; then
    git -C "$root" diff-tree --patch --binary "$before" "$after" >"$patch"
    git -C "$root" apply --reverse --whitespace=nowarn "$patch"
    echo "git apply $patch adds the tests."
  fi
}

finish() {
  local store stores=()
  out=$(absolute "${GNAW_OUT:-$module/.gnaw/night}")
  for store in "$@"; do stores+=("$(absolute "$store")"); done
  if (($# > 0)); then step corpus merge "${stores[@]}"; fi
  step corpus prune
  mkdir -p "$out"
  step report --html "$out/report.html" --markdown "$out/summary.md" --junit "$out/junit.xml" --sarif "$out/gnaw.sarif"
  promote
}

case ${1:-all} in
all)
  step run --time "${GNAW_TIME:-30m}"
  finish
  ;;
shard) step run --time "${GNAW_TIME:-30m}" --shard "${2:-}" ;;
finish) finish "${@:2}" ;;
*) echo "usage: gnaw-nightly.sh [shard I/N | finish STORE...]" >&2 && exit 2 ;;
esac
exit "$status"
