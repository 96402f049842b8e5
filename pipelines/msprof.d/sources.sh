# shellcheck shell=sh
# Keeps the results that cannot be made again, because raw data that they came from is gone.
#
# Each directory of results has a file .sources, which lists the raw files as they were just before the results were
# made. `sources` holds that list for the directory in `capture` as it is now. With `force`, nothing is kept.

force='' sources='' sources_of='' whole_capture=''

# Sets sources to the size and the name of each raw file of a capture, or of a directory of PyTorch's profiler. Times
# would not do, because a copy has other ones.
read_sources() {
    sources_of=$capture
    # stat fails whenever one of its patterns matches nothing.
    sources=$(
        case $capture in /*) cd -P -- "$capture" ;; *) cd -P -- "./$capture" ;; esac 2>/dev/null || exit
        for part in host device_* */host */device_*; do
            [ ! -d "$part" ] || set -- "$@" "$part"/data/* "$part"/*info* "$part"/*.log* "$part"/sample.json* \
                "$part"/incompatible_features.json*
        done
        exec stat -L -c '%s %n' -- "$@" FRAMEWORK/torch.* profiler_info*.json profiler_metadata.json 2>/dev/null
    ) || true
}

read_sources_once() {
    [ "$sources_of" = "$capture" ] || read_sources
}

# write_sources FILE
write_sources() {
    printf '%s\n' "$sources" >"$1"
}

# compare_sources LIST: sets change to the first of these that holds, and loss to the words for "lost".
#
#     lost      a file of the list is gone or shorter
#     unknown   there is no list, or PyTorch's settings are shorter, which an edit explains as well as a loss
#     grown     a file is new or longer, because the capture was still being written or copied
#     none
#
# The vendor's parser adds and removes *.complete, which is no data.
compare_sources() {
    change=unknown loss=''
    [ -f "$1" ] && [ -r "$1" ] || return 0
    read_sources_once
    loss=$(list=$1 awk '
        function name() { return substr($0, length($1) + 2) }
        NF { size[name()] = $1 + 0 }
        END {
            while ((getline <ENVIRON["list"]) > 0) {
                if (!NF || /\.complete$/) continue
                if (!(name() in size)) lost[++losses] = name() " is gone"
                else if (size[name()] > $1 + 0) grown = 1
                else if (size[name()] < $1 + 0 && name() ~ /^profiler_/) edited = 1
                else if (size[name()] < $1 + 0) lost[++losses] = name() " is cut short"
                delete size[name()]
            }
            # No result depends on the features, and the lists of release 1.1 lack them.
            for (file in size) if (file !~ /\.complete$|incompatible_features/) grown = 1
            if (losses > 1) print "lost", lost[1], "(" losses " files are affected)"
            else print losses ? "lost " lost[1] : edited ? "unknown" : grown ? "grown" : "none"
        }' <<END
$sources
END
    ) || return 0
    change=${loss%% *} loss=${loss#* }
}

# say_kept RESULT: gives `loss` as the reason.
say_kept() {
    say "$1: is kept, because raw data is missing: $loss; --force replaces it anyway"
}

# may_replace DIR FILE...: whether those of the results in DIR that exist may be replaced or removed. If not, says so.
may_replace() {
    results=$1
    shift
    if [ -n "$force" ] || ! any_exists "$@"; then return 0; fi
    compare_sources "$results/.sources"
    [ "$change" != unknown ] || look_for_losses
    [ "$change" = lost ] || return 0
    say_kept "$results"
    return 1
}

# Other programs leave no list. Then the list of a database may show a loss, or the decoder may notice one.
look_for_losses() {
    for list in "$capture"/.sources-[0-9]*; do
        compare_sources "$list"
        [ "$change" != lost ] || return 0
    done
    [ "$capture" != "$whole_capture" ] || return 0
    if "$bin/prof-decode" --strict --only=mark -- "$capture" >/dev/null 2>&1 9>&-; then
        whole_capture=$capture
    else
        change=lost loss='prof-decode --strict finds it damaged or incomplete'
    fi
}

# back_up_unlisted DIR NEW_DIR FILE...: not every loss leaves a trace. So if no list vouches for the results in DIR,
# each that differs from its successor in NEW_DIR gets a second name, under which no viewer finds it.
back_up_unlisted() {
    results=$1 successors=$2 backups=${1%/sqlite}/before_$stamp # the vendor's parser fails on a directory in sqlite/
    shift 2
    compare_sources "$results/.sources"
    [ "$change:$force" = unknown: ] || return 0
    for result; do
        result=${result#"$results"/}
        if [ ! -f "$results/$result" ] || cmp -s -- "$results/$result" "$successors/$result" 2>/dev/null; then continue; fi
        backup=$backups/$result.bak
        check_destination "$backups" && mkdir -p -- "${backup%/*}" || return
        ln -- "$results/$result" "$backup" 2>/dev/null || cp -p -- "$results/$result" "$backup" || return
    done
    [ ! -d "$backups" ] ||
        say "$backups: keeps the earlier results, in case raw data that they came from is gone; --force keeps none"
}
