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
        os: [ubuntu-24.04, windows-2025, macos-26]
        python: ["3.13"]
        include:
          - os: ubuntu-24.04
            python: "3.11"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          # tests/release takes the released code from the history.
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      # Linux's runner has PostgreSQL where dev.py looks for it.
      - if: runner.os == 'Windows'
        run: '"FOLKMIND_TEST_POSTGRES=$env:PGBIN" >> $env:GITHUB_ENV'
        shell: pwsh
      - if: runner.os == 'macOS'
        run: |
          brew install postgresql@17
          echo "FOLKMIND_TEST_POSTGRES=$(brew --prefix postgresql@17)/bin" >> "$GITHUB_ENV"
      - run: python dev.py test

  # One machine builds the zips of every platform.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
          cache: pip
      - run: python dev.py release
      - uses: actions/upload-artifact@v7
        with:
          name: zips
          path: dist/*.zip
          if-no-files-found: error
          compression-level: 0
          retention-days: 7

  check:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-26, macos-26-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
          cache: pip
      - uses: actions/download-artifact@v8
        with:
          name: zips
          path: dist
      - run: python dev.py release --zip dist/folkmind-*-all.zip
        shell: bash

  publish:
    if: github.ref_type == 'tag'
    needs: [test, check]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: zips
      - name: Check that the tag names the version of the zips
        run: test -f "folkmind-${GITHUB_REF_NAME#v}-all.zip"
      - run: sha256sum -- *.zip > SHA256SUMS.txt
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*.zip SHA256SUMS.txt
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
