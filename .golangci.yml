version: "2"

run:
  build-tags: [flink, operator, emulators, release]

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/flink-guard/flink-guard]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gochecknoinits
    - gocritic
    - gocyclo
    - godox
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      # "Not (a and b)" often says it better than De Morgan does.
      - {linters: [staticcheck], text: QF1001}
  settings:
    gocritic:
      disabled-checks: [badCond] # takes `x == y && x == z` for a contradiction
    gocyclo:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [float-compare, require-error]
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: exported
        - name: file-length-limit
          arguments: [{max: 400}]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
    # Imports point down the table in CONTRIBUTING.md. Each rule lists what its layer may use of this module.
    depguard:
      rules:
        vocabulary:
          files: ["**/pkg/flink/{truth,lookup,release,value,option,memory,redact}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/flink-guard/flink-guard/pkg/flink/release
            - github.com/flink-guard/flink-guard/pkg/flink/value
            - github.com/flink-guard/flink-guard/pkg/flink/option
          deny:
            - &upward {pkg: github.com/flink-guard/flink-guard, desc: "imports point down; see CONTRIBUTING.md"}
            - &network {pkg: net/http, desc: "the model, the rules and the pipeline do no I/O"}
            - &cluster {pkg: k8s.io/client-go, desc: "the model, the rules and the pipeline do no I/O"}
        model:
          files: ["**/pkg/flink/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/flink-guard/flink-guard/pkg/flink
          deny: [*upward, *network, *cluster]
        api:
          files: ["**/pkg/flink/api/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/config, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/workload, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/pod, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/upgrade, desc: imports point down}
        config:
          files: ["**/pkg/flink/config/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/workload, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/pod, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/upgrade, desc: imports point down}
        workload:
          files: ["**/pkg/flink/{workload,snapshot,running}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/pod, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/upgrade, desc: imports point down}
        pod:
          files: ["**/pkg/flink/{pod,namespace,container}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/flink-guard/flink-guard/pkg/flink/upgrade, desc: imports point down}
        rule:
          files: ["**/pkg/rule/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/flink-guard/flink-guard/pkg/flink
          deny: [*upward, *network, *cluster]
        policy:
          files: ["**/pkg/policy/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/flink-guard/flink-guard/pkg/flink
            - github.com/flink-guard/flink-guard/pkg/rule$
            - github.com/flink-guard/flink-guard/pkg/policy
          deny: [*upward, *network, *cluster]
        rules-and-defaults:
          files: ["**/pkg/{rules,defaults}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/flink-guard/flink-guard/pkg/flink
            - github.com/flink-guard/flink-guard/pkg/rule$
            - github.com/flink-guard/flink-guard/pkg/policy
          deny: [*upward, *network, *cluster]
        guard:
          files: ["**/pkg/guard/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/flink-guard/flink-guard/pkg/flink
            - github.com/flink-guard/flink-guard/pkg/rule
            - github.com/flink-guard/flink-guard/pkg/policy
            - github.com/flink-guard/flink-guard/pkg/defaults
          deny: [*upward, *network, *cluster]
        library:
          files: ["**/pkg/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/flink-guard/flink-guard/internal, desc: imports point down}
        below-the-front-ends:
          files: ["**/internal/{evidence,manifest,report,certs,terminal}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/flink-guard/flink-guard/pkg/admission, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/internal/dryrun, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/internal/reporter, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/internal/preflight, desc: imports point down}
        below-the-commands:
          files: ["**/internal/**", "!**/internal/{cli,server}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/flink-guard/flink-guard/internal/cli, desc: imports point down}
            - {pkg: github.com/flink-guard/flink-guard/internal/server, desc: imports point down}
        product:
          files: ["**/cmd/**", "**/internal/**", "**/pkg/**", "!**/test/operator/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/flink-guard/flink-guard/test, desc: the product does not import its tests}
            - {pkg: github.com/flink-guard/flink-guard/hack, desc: the product does not import its tools}
        cli-start-up:
          files: ["**/cmd/flink-guard/**", "**/internal/**", "**/pkg/**", "!**/pkg/admission/**", "!**/internal/certs/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: sigs.k8s.io/controller-runtime, desc: &slow "its initialisation would slow every run of the CLI"}
            - {pkg: k8s.io/client-go/kubernetes, desc: *slow}
            - {pkg: k8s.io/client-go/informers, desc: *slow}
            - {pkg: k8s.io/client-go/discovery, desc: *slow}
            - {pkg: github.com/flink-guard/flink-guard/internal/certs, desc: *slow}
