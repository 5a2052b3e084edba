# Fuzzes every target each night on gnaw's own engine, with no Docker. The artifact gnaw-night holds the reports and
# tests.patch, and `gnaw import` takes the artifact gnaw-store.
name: gnaw nightly

on:
  schedule:
    - cron: "43 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: gnaw-nightly

env:
  GNAW_TIME: 30m
  STORE: ".gnaw"

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4] # For more machines, count further, up to the number of targets.
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache-dependency-path: "**/go.mod"
      - name: Install gnaw
        run: |
          bash scripts/gnaw-install.sh "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - name: Restore the last night's corpus and findings
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.STORE }}
          key: gnaw-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: gnaw-
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: bash scripts/gnaw-nightly.sh shard "$SHARD"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gnaw-shard-${{ matrix.shard }}
          path: ${{ env.STORE }}
          include-hidden-files: true
          overwrite: true
          retention-days: 1

  finish:
    needs: fuzz
    if: ${{ !cancelled() }} # A shard fails when it finds something.
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache-dependency-path: "**/go.mod"
      - name: Install gnaw
        run: |
          bash scripts/gnaw-install.sh "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - name: Restore the last night's corpus and findings
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.STORE }}
          key: gnaw-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: gnaw-
      - uses: actions/download-artifact@v4
        with:
          pattern: gnaw-shard-*
          path: ${{ runner.temp }}/shards
      - name: Merge the shards, and write the reports and the patch
        run: GNAW_OUT="$RUNNER_TEMP/night" bash scripts/gnaw-nightly.sh finish "$RUNNER_TEMP"/shards/*
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/night/summary.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: ${{ env.STORE }}
          key: gnaw-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gnaw-store
          path: ${{ env.STORE }}
          include-hidden-files: true
          overwrite: true
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gnaw-night
          path: ${{ runner.temp }}/night
          overwrite: true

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
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: gnaw-night
          path: ${{ runner.temp }}/night
      - uses: github/codeql-action/upload-sarif@v4
        continue-on-error: true # Not every private repository has code scanning.
        with:
          sarif_file: ${{ runner.temp }}/night/gnaw.sarif
          category: gnaw
