#!/bin/sh
# msprof with damaged captures, dying stages, signals, links and rivals.
# shellcheck disable=SC2016 # scripts for replace_program
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

set_up() {
    generate_captures
}

# fails_cleanly STATUS ARGUMENT...: msprof exits so, and leaves the capture as it was.
fails_cleanly() {
    wanted=$1
    shift
    snapshot capture >before
    run "$wanted" msprof --output=capture "$@"
    snapshot capture | assert_file before
}

# Every stage notes its pid in `pids`. The decoder sends a part of its stream, runs COMMAND, and hangs.
hang_after() {
    for tool in tee prof-db prof-timeline prof-summary; do
        echo 'echo $$ >>pids; exec "$real" "$@"' | replace_program $tool
    done
    replace_program prof-decode <<END
[ "\$1" != --list ] || exec "\$real" "\$@"
echo \$\$ >>pids
echo \$\$ >decoder
"\$real" "\$@" | head -c 4000
$1
exec sleep 600
END
}

assert_all_ended() {
    while read -r pid; do
        refute kill -0 "$pid" 2>/dev/null
    done <pids
}

test_a_dying_stage_publishes_nothing() {
    own_capture
    msprof --export=on --only=summary --output=capture
    for tool in prof-db prof-timeline prof-summary; do
        for script in 'exit 1' '"$real" "$@"; exit 1' 'head -c 100 >/dev/null; kill -KILL $$'; do
            echo "$script" | replace_program $tool
            fails_cleanly 1 --export=on
            assert_contains stderr 'capture: --export failed'
        done
        assert_contains stderr "$tool was killed by SIGKILL"
        restore_program $tool
    done
}

test_a_missing_or_dying_tee_leaves_nobody_waiting() {
    own_capture
    echo 'exit 1' | replace_program tee
    fails_cleanly 1 --export=on
}

test_a_stream_cut_short_publishes_nothing() {
    own_capture
    replace_program prof-decode <<'END'
[ "$1" != --list ] || exec "$real" "$@"
"$real" "$@" | head -c 4000
END
    for mode in export parse query analyze; do
        fails_cleanly 1 --$mode=on
    done
}

test_an_unusable_capture_gives_the_reason_alone() {
    own_capture
    rm capture/*/info.json*
    fails_cleanly 1 --export=on
    assert_contains stderr info.json
    assert_equal "$(grep -v -e '^prof-decode: ' -e '^msprof: ' stderr)" ''
    mkdir empty
    run 1 msprof --export=on --output=empty
    assert_contains stderr empty
}

test_an_unknown_iteration_is_a_bad_value() {
    own_capture
    fails_cleanly 255 --export=on --model-id=1 --iteration-id=999
    assert_contains stderr 999
    assert_equal "$(grep -v -e '^prof-iter: ' -e '^msprof: ' stderr)" ''
}

test_damage_is_a_warning_unless_strict() {
    own_capture
    truncate -s -7 capture/device_0/data/stars_soc.data.0.slice_0
    fails_cleanly 1 --export=on --strict
    run 0 msprof --export=on --output=capture
    assert_contains stderr stars_soc.data
    assert test -s "$exported"/op_summary_*.csv
}

test_a_bad_device_does_not_stop_the_others() {
    own_capture
    mkdir -p capture/device_1/data capture/host/sqlite
    echo '{' >capture/device_1/info.json.1
    run 3 msprof --export=on --output=capture --clear=on
    assert_contains stderr device_1
    assert test -s "$exported"/op_summary_*.csv
    assert test -d capture/host/sqlite
}

test_a_bad_rank_does_not_stop_the_others() {
    own_job
    for info in job/rank1/*/info.json job/rank1/*/info.json.?; do echo '{' >"$info"; done
    run 3 msprof --export=on --type=db --output=job
    assert_contains stderr 'job/rank1: --export failed'
    assert_equal "$(dirname job/*/msprof_*.db | paste -sd ' ' -)" 'job/rank0 job/rank2 job/rank3'
    run 1 msprof --query=on --strict --output=job
    echo 'exit 1' | replace_program prof-summary
    run 1 msprof --query=on --output=job
}

test_a_write_error_leaves_earlier_results_intact() {
    own_capture
    for mode in parse analyze; do msprof --$mode=on --output=capture >/dev/null; done
    msprof --export=on --only=summary --output=capture
    snapshot capture >before
    for mode in export parse analyze; do
        (
            trap '' XFSZ
            ulimit -f 8
            run 1 msprof --$mode=on --output=capture
        )
        snapshot capture | assert_file before
    done
    msprof --export=on --output=capture
}

test_a_failure_to_publish_is_rolled_back() {
    own_capture
    msprof --export=on --only=timeline --output=capture
    replace_program mv <<'END'
"$real" "$@"
case $* in *.csv*) exit 1 ;; esac
END
    fails_cleanly 1 --export=on
}

test_a_signal_ends_every_stage_and_leaves_nothing() {
    own_capture
    hang_after 'kill -s "$SIGNAL" $PPID'
    for signal in HUP:129 INT:130 TERM:143; do
        export SIGNAL="${signal%:*}"
        fails_cleanly "${signal#*:}" --export=on
        assert_all_ended
    done
}

test_a_signal_ends_every_worker() {
    own_job
    echo 'echo 2' | replace_program nproc
    hang_after 'kill -s TERM "$(cat msprof.pid)"'
    snapshot job >before
    run 143 sh -c 'echo $$ >msprof.pid; exec msprof --export=on --output=job'
    assert_all_ended
    snapshot job | assert_file before
}

test_a_killed_worker_is_a_failure() {
    own_job
    replace_program prof-db <<'END'
case $* in *job/rank3/*) kill -s KILL $PPID ;; esac
exec "$real" "$@"
END
    run 3 msprof --export=on --type=db --output=job
    assert_equal "$(dirname job/*/msprof_*.db | paste -sd ' ' -)" 'job/rank0 job/rank1 job/rank2'
}

test_an_iteration_that_no_capture_has_is_a_bad_value() {
    own_job
    run 255 msprof --export=on --output=job --model-id=1 --iteration-id=999
    assert_equal "$(grep -c -e '--export failed' stderr)" 4
}

test_the_next_run_tidies_up_after_sigkill() {
    own_capture
    hang_after 'kill -s KILL $PPID'
    run 137 msprof --export=on --output=capture
    assert_equal "$(names capture)" '.msprof-S device_0 host'
    restore_program prof-decode
    msprof --export=on --output=capture
    kill "$(cat decoder)"
    assert_equal "$(names capture)" '.sources-S device_0 host mindstudio_profiler_output msprof_S.db'
}

test_a_run_in_the_middle_of_an_export_spares_it() {
    own_capture
    replace_program prof-timeline <<'END'
msprof --analyze=on --output=capture && "$BUILD/bin/msprof" --export=on --output=capture && exec "$real" "$@"
END
    run 0 msprof --export=on --output=capture
    assert_contains stderr 'exists and is kept'
    assert_equal "$(names capture)" '.sources-S analyze device_0 host mindstudio_profiler_output msprof_S.db'
    assert_same "$exported"/op_summary_*.csv
}

test_exports_at_once_each_get_a_stamp() {
    own_capture
    pids=
    for _ in 1 2 3 4; do
        msprof --export=on --output=capture &
        pids="$pids $!"
    done
    for pid in $pids; do wait "$pid"; done
    assert_equal "$(names capture)" '.sources-S device_0 host mindstudio_profiler_output msprof_S.db'
    assert_equal "$(cksum "$exported"/op_summary_* | cut -d ' ' -f 1 | uniq -c | awk '{ print $1 }')" 4
}

test_nothing_is_written_through_a_link() {
    own_capture
    mkdir outside
    for pair in export:mindstudio_profiler_output analyze:analyze parse:host/sqlite; do
        ln -s "$PWD/outside" "capture/${pair#*:}"
        fails_cleanly 1 "--${pair%:*}=on"
        assert_contains stderr "${pair#*:}: is a symbolic link"
        rm "capture/${pair#*:}"
    done
    assert_equal "$(names outside)" ''
}

test_links_in_place_of_files_are_not_followed() {
    own_capture
    mkdir outside "$exported" capture/analyze capture/.msprof-2
    echo precious >outside/file
    ln -s "$PWD/outside" capture/.msprof-1
    ln -s "$PWD/outside/new" capture/.msprof-2/.lock
    ln -s "$PWD/outside/new" "$exported/README.txt"
    ln -s "$PWD/outside/file" capture/analyze/communication.json
    ln -s "$PWD/outside" capture/analyze/communication_matrix.json
    snapshot outside >before
    msprof --export=on --output=capture
    msprof --analyze=on --output=capture
    snapshot outside | assert_file before
    assert_equal "$(find capture/analyze -type f -name "comm*" | wc -l)" 3
}

test_nothing_is_cleared_through_a_link() {
    own_capture
    mkdir -p outside/sqlite
    mv capture/device_0 outside
    mkdir outside/device_0/sqlite
    touch outside/sqlite/a.db outside/device_0/sqlite/b.db
    ln -s "$PWD/outside/device_0" capture/device_0
    ln -s "$PWD/outside/sqlite" capture/host/sqlite
    snapshot outside >untouched
    run 0 msprof --export=on --clear=on --output=capture
    assert_contains stderr 'device_0/sqlite: is reached through a symbolic link'
    rm capture/host/sqlite
    fails_cleanly 1 --parse=on
    snapshot outside | assert_file untouched
}

run_cases "$@"
