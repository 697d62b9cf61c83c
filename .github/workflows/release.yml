name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # A bundle needs at least the C library that it was built with, so Linux is an older release.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      VENV_PYTHON: .venv/${{ startsWith(matrix.os, 'windows') && 'Scripts' || 'bin' }}/python
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build
        run: |
          python scripts/prepare_environment.py package
          "$VENV_PYTHON" packaging/build.py
      - name: Open a log with each package
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xdotool xvfb ./dist/*.deb
          stackfold --version
          xvfb-run -a "$VENV_PYTHON" packaging/check.py
      - name: Open a log with the bundle
        if: runner.os != 'Linux'
        run: |
          "$VENV_PYTHON" packaging/check.py bundle
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          # The wheel and the sdist are the same everywhere, so only Linux's are kept.
          path: dist/${{ runner.os == 'Linux' && '*' || format('stackfold-*-{0}-*', runner.os == 'macOS' && 'macos' || 'windows') }}

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
