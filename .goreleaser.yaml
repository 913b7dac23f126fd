# hack/release.sh runs this, and adds the image, the chart and the checksums. See docs/release.md.
version: 2
project_name: flink-guard
dist: bin/goreleaser

builds:
  - &static
    id: flink-guard
    binary: flink-guard
    main: ./cmd/flink-guard
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    tags: [kustomize_disable_go_plugin_support]
    ldflags: ["-s -w -X github.com/flink-guard/flink-guard/internal/buildinfo.version={{ .Tag }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *static
    id: webhook
    binary: webhook
    main: ./cmd/webhook
    targets: [linux_amd64, linux_arm64]

archives:
  - ids: [flink-guard]
    name_template: "flink-guard_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [README.md, CHANGELOG.md]
    format_overrides:
      - {goos: windows, formats: [zip]}

sboms:
  - artifacts: binary
    documents: ["{{ .Binary }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}.spdx.json"]
    # GoReleaser's default arguments would let Syft look packages up on the network.
    args: [$artifact, --output, spdx-json=$document]
    env: [SYFT_CHECK_FOR_APP_UPDATE=false]

checksum: {disable: true}
changelog: {disable: true}
release: {disable: true}
