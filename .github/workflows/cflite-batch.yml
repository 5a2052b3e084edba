# Fuzzes every target each night, and keeps the corpus. `gnaw import` takes the crashes-* and cifuzz-corpus-* artifacts.
name: ClusterFuzzLite batch

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read # Corpora and earlier builds are artifacts of other runs.

concurrency: cflite-corpus

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 120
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
          upload-build: true # Pull requests are not blamed for what this build does too.
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        env:
          REPORT_TIMEOUTS: "true" # Without it, v1 drops the inputs that hang.
        with:
          language: go
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: batch
          fuzz-seconds: 3600
