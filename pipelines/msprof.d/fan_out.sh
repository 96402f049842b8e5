# shellcheck shell=sh
# One decoder feeds the writers side by side:
#
#     prof-decode | [prof-iter |] tee ─┬─ writer
#                                      └─ writer ...
#
# The pipes are FIFOs, because a POSIX shell tells the pid and status of a pipeline's last command only. Each is
# opened by redirection, so no stage can die before its pipe is open and leave the other end waiting.
#
# Call open_pipes, start_writer for each writer, then feed_writers. `stages` lists what runs, as PID:NAME.
# The stream is that of `capture`, under the settings strict, record_types, model, iteration and iteration_count.
# If kept_stream names a file, that is read instead. If keep_stream is true, tee also writes $staging/.stream.

kept_stream='' keep_stream=false record_types=''

# open_pipes COUNT: for at most that many writers.
open_pipes() {
    writer_count=0
    [ -n "$staging" ] && make_pipes "$staging" "$1" 2>/dev/null && return
    # A query writes nothing into the capture, and some file systems have no FIFOs.
    pipe_directory=$(mktemp -d) && make_pipes "$pipe_directory" "$1"
}

# make_pipes DIR COUNT
make_pipes() {
    last_recorded=${!:-} pipe=$1/.pipe
    with_writer_pipes 1 "$2" mkfifo -- "$pipe-tee" "$pipe-iter"
}

# with_writer_pipes FIRST LAST COMMAND...: runs the command with the pipes of those writers as further arguments.
with_writer_pipes() {
    pipe_number=$1 last_pipe=$2
    shift 2
    while [ "$pipe_number" -le "$last_pipe" ]; do
        set -- "$@" "$pipe-$pipe_number"
        pipe_number=$((pipe_number + 1))
    done
    "$@"
}

close_pipes() {
    [ -z "$pipe_directory" ] || rm -rf -- "$pipe_directory"
    pipe_directory=
}

# start_writer TOOL ARGUMENT...
start_writer() {
    tool=$1
    shift
    writer_count=$((writer_count + 1))
    "$bin/$tool" "$@" <"$pipe-$writer_count" 9>&- &
    record_stage "$tool"
}

# record_stage NAME: for the job that has just been started.
record_stage() {
    stages="$!:$1 $stages" last_recorded=$!
}

# Succeeds if all stages did. Sets incomplete if the decoder or prof-iter had to leave something out.
# shellcheck disable=SC2154 # a script that sets model sets the iterations too
feed_writers() {
    inlet=$pipe-1
    [ "$writer_count:$keep_stream" = 1:false ] || with_writer_pipes 2 "$writer_count" start_tee
    # The shell keeps the write ends of the decoder and the filter open until it has their status. When one
    # fails, the stages after it are thus stopped before they add complaints about a truncated stream.
    if [ -n "$model" ]; then
        command exec 4>"$inlet" || return
        inlet=$pipe-iter
        "$bin/prof-iter" --model-id "$model" --iteration-id "$iteration-$((iteration + iteration_count - 1))" \
            <"$inlet" >&4 4>&- 9>&- &
        record_stage prof-iter
    fi
    command exec 3>"$inlet" || return
    # The raw files are listed before the decoder reads them, and while the writers start up.
    [ -z "$staging" ] || read_sources_once
    if [ -n "$kept_stream" ]; then
        cat -- "$kept_stream" >&3 3>&- 4>&- 9>&- &
    else
        "$bin/prof-decode" ${strict:+--strict} ${record_types:+"--only=$record_types"} -- "$capture" \
            >&3 3>&- 4>&- 9>&- &
    fi
    record_stage prof-decode
    await_stages
}

start_tee() {
    inlet=$pipe-tee
    ! $keep_stream || set -- "$@" "$staging/.stream"
    tee -- "$@" <"$inlet" >"$pipe-1" 9>&- &
    record_stage tee
}

# Waits for the stages, from the decoder to the writers, until one fails.
await_stages() {
    lost_reader=false tee_lost_reader=false
    for stage in $stages; do
        wait "${stage%:*}" 2>/dev/null
        stage_status=$?
        stages=${stages#* }
        case ${stage#*:}:$stage_status in
        *:0) ;;
        prof-decode:3 | prof-iter:3) incomplete=true ;;
        tee:141) lost_reader=true tee_lost_reader=true ;; # SIGPIPE means that a later stage failed
        *:141) lost_reader=true ;;
        prof-iter:[12]) failure=255 && return 1 ;;
        *)
            [ "$stage_status" -le 128 ] || say "${stage#*:} was killed by SIG$(kill -l "$stage_status")"
            # Once tee has died, all writers end by themselves. Any may be the cause, so all are awaited.
            $tee_lost_reader || return 1
            ;;
        esac
        case ${stage#*:} in
        prof-decode) exec 3>&- ;;
        prof-iter) exec 4>&- ;;
        esac
    done
    ! $lost_reader
}

# Stops the stages, the writers first. They get SIGKILL, because a job that is only just starting can miss any
# other signal, and would then wait for its pipe for ever. The caller removes what they have written.
stop_stages() {
    pids=
    for stage in $stages; do
        pids="${stage%:*} $pids"
    done
    stages=
    # shellcheck disable=SC2086 # a list of numbers
    [ -z "$pids" ] || kill -s KILL $pids 2>/dev/null
    exec 3>&- 4>&-
    # shellcheck disable=SC2086
    [ -z "$pids" ] || wait $pids 2>/dev/null
}
