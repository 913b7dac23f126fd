# Publishes and signs a tag. It has never run. docs/release.md says what it needs.
name: release
on:
  push:
    tags: ["v[0-9]*"]
permissions: {}
jobs:
  release:
    if: vars.REGISTRY != ''
    runs-on: ubuntu-latest
    permissions:
      contents: write # for the release
      id-token: write # for signing without a key
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable # go.mod names the oldest Go that works, which lacks the later security fixes
          cache: false
      - uses: sigstore/cosign-installer@v3
      - name: Log in to the registry
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: printenv PASSWORD | "$(hack/tools.sh crane)" auth login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin
      - run: make release
      - name: Sign the image, the chart and the checksums
        run: |
          xargs cosign sign --yes <dist/pushed.txt
          cosign sign-blob --yes --bundle dist/checksums.txt.bundle dist/checksums.txt
      - name: Publish the files
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes "CHANGELOG.md has the changes and the upgrade steps."
          --prerelease=${{ contains(github.ref_name, '-') }}
