#!/usr/bin/env bash
# Puts the released CLI into $RUNNER_TEMP/flink-guard if VERSION names a release. Later steps have that folder on their PATH.
set -euo pipefail

bin=$RUNNER_TEMP/flink-guard
mkdir -p "$bin"
echo "$bin" >>"$GITHUB_PATH"
[[ $VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]] || exit 0

case $RUNNER_OS/$RUNNER_ARCH in
Linux/X64) platform=linux_amd64 ;;
Linux/ARM64) platform=linux_arm64 ;;
macOS/X64) platform=darwin_amd64 ;;
macOS/ARM64) platform=darwin_arm64 ;;
*)
	echo "::error::The flink-guard action needs a Linux or macOS runner."
	exit 2
	;;
esac
archive=flink-guard_${VERSION#v}_$platform.tar.gz

cd "$bin"
if ! gh release download "$VERSION" --repo "$REPOSITORY" --clobber --pattern "$archive" --pattern checksums.txt; then
	echo "::error::Cannot download that release of flink-guard. Publish it, give a token that can read it, or set version: source."
	exit 2
fi
grep " $archive$" checksums.txt | shasum --algorithm 256 --check
tar -xzf "$archive" flink-guard
echo done=true >>"$GITHUB_OUTPUT"
