# Fuzzes every target each night, and keeps the corpus. `gnaw import` takes the crashes-* and cifuzz-corpus-* artifacts.
name: ClusterFuzzLite batch

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

<% template "permissions" %>

concurrency: cflite-corpus

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
<%- template "build" "address" %>
<%- template "unchecked" %>
          upload-build: true # Pull requests are not blamed for what this build does too.
<%- template "run" %>
          mode: batch
          fuzz-seconds: 3600
