# Prunes the corpus after the nightly batch, and measures what it covers.
name: ClusterFuzzLite pruning and coverage

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read # Corpora and earlier builds are artifacts of other runs.

concurrency: cflite-corpus

jobs:
  prune:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      # Pruning drops each input that fails. The build check stops it while a target fails on every input.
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
          mode: prune
          fuzz-seconds: 600

  coverage:
    needs: prune
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: go
          sanitizer: coverage
          github-token: ${{ secrets.GITHUB_TOKEN }}
          allowed-broken-targets-percentage: 0
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        env:
          REPORT_TIMEOUTS: "true" # Without it, v1 drops the inputs that hang.
        with:
          language: go
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: coverage
          sanitizer: coverage
          fuzz-seconds: 600
