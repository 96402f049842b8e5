# shellcheck shell=sh
# Makes the results of one capture and publishes them, or leaves nothing behind after a failure or a signal.
# It needs staging.sh and fan_out.sh.

# shellcheck source=sources.sh
. "$msprof_root/share/msprof/sources.sh"

# owner is the process that the user started. A script may set on_signal to a command of its own, and
# scratch to a directory that must go if the shell has to give up.
capture='' staging='' stages='' last_recorded='' pipe='' pipe_directory='' owner=$$ on_signal=end_by_signal
scratch=''

# make_and_publish MAKE PUBLISH: runs the two functions for the directory in `capture`. MAKE may open the staging
# directory and the pipes, which are closed here. Returns 0, 3 if a part of the capture had to be left out, 255
# if it lacks the selected iteration, or 1.
make_and_publish() {
    incomplete=false failure=1
    "$1" && owner_is_alive
    made=$?
    stop_stages
    close_pipes
    if [ "$made" -eq 0 ]; then
        # Publishing takes a moment, and a signal must not leave half of it done.
        trap '' HUP INT QUIT TERM
        "$2" && failure=0
        catch_signals
    fi
    close_staging
    [ "$failure" -eq 0 ] || return "$failure"
    ! $incomplete || return 3
}

# A worker outlives an owner that got SIGKILL, but must not go on working for it.
owner_is_alive() {
    kill -0 "$owner" 2>/dev/null
}

catch_signals() {
    trap '$on_signal HUP' HUP
    trap '$on_signal INT' INT
    trap '$on_signal QUIT' QUIT
    trap '$on_signal PIPE' PIPE
    trap '$on_signal TERM' TERM
    trap tidy_at_exit EXIT
}

# Takes the place of the trap that exit_1_if_fork_fails sets, and after a failed fork also stops the stages and
# removes what they have written.
tidy_at_exit() {
    case $? in 2 | 126 | 254) ;; *) return ;; esac
    # The children are killed first: after a failed fork, bash runs one more command and then waits for a child to end.
    for stage in $stages ${progress_pid:-}; do kill -s KILL "${stage%:*}" 2>/dev/null; done
    trap '' HUP INT QUIT PIPE TERM
    stop_stages
    exec 9>&-
    say "${capture:+$capture: }the shell gave up; if it could not fork, raise the limit on processes or lower --jobs"
    set -- ${staging:+"$staging"} ${pipe_directory:+"$pipe_directory"} ${scratch:+"$scratch"}
    # The shell may still be unable to fork, so it removes its directories by becoming rm, whose status is then the
    # script's. That must be 1, so rm also gets an operand that it always refuses: in `rm -rf dir/. dir` the first
    # makes it fail, and the second is removed.
    [ $# -eq 0 ] || exec rm -rf -- "$1/." "$@" 2>/dev/null
    exit 1
}

abandon_capture() {
    trap '' HUP INT QUIT PIPE TERM
    # The signal may have come between the start of a stage and record_stage.
    [ -z "$pipe" ] || [ "${!:-}" = "$last_recorded" ] || record_stage unknown
    stop_stages
    close_pipes
    abandon_staging
}

# end_by_signal SIGNAL: the script dies of the signal, because a caller's loop stops only if it sees that.
end_by_signal() {
    abandon_capture
    trap - "$1"
    kill -s "$1" $$
    exit 1
}
