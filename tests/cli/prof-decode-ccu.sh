#!/bin/sh
# The collective communication unit of platform 15: its loops, its waits and the delays of its channels.
# The device counts one tick a nanosecond. The host launched task 65520 on stream 2, and task 65521 on stream 3.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/samples.sh"

fresh() {
    generate capture --scenario eager --kernels 3 --platform 15
}

decode_cleanly() {
    decode --strict capture
    assert_empty stderr
}

tick() {
    tick_at_us "$1" 1000
}

# loop TASK INSTRUCTION START_US END_US
loop() {
    raw_record 64 "42:8:$(tick "$4"),$(tick "$3")" "58:2:$2" "60:4:$1"
}

# rank_wait TASK INSTRUCTION START_US: the delays, of ranks 15 down to 0, are in units of 4 ticks.
# Rank 13 is the slowest, with 5 us.
rank_wait() {
    raw_record 64 0:2:15,14,1250,12,11,10,9,8,7,6,5,4,3,2,1,250 "32:8:$(tick "$3")" "40:2:$2" "60:4:$1"
}

# describe_loop STREAM TASK INSTRUCTION REDUCTION,INPUT_TYPE,OUTPUT_TYPE BYTES: on die 1.
describe_loop() {
    additional_record 5500 0 0 "58:2:$1" "60:4:$2" 64:1:1 "66:2:$3" "68:1:6,$4" "72:8:$5"
}

# describe_wait STREAM TASK INSTRUCTION: on die 1, with mask 255, and channels 3, 13 and 125.
describe_wait() {
    additional_record 5500 0 0 "58:2:$1" "60:4:$2" 64:1:1 "66:2:$3" 68:1:6 72:4:17,255 \
        80:2:3,13,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,125
}

# channels MICROSECONDS OFFSET:MEAN[,LEAST,GREATEST]...: the entries at those offsets are in use.
channels() {
    channels_tick=$(tick "$1")
    shift
    for entry; do
        set -- "$@" "${entry%:*}:8:$channels_tick" "$((${entry%:*} + 8)):4:${entry#*:}"
        shift
    done
    raw_record 2816 "$@"
}

# Twelve entries of 20 bytes lie in each block of 256. The last eight lie in two blocks of 128, from offset 24.
CHANNEL_3=60 CHANNEL_4=80 CHANNEL_13=276 CHANNEL_119=2524 CHANNEL_120=2584 CHANNEL_125=2732 CHANNEL_127=2772

test_a_loop_takes_its_stream_from_its_launch() {
    fresh
    { loop 65520 7 200 210 && loop 70000 9 400 401; } | on_device ccu0.instr
    loop 65521 8 300 325 | on_device ccu1.instr
    decode_cleanly
    prof-summary ccu_mission <stream >report
    tail -n +2 report | tr -d '\t' >rows
    assert_file rows <<'END'
0,2,65520,7,1767225600250200.000,10.000,0,0,0.000
0,3,65521,8,1767225600250300.000,25.000,0,0,0.000
0,65535,70000,9,1767225600250400.000,1.000,0,0,0.000
END
}

test_a_wait_has_a_row_for_each_rank_and_ends_with_the_slowest() {
    fresh
    rank_wait 65521 4 300 | on_device ccu0.instr
    decode_cleanly
    assert_jq dump 'map(select(.metric == "ccu_mission")) | sort_by(.values.rank) | map(.duration_ns)' \
        '[1000,4,8,12,16,20,24,28,32,36,40,44,48,5000,56,60]' -s
    assert_jq dump 'map(select(.metric == "ccu_mission") | [.start_ns, (.values | del(.rank))]) | unique' \
        '[[300000,{"stream":3,"task":65521,"wait_instruction":4}]]' -s
    assert_samples ccu_wait '[.start_ns, .duration_ns, .values]' <<'END'
[300000,5000,{"stream":3,"task":65521,"instruction":4,"rank":13}]
END
}

# Both runs of instruction 7 share its description. 8192 bytes in 10 us are 819200000 a second.
test_a_loop_gets_the_description_of_its_task_and_instruction() {
    fresh
    { loop 65520 7 200 210 && loop 65520 7 220 240 && loop 65520 8 250 260 && loop 65521 7 270 280; } |
        on_device ccu0.instr
    describe_loop 2 65520 7 2,3,4 8192 | on_host unaging.additional.ccu_group_info
    describe_wait 2 65520 8 | on_host unaging.additional.ccu_wait_signal_info
    decode_cleanly
    assert_samples ccu_loop '[.start_ns, .duration_ns, .values[]]' <<'END'
[200000,10000,2,65520,7,1,8192,819200000,"MAX","FP16","FP32"]
[220000,20000,2,65520,7,1,8192,409600000,"MAX","FP16","FP32"]
[250000,10000,2,65520,8]
[270000,10000,3,65521,7]
END
}

test_a_loop_shows_only_the_details_that_it_has() {
    fresh
    { loop 65520 1 200 210 && loop 65520 2 220 230 && loop 65520 3 240 240; } | on_device ccu0.instr
    {
        describe_loop 2 65520 1 255,3,4 5000000000
        describe_loop 2 65520 2 9,13,11 10
        describe_loop 2 65520 3 0,0,2 10
    } | on_host aging.additional.ccu_group_info
    decode_cleanly
    assert_samples ccu_loop '.values | [.["size(B)", "bandwidth(B/s)", "reduce_op", "input_type", "output_type"]]' <<'END'
[5000000000,500000000000000,null,null,null]
[10,1000000,"9","13","BFP16"]
[10,null,"SUM","INT8","INT32"]
END
}

# 4096 bytes in 1000 ns are 3906.25 MB a second. The columns are for the least, the greatest and the mean delay.
test_channels_are_found_in_both_sizes_of_block() {
    fresh
    channels 200 0:1000,500,2000 $CHANNEL_13:250,125,0 $CHANNEL_119:1000,1000,1000 $CHANNEL_120:500,500,500 |
        on_device ccu0.stat
    channels 300 $CHANNEL_127:2000,1000,3125 | on_device ccu1.stat
    decode_cleanly
    assert_samples ccu_channel '[.start_ns, .values[]]' <<'END'
[200000,0,7812.5,1953.125,3906.25]
[200000,13,31250,0,15625]
[200000,119,3906.25,3906.25,3906.25]
[200000,120,7812.5,7812.5,7812.5]
[300000,127,3906.25,1250,1953.125]
END
}

# The waits end at 105, 305 and 405 us. Channel 4 is not theirs, and a delay at the very end is too late.
test_a_wait_names_its_channel_with_the_longest_earlier_delay() {
    fresh
    { rank_wait 65521 4 100 && rank_wait 65521 4 300 && rank_wait 65521 4 400; } | on_device ccu0.instr
    describe_wait 3 65521 4 | on_host unaging.additional.ccu_wait_signal_info
    {
        channels 200 $CHANNEL_3:500,1,9000 $CHANNEL_4:9000 $CHANNEL_13:700
        channels 302 $CHANNEL_3:600 $CHANNEL_13:100
        channels 305 $CHANNEL_125:800
    } | on_device ccu0.stat
    decode_cleanly
    assert_samples ccu_wait '[.start_ns, .values["die", "mask", "slowest_channel", "channel_delay(ticks)"]]' <<'END'
[100000,1,255,null,null]
[300000,1,255,13,700]
[400000,1,255,125,800]
END
}

test_loops_and_waits_are_slices_in_the_timeline() {
    fresh
    { loop 65520 7 200 210 && rank_wait 65521 4 300; } | on_device ccu0.instr
    describe_loop 2 65520 7 0,4,4 1048576 | on_host unaging.additional.ccu_group_info
    describe_wait 3 65521 4 | on_host unaging.additional.ccu_wait_signal_info
    decode_cleanly
    prof-timeline <stream >timeline.json
    assert_jq timeline.json '.[] | select(.name == "LoopGroup") | [.ts, .dur, .args["Data Size", "Bandwidth (MB/s)"]]' \
        '["1767225600250200.000",10,1048576,100000]'
    assert_jq timeline.json '.[] | select(.name == "Wait") | [.ts, .dur, .args["Notify Rank ID", "Mask"]]' \
        '["1767225600250300.000",5,13,255]'
}

test_a_mission_without_a_start_is_reported_and_the_rest_is_kept() {
    fresh
    { raw_record 64 58:2:7 60:4:65520 && loop 65520 8 200 210; } | on_device ccu0.instr
    decode capture
    assert_contains stderr ccu0.instr
    assert_samples ccu_loop .values.instruction <<'END'
8
END
}

test_a_chip_without_the_unit_does_not_read_its_files() {
    generate capture --scenario eager --kernels 3 --platform 5
    loop 0 7 200 210 | on_device ccu0.instr
    decode capture
    assert_samples ccu_mission . </dev/null
}

run_cases "$@"
