# Fuzzes every target on each pull request. `gnaw import` takes the crashes-* artifacts of a failed run.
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
          # The check would call a target that fails on the empty input a broken build, fuzz no target, and keep no
          # crash file. gnaw build has checked that each binary starts.
          bad-build-check: false
          keep-unaffected-fuzz-targets: true # ClusterFuzzLite cannot tell which Go targets a change affects.
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        env:
          REPORT_TIMEOUTS: "true" # Without it, v1 drops the inputs that hang.
        with:
          language: go
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: code-change
          fuzz-seconds: 600
