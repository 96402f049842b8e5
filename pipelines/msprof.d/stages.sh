# shellcheck shell=sh
# One decoder feeds the writers side by side:
#
#     prof-decode | [prof-iter |] tee ─┬─ writer
#                                      └─ writer ...
#
# The pipes are FIFOs, because a POSIX shell tells the pid and status of a pipeline's last command only. Each is
# opened by redirection, so no stage can die before its pipe is open and leave the other end waiting.
#
# Call open_pipes, start_writer for each writer, then feed_writers. `running` lists the stages as PID:NAME.

open_pipes() {
    writer_count=0
    [ -n "$staging" ] && make_pipes "$staging" 2>/dev/null && return
    # A query writes nothing into the capture, and some file systems have no FIFOs.
    pipes_elsewhere=$(mktemp -d) && make_pipes "$pipes_elsewhere"
}

make_pipes() {
    pipe=$1/.pipe
    mkfifo -- "$pipe-1" "$pipe-2" "$pipe-3" "$pipe-tee" "$pipe-iter"
}

close_pipes() {
    [ -z "$pipes_elsewhere" ] || rm -rf -- "$pipes_elsewhere"
    pipes_elsewhere=
}

# start_writer TOOL ARGUMENT...
start_writer() {
    tool=$1
    shift
    writer_count=$((writer_count + 1))
    "$bin/$tool" "$@" <"$pipe-$writer_count" 9>&- &
    running="$!:$tool $running"
}

# Succeeds if all stages did. Sets incomplete if one had to leave something out.
feed_writers() {
    case $writer_count in
    1) inlet=$pipe-1 ;;
    2) start_tee "$pipe-2" ;;
    3) start_tee "$pipe-2" "$pipe-3" ;;
    esac
    # The shell keeps the write ends of the decoder and the filter open until it has their status. When one
    # fails, the stages after it are thus stopped before they add complaints about a truncated stream.
    if [ -n "$model" ]; then
        command exec 4>"$inlet" || return
        inlet=$pipe-iter
        "$bin/prof-iter" --model-id "$model" --iteration-id "$iteration-$((iteration + iteration_count - 1))" \
            <"$inlet" >&4 4>&- 9>&- &
        running="$!:prof-iter $running"
    fi
    command exec 3>"$inlet" || return
    "$bin/prof-decode" ${strict:+--strict} -- "$capture" >&3 3>&- 4>&- 9>&- &
    running="$!:prof-decode $running"
    await_stages
}

start_tee() {
    inlet=$pipe-tee
    tee -- "$@" <"$inlet" >"$pipe-1" 9>&- &
    running="$!:tee $running"
}

# Waits from the decoder downwards, until one fails.
await_stages() {
    cut_off=false tee_cut_off=false
    for stage in $running; do
        wait "${stage%:*}" 2>/dev/null
        stage_status=$?
        running=${running#* }
        case ${stage#*:}:$stage_status in
        *:0) ;;
        prof-decode:3 | prof-iter:3) incomplete=true ;;
        tee:141) cut_off=true tee_cut_off=true ;; # SIGPIPE: the cause lies further down
        *:141) cut_off=true ;;
        prof-iter:[12]) failure=255 && return 1 ;;
        *)
            [ "$stage_status" -le 128 ] || say "${stage#*:} was killed by SIG$(kill -l "$stage_status")"
            # Then all writers end by themselves, and any of them may be the cause.
            $tee_cut_off || return 1
            ;;
        esac
        case ${stage#*:} in
        prof-decode) exec 3>&- ;;
        prof-iter) exec 4>&- ;;
        esac
    done
    ! $cut_off
}

# Background jobs ignore SIGINT, so they get SIGTERM, from the writers upwards.
stop_stages() {
    pids=
    for stage in $running; do
        pids="${stage%:*} $pids"
    done
    running=
    # shellcheck disable=SC2086 # a list of numbers
    [ -z "$pids" ] || kill $pids 2>/dev/null
    exec 3>&- 4>&-
    # shellcheck disable=SC2086
    [ -z "$pids" ] || wait $pids 2>/dev/null
}
