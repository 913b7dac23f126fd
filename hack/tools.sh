#!/usr/bin/env bash
# Prints the path of a pinned tool, installing it under bin/tools first if needed.
# Ready-made binaries come first: conda-forge's if micromamba is on PATH, or Debian's.
# Otherwise the tool comes from setup-envtest or is compiled. Nothing needs root.
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/bin/tools
tool=${1:?usage: tools.sh etcd|kube-apiserver|kube-controller-manager|kubectl|helm|promtool|golangci-lint|opa|conftest|crane|docker-registry|weed|fake-gcs-server|azurite-blob|goreleaser|syft|actionlint}

from_conda() {
	command -v micromamba >/dev/null &&
		micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# Unpacks the first of the packages that the distribution has, without installing it.
from_debian() (
	command -v apt-get >/dev/null && mkdir -p "$prefix/apt/partial" && cd "$prefix/apt" || exit
	apt=(apt-get -qq -o "Dir::State::Lists=$PWD" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
	"${apt[@]}" update || exit
	for package; do
		"${apt[@]}" download "$package" 2>/dev/null && break
	done
	dpkg-deb --extract ./*.deb "$prefix" && ln -s usr/bin "$prefix/bin" && rm -r "$prefix/apt"
)

# A throwaway module keeps the tool out of our go.mod and, unlike `go install`,
# accepts modules that have replace or exclude lines.
from_source() (
	mkdir -p "$prefix/src" && cd "$prefix/src" && go mod init tool && go get "$1" &&
		go build -mod=mod -o "$prefix/bin/" "${1%@*}"
)

from_npm() {
	command -v npm >/dev/null && npm install --silent --global --ignore-scripts --prefix "$prefix" "$1"
}

from_envtest() {
	local assets
	from_source sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3 &&
		assets=$("$prefix/bin/setup-envtest" use "$1" --bin-dir "$prefix" --print path) &&
		chmod u+w "$assets" && ln -s "$assets"/* "$prefix/bin/"
}

# provide NAME WAY...: tries each way in turn. The ways are recorded, so a new pin installs afresh.
provide() {
	local way
	prefix=$tools/.$1
	shift
	if [[ $(cat "$prefix/.pins" 2>/dev/null) != "$*" ]]; then
		echo "installing $tool under bin/tools" >&2
		for way; do
			rm -rf "$prefix"
			if $way >&2; then
				echo "$*" >"$prefix/.pins"
				break
			fi
		done
	fi
	if [[ ! -x $prefix/bin/$tool ]]; then
		echo "tools.sh: could not install $tool" >&2
		exit 1
	fi
	ln -sf "${prefix##*/}/bin/$tool" "$tools/$tool"
	echo "$prefix/bin/$tool"
}

case $tool in
etcd | kube-apiserver | kube-controller-manager | kubectl)
	if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
		echo "$KUBEBUILDER_ASSETS/$tool"
	else
		provide kubernetes "from_conda kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16" "from_envtest 1.34.x"
	fi
	;;
helm) provide helm "from_conda kubernetes-helm=4.2.0" "from_source helm.sh/helm/v4/cmd/helm@v4.2.4" ;;
promtool) provide promtool "from_debian promtool prometheus" "from_source github.com/prometheus/prometheus/cmd/promtool@v0.313.5" ;;
golangci-lint) provide golangci-lint "from_conda golangci-lint=2.12.2" "from_source github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2" ;;
opa) provide opa "from_source github.com/open-policy-agent/opa@v1.22.4" ;;
conftest) provide conftest "from_source github.com/open-policy-agent/conftest@v0.71.1" ;;
crane) provide crane "from_source github.com/google/go-containerregistry/cmd/crane@v0.22.1" ;;
docker-registry) provide docker-registry "from_debian docker-registry" ;;
weed) provide seaweedfs "from_conda seaweedfs=4.18" ;;
fake-gcs-server) provide fake-gcs-server "from_source github.com/fsouza/fake-gcs-server@v1.56.1" ;;
azurite-blob) provide azurite "from_npm azurite@3.35.0" ;;
goreleaser) provide goreleaser "from_conda goreleaser=2.11.2" "from_source github.com/goreleaser/goreleaser/v2@v2.11.2" ;;
syft) provide syft "from_conda syft=1.44.0" "from_source github.com/anchore/syft/cmd/syft@v1.44.0" ;;
actionlint) provide actionlint "from_conda actionlint=1.7.12" "from_source github.com/rhysd/actionlint/cmd/actionlint@v1.7.12" ;;
*)
	echo "tools.sh: no tool is called $tool" >&2
	exit 2
	;;
esac
