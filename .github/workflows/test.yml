name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      HOLDFAST_EDITOR: desktop
    steps:
      # The fixtures are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run test:unit
      - if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: xvfb-run --auto-servernum npm run test:editor -- host
      - if: ${{ !cancelled() && runner.os != 'Linux' }}
        run: npm run test:editor -- host
