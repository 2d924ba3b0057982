# shellcheck shell=bash
# Sourced by the trials of a built app. They run on the display that they are given.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)
: "${DISPLAY:?There is no display; run this under xvfb-run.}"
export BANDIT_EXPLORER_CACHE=off # A trial must compute its results, and leave none behind.

fail() { echo "FAILED  $*" >&2; exit 1; }

check_commands() { (cd "$root" && .venv/bin/python -m tests.systems.frozen_app "$@"); }

# check_teaching FOLDER COMMAND...: present and grade what check_commands has left in the folder.
check_teaching() { (cd "$root" && .venv/bin/python -m tests.systems.frozen_window "$@"); }

await_window() {
    window=$(timeout 120 xdotool search --sync --onlyvisible --name '. Bandit Explorer$') ||
        fail "no window opened"
}

quit_window() {
    xdotool windowfocus --sync "$window" key ctrl+q
    for _ in {1..30}; do
        sleep 1
        xdotool search --onlyvisible --name 'Bandit Explorer' >/dev/null || return 0
    done
    fail "the window did not quit"
}

# Make many runs in the window, save a picture of the screen, undo, and quit.
use_window() {
    sleep 10
    xdotool windowfocus --sync "$window" key m sleep 20
    import -window root "$1"
    xdotool key ctrl+z
    quit_window
    echo "ok      the window opens and quits; look at $1"
}

# check_class FOLDER COMMAND...: the window's own program must run a class from check_commands.
check_class() {
    local sign=$1/played
    rm -f "$sign"
    (cd "$1" && "${@:2}" easy --python mine.py:Sampler </dev/null) &
    await_window
    for _ in {1..60}; do [ -e "$sign" ] || sleep 1; done
    [ -e "$sign" ] || fail "the class did not play"
    sleep 3
    quit_window
    wait $! || fail "the window ended with status $?"
    echo "ok      the window plays a user's class"
}
