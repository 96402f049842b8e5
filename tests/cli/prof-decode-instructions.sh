#!/bin/sh
# The files of --instr-profiling. The cores run at 1800 MHz, so 900 cycles are half a microsecond.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/samples.sh"

fresh() {
    generate capture --scenario eager --kernels 1 --platform "$1"
    set_keys capture/device_0/info.json.0 '.DeviceInfo[0].aic_frequency = "1800"'
    set_keys capture/device_0/sample.json '.instrProfilingFreq = 1800'
}

# assert_events FILTER <<EOF: FILTER takes each event of the switch biu_perf, with the names of its process and
# thread, and with its time in microseconds from the start.
assert_events() {
    echo '{"json_process": {"biu_perf": true}}' >reports.json
    prof-timeline --reports reports.json stream | jq -c '
        def names($kind): map(select(.name == $kind) | {key: "\(.pid) \(.tid)", value: .args.name}) | from_entries;
        names("process_name") as $processes | names("thread_name") as $threads | .[] | select(.ph != "M") |
        .process = $processes["\(.pid) 0"] | .thread = $threads["\(.pid) \(.tid)"] |
        .ts |= (.[11:] | tonumber - 50000) | '"$1" >events
    assert_file events
}

assert_pipes() {
    assert_events '[.thread, .tid, .name, .ts, .dur, .args["Block Id"]]'
}

stamp_at() {
    trace_stamp "$(tick_at_us "$1" 1000)" "$2"
}

test_a_trace_has_a_slice_for_each_busy_time_and_checkpoint() {
    fresh 15
    {
        stamp_at 100 300 && trace_word 900 15 0x14 && trace_word 900 15 0x04 && trace_word 1800 9 0
        bytes 4 0xEFFFFFFF 0xDDDDDDDD 0xDDDDDDDD
        trace_word 450 15 0x40 && trace_word 1350 3 77
    } | on_device instr.biu_perf_group0_aic
    # The second stamp straddles two slices.
    { stamp_at 200 1 && trace_word 0 15 2 && trace_word 1800 15 0 && stamp_at 300 2 | head -c 6; } |
        on_device instr.biu_perf_group2_aiv1
    { stamp_at 300 2 | tail -c 10 && trace_word 1800 15 1 && trace_word 900 15 0; } | on_device instr.biu_perf_group2_aiv1 1
    decode --strict capture
    assert_empty stderr
    assert_pipes <<'END'
["Group0-aic",0,"MTE2",100.5,0.5,300]
["Group0-aic",0,"CUBE",100.5,1.75,300]
["Group0-aic",0,"MTE1",103,0,300]
["Group2-aiv1",1,"VEC",200,1,1]
["Group2-aiv1",1,"SU",301,0.5,2]
END
    assert_events 'select(.name == "VEC") | [.process, .args]' <<'END'
["Biu Perf",{"Core Type":"aiv1","Block Id":1}]
END
    assert_samples pipe_busy '.values.checkpoint // empty' <<'END'
77
END
}

test_after_a_gap_a_trace_has_no_time_until_its_next_stamp() {
    fresh 15
    { stamp_at 100 1 && trace_word 0 15 1; } | on_device instr.biu_perf_group0_aic
    { trace_word 9 15 0 && stamp_at 200 2 && trace_word 0 15 2 && trace_word 900 15 0; } |
        on_device instr.biu_perf_group0_aic 2
    run 1 prof-decode --strict capture
    decode capture
    assert_contains stderr '1 malformed record skipped'
    assert_pipes <<'END'
["Group0-aic",0,"VEC",200,0.5,2]
END
}

test_a_stamp_that_is_short_or_years_away_gives_no_time() {
    fresh 15
    {
        stamp_at 100 1 | head -c 12 && trace_word 5 3 1
        trace_stamp $((1 << 62)) 1 && trace_word 5 3 1
        stamp_at 200 2 && trace_word 900 3 1
    } | on_device instr.biu_perf_group0_aic
    decode capture
    assert_contains stderr 'instr.biu_perf_group0_aic: 3 malformed records skipped'
    assert_pipes <<'END'
["Group0-aic",0,"MTE1",200.5,0,2]
END
}

test_cycles_are_no_times_without_a_frequency() {
    fresh 15
    set_keys capture/device_0/info.json.0 '.DeviceInfo[0].aic_frequency = ""'
    { stamp_at 100 1 && trace_word 5 3 1; } | on_device instr.biu_perf_group0_aic
    decode capture
    assert_contains stderr 'instr.biu_perf_group0_aic: left out, because info.json has no usable aic_frequency'
    assert_lacks dump pipe_busy
}

test_the_collector_s_note_of_a_loss_is_a_loss() {
    fresh 15
    echo '{"collect_status": "data_loss"}' >capture/device_0/data/prof_collect.info
    run 1 prof-decode --strict capture
    assert_contains stderr 'prof_collect.info: the driver lost data'
}

test_a_cube_core_reports_its_pipes_and_the_bus() {
    fresh 5
    cube_monitor "$(tick_at_us 101)" 900 450 | on_device instr.group_10_aic
    decode --strict capture
    assert_empty stderr
    assert_events '[.process, .thread, .name, .ts, .dur, .args]' <<'END'
["biu_group10","Latency Read","Latency Read",100,null,{"flow":70000}]
["biu_group10","Latency Write","Latency Write",100,null,{"flow":20}]
["biu_group10","Bandwidth Read","Bandwidth Read",100,null,{"flow":30}]
["biu_group10","Bandwidth Write","Bandwidth Write",100,null,{"flow":40}]
["aic_core10_group10","Vector","",100,0,{"cycle_num":0,"ratio":0}]
["aic_core10_group10","Scalar","",100,0,{"cycle_num":0,"ratio":0}]
["aic_core10_group10","Cube","",100,0.5,{"cycle_num":900,"ratio":0.5}]
["aic_core10_group10","Mte1","",100,0,{"cycle_num":0,"ratio":0}]
["aic_core10_group10","Mte2","",100,0,{"cycle_num":0,"ratio":0}]
["aic_core10_group10","Mte3","",100,0.25,{"cycle_num":450,"ratio":0.25}]
END
}

test_the_totals_of_vector_cores_wrap_and_a_gap_skips_one_period() {
    fresh 5
    vector_monitor "$(tick_at_us 101)" 1 2 3 4 5 6 | on_device instr.group_1_aiv0
    { vector_monitor "$(tick_at_us 102)" 1800 0 0 0 0 0 && vector_monitor "$(tick_at_us 103)" 3600 0 0 0 0 0 &&
        vector_monitor "$(tick_at_us 104)" 404 0 0 0 0 0; } | on_device instr.group_1_aiv1
    { vector_monitor "$(tick_at_us 109)" 7 0 0 0 0 0 && vector_monitor "$(tick_at_us 110)" 457 0 0 0 0 0; } |
        on_device instr.group_1_aiv1 2
    decode capture
    assert_contains stderr instr.group_1_aiv1
    assert_events 'select(.args.cycle_num > 0) | [.process, .thread, .ts, .args.cycle_num]' <<'END'
["aiv0_core27_group1","Vector",100,1]
["aiv0_core27_group1","Scalar",100,2]
["aiv0_core27_group1","Mte1",100,4]
["aiv0_core27_group1","Mte2",100,5]
["aiv0_core27_group1","Mte3",100,6]
["aiv1_core28_group1","Vector",101,1800]
["aiv1_core28_group1","Vector",102,1800]
["aiv1_core28_group1","Vector",103,900]
["aiv1_core28_group1","Vector",109,450]
END
}

run_cases "$@"
