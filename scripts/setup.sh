# shellcheck shell=bash
# Sourced by scripts/run and scripts/test. It must suit bash 3.2, which macOS ships, and it writes
# to standard error only, because the app prints CSV on standard output.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
venv=$root/.venv

# What Qt's libraries and its X11 and Wayland plugins link to, by their Debian names, and a font to draw with.
# shellcheck disable=SC2034
qt_packages=(
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libfreetype6 libgl1 libglib2.0-0
    libx11-6 libx11-xcb1 libxcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1
    libxcb-randr0 libxcb-render0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1
    libxcb-util1 libxcb-xfixes0 libxcb-xkb1 libxkbcommon0 libxkbcommon-x11-0
    libwayland-client0 libwayland-cursor0 libwayland-egl1
)

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

# Install whichever of the named packages are missing. Does nothing outside the Debian family.
system_packages() {
    have apt-get && have dpkg-query || return 0
    local present name missing=() wanted=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    # Ubuntu 24.04 and Debian 13 add "t64" to the names of some libraries.
    present=$(dpkg-query -W -f ' ${db:Status-Status}:${Package} ' "$@" "${@/%/t64}" 2>/dev/null) || :
    for name; do
        case $present in
            *" installed:$name "* | *" installed:${name}t64 "*) ;;
            *) missing+=("$name") ;;
        esac
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if [ "$(id -u)" = 0 ]; then
        say "Installing system packages with apt-get: ${missing[*]}"
    elif have sudo; then
        say "Installing system packages with sudo apt-get: ${missing[*]}"
        as_root=(sudo "${as_root[@]}")
    else
        say "System packages are missing. As root, run: apt-get install ${missing[*]}"
        return 1
    fi
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get -qq update </dev/null >&2 || :
    for name in "${missing[@]}"; do
        if apt-cache show "${name}t64" 2>/dev/null | grep '^Package:' >/dev/null; then
            name=${name}t64
        fi
        wanted+=("$name")
    done
    "${as_root[@]}" apt-get -qq install --no-install-recommends "${wanted[@]}" </dev/null >&2 && return
    say "That failed. As root, run: apt-get install ${wanted[*]}"
    return 1
}

is_recent() { "$1" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

create_environment() {
    local python version
    for python in ${PYTHON:+"$PYTHON"} python3 python3.13 python3.12 python3.11 python3.14 python ''; do
        [ -n "$python" ] || fail "Python 3.11 or later is needed. Install it, or set PYTHON to its path."
        if is_recent "$python"; then break; fi
    done
    if ! "$python" -I -c 'import ensurepip' 2>/dev/null; then # Debian packages it separately
        version=$("$python" -I -c 'import sys; print("%d.%d" % sys.version_info[:2])')
        system_packages "python$version-venv" || exit 1
    fi
    say "Creating $venv"
    "$python" -I -m venv --clear "$venv" >&2 || fail "$venv could not be created."
}

# Whether .venv was finished, was made in this folder, and still has its Python and pip.
is_sound() {
    grep -qsF -- "$venv" "$venv/bin/activate" && is_recent "$venv/bin/python" &&
        { "$venv/bin/python" -I -m pip --version || "$venv/bin/python" -I -m ensurepip; } &>/dev/null
}

# Install the project into .venv, with the extra that is named, if one is.
python_packages() {
    local extra=${1:-} stamp=$venv/installed inputs
    inputs="$root $(cat "$root/pyproject.toml" "$root/scripts/constraints.txt" | cksum)"
    if [ -x "$venv/bin/python" ] && [ -f "$stamp" ]; then
        case $(<"$stamp") in "$inputs $extra"*) return ;; esac
    fi
    rm -f "$stamp" # written last, so that an interrupted setup is done again
    is_sound || create_environment
    say "Installing Python packages into $venv; the first time takes a minute or two."
    (cd "$root" && "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check \
        --constraint scripts/constraints.txt --editable ".${extra:+[$extra]}") </dev/null >&2 ||
        fail "The Python packages could not be installed. Mend the cause above and run this again."
    printf '%s\n' "$inputs $extra" >"$stamp"
}
