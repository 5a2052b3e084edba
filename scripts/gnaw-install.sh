#!/usr/bin/env bash
# Builds the gnaw command into the directory given. This is the one place that says where CI gets gnaw.
set -euo pipefail

mkdir -p "${1:?usage: gnaw-install.sh DIRECTORY}"
bin=$(cd "$1" && pwd)

cd "$(dirname "$0")/.."

# The go command fetches the Go that gnaw needs, if the one on PATH is older.
GOTOOLCHAIN=auto GOWORK=off GOFLAGS=-buildvcs=false go build -o "$bin/gnaw" ./cmd/gnaw
