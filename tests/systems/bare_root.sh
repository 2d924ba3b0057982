#!/usr/bin/env bash
# Try the Linux app in a minimal Debian that has no Python. After scripts/bundle, as root:
#     xvfb-run tests/systems/bare_root.sh FOLDER
# It needs debootstrap, openbox, xdotool and imagemagick. FOLDER keeps the system for the next time.
set -euo pipefail
# shellcheck source=tests/systems/window.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/window.sh"
bare=$(realpath -m "${1:?Name a folder to work in.}")/root

# The host's own release, since the app needs a C library as new as the one that it was built with.
if [ ! -d "$bare" ]; then
    debootstrap --variant=minbase "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$bare"
fi
# What every desktop has, and the app leaves to it: the display's libraries, and a font.
chroot "$bare" sh -c 'apt-get -qq update &&
    apt-get -qq install --no-install-recommends libgl1 libegl1 fontconfig-config' >/dev/null
[ -z "$(find "$bare/usr/bin" "$bare/usr/lib" -name '*python3*')" ] || fail "$bare has Python"

rm -rf "$bare/opt/Bandit Explorer" "$bare/home/lecturer"
tar -xf "$root"/dist/bandit-explorer-*-linux-*.tar.xz -C "$bare/opt"
install -d -o 1000 -m 777 "$bare/home/lecturer"
umask 0 # the checkout and the app take turns with the files there
install -m 644 "${XAUTHORITY:-/dev/null}" "$bare/home/lecturer/.Xauthority"

# As a user who cannot write to the app's folder. The mounts end with the command.
# shellcheck disable=SC2016
inside=(
    unshare --mount --pid --fork --kill-child --mount-proc="$bare/proc"
    sh -c 'mount -t tmpfs shm "$0/dev/shm" && exec chroot --userspec=1000:1000 "$0" "$@"' "$bare"
    env -i -C /home/lecturer HOME=/home/lecturer LANG=C.UTF-8
)
check_commands "$bare/home/lecturer" "${inside[@]}" "/opt/Bandit Explorer/bandit-explorer"
"${inside[@]}" DISPLAY="$DISPLAY" "/opt/Bandit Explorer/Bandit Explorer" &
await_window
use_window "$bare/../window.png"
wait $! || fail "the window ended with status $?"
check_class "$bare/home/lecturer" "${inside[@]}" DISPLAY="$DISPLAY" "/opt/Bandit Explorer/Bandit Explorer"
check_teaching "$bare/home/lecturer" "${inside[@]}" DISPLAY="$DISPLAY" "/opt/Bandit Explorer/Bandit Explorer"
