#!/usr/bin/env bash
# Measures gnaw beside other fuzzers. See docs/benchmarks.md, or pass -help.
# Relative paths in the flags start from bench/engines.
set -euo pipefail
exec go run -C "$(dirname "$0")/../bench/engines" . "$@"
