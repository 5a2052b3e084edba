#!/usr/bin/env bash
# Measures gnaw mutate beside gremlins, and checks a sample of its verdicts. See docs/mutation.md, or pass -help.
set -euo pipefail
exec go run -C "$(dirname "$0")/../bench/mutation" . "$@"
