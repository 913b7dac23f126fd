#!/usr/bin/env bash
# Builds a release of the tag at HEAD into dist/. With REGISTRY set, it then pushes the image and the chart there.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
	echo "release: $*" >&2
	exit 1
}

tag=$(git describe --tags --exact-match --match 'v[0-9]*' 2>/dev/null) || fail "HEAD has no version tag. Add one, such as: git tag v1.2.3"
[[ $tag =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || fail "the tag $tag is not of the form v1.2.3 or v1.2.3-rc.1"
[[ -z $(git status --porcelain) ]] || fail "the working tree has changes that $tag lacks"
version=${tag#v}
registry=${REGISTRY:-}
registry=${registry%/}
host=${registry%%/*}
# A name without a host would go to Docker Hub.
[[ -z $registry || ($registry =~ ^[a-z0-9.-]+(:[0-9]+)?(/[a-z0-9._-]+)*$ && ($host == *[.:]* || $host == localhost)) ]] ||
	fail "REGISTRY must be a host and perhaps a path, in lower case, such as registry.example.com/team"

goreleaser=$(hack/tools.sh goreleaser)
syft=$(hack/tools.sh syft)
helm=$(hack/tools.sh helm)
[[ -z $registry ]] || crane=$(hack/tools.sh crane)

rm -rf dist
work=bin/goreleaser
PATH=${syft%/*}:$PATH GORELEASER_CURRENT_TAG=$tag "$goreleaser" release --clean --timeout 3h
mkdir dist
mv "$work"/*.{tar.gz,zip,spdx.json} dist/

go run ./hack/image -version "$version" -revision "$(git rev-parse HEAD)" -time "$(git log -1 --format=%ct)" -out "$work/image" \
	"$work"/{flink-guard,webhook}_linux_*/*
tar -C "$work/image" -cf "dist/flink-guard_${version}_image.tar" oci-layout index.json blobs

cp -R charts/flink-guard "$work/chart"
if [[ -n $registry ]]; then
	sed -e '/^# No image is published/d' -e "s|^  repository: flink-guard$|  repository: $registry/flink-guard|" \
		charts/flink-guard/values.yaml >"$work/chart/values.yaml"
fi
"$helm" package "$work/chart" --version "$version" --app-version "$version" --destination dist

(cd dist && sums=$(sha256sum -- *) && echo "$sums" >checksums.txt)

if [[ -z $registry ]]; then
	echo "Built $tag in dist/. Nothing was pushed, as REGISTRY is not set."
	exit
fi
plain_http=false
[[ ! $host =~ ^(localhost|127\.0\.0\.1)(:|$) ]] || plain_http=true
"$crane" push "$work/image" "$registry/flink-guard:$version"
"$helm" push "dist/flink-guard-$version.tgz" "oci://$registry/charts" --plain-http=$plain_http
for name in flink-guard charts/flink-guard; do
	"$crane" digest --full-ref "$registry/$name:$version"
done >dist/pushed.txt
echo "Built $tag in dist/, and pushed:"
cat dist/pushed.txt
