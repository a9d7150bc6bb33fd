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
  linux:
    runs-on: ubuntu-latest
    # The bundle needs a C library at least as new as the one that it was built with.
    # The test of privacy needs the privileges, for a network namespace.
    container: { image: "debian:12", options: --privileged }
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git python3 python3-venv libpython3.11 lintian
      - uses: actions/checkout@v6
      - run: .ci/run
      - run: packaging/build
      - run: lintian --fail-on error dist/*.deb
      - run: apt-get install -y ./dist/*.deb && PLAYLISTGEN_TEST_PROGRAM=/usr/bin/playlistgen scripts/test tests/test_privacy.py
      - uses: actions/upload-artifact@v6
        with: { name: linux, path: dist/*, if-no-files-found: error }

  windows:
    runs-on: windows-latest
    env:
      SIGNED: ${{ secrets.AZURE_CLIENT_ID != '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      # Chocolatey fetches VLC from VideoLAN. The self-test refuses any version but 3.
      - run: choco install --yes --no-progress vlc nsis
      - run: pip install -r packaging/requirements.txt -e '.[test]' && pytest --numprocesses 2
      - name: Build
        run: |
          python -m venv build/venv
          build/venv/Scripts/pip install -r packaging/requirements.txt
          build/venv/Scripts/python packaging/build.py bundle
      - name: Sign the programs
        if: env.SIGNED == 'true'
        uses: azure/artifact-signing-action@v1
        with:
          azure-tenant-id: ${{ secrets.AZURE_TENANT_ID }}
          azure-client-id: ${{ secrets.AZURE_CLIENT_ID }}
          azure-client-secret: ${{ secrets.AZURE_CLIENT_SECRET }}
          endpoint: ${{ vars.SIGNING_ENDPOINT }}
          signing-account-name: ${{ vars.SIGNING_ACCOUNT }}
          certificate-profile-name: ${{ vars.SIGNING_PROFILE }}
          files-folder: ${{ github.workspace }}\build\bundle\playlistgen
          files-folder-filter: exe
          file-digest: SHA256
          timestamp-rfc3161: http://timestamp.acs.microsoft.com
          timestamp-digest: SHA256
      - run: build/venv/Scripts/python packaging/build.py package
      - name: Sign the installer
        if: env.SIGNED == 'true'
        uses: azure/artifact-signing-action@v1
        with:
          azure-tenant-id: ${{ secrets.AZURE_TENANT_ID }}
          azure-client-id: ${{ secrets.AZURE_CLIENT_ID }}
          azure-client-secret: ${{ secrets.AZURE_CLIENT_SECRET }}
          endpoint: ${{ vars.SIGNING_ENDPOINT }}
          signing-account-name: ${{ vars.SIGNING_ACCOUNT }}
          certificate-profile-name: ${{ vars.SIGNING_PROFILE }}
          files-folder: ${{ github.workspace }}\dist
          files-folder-filter: exe
          file-digest: SHA256
          timestamp-rfc3161: http://timestamp.acs.microsoft.com
          timestamp-digest: SHA256
      - name: Verify the signatures
        if: env.SIGNED == 'true'
        shell: pwsh
        run: |
          $signatures = Get-AuthenticodeSignature (Get-Item dist/*.exe, build/bundle/playlistgen/*.exe)
          if ($signatures | Where-Object Status -ne Valid) { throw "A signature is not valid." }
      - uses: actions/upload-artifact@v6
        with: { name: windows, path: dist/*, if-no-files-found: error }

  macos:
    runs-on: macos-15
    env:
      MACOS_IDENTITY: ${{ secrets.MACOS_IDENTITY }}
      MACOS_NOTARY_PROFILE: ${{ secrets.MACOS_IDENTITY && secrets.APPLE_ID && 'playlistgen' || '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - run: brew install --cask vlc
      - run: scripts/test
      - name: Take in the signing certificate
        if: env.MACOS_IDENTITY != ''
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security create-keychain -p "$PASSWORD" release.keychain
          security set-keychain-settings release.keychain
          security default-keychain -s release.keychain
          security list-keychains -d user -s release.keychain
          security unlock-keychain -p "$PASSWORD" release.keychain
          security import "$RUNNER_TEMP/certificate.p12" -k release.keychain -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" release.keychain
      - name: Take in the notary's credentials
        if: env.MACOS_NOTARY_PROFILE != ''
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          TEAM: ${{ secrets.APPLE_TEAM_ID }}
          PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: xcrun notarytool store-credentials playlistgen --apple-id "$APPLE_ID" --team-id "$TEAM" --password "$PASSWORD"
      - run: packaging/build
      - uses: actions/upload-artifact@v6
        with: { name: macos, path: dist/*, if-no-files-found: error }

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with: { merge-multiple: true }
      - name: The tag must be the version that was built
        run: test -f "playlistgen-${GITHUB_REF_NAME#v}-windows-setup.exe"
      - run: sha256sum playlistgen* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes playlistgen* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
