# shellcheck shell=sh
# Finds the captures under --output, and runs the mode on each.

# process_captures OPTION...: exits with the status of msprof.
process_captures() {
    tables='' watcher='' caller=$PPID
    list_captures || exit 1
    on_signal=end_msprof_by_signal
    catch_signals
    start_progress "$output"
    if [ "$capture_count" -eq 1 ]; then for_each_capture process_capture; else process_in_parallel "$@"; fi
    status=$?
    stop_progress
    [ "$status:$strict" != 3:on ] || status=1
    exit "$status"
}

# Sets capture_list, in which a newline ends each path, and capture_count.
list_captures() {
    while case $output in ?*/) true ;; *) false ;; esac do
        output=${output%/}
    done
    # Without the dot, the shell would also strip a newline that is part of the last name.
    capture_list=$("$bin/prof-decode" --list -- "$output" && echo .) || return
    capture_list=${capture_list%.}
    for_each_capture true
    capture_count=$index
}

# for_each_capture COMMAND: runs it with each path, and with the path's number in `index`, until it fails.
for_each_capture() {
    # A name may hold a newline. Only a newline that is followed by --output starts the next path.
    separator="
$output"
    unvisited=$capture_list$output index=0
    while [ "$unvisited" != "$output" ]; do
        visited=${unvisited%%"$separator"*}
        unvisited=${unvisited#"$visited"?}
        index=$((index + 1))
        "$1" "$visited" || return
    done
}

# process_capture PATH: returns the status of make_and_publish.
process_capture() {
    capture=$1
    make_and_publish "${mode}_make" "${mode}_publish"
    outcome=$?
    case $mode:$outcome in
    export:[03]) wait_for_torch_npu "$caller" ;;
    *:[03] | query:*) ;;
    *) say "$capture: --$mode failed; the results of earlier runs are as they were" ;;
    esac
    [ "$outcome" -eq 0 ] || return "$outcome"
    clear_if_asked
}

end_msprof_by_signal() {
    trap '' HUP INT QUIT PIPE TERM
    stop_progress
    [ -z "$watcher" ] || { kill "$watcher"; wait "$watcher"; } 2>/dev/null
    [ -z "$tables" ] || rm -rf -- "$tables"
    end_by_signal "$1"
}
