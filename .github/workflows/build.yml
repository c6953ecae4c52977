# Tests on Linux, macOS and Windows, and builds a binary and a wheel for each. It also publishes the playground.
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

  playground:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: crates/web/build
      - run: mkdir site && cp target/playground.html site/ && cp target/playground.html site/index.html
      - uses: actions/upload-artifact@v4
        with:
          name: playground
          path: target/playground.html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  pages:
    if: github.ref == 'refs/heads/main'
    needs: [build, playground]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [build, playground]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: playground
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --notes ""
      - run: gh release upload "$GITHUB_REF_NAME" playground.html --clobber
