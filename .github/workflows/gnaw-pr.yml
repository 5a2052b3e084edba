# Reviews each pull request. It fails only on a bug that the change brings. The job's summary also shows what behaves
# differently, which may well be intended.
name: gnaw pull request

on: pull_request

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  BASE: ${{ github.event.pull_request.base.sha }}

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # Each step below reads older commits.
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache-dependency-path: "**/go.mod"
      - name: Install gnaw
        run: |
          bash scripts/gnaw-install.sh "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - name: Show what behaves differently
        continue-on-error: true
        working-directory: "."
        run: gnaw diff "$BASE" --time 2m --summary "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
      - name: Look for new bugs
        id: fuzz
        working-directory: "."
        run: gnaw run --since "$BASE" --time 3m --summary "$GITHUB_STEP_SUMMARY"
      - name: Name the commits that brought them
        if: ${{ failure() && steps.fuzz.outcome == 'failure' }}
        working-directory: "."
        run: |
          gnaw findings --json | jq -r '[.findings[] | select(.introduced)][:5][].id' | while read -r id; do
            printf '\n' && gnaw bisect "$id" | sed 's/^/    /'
          done >> "$GITHUB_STEP_SUMMARY"

  # These annotate and inform: a weak test is for the reviewer to judge.
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache-dependency-path: "**/go.mod"
      - name: Install gnaw
        run: |
          bash scripts/gnaw-install.sh "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - name: Mark the changed lines that no test pins down
        continue-on-error: true
        working-directory: "."
        run: gnaw mutate --diff "$BASE" --github
      - name: List the tests that cannot fail
        continue-on-error: true
        working-directory: "."
        run: gnaw vet
