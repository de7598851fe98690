name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  PYTHONUTF8: "1"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
        python: ["3.13"]
        include:
          - os: ubuntu-24.04
            python: "3.11"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # tests/release takes the released code from the history.
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      # Linux's runner has PostgreSQL where dev.py looks for it.
      - if: runner.os == 'Windows'
        run: '"FOLKMIND_TEST_POSTGRES=$env:PGBIN" >> $env:GITHUB_ENV'
      - if: runner.os == 'macOS'
        run: |
          brew install postgresql@17
          echo "FOLKMIND_TEST_POSTGRES=$(brew --prefix postgresql@17)/bin" >> "$GITHUB_ENV"
      - run: python dev.py test

  release:
    strategy:
      fail-fast: false
      matrix:
        # A bundle runs on no older system than the one that built it, and on one processor.
        os: [ubuntu-22.04, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
          cache: pip
      - run: python dev.py release --check
      - uses: actions/upload-artifact@v4
        with:
          name: folkmind-${{ matrix.os }}
          path: dist/*.zip
          if-no-files-found: error
          compression-level: 0
