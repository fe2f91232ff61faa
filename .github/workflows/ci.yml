name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: node:20-bookworm
      # The tests make namespaces, for bubblewrap and Slurm, and need orphans to be reaped.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      # It installs Gitea and bd, which Debian lacks.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
