name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    # It has rustup, Node.js, Chrome and Firefox.
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      # Fixed, because each release of clippy brings new warnings.
      RUSTUP_TOOLCHAIN: 1.96.0
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/tala
            ~/.cargo/registry/cache
          key: ${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('Cargo.lock') }}
          restore-keys: ${{ env.RUSTUP_TOOLCHAIN }}-
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: .ci/run
      - if: github.event_name == 'push'
        run: CARGO_TARGET_DIR="$HOME/.cache/tala/target" cargo xtask dist
      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  # The site, with tala.html and tala-site.zip. In the repository's settings, the source of Pages must be GitHub Actions.
  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
