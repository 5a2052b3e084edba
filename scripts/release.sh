#!/usr/bin/env bash
# Builds an archive of the command and its manual for each platform, with a list of checksums.
#
# usage: release.sh DIRECTORY [OS/ARCH...]
set -euo pipefail

mkdir -p "${1:?usage: release.sh DIRECTORY [OS/ARCH...]}"
out=$(cd "$1" && pwd)
shift
(($# > 0)) || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

archives=()
for platform in "$@"; do
	dir=$stage/$platform
	CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} GOWORK=off GOFLAGS='' \
		go build -buildvcs=true -trimpath -ldflags=-s -o "$dir/gnaw/" ./cmd/gnaw
	# The go command has stamped the binary with the commit's tag, or else with its date and hash.
	version=$(go version -m "$dir"/gnaw/gnaw* | awk '$1 == "mod" { print $3 }')
	cp -R README.md docs "$dir/gnaw"
	archives+=("gnaw_${version}_${platform/\//_}.tar.gz")
	tar -czf "$out/${archives[-1]}" -C "$dir" gnaw
done
cd "$out"
sha256sum "${archives[@]}" | tee SHA256SUMS
