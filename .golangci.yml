version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    # Imports point one way; see docs/architecture.md.
    depguard:
      rules:
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          deny:
            - pkg: github.com/patience/patience/env
            - pkg: github.com/patience/patience/agents
            - pkg: github.com/patience/patience/eval
            - pkg: github.com/patience/patience/train
            - pkg: github.com/patience/patience/cmd
        env:
          files: ["${base-path}/env/**", "!$test"]
          deny:
            - pkg: github.com/patience/patience/internal/nn
            - pkg: github.com/patience/patience/agents
            - pkg: github.com/patience/patience/eval
            - pkg: github.com/patience/patience/train
            - pkg: github.com/patience/patience/cmd
        networks:
          files: ["${base-path}/internal/nn/**", "!$test"]
          deny:
            - pkg: github.com/patience/patience/agents
            - pkg: github.com/patience/patience/eval
            - pkg: github.com/patience/patience/train
            - pkg: github.com/patience/patience/cmd
        agents:
          files: ["${base-path}/agents/**", "!$test"]
          deny:
            - pkg: github.com/patience/patience/eval
            - pkg: github.com/patience/patience/train
            - pkg: github.com/patience/patience/cmd
        eval:
          files: ["${base-path}/eval/**", "!$test"]
          deny:
            - pkg: github.com/patience/patience/train
            - pkg: github.com/patience/patience/cmd
        train:
          files: ["${base-path}/train/**", "!$test"]
          deny:
            - pkg: github.com/patience/patience/cmd
        leaves:
          files: ["${base-path}/internal/**", "${base-path}/model/**", "!${base-path}/internal/nn/**", "!$test"]
          deny:
            - pkg: github.com/patience/patience/internal/nn
            - pkg: github.com/patience/patience/env
            - pkg: github.com/patience/patience/agents
            - pkg: github.com/patience/patience/eval
            - pkg: github.com/patience/patience/train
            - pkg: github.com/patience/patience/cmd
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: indent-error-flow
        - name: receiver-naming
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
