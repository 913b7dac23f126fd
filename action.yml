name: flink-guard
description: Check what a pull request does to Flink jobs, and put each finding on its line
inputs:
  paths:
    description: The files and folders of manifests, one to a line, from the root of the repository
    required: true
  policy:
    description: The policy file
    default: ""
  args:
    description: More flags for flink-guard check, such as --fail-on warn
    default: ""
  base:
    description: The commit to compare with. By default it is the first parent of the checkout, which in a pull request is the target branch.
    default: ""
  version:
    description: The release to download, such as v1.2.3. By default it is the action's own ref. Anything else builds the action's own source.
    default: ${{ github.action_ref }}
  repository:
    description: The repository that has the release
    default: ${{ github.action_repository }}
  token:
    description: A token that can read that repository
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - id: download
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        REPOSITORY: ${{ inputs.repository }}
        GH_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/action/download.sh"'
    - if: steps.download.outputs.done != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.download.outputs.done != 'true'
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -tags kustomize_disable_go_plugin_support -o "$RUNNER_TEMP/flink-guard/" ./cmd/flink-guard
    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        POLICY: ${{ inputs.policy }}
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
      run: '"$GITHUB_ACTION_PATH/action/check.sh"'
