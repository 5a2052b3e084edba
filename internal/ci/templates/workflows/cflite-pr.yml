# Fuzzes every target on each pull request. `gnaw import` takes the crashes-* artifacts of a failed run.
name: ClusterFuzzLite pull request

on: pull_request

<% template "permissions" %>

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
<%- template "build" "address" %>
<%- template "unchecked" %>
          keep-unaffected-fuzz-targets: true # ClusterFuzzLite cannot tell which Go targets a change affects.
<%- template "run" %>
          mode: code-change
          fuzz-seconds: 600
