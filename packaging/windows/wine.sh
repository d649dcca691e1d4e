#!/usr/bin/env bash
# Runs Windows' Python on this checkout, on Linux: `wine.sh -m reviewer scan a.pdf`, `wine.sh -m pytest`.
# It needs Wine 10, micromamba and uv. The first run sets up build/wine, or $WINEPREFIX.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
export WINEPREFIX=${WINEPREFIX:-$root/build/wine} WINEDEBUG=-all WINEPATH='C:\py;C:\py\Library\bin'
# Or Wine would download Mono and Gecko. Its drive manager makes looking at a file five times as slow.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,mountmgr.sys,winedevice.exe='
export KMP_AFFINITY=disabled # Or PyTorch's OpenMP asks for processor groups, which Wine lacks, and aborts.
export HF_HUB_DISABLE_SYMLINKS=1 # Wine says that it has made a link, and makes none.
python=$WINEPREFIX/drive_c/py system=$WINEPREFIX/drive_c/windows/system32

if [[ ! -e $python/Lib/site-packages/reviewer.pth ]]; then
    mkdir -p "$WINEPREFIX"
    wine wineboot --init
    micromamba create --yes --quiet --prefix "$python" --platform win-64 --channel conda-forge python=3.14
    uv pip install --target "$python/Lib/site-packages" --python-platform x86_64-pc-windows-msvc \
        --python-version 3.14 --only-binary :all: --requirement "$root/pyproject.toml" --extra dev --extra build
    # Microsoft's own C library, in place of Wine's.
    cp "$python/ucrtbase.dll" "$system"
    wine reg add 'HKCU\Software\Wine\DllOverrides' /v ucrtbase /d native,builtin /f
    # Qt links to Windows' ICU, which Wine lacks. Reviewer does not call it, so any library can stand in.
    cp "$python/zlib.dll" "$system/icuuc.dll"
    # Given a colour profile, Qt would call WcsCreateIccProfile, which Wine lacks too.
    rm -f "$system"/spool/drivers/color/*.icm
    echo "Z:$root" >"$python/Lib/site-packages/reviewer.pth"
fi
exec wine 'C:\py\python.exe' "$@"
