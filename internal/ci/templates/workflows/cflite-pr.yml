# Fuzzes the targets that a pull request affects. `gnaw import` takes the crashes-* artifacts of a failed run.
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
<%- template "run" %>
          mode: code-change
          fuzz-seconds: 600
