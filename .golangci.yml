version: "2"
run:
  allow-parallel-runners: true
  build-tags: [long]
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - misspell
    - unconvert
    - unparam
  settings:
    exhaustive:
      default-signifies-exhaustive: false
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Instrumented programs call it through go:linkname.
      - path: internal/record/golang/probe/objects/
        linters: [unused]
      # It may import nothing but syscall, which wraps no error.
      - path: internal/record/golang/probe/attach/
        linters: [errorlint]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
