# Tests, builds, installs and tries Reviewer on all three systems. docs/install.md names the signing secrets.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  UV_TORCH_BACKEND: cpu # On Linux, torch otherwise comes with several gigabytes of CUDA.
  UV_SYSTEM_PYTHON: "1"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          # The oldest that is promised, and the one that the installers hold.
          python-version: ${{ runner.os == 'Linux' && '3.11' || '3.14' }}
      - run: python -m pip install uv
      - if: runner.os == 'Linux'
        run: |
          python -m venv .venv
          uv pip install --python .venv/bin/python --editable ".[dev]"
          sudo python3 -Bc "import start; start.install_qt_libraries()"
          .ci/run
      - if: runner.os != 'Linux'
        run: |
          uv pip install --editable ".[dev]"
          python -m pytest

  build:
    if: github.event_name != 'pull_request'
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    env:
      SIGN_WINDOWS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
      SIGN_AZURE: ${{ secrets.WINDOWS_SIGNING_ACCOUNT != '' }}
      SIGN_MACOS: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14" # Older ones get no more binary releases, and so no security fixes here.
      - run: |
          python -m pip install uv
          uv pip install --editable ".[dev,build]"

      - name: Install what Qt needs
        if: runner.os == 'Linux'
        run: |
          sudo python3 -Bc "import start; start.install_qt_libraries()"
          sudo apt-get install --yes xvfb
      - name: Install NSIS, and find signtool
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install nsis --yes --no-progress
          $tool = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe" | Select-Object -Last 1
          "${env:ProgramFiles(x86)}\NSIS", $tool.DirectoryName | Add-Content $env:GITHUB_PATH

      - name: Set up Azure Artifact Signing
        if: runner.os == 'Windows' && env.SIGN_AZURE == 'true'
        shell: pwsh
        env:
          ACCOUNT: ${{ secrets.WINDOWS_SIGNING_ACCOUNT }}
        run: |
          nuget install Microsoft.ArtifactSigning.Client -ExcludeVersion -OutputDirectory $env:RUNNER_TEMP
          $library = Get-Item "$env:RUNNER_TEMP\Microsoft.ArtifactSigning.Client\bin\x64\Azure.CodeSigning.Dlib.dll"
          Set-Content "$env:RUNNER_TEMP\signing.json" $env:ACCOUNT
          "WINDOWS_SIGNING_DLIB=$library", "WINDOWS_SIGNING_METADATA=$env:RUNNER_TEMP\signing.json" | Add-Content $env:GITHUB_ENV
      - name: Take the Windows certificate
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = "$env:RUNNER_TEMP\certificate.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $taken = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          "WINDOWS_THUMBPRINT=$(($taken | Where-Object HasPrivateKey).Thumbprint)" | Add-Content $env:GITHUB_ENV
      - name: Take the Apple certificate
        if: runner.os == 'macOS' && env.SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          file="$RUNNER_TEMP/certificate.p12" keychain="$RUNNER_TEMP/signing.keychain-db" key=$(uuidgen)
          base64 --decode <<<"$CERTIFICATE" >"$file"
          security create-keychain -p "$key" "$keychain"
          security set-keychain-settings -lut 21600 "$keychain"
          security unlock-keychain -p "$key" "$keychain"
          security import "$file" -P "$PASSWORD" -f pkcs12 -T /usr/bin/codesign -k "$keychain"
          security set-key-partition-list -S apple-tool:,apple: -k "$key" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain"
          rm "$file"
          identity=$(security find-identity -v -p codesigning "$keychain" | awk '/Developer ID Application/ {print $2; exit}')
          echo "MACOS_IDENTITY=${identity:?It is not a Developer ID Application certificate}" >>"$GITHUB_ENV"

      - run: python packaging/build.py
        env:
          AZURE_TENANT_ID: ${{ secrets.AZURE_TENANT_ID }}
          AZURE_CLIENT_ID: ${{ secrets.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}

      - name: Install and try it on Linux
        if: runner.os == 'Linux'
        run: |
          tar -xf dist/*.tar.gz -C "$RUNNER_TEMP"
          sudo "$RUNNER_TEMP"/reviewer-*/install.sh --forbid-downloads
          sudo xvfb-run -a "$(command -v python)" packaging/check.py /usr/local/bin/reviewer --forbidden
          sudo /opt/reviewer/install.sh --uninstall
      - name: Install and try it on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $setup = Start-Process (Get-Item dist\*-setup.exe).FullName "/S /FORBIDDOWNLOADS" -Wait -PassThru
          if ($setup.ExitCode) { exit $setup.ExitCode }
          python packaging/check.py "$env:ProgramFiles\Reviewer\reviewer.exe" --forbidden
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$env:ProgramFiles\Reviewer\uninstall.exe" /S -Wait
          if (Test-Path "$env:ProgramFiles\Reviewer\_internal") { exit 1 }
      - name: Install and try it on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image" -nobrowse
          ditto "$RUNNER_TEMP/image/Reviewer.app" /Applications/Reviewer.app
          hdiutil detach "$RUNNER_TEMP/image"
          sudo mkdir -p "/Library/Application Support/Reviewer"
          sudo touch "/Library/Application Support/Reviewer/forbid-downloads"
          python packaging/check.py /Applications/Reviewer.app/Contents/MacOS/reviewer --forbidden

      - uses: actions/upload-artifact@v5
        with:
          name: Reviewer-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*-setup.exe
            dist/*.dmg
          compression-level: 0
          if-no-files-found: error
