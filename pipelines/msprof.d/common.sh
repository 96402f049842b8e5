# shellcheck shell=sh
# Helpers for all scripts. A script first sets msprof_root to the top of the installation, msprof_program to its
# own name, and msprof_usage_status to its exit status for wrong usage.

# Sets bin, and the locale and umask that all results are made with.
set_up_environment() {
    bin=$msprof_root/bin
    export LC_ALL=C
    umask g-w,o-rwx
}

# A path may hold any byte, and a terminal would obey the control bytes.
replace_control_bytes() {
    tr '\001-\011\013-\037\177' '[?*]'
}

say() {
    printf '%s: %s\n' "$msprof_program" "$1" | replace_control_bytes >&2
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

count_cores() {
    # nproc obeys these variables, and training jobs set them to 1.
    OMP_NUM_THREADS='' OMP_THREAD_LIMIT='' nproc || echo 1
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
