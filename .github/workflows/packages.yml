# For a tag such as v0.3.0, builds the Debian packages and attaches them to a draft release.
name: Packages

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The oldest supported Debian, since a package runs only where the libraries are at least as new as its own.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: packaging/build-deb
      - name: Install the package and make a database
        run: |
          apt-get update
          DEBIAN_FRONTEND=noninteractive apt-get install -y ./target/debian/*.deb
          guildhall migrate
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: target/debian/*.deb
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.deb >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ./*.deb SHA256SUMS
