name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  checks:
    runs-on: ubuntu-24.04
    # Debian, whose Chromium the checks install.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup component add clippy rustfmt
      - run: apt-get update && apt-get install -y python3-venv
      - run: bash .ci/run
  # What `sam build` makes by default. The checks build for their own machine only.
  arm64:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add aarch64-unknown-linux-gnu
      - run: apt-get update && apt-get install -y python3-venv
      - run: python3 -m venv /opt/venv && echo /opt/venv/bin >> "$GITHUB_PATH"
      - run: pip install --constraint tests/scripts/requirements.txt cargo-lambda ziglang
      - run: pip install --constraint tests/scripts/requirements-deploy.txt aws-sam-cli
      - run: SAM_CLI_TELEMETRY=0 sam build
