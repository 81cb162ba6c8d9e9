name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    container: python:${{ matrix.python }}-bookworm
    env:
      PYTHON: /usr/local/bin/python${{ matrix.python }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
