# shellcheck shell=sh
# Collection is the work of the vendor's msprof. A profiled program would inherit a change to any exported
# variable, so the names of all variables here start with msprof_.

# Succeeds if the arguments name a program or an option that is not ours, and leaves the first in msprof_foreign.
# If one of our modes is on, such an argument is wrong usage instead, unless it is --application.
asks_for_collection() {
    msprof_foreign='' msprof_offline=false
    while [ $# -gt 0 ]; do
        case $1=${2:-} in
        --application=*) msprof_foreign=--application && return 0 ;;
        --export=on* | --parse=on* | --query=on* | --analyze=on*) msprof_offline=true ;;
        esac
        case $1 in
        -h | --help | --version) ;;
        -- | [!-]* | '') msprof_foreign=${msprof_foreign:-"'$1'"} && break ;;
        *)
            if ! option_modes "${1%%=*}"; then
                msprof_foreign=${msprof_foreign:-${1%%=*}}
            elif value_follows "$@" && [ $# -gt 1 ]; then
                shift
            fi
            ;;
        esac
        shift
    done
    [ -n "$msprof_foreign" ] && ! $msprof_offline
}

hand_to_collector() {
    if [ -n "${MSPROF_COLLECTOR:-}" ]; then
        try_collector "$(command -v -- "$MSPROF_COLLECTOR")" "$@"
        say "MSPROF_COLLECTOR: $MSPROF_COLLECTOR is not the vendor's msprof, which collection needs"
        exit 255
    fi
    msprof_path=${PATH:-}:
    while [ -n "$msprof_path" ]; do
        [ -z "${msprof_path%%:*}" ] || try_collector "${msprof_path%%:*}/msprof" "$@"
        msprof_path=${msprof_path#*:}
    done
    say "$msprof_foreign is unknown here, or asks for collection, for which the vendor's msprof is needed: \
put CANN's on PATH, or name it in MSPROF_COLLECTOR"
    exit 255
}

# try_collector FILE ARGUMENT...: returns only if FILE cannot be the collector. FILE may turn out to be this
# script, a copy of it, or a script that calls it. The msprof that then starts finds FILE in MSPROF_TRIED, and
# tries the next candidate.
try_collector() {
    [ -f "$1" ] && [ -x "$1" ] || return 0
    case ${MSPROF_TRIED:-}: in *:"$1":*) return 0 ;; esac
    export MSPROF_TRIED="${MSPROF_TRIED:-}:$1"
    exec "$@"
}
