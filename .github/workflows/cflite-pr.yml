# Fuzzes the targets that a pull request affects. `gnaw import` takes the crashes-* artifacts of a failed run.
name: ClusterFuzzLite pull request

on: pull_request

permissions:
  contents: read
  actions: read # Corpora and earlier builds are artifacts of other runs.

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: go
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}
          allowed-broken-targets-percentage: 0
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        env:
          REPORT_TIMEOUTS: "true" # Without it, v1 drops the inputs that hang.
        with:
          language: go
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: code-change
          fuzz-seconds: 600
