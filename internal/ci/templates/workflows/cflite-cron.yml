# Prunes the corpus after the nightly batch, and measures what it covers.
name: ClusterFuzzLite pruning and coverage

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

<% template "permissions" %>

concurrency: cflite-corpus

jobs:
  prune:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      # Pruning drops each input that fails. The build check stops it while a target fails on every input.
<%- template "build" "address" %>
<%- template "run" %>
          mode: prune
          fuzz-seconds: 600

  coverage:
    needs: prune
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
<%- template "build" "coverage" %>
<%- template "run" %>
          mode: coverage
          sanitizer: coverage
          fuzz-seconds: 600
