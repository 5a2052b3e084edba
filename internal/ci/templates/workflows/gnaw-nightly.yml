<%- define "install" %>
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache-dependency-path: "**/go.mod"
      - name: Install gnaw
        run: |
          bash scripts/gnaw-install.sh "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
<%- end %>
<%- define "set up" %>
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
<%- template "install" %>
      # The store is an artifact, which lasts for months. A cache can be evicted at any time.
      - name: Find the last night
        id: last
        env:
          GH_TOKEN: ${{ github.token }}
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        run: bash scripts/gnaw-nightly.sh last-run "$GITHUB_REF_NAME" "$DEFAULT_BRANCH" >> "$GITHUB_OUTPUT"
      - name: Restore its corpus and findings
        if: ${{ steps.last.outputs.run }}
        uses: actions/download-artifact@v8
        with:
          name: gnaw-store
          path: ${{ env.STORE }}
          run-id: ${{ steps.last.outputs.run }}
          github-token: ${{ github.token }}
<%- end -%>
# Fuzzes every target each night on gnaw's own engine, with no Docker. The artifact gnaw-night holds the reports and
# tests.patch, and `gnaw import` takes the artifact gnaw-store.
name: gnaw nightly

on:
  schedule:
    - cron: "43 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read # The store is an artifact of an earlier run.

concurrency: gnaw-nightly

env:
  GNAW_TIME: 30m
  GNAW_FLAGS: ""
  STORE: <% yaml .Store %>

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [<% .Shards %>] # For more machines, count further, up to the number of targets.
    steps:
<%- template "set up" %>
      - name: Fuzz
        id: fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: bash scripts/gnaw-nightly.sh shard "$SHARD"
      # download-artifact makes a directory for each artifact only if there are several, so each brings its own.
      - name: Move the store into the shard's directory
        id: move
        if: ${{ !cancelled() && steps.fuzz.outcome != 'skipped' }}
        run: mkdir "$RUNNER_TEMP/shards" && mv "$STORE" "$RUNNER_TEMP/shards/${{ matrix.shard }}"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.move.outcome == 'success' }}
        with:
          name: gnaw-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shards
          include-hidden-files: true
          overwrite: true
          retention-days: 7 # A job that is run again needs the other shards' stores.

  finish:
    needs: fuzz
    if: ${{ !cancelled() }} # A shard fails when it finds something.
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
<%- template "set up" %>
      - uses: actions/download-artifact@v8
        with:
          pattern: gnaw-shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - name: Merge the shards, and write the reports and the patch
        id: merge
        run: GNAW_OUT="$RUNNER_TEMP/night" bash scripts/gnaw-nightly.sh finish "$RUNNER_TEMP"/shards/*
      # A store that lacks the last night's must not take its place.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.merge.outcome != 'skipped' }}
        with:
          name: gnaw-store
          path: ${{ env.STORE }}
          include-hidden-files: true
          overwrite: true
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.merge.outcome != 'skipped' }}
        with:
          name: gnaw-night
          path: ${{ runner.temp }}/night
          overwrite: true
      - name: Show the summary
        if: ${{ !cancelled() && steps.merge.outcome != 'skipped' }}
        run: cat "$RUNNER_TEMP/night/summary.md" >> "$GITHUB_STEP_SUMMARY"

  # This job runs none of the repository's code, and is the only one that may write.
  code-scanning:
    needs: finish
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      actions: read
      security-events: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: gnaw-night
          path: ${{ runner.temp }}/night
      - uses: github/codeql-action/upload-sarif@v4
        continue-on-error: ${{ github.event.repository.private }} # Not every private repository has code scanning.
        with:
          sarif_file: ${{ runner.temp }}/night/gnaw.sarif
          category: gnaw
