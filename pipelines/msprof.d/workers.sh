# shellcheck shell=sh
# Several captures at once. xargs starts one `msprof --worker` for each:
#
#     numbered paths | xargs -P msprof --worker | watch_workers
#
# xargs passes on neither signals nor exact statuses. So each worker prints "started PID XARGS_PID" and
# "ended PID STATUS", from which watch_workers knows whom to signal and what status to exit with.

# process_in_parallel OPTION...
# shellcheck disable=SC2154 # only msprof calls this, and has read its options
process_in_parallel() {
    # The workers leave their tables in files, so that these can be printed in the order of the captures.
    case $mode in parse | query) tables=$(mktemp -d) || return ;; esac
    scratch=$tables jobs=${jobs:-$(count_cores)}
    for_each_capture print_numbered_path |
        xargs -0 -n 1 -P "$((jobs < capture_count ? jobs : capture_count))" "$msprof_root/tools/profiler/bin/msprof" \
            --worker $$ "$PPID" "$capture_count" "$tables" "$@" --output |
        watch_workers &
    watcher=$!
    wait "$watcher"
    overall=$? watcher=
    if [ -n "$tables" ]; then
        stop_progress
        for_each_capture print_table || overall=1
        rm -rf -- "$tables"
        scratch=
    fi
    return "$overall"
}

print_numbered_path() {
    printf '%d:%s\0' "$index" "$1"
}

# The tables do not name their captures, so each gets a title.
print_table() {
    [ -s "$tables/$index" ] || return 0
    printf '%s:\n' "$1" | replace_control_bytes && cat -- "$tables/$index"
}

# run_worker --worker OWNER CALLER COUNT TABLES OPTION... --output INDEX:PATH
# It always exits 0, because xargs would give up the other captures after a status of 255 or a signal.
# shellcheck disable=SC2034,SC2154 # only msprof calls this, and its other parts share these variables
run_worker() {
    owner=$2 caller=$3 capture_count=$4 tables=$5
    shift 5
    read_options "$@"
    index=${output%%:*}
    on_signal=end_worker
    catch_signals
    owner_is_alive && echo "started $$ $PPID" || exit 0
    announce_capture "$index" "$capture_count"
    if [ -n "$tables" ]; then
        process_capture "${output#*:}" >"$tables/$index"
    else
        process_capture "${output#*:}" >/dev/null
    fi
    echo "ended $$ $?"
    exit 0
}

end_worker() {
    abandon_capture
    exit 0
}

# Exits with the status of all captures together. A capture whose worker never reported has failed.
watch_workers() {
    workers=' ' xargs_pid='' event='' overall='' ended_count=0
    trap stop_workers HUP TERM
    while read -r event pid value; do
        if [ "$event" = started ]; then
            workers="$workers$pid " xargs_pid=$value
        else
            workers="${workers%% "$pid" *} ${workers#* "$pid" }" ended_count=$((ended_count + 1))
            add_status "$value"
        fi
    done
    [ "$ended_count" -eq "$capture_count" ] || add_status 1
    exit "$overall"
}

# The end of the input means that every worker has cleaned up. Until then, one may still report its start.
stop_workers() {
    trap '' HUP TERM
    # shellcheck disable=SC2086 # lists of numbers
    kill $xargs_pid $workers 2>/dev/null
    while
        [ "$event" != started ] || kill "$value" "$pid" 2>/dev/null
        read -r event pid value
    do :; done
    exit 1
}

# add_status STATUS: merges a capture's status into `overall`. Equal statuses are kept. Results (0 or 3) beside any
# other status make 3, which means partly done. Different failures, such as 1 and 255, make 1.
add_status() {
    case $overall:$1 in
    :[03] | :255 | "$1:$1") overall=$1 ;;
    [03]:* | *:[03]) overall=3 ;;
    *) overall=1 ;;
    esac
}
