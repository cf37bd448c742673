version: 2
project_name: primus

before:
  hooks:
    - go run ./cmd/primus/internal/manual build/manual
    - sh -c 'gzip -9nf build/manual/*.1'

builds:
  - &build
    id: linux-amd64
    main: ./cmd/primus
    targets: [linux_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/primus-election/primus/cmd/primus/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: others
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    # Each of these takes minutes from a cold cache, so CI leaves them out.
    skip: '{{ isEnvSet "PRIMUS_BUILD_ONE" }}'

archives:
  - files: [README.md, CHANGELOG.md, docs]
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb]
    maintainer: The Primus maintainers
    section: admin
    description: |-
      keeps exactly one machine doing a job
      Leader election with no server to install, or on etcd or Kubernetes, and a
      simulator, model checker and browser lab for the classic election algorithms.
    contents:
      - {src: build/manual/*.1.gz, dst: /usr/share/man/man1/}
      - {src: build/manual/primus.bash, dst: /usr/share/bash-completion/completions/primus}
      - {src: build/manual/primus.zsh, dst: /usr/share/zsh/vendor-completions/_primus}
      - {src: build/manual/primus.fish, dst: /usr/share/fish/vendor_completions.d/primus.fish}
      - {src: deploy/primus@.service, dst: /lib/systemd/system/primus@.service}
      - {src: README.md, dst: /usr/share/doc/primus/README.md}
      - {src: docs, dst: /usr/share/doc/primus/docs, type: tree}
      - {dst: /etc/primus, type: dir}

changelog:
  disable: true
