# shellcheck shell=sh
# Finds the captures under --output, and runs the mode on each.

# process_captures OPTION...: exits with the status of msprof.
process_captures() {
    tables='' watcher='' caller=$PPID
    list_captures || exit 1
    on_signal=end_msprof_by_signal
    catch_signals
    start_progress "$output"
    if [ "$capture_count" -eq 1 ]; then process_capture "$capture_list"; else process_in_parallel "$@"; fi
    status=$?
    stop_progress
    [ "$status:$strict" != 3:on ] || status=1
    exit "$status"
}

# Sets capture_list, in which newlines separate the paths, and capture_count.
list_captures() {
    while case $output in ?*/) true ;; *) false ;; esac do
        output=${output%/}
    done
    capture_list=$output capture_count=1
    [ ! -f "$output/host/info.json" ] || return 0
    # Without the dot, the shell would also strip a newline that is part of the last name.
    capture_list=$("$bin/prof-decode" --list -- "$output" && echo .) || return
    capture_list=${capture_list%?.}
    for_each_capture true
    capture_count=$index
}

# for_each_capture COMMAND: runs it with each path, and with the path's number in `index`, until it fails.
for_each_capture() {
    # A name may hold a newline. Only a line that begins as --output does starts the next path.
    newline='
'
    visited='' index=0 beginning=${output%%"$newline"*}
    [ "$beginning" != "$output" ] || beginning=${output%/}/
    while IFS= read -r line; do
        case $visited in
        "$output"*)
            case $line in "$beginning"*) index=$((index + 1)) && "$1" "${visited%?}" && visited= || return ;; esac
            ;;
        esac
        visited=$visited$line$newline
    done <<END
$capture_list
END
    index=$((index + 1))
    "$1" "${visited%?}"
}

# process_capture PATH: returns the status of make_and_publish.
process_capture() {
    capture=$1
    plan_shared_decode
    make_and_publish "${mode}_make" "${mode}_publish"
    outcome=$?
    [ "$mode:$outcome" = export:0 ] || [ -z "${MSPROF_AFTER_COLLECTION:-}" ] || remove_kept_stream
    case $mode:$outcome in
    export:[03]) wait_for_torch_npu "$caller" ;;
    *:[03] | query:*) ;;
    *) say "$capture: --$mode failed; the results of earlier runs are as they were" ;;
    esac
    [ "$outcome" -eq 0 ] || return "$outcome"
    clear_if_asked
}

# After a collection the vendor's msprof runs up to three steps: a first export, that of the summaries, and a
# query. The first keeps its stream in the capture, the others read that instead of decoding, and the last
# removes it. Any other export removes what an interrupted series has left.
plan_shared_decode() {
    case ${MSPROF_AFTER_COLLECTION:+after}:$mode:$only in
    after:query:* | after:export:summary,db) [ ! -f "$capture/.stream" ] || kept_stream=$capture/.stream ;;
    *:export:*)
        remove_kept_stream
        [ -z "${MSPROF_AFTER_COLLECTION:-}" ] || [ -n "$model" ] || keep_stream=true
        ;;
    esac
}

remove_kept_stream() {
    [ ! -f "$capture/.stream" ] || rm -f -- "$capture/.stream"
}

end_msprof_by_signal() {
    trap '' HUP INT QUIT PIPE TERM
    stop_progress
    [ -z "$watcher" ] || { kill "$watcher"; wait "$watcher"; } 2>/dev/null
    [ -z "$tables" ] || rm -rf -- "$tables"
    end_by_signal "$1"
}
