# shellcheck shell=sh
# Results are made in a hidden directory of the capture, and renamed into place when all are whole.
#
# A run's stamp is the time in the names of its results, as in msprof_20260101120000.db. The directory is named
# .msprof-STAMP, so making it also reserves the stamp. The run holds a lock on the file .lock in it. A directory
# whose lock is free is stale: a killed run has left it.

claim=

# Sets staging and stamp.
open_staging() {
    remove_stale_staging
    now=$(date '+%s %Y%m%d%H%M%S') || return
    second=${now% *} stamp=${now#* } failed_mkdirs=0
    until claim_stamp; do
        if [ "$failed_mkdirs" -ge 5 ]; then
            say "$capture: cannot write there: $(mkdir -- "$claim" 2>&1 | sed 's/.*: //')"
            return 1
        fi
        second=$((second + 1))
        stamp=$(date -d "@$second" +%Y%m%d%H%M%S) || return
    done
}

claim_stamp() {
    claim=$capture/.msprof-$stamp
    # The stages of a killed run may still be writing under the name that it had.
    case $stale_names in *"/.msprof-$stamp "*) return 1 ;; esac
    if any_exists "$claim" || stamp_is_published; then return 1; fi
    if mkdir -- "$claim" 2>/dev/null && { command exec 9>"$claim/.lock"; } 2>/dev/null; then
        staging=$claim
        # On a file system without locks this fails, but then no other run can find the directory stale.
        flock 9 2>/dev/null
        # Before the lock was taken, another run could publish under this stamp, or remove the directory.
        [ -e "$claim/.lock" ] && ! stamp_is_published && return
        staging=
        exec 9>&-
        return 1
    fi
    any_exists "$claim" || failed_mkdirs=$((failed_mkdirs + 1))
    return 1
}

stamp_is_published() {
    any_exists "$capture/msprof_$stamp.db" "$capture/mindstudio_profiler_output"/*_"$stamp".*
}

remove_stale_staging() {
    stale_names=
    for stale in "$capture"/.msprof-[0-9]*; do
        if ! is_number "${stale##*/.msprof-}" || [ ! -d "$stale" ] || [ -L "$stale" ] || [ -L "$stale/.lock" ]; then continue; fi
        stale_names="$stale_names /${stale##*/} "
        { flock -n 8 && remove_stale_directory; } 2>/dev/null 8<>"$stale/.lock"
        # NFS keeps a file, and so its directory, for as long as it is open.
        rmdir -- "$stale" 2>/dev/null
    done
}

remove_stale_directory() {
    # A stage of the killed run may still wait for a FIFO to be opened, and would wait for ever.
    for fifo in "$stale"/.pipe-*; do
        if [ -p "$fifo" ] && [ ! -L "$fifo" ]; then true <>"$fifo"; fi
    done
    rm -rf -- "$stale"
}

close_staging() {
    exec 9>&-
    [ -z "$staging" ] || rm -rf -- "$staging"
    staging=
}

# A signal may come after the directory was made and before `staging` names it. It is then removed as stale.
abandon_staging() {
    close_staging
    [ -z "$claim" ] || remove_stale_staging
}

# check_destination DIR...: each is a real directory, or can become one.
check_destination() {
    for destination; do
        if [ -L "$destination" ]; then
            complain "$destination: is a symbolic link, and nothing is written through one; remove it" || return
        elif [ -e "$destination" ] && ! { [ -d "$destination" ] && [ -w "$destination" ]; }; then
            complain "$destination: is not a directory that can be written to" || return
        fi
    done
}

# publish DIR FILE...: renames those of the files that exist into DIR, in order.
publish() {
    directory=$1
    shift
    for file; do
        shift
        [ ! -f "$file" ] || set -- "$@" "$file"
    done
    [ $# -gt 0 ] || return 0
    check_destination "$directory" || return
    [ -d "$directory" ] || mkdir -p -- "$directory" || return
    for file; do
        case $file in *.db) remove_journals "$directory/${file##*/}" || return ;; esac
    done
    mv -f -- "$@" "$directory"
}

# publish_as_new DIR PARENT: renames a whole directory into PARENT. Fails in silence if that has one of its name.
publish_as_new() {
    ! any_exists "$2/${1##*/}" && mv -- "$1" "$2" 2>/dev/null
}

# remove_journals DATABASE: SQLite would play what a crashed viewer has left into a new file of that name.
remove_journals() {
    set -- "$1-journal" "$1-wal" "$1-shm"
    ! any_exists "$@" || rm -f -- "$@"
}
