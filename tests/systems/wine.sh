#!/usr/bin/env bash
# Try the last commit as Windows would run it, under Wine 8:
#     xvfb-run tests/systems/wine.sh FOLDER tests [ARGUMENTS OF PYTEST]
#     xvfb-run tests/systems/wine.sh FOLDER build    # the app and its installer, in FOLDER/checkout
#     xvfb-run tests/systems/wine.sh FOLDER try      # install that, use it, and uninstall it
# It needs micromamba, and Debian's wine, wine64, nsis, binutils-mingw-w64-x86-64, fonts-dejavu-core,
# openbox, xdotool and imagemagick. What is marked "Wine:" works round a gap of Wine's own.
set -euo pipefail
# shellcheck source=tests/systems/window.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/window.sh"
work=$(realpath -m "${1:?Name a folder to work in.}") step=${2:?Say tests, build or try.}
shift 2
me=$(id -un)
export WINEPREFIX=$work/prefix WINEDEBUG=-all LANG=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b'
export WINEPATH="Z:$work/winpy/Library/bin;Z:$work/tools"

# Wine: Python takes neither a terminal nor a file for its standard streams.
windows() { wine "$@" </dev/null 2>&1 | cat; }

check_out() {
    mkdir -p "$1"
    find "$1" -mindepth 1 -maxdepth 1 ! -name build -exec rm -r {} +
    git -C "$root" archive HEAD | tar -x -C "$1"
    cd "$1"
    # Wine: a later Qt needs Windows's ICU and more of WinRT.
    sed -i -E 's/^(PySide6_Essentials|shiboken6)==[0-9.]+/\1==6.9.3/' scripts/constraints.txt
}

set_up() {
    # Wine: a later Python needs CopyFile2 and more of WMI.
    micromamba create -qy --platform win-64 -p "$work/winpy" -c conda-forge python=3.11
    rm -rf "$work/winpy/lib" "$work/winpy/bin" # a Unix layout, beside Lib
    wine winecfg -v win10 </dev/null &>/dev/null
    local system=$WINEPREFIX/drive_c/windows
    cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$system/Fonts" # Wine: it has none
    cp "$work/winpy/ucrtbase.dll" "$system/system32"                           # Wine: numpy aborts
    # Wine: the reader of workbooks needs this library, for one function that has an older name.
    echo 'EXPORTS ProcessPrng = advapi32.SystemFunction036' >"$work/random.def"
    x86_64-w64-mingw32-ld --shared -e 0 "$work/random.def" -o "$system/system32/bcryptprimitives.dll"
    cp "$root/tests/systems/wine_site.py" "$work/winpy/Lib/site-packages/sitecustomize.py"
}

tests() {
    check_out "$work/tested"
    windows "$work/winpy/python.exe" -m ensurepip >/dev/null
    windows "$work/winpy/python.exe" -m pip install -q --no-warn-script-location \
        -c scripts/constraints.txt -e '.[test]'
    windows "$work/winpy/python.exe" -m pytest "$@"
}

build() {
    check_out "$work/checkout"
    cat tests/systems/wine_site.py >>packaging/clean_environment.py # the app reads no sitecustomize
    # Wine: wine64 runs no 32-bit program, so Debian's makensis stands in, and makes a 64-bit one.
    mkdir -p "$work/tools"
    rm -f "$work"/tools/{asked,status}
    echo '@"%~dp0..\winpy\python.exe" "%~dp0relay.py" %*' >"$work/tools/makensis.bat"
    cat >"$work/tools/relay.py" <<END
import pathlib, sys, time
status = pathlib.Path(__file__).with_name("status")
status.with_name("asked").write_text(" ".join(sys.argv[1:-1]))
while not (status.exists() and status.read_text()):
    time.sleep(1)
sys.exit(int(status.read_text()))
END
    windows "$work/winpy/python.exe" scripts/bundle &
    while kill -0 $! 2>/dev/null && [ ! -s "$work/tools/asked" ]; do sleep 1; done
    if [ -s "$work/tools/asked" ]; then
        local status=0 options
        read -ra options <<<"$(<"$work/tools/asked")"
        makensis '-XTarget amd64-unicode' "${options[@]}" build/win32/installer.nsi || status=$?
        echo $status >"$work/tools/status"
    fi
    wait $!
}

try() {
    local user=$WINEPREFIX/drive_c/users/$me setup=("$work"/checkout/dist/*-setup.exe)
    local app="$user/AppData/Local/Programs/Bandit Explorer"
    local entry="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Bandit Explorer.lnk"
    local key='HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\bandit-explorer'
    unset WINEPATH # the app must bring all that it needs
    rm -rf "$app"

    windows "${setup[0]}" /S
    echo mine >"$app/_internal/notes.txt"
    windows "${setup[0]}" /S
    windows reg query "$key" /v DisplayVersion >/dev/null || fail "it is not among the installed apps"
    diff -r -x Uninstall.exe -x notes.txt "$app" "$work/checkout/build/win32/frozen/Bandit Explorer"
    echo "ok      it installs, also over itself"

    check_commands "$work/files" wine "$app/bandit-explorer.exe"
    wine start /unix "$entry" </dev/null &>/dev/null
    await_window
    if windows "${setup[0]}" /S; then fail "it was installed over the open app"; fi
    use_window "$work/window.png"
    check_class "$work/files" windows "$app/Bandit Explorer.exe"
    check_teaching "$work/files" wine "$app/Bandit Explorer.exe"
    [ ! -e "$user/AppData/Local/Microsoft/Windows/Fonts" ] || fail "fonts were installed"

    sleep 5
    windows "$app/Uninstall.exe" /S
    for _ in {1..60}; do # it goes on from a copy of itself, and removes the key last
        windows reg query "$key" >/dev/null || break
        sleep 1
    done
    if windows reg query "$key" >/dev/null; then fail "it is still among the installed apps"; fi
    [ ! -e "$entry" ] || fail "the Start menu still has it"
    [ "$(find "$app" -mindepth 1 -printf '%P ')" = "_internal _internal/notes.txt " ] ||
        fail "$app should hold the user's file, and no other"
    echo "ok      it uninstalls, and leaves the user's file"
}

[ -d "$WINEPREFIX" ] || set_up
# Wine: its services would hold open the pipe of whichever program started them.
wineserver --persistent </dev/null &>/dev/null || :
wineboot </dev/null &>/dev/null
"$step" "$@"
