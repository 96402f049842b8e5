# shellcheck shell=sh
# Helpers for all scripts. A script first sets msprof_root to the top of the installation, msprof_program to its
# own name, and msprof_usage_status to its exit status for wrong usage.
#
# The scripts use these descriptors. A child inherits them, so it is started with those closed (as in 9>&-) that
# would keep a pipe open or a lock taken for too long.
#
#     3   fan_out.sh       the pipe that prof-decode writes to
#     4   fan_out.sh       the pipe that prof-iter writes to
#     7   msprof-cluster   the lock on cluster/lock, for the whole run
#     8   staging.sh       the lock of a stale staging directory, while that is removed
#         modes.sh         the lock on the capture, while its database is published
#     9   staging.sh       the lock of this run's staging directory

# Sets bin, and the locale and umask that all results are made with.
set_up_environment() {
    bin=$msprof_root/bin
    export LC_ALL=C
    umask g-w,o-rwx
}

# A path may hold any byte, and a terminal would obey the control bytes.
replace_control_bytes() {
    tr '\001-\011\013-\037\177' '???????????????????????????????'
}

# say MESSAGE: starts no process unless the message has control bytes, so it also works when the shell cannot fork.
say() {
    case $1 in
    *[[:cntrl:]]*) printf '%s: %s\n' "$msprof_program" "$1" | replace_control_bytes ;;
    *) printf '%s: %s\n' "$msprof_program" "$1" ;;
    esac >&2
}

# complain MESSAGE: says it, and returns 1.
complain() {
    say "$1"
    return 1
}

die() {
    say "$1"
    exit 1
}

wrong_usage() {
    say "$1; see $msprof_program --help"
    exit "$msprof_usage_status"
}

print_version() {
    version=$("$bin/prof-decode" --version) && echo "$msprof_program ${version#* }"
}

# read_command_line MAIN ARGUMENT...: the option loop of msprof-cluster and msprof-torch, which define two functions:
#
#     takes_value --NAME      succeeds if the option has a value, which may then be the next argument
#     read_option ARGUMENT    gets a value as --NAME=VALUE, and fails if the argument is to be an operand
#
# A function cannot hand a list back, so this one ends by running MAIN with the operands. All that follows "--" is one.
read_command_line() {
    main=$1 options_ended=false
    shift
    unread=$#
    while [ "$unread" -gt 0 ]; do
        argument=$1 unread=$((unread - 1))
        shift
        if $options_ended; then
            set -- "$@" "$argument"
        elif [ "$argument" = -- ]; then
            options_ended=true
        elif takes_value "$argument"; then
            [ "$unread" -gt 0 ] || wrong_usage "$argument needs a value"
            read_option "$argument=$1"
            unread=$((unread - 1))
            shift
        else
            read_option "$argument" || set -- "$@" "$argument"
        fi
    done
    "$main" "$@"
}

is_number() {
    case $1 in '' | *[!0-9]*) return 1 ;; esac
}

# require_count --NAME=VALUE
require_count() {
    case ${1#*=} in
    '' | 0* | *[!0-9]* | ???????*) wrong_usage "${1%%=*} is a number from 1 to 999999, not '${1#*=}'" ;;
    esac
}

# A shell that cannot fork exits on the spot: dash and busybox with status 2, bash with 126 or 254. This turns those
# into 1. Call it after the last check of usage, since 2 is also the status of wrong usage.
exit_1_if_fork_fails() {
    trap 'case $? in 2 | 126 | 254) exit 1 ;; esac' EXIT
}

# Prints how many captures to work on at once. That is the number of cores, unless a control group's CPU quota or a
# limit on processes allows fewer.
count_cores() {
    count_cores_under ''
}

# count_cores_under ROOT: reads the limits from ROOT/proc and ROOT/sys, so that a test can supply its own.
count_cores_under() {
    # nproc obeys these variables, and training jobs set them to 1.
    cores=$(OMP_NUM_THREADS='' OMP_THREAD_LIMIT='' nproc) || cores=1
    {
        while read -r _ resource most _; do
            [ "$resource" != processes ] || limit_by_processes "$most"
        done <"$1/proc/self/limits"
        while IFS=: read -r _ controllers group; do
            case ,$controllers, in
            ,,) limit_by_group "$1/sys/fs/cgroup" "$group" ;;
            *,cpu,*) limit_by_group "$1/sys/fs/cgroup/cpu" "$group" ;;
            *,pids,*) limit_by_group "$1/sys/fs/cgroup/pids" "$group" ;;
            esac
        done <"$1/proc/self/cgroup"
    } 2>/dev/null
    echo "$cores"
}

# limit_by_group MOUNT GROUP: the limits of all groups above hold too. A container often sees its own group as
# MOUNT itself, whatever GROUP says.
limit_by_group() {
    group=${2%/}
    while true; do
        read -r quota period <"$1$group/cpu.max" && limit_cores "$quota" "$period"
        read -r quota <"$1$group/cpu.cfs_quota_us" && read -r period <"$1$group/cpu.cfs_period_us" &&
            limit_cores "$quota" "$period"
        read -r most <"$1$group/pids.max" && limit_by_processes "$most"
        case $group in */*) group=${group%/*} ;; *) return 0 ;; esac
    done
}

# The work on a capture takes up to 16 processes and threads, and half of the limit is left to other programs.
limit_by_processes() {
    limit_cores "$1" 32
}

# limit_cores AMOUNT AMOUNT_PER_CORE: rounds up. Anything but two positive numbers means no limit.
limit_cores() {
    case $1:$2 in *[!0-9:]* | [0:]* | *: | *:0*) return 0 ;; esac
    [ $((($1 + $2 - 1) / $2)) -ge "$cores" ] || cores=$((($1 + $2 - 1) / $2))
}

# read_path VALUE: sets path, spelled so that no command takes it for an option.
read_path() {
    path=$1
    case $path in
    -*) path=./$path ;;
    # The caller's shell leaves the tilde of --output=~/dir alone.
    \~/*) [ -e "$path" ] || path=${HOME:-\~}/${path#*/} ;;
    esac
}

# any_exists PATH...: a dangling symbolic link counts too.
any_exists() {
    for entry; do
        if [ -e "$entry" ] || [ -L "$entry" ]; then return 0; fi
    done
    return 1
}
