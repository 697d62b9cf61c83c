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
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements/test.txt
      - name: Install the desktop tools that the file association tests use
        run: sudo apt-get update && sudo apt-get install -y desktop-file-utils libglib2.0-bin shared-mime-info
      - run: .ci/run
