# shellcheck shell=sh
# Finds the captures, runs the mode on each, and cleans up after failures and signals.

process_captures() {
    capture='' staging='' running='' pipes_elsewhere='' tables='' progress_pid='' in_lane=false
    while case $output in ?*/) true ;; *) false ;; esac do
        output=${output%/}
    done
    # The dot keeps a newline that ends the last name.
    list=$("$bin/prof-decode" --list -- "$output" && echo .) || exit 1
    # Every path starts with the operand, which tells the end of a line from a newline in a name.
    separator="
$output"
    list=${list%?.}$separator
    set --
    while [ "$list" != "$output" ]; do
        first=${list%%"$separator"*}
        set -- "$@" "$first"
        list=${list#"$first"?}
    done

    catch_signals
    start_progress "$output"
    if [ $# -eq 1 ]; then process_capture "$1"; else process_side_by_side "$@"; fi
    status=$?
    stop_progress
    [ "$status:$strict" != 3:on ] || status=1
    exit "$status"
}

# Returns 0, 3 if a part had to be left out, 255 if the selection does not exist, or 1.
process_capture() {
    capture=$1 incomplete=false failure=1
    "${mode}_make" && is_wanted
    made=$?
    stop_stages
    close_pipes
    if [ "$made" -eq 0 ]; then
        # Publishing takes a moment, and a signal must not leave half of it done.
        trap '' HUP INT QUIT TERM
        "${mode}_publish" && failure=0
        catch_signals
    fi
    close_staging
    if [ "$failure" -ne 0 ]; then
        [ "$mode" = query ] || say "$capture: --$mode failed; the results of earlier runs are as they were"
        return "$failure"
    fi
    [ "$mode" != export ] || linger_for_torch_npu
    ! $incomplete || return 3
    [ "$clear" = off ] || clear_databases
}

# A lane outlives a msprof that got SIGKILL, but must not go on working for it.
is_wanted() {
    kill -0 $$ 2>/dev/null
}

# A POSIX shell cannot wait for whichever job ends first, so each core gets a lane with its share of the
# captures. The ranks of a job are much alike.
process_side_by_side() {
    # nproc obeys these, and training jobs set them to 1.
    lanes=$(OMP_NUM_THREADS='' OMP_THREAD_LIMIT='' nproc) || lanes=1
    [ "$lanes" -le $# ] || lanes=$#
    case $mode in parse | query) tables=$(mktemp -d) || return ;; esac
    lane=0
    while [ "$lane" -lt "$lanes" ]; do
        process_lane "$@" &
        running="$running$!:lane "
        lane=$((lane + 1))
    done
    overall=
    for stage in $running; do
        wait "${stage%:*}"
        add_status $?
        running=${running#* }
    done
    if [ -n "$tables" ]; then
        stop_progress
        print_tables "$@" || overall=1
        rm -rf -- "$tables"
    fi
    return "$overall"
}

process_lane() {
    in_lane=true running='' progress_pid='' overall='' index=0
    catch_signals
    for lane_capture; do
        index=$((index + 1))
        [ $(((index - 1) % lanes)) -eq "$lane" ] || continue
        is_wanted || exit 1
        announce_capture "$index" $#
        if [ -n "$tables" ]; then
            process_capture "$lane_capture" >"$tables/$index"
        else
            process_capture "$lane_capture"
        fi
        add_status $?
    done
    exit "$overall"
}

# Successes beside failures make 3.
add_status() {
    case $overall:$1 in
    :[03] | :255 | "$1:$1") overall=$1 ;;
    [03]:* | *:[03]) overall=3 ;;
    *) overall=1 ;;
    esac
}

# The tables do not name their captures, so each gets a title.
print_tables() {
    index=0
    for titled; do
        index=$((index + 1))
        [ -s "$tables/$index" ] || continue
        printf '%s:\n' "$titled" | tr '\001-\011\013-\037\177' '[?*]' && cat -- "$tables/$index" || return
    done
}

catch_signals() {
    trap 'end_by_signal HUP' HUP
    trap 'end_by_signal INT' INT
    trap 'end_by_signal QUIT' QUIT
    trap 'end_by_signal PIPE' PIPE
    trap 'end_by_signal TERM' TERM
}

end_by_signal() {
    trap '' HUP INT QUIT PIPE TERM
    stop_progress
    stop_stages
    close_pipes
    close_staging
    # The signal may have come between the making of a staging directory and the note of it.
    [ -z "$capture" ] || [ "$mode" = query ] || tidy_staging
    ! $in_lane || exit 1
    [ -z "$tables" ] || rm -rf -- "$tables"
    # A caller's loop stops only if it sees that the signal was the cause.
    trap - "$1"
    kill -s "$1" $$
    exit 1
}
