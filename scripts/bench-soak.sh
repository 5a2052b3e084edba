#!/usr/bin/env bash
# Measures gnaw's memory over a long run, and its start-up on large corpora. See docs/benchmarks.md, or pass -help.
set -euo pipefail
exec go run -C "$(dirname "$0")/../bench/engines" ./soak "$@"
