# Tests on Linux, macOS and Windows, and builds a binary and a wheel for each.
name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: cargo test --workspace --locked
      - run: cargo build --profile dist --locked --bin runner
      # On Linux this builds in a container with an old C library, so that the wheel installs widely.
      - uses: PyO3/maturin-action@v1
        with:
          args: --profile dist --locked --out dist
          manylinux: auto
      - run: pip install dist/*.whl --requirement .ci/requirements.txt
      - run: pytest
        if: runner.os != 'Windows'
      # The tests of Ctrl-C send Unix signals.
      - run: pytest --ignore tests/python/test_interpreter.py
        if: runner.os == 'Windows'
      - uses: actions/upload-artifact@v4
        with:
          name: nim-runner-${{ matrix.os }}
          if-no-files-found: error
          path: |
            dist/*.whl
            target/dist/runner
            target/dist/runner.exe
