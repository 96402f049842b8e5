# shellcheck shell=sh
# The progress line, for a terminal.

progress_pid=

# start_progress DIR: on a terminal, shows each second how far the work under DIR has come.
start_progress() {
    [ -t 2 ] || return 0
    show_progress "$1" >&2 &
    progress_pid=$!
}

show_progress() {
    seconds=0
    trap 'kill "${!:-}" 2>/dev/null; [ "$seconds" -eq 0 ] || printf "\033[K"; exit' TERM
    while sleep 1 & wait $! && kill -0 $$ 2>/dev/null; do
        seconds=$((seconds + 1))
        staged=$(du -cms "$1"/.msprof-* "$1"/*/.msprof-* "$1"/*/*/.msprof-* 2>/dev/null | tail -n 1 | cut -f 1)
        # The cursor goes back to the start, so that a warning overwrites the line.
        printf '\033[Kmsprof: working for %d s, %d MB staged\r' "$seconds" "$staged"
    done
}

# announce_capture NUMBER COUNT
announce_capture() {
    [ ! -t 2 ] || printf '\033[Kmsprof: capture %d of %d\n' "$1" "$2" >&2
}

stop_progress() {
    [ -n "$progress_pid" ] || return 0
    kill "$progress_pid" 2>/dev/null
    wait "$progress_pid" 2>/dev/null
    progress_pid=
}
