# shellcheck shell=sh
# Results are made in a hidden directory of the capture, and renamed into place when all are whole.
#
# The directory is named after the run's stamp, so making it also reserves the stamp. Its owner holds a lock on
# descriptor 9; one that nobody holds is the residue of a killed run.

# Sets staging and stamp.
open_staging() {
    tidy_staging
    now=$(date '+%s %Y%m%d%H%M%S') || return
    second=${now% *} stamp=${now#* } mishaps=0
    until claim_stamp; do
        [ "$mishaps" -lt 5 ] || complain "$capture: cannot write there: $(mkdir -- "$claim" 2>&1 | sed 's/.*: //')" ||
            return
        second=$((second + 1))
        stamp=$(date -d "@$second" +%Y%m%d%H%M%S) || return
    done
    staging=$claim
}

claim_stamp() {
    claim=$capture/.msprof-$stamp
    # The stages of a killed run may still be writing under the name that it had.
    case $tidied in *"/.msprof-$stamp "*) return 1 ;; esac
    if any_exists "$claim" || stamp_is_published; then return 1; fi
    if mkdir -- "$claim" 2>/dev/null && { command exec 9>"$claim/.lock"; } 2>/dev/null; then
        # Where there are no locks, nobody can take one to tidy up either.
        flock 9 2>/dev/null
        # Until now, another run could publish under this stamp, or take the directory for residue.
        [ -e "$claim/.lock" ] && ! stamp_is_published && return
        exec 9>&-
        return 1
    fi
    any_exists "$claim" || mishaps=$((mishaps + 1))
    return 1
}

stamp_is_published() {
    any_exists "$capture/msprof_$stamp.db" "$capture/mindstudio_profiler_output"/*_"$stamp".*
}

any_exists() {
    for entry; do
        if [ -e "$entry" ] || [ -L "$entry" ]; then return 0; fi
    done
    return 1
}

tidy_staging() {
    tidied=
    for residue in "$capture"/.msprof-[0-9]*; do
        if [ ! -d "$residue" ] || [ -L "$residue" ] || [ -L "$residue/.lock" ]; then continue; fi
        tidied="$tidied /${residue##*/} "
        { flock -n 8 && remove_residue; } 2>/dev/null 8<>"$residue/.lock"
        # NFS keeps a file, and so its directory, for as long as it is open.
        rmdir -- "$residue" 2>/dev/null
    done
}

remove_residue() {
    # Opening a FIFO lets go of a stage that still waits for its other end.
    for fifo in "$residue"/.pipe-*; do
        if [ -p "$fifo" ] && [ ! -L "$fifo" ]; then true <>"$fifo"; fi
    done
    rm -rf -- "$residue"
}

close_staging() {
    exec 9>&-
    [ -z "$staging" ] || rm -rf -- "$staging"
    staging=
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
    mv -f -- "$@" "$directory"
}
