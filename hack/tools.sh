#!/usr/bin/env bash
# Prints the path of a pinned tool, installing it under bin/tools first if needed.
# Binaries come from conda-forge where micromamba is on PATH, and otherwise from
# setup-envtest or the Go module proxy. Nothing needs root.
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/bin/tools
tool=${1:?usage: tools.sh etcd|kube-apiserver|kubectl|helm|promtool|golangci-lint|opa|conftest}

from_conda() {
	command -v micromamba >/dev/null &&
		micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# A throwaway module keeps the tool out of our go.mod and, unlike `go install`,
# accepts modules that have replace or exclude lines.
from_source() (
	mkdir -p "$prefix/src" && cd "$prefix/src" &&
		go mod init tool 2>/dev/null && go get "$1@$2" &&
		go build -mod=mod -o "$prefix/bin/$3" "$1"
)

from_envtest() {
	local assets
	from_source sigs.k8s.io/controller-runtime/tools/setup-envtest v0.25.3 setup-envtest
	assets=$("$prefix/bin/setup-envtest" use "$1" --bin-dir "$prefix" --print path)
	ln -s "$assets"/* "$prefix/bin/"
}

# provide NAME CONDA_PACKAGES FALLBACK...: NAME holds the version, so a new pin installs afresh.
provide() {
	prefix=$tools/$1
	local packages
	read -ra packages <<<"$2"
	if [[ ! -e $prefix/.installed ]]; then
		echo "installing $1 under bin/tools" >&2
		rm -rf "$prefix"
		if [[ -z $2 ]] || ! from_conda "${packages[@]}" >&2; then
			rm -rf "$prefix"
			"${@:3}" >&2
		fi
		touch "$prefix/.installed"
	fi
	ln -sf "$prefix/bin/$tool" "$tools/$tool"
	echo "$prefix/bin/$tool"
}

case $tool in
etcd | kube-apiserver | kubectl)
	if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
		echo "$KUBEBUILDER_ASSETS/$tool"
	else
		provide kubernetes-1.34.3 "kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16" from_envtest 1.34.x
	fi
	;;
helm) provide helm-4.2 kubernetes-helm=4.2.0 from_source helm.sh/helm/v4/cmd/helm v4.2.4 helm ;;
promtool) provide promtool-2.34 prometheus=2.34.0 from_source github.com/prometheus/prometheus/cmd/promtool v0.313.5 promtool ;;
golangci-lint) provide golangci-lint-2.12.2 golangci-lint=2.12.2 from_source github.com/golangci/golangci-lint/v2/cmd/golangci-lint v2.12.2 golangci-lint ;;
opa) provide opa-1.22.4 "" from_source github.com/open-policy-agent/opa v1.22.4 opa ;;
conftest) provide conftest-0.71.1 "" from_source github.com/open-policy-agent/conftest v0.71.1 conftest ;;
*)
	echo "tools.sh: no tool is called $tool" >&2
	exit 2
	;;
esac
