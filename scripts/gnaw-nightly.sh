#!/usr/bin/env bash
# A night of fuzzing on gnaw's own engine, on one machine or on many. It needs gnaw, go and git on PATH.
#
#   gnaw-nightly.sh                     fuzz every target, and then finish
#   gnaw-nightly.sh shard I/N           fuzz one part of the targets
#   gnaw-nightly.sh finish STORE...     merge the shards' stores, prune the corpus, and write the reports and a patch
#   gnaw-nightly.sh last-run BRANCH...  on GitHub, print run=ID for the last run that kept a store; it needs gh
#
# GNAW_TIME is how long to fuzz (default 30m), and GNAW_OUT is where the reports go (default .gnaw/night).
# GNAW_FLAGS holds more flags of gnaw run, such as --schedules.
# It exits as gnaw does: with 1 when something was found, and with 2 when something could not run.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
module=$root
status=0
# In a shard's store, this file says which shard it is and how far it got.
mark=night/shard
read -ra flags <<<"${GNAW_FLAGS:-}"

# step runs gnaw in the module, and lets the night go on whatever it finds. It leaves gnaw's exit code in code.
step() {
  code=0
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

shard() {
  local file=$module/.gnaw/$mark
  mkdir -p "$(dirname "$file")"
  echo "$1 started" >"$file"
  step run --time "${GNAW_TIME:-30m}" "${flags[@]}" --shard "$1"
  # A gnaw that was killed has a higher code.
  if ((code <= 2)); then echo "$1 finished" >"$file"; fi
}

# lost prints each shard of the night that none of the given stores has finished.
lost() {
  local store part state count=0 finished=' ' i
  for store in "$@"; do
    if [[ -f $store/$mark ]] && read -r part state <"$store/$mark"; then
      count=${part#*/}
      if [[ $state == finished* ]]; then finished+="$part "; fi
    fi
  done
  for ((i = 1; i <= count; i++)); do
    if [[ $finished != *" $i/$count "* ]]; then printf ' %s' "$i/$count"; fi
  done
}

finish() {
  local store stores=() missing=''
  out=$(absolute "${GNAW_OUT:-$module/.gnaw/night}")
  # A store that is not there must not keep the others from being merged.
  for store in "$@"; do
    if [[ -f $store/version ]]; then stores+=("$(absolute "$store")"); else missing+=" $store"; fi
  done
  missing+=$(lost "$@")
  if ((${#stores[@]} > 0)); then step corpus merge "${stores[@]}"; fi
  step corpus prune
  mkdir -p "$out"
  rm -f "$out/summary.md"
  step report --html "$out/report.html" --markdown "$out/summary.md" --junit "$out/junit.xml" --sarif "$out/gnaw.sarif"
  if [[ -n $missing ]]; then
    local notice="The night is incomplete. These shards were lost, and their targets are shown as they were before:$missing"
    echo "$notice" >&2
    touch "$out/summary.md"
    printf '%s\n\n%s\n' "$notice" "$(<"$out/summary.md")" >"$out/summary.md"
    if ((status == 0)); then status=2; fi
  fi
  promote
}

# last_run passes over the runs of forks, whose pull requests can upload an artifact of any name from any branch.
last_run() {
  local runs created run branch
  runs=$(gh api --paginate "repos/$GITHUB_REPOSITORY/actions/artifacts?name=gnaw-store&per_page=100" --jq '
    .artifacts[] | select(.expired | not) | select(.workflow_run | .head_repository_id == .repository_id) |
    "\(.created_at) \(.workflow_run.id) \(.workflow_run.head_branch)"' | sort -r)
  while read -r created run branch; do
    if [[ -n $branch && " $* " == *" $branch "* ]]; then
      echo "The last store is that of run $run, from $created." >&2
      echo "run=$run"
      return
    fi
  done <<<"$runs"
  echo "::warning::No earlier run has kept a store, so the night starts with no corpus and no findings." >&2
}

case ${1:-all} in
all)
  step run --time "${GNAW_TIME:-30m}" "${flags[@]}"
  finish
  ;;
shard) shard "${2:-}" ;;
finish) finish "${@:2}" ;;
last-run) last_run "${@:2}" ;;
*) echo "usage: gnaw-nightly.sh [shard I/N | finish STORE... | last-run BRANCH...]" >&2 && exit 2 ;;
esac
exit "$status"
