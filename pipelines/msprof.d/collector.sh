# shellcheck shell=sh
# Collection is the work of the vendor's msprof. A profiled program would inherit a change to any exported
# variable, so the names of all variables here start with msprof_.

# Succeeds if the arguments are for the vendor's msprof, and leaves the argument that shows it in msprof_foreign.
# A program to run, or a switch such as --application, starts a collection even beside --export=on, as it does for
# the vendor. An option that is unknown here counts only if none of export, parse, query and analyze is on.
asks_for_collection() {
    msprof_foreign='' msprof_collects='' msprof_offline=false msprof_has_python=false
    while [ $# -gt 0 ]; do
        case $1 in -- | [!-]* | '') break ;; esac
        expand_option "$1"
        msprof_value=${1#*=}
        if value_follows "$@" && [ $# -gt 1 ]; then
            shift
            msprof_value=$1
        fi
        shift
        case $msprof_option=$msprof_value in
        --application=* | --dynamic=on | --sys-devices=* | --host-sys=* | --host-sys-usage=*)
            msprof_collects=$msprof_option
            ;;
        --export=on | --parse=on | --query=on | --analyze=on) msprof_offline=true ;;
        --python-path=*) msprof_has_python=true ;;
        esac
        case $msprof_shared_options$msprof_own_options in
        *" $msprof_option "*) ;;
        *) msprof_foreign=${msprof_foreign:-$msprof_option} ;;
        esac
    done
    if [ "$*" != -- ] && [ $# -gt 0 ] && { ! $msprof_offline || may_be_program "$1"; }; then
        msprof_collects=${msprof_collects:-"'$1'"}
    fi
    ! $msprof_offline || msprof_foreign=
    msprof_foreign=${msprof_collects:-$msprof_foreign}
    [ -n "$msprof_foreign" ]
}

# A directory after --export=on is a capture that lacks its --output.
may_be_program() {
    [ -n "$1" ] || return
    [ -d "$1" ] || return 0
    case $1 in */*) return 1 ;; esac
    case $(command -v -- "$1") in /*) ;; *) return 1 ;; esac
}

hand_to_collector() {
    # The collector runs msprof-python in place of Python, and so exports with our programs.
    msprof_python=--python-path=$msprof_root/tools/profiler/bin/msprof-python
    if $msprof_has_python || [ -n "${MSPROF_VENDOR_EXPORT:-}" ]; then msprof_python=; fi
    case $1 in
    # The vendor's profiler of single operators is chosen by a first argument that begins so, and gets all the others.
    op*) msprof_python= ;;
    # Another copy of this script has added the option, without knowing whether the real collector takes it.
    --python-path=*/msprof-python) [ -z "${MSPROF_TRIED:-}" ] || { msprof_python=$1 && shift; } ;;
    esac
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
    msprof_collector=$1
    shift
    # The option goes first, because at the end it would be an argument of the profiled program.
    if [ -n "$msprof_python" ] && takes_python_path "$msprof_collector"; then set -- "$msprof_python" "$@"; fi
    exec "$msprof_collector" "$@"
}

# takes_python_path COLLECTOR: on boards and automotive chips it refuses the option, and then collects nothing. The
# help of the latter lists it all the same. So the collector is given the option without a value, which starts nothing:
# one that takes it misses the value, and one that does not says so or prints its usage.
takes_python_path() {
    case $(LC_ALL=C "$1" --python-path --help 2>&1 </dev/null) in
    *'unrecognized option'*) return 1 ;;
    *--python-path*) ;;
    *Usage:*) return 1 ;;
    esac
}
