#!/bin/sh
# The samples in aicpu.data: operators, data queues, and the turns of fused collectives.
# The capture starts at 1767225600250000 us, and its device counts 50 ticks a microsecond.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/samples.sh"

# The AI CPU operator Unique is task 4 of stream 2, and runs from 487.94 to 517.94 us.
set_up() {
    generate capture --scenario counters --kernels 24
    assert_jq capture.truth 'select(.name == "Unique" and .id == 4) | [.stream, .start_ns, .duration_ns]' \
        '[2,487940,30000]'
}

# decode_records: standard input is the aicpu.data of a capture that must decode without a warning.
decode_records() {
    fresh_copy
    on_device aicpu.data
    decode --strict capture
    assert_empty stderr
}

# ticks MICROSECONDS...: a list for raw_record. A time of 0 stays 0, which means that it was not taken.
ticks() {
    for micros; do
        if [ "$micros" -eq 0 ]; then echo 0; else tick_at_us "$micros"; fi
    done | paste -sd , -
}

# operator STREAM TASK START_US END_US [COMPUTE_START,COPY_START,COPY_END]
# By default it computes for 11 us and copies for 3. Dispatch takes 7 us, and all of it 1225 ticks, or 24.5 us.
operator() {
    additional_record 6000 0 "$(ticks 600)" "24:2:$1,$2" "32:8:900,$(ticks "$3")" "48:8:${5:-902,913,916}" \
        "72:8:920,$(ticks "$4")" 88:4:77,0 96:8:5000,5100,5150,6225 128:4:2,7,99
}

test_an_operator_has_its_phases_and_the_name_of_its_task() {
    operator 2 4 490 510 >records
    decode_records <records
    assert_report aicpu <<'END'
0,1767225600250490.000,Unique,11,3,20,7,24.5,2,4
END
}

test_an_operator_is_named_by_the_task_that_holds_its_end() {
    { operator 2 4 480 500 && operator 2 4 500 530 && operator 3 4 501 510; } >records
    decode_records <records
    assert_samples aicpu '[.start_ns, .values.stream, .values.name]' <<'END'
[480000,2,"Unique"]
[500000,2,null]
[501000,3,null]
END
}

# Bit 12 of the stream field is only a flag, and bit 13 says that the low bits of the two fields are swapped.
test_the_ids_of_an_operator_are_unscrambled() {
    { operator 0x1002 4 490 510 && operator 0x2004 2 491 510; } >records
    decode_records <records
    assert_samples aicpu '.values | [.stream, .task, .name]' <<'END'
[2,4,"Unique"]
[2,4,"Unique"]
END
}

test_an_operator_without_a_start_or_an_end_is_dropped() {
    { operator 2 4 0 510 && operator 2 4 490 0 && operator 2 4 495 510; } >records
    decode_records <records
    assert_samples aicpu .start_ns <<'END'
495000
END
}

test_a_phase_that_ends_before_it_starts_takes_no_time() {
    operator 2 4 490 510 902,913,0 >records
    decode_records <records
    assert_samples aicpu '.values | [.["compute(us)"], .["copy(us)"]]' <<'END'
[11,0]
END
}

test_queue_events_keep_texts_that_fill_their_fields() {
    source=0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    {
        additional_record 6000 1 "$(ticks 200)" 24:text:enqueue 40:text:train 104:8:5,12
        additional_record 6000 1 "$(ticks 300)" 24:text:sixteen_letters_ "40:text:$source" 104:8:65,4294967297
    } >records
    decode_records <records
    assert_report dp <<END
0,1767225600250200.000,enqueue,train,12
0,1767225600250300.000,sixteen_letters_,$source,4294967297
END
}

test_only_a_wait_of_kind_1_has_a_name() {
    {
        additional_record 6000 3 "$(ticks 200)" 24:4:1 32:8:6,86400000100,86400000175
        additional_record 6000 3 "$(ticks 300)" 24:4:2 32:8:0,400,450
    } >records
    decode_records <records
    assert_report aicpu_mi <<'END'
0,GetNext_dequeue_wait,86400000100,86400000175,6
0,,400,450,0
END
}

# communication_turn SEVEN_MICROSECONDS...: turn 3 of 8, of task 4 on stream 2.
communication_turn() {
    additional_record 6000 4 "$(ticks 900)" "24:8:$(ticks "$@")" 80:8:4096 88:4:1 92:2:2,4 96:1:1,8,3
}

test_a_communication_turn_has_six_phases() {
    communication_turn 100 101 103 106 110 115 121 >records
    decode_records <records
    assert_samples mc2_turn '[.start_ns, .duration_ns] + (.values | [.stream, .task, .phase, .turn])' <<'END'
[100000,1000,2,4,"StartServer",3]
[101000,2000,2,4,"TaskWaitRequest",3]
[103000,3000,2,4,"TaskOrchestration",3]
[106000,4000,2,4,"TaskLaunch",3]
[110000,5000,2,4,"TaskExecute",3]
[115000,6000,2,4,"Finalize",3]
END
}

test_a_phase_of_a_turn_needs_both_its_ticks() {
    communication_turn 0 101 103 0 110 115 0 >records
    decode_records <records
    assert_samples mc2_turn .values.phase <<'END'
"TaskWaitRequest"
"TaskExecute"
END
}

# No launch has these ids, so the stream can come only from the record.
test_a_compute_turn_is_two_slices_on_its_stream() {
    additional_record 6000 5 "$(ticks 900)" "24:8:$(ticks 200 204 213)" 48:8:4096 56:4:1 60:2:9,70 64:1:1,8,5 >records
    decode_records <records
    prof-timeline <stream >timeline.json
    assert_jq timeline.json \
        'map(select(.name | test("Compute 5$")) | [.name, .tid, .ts, .dur, .args["Physic Stream Id", "Task Id"]])' \
        '[["WaitCompute 5",9,"1767225600250200.000",4,9,70],["Compute 5",9,"1767225600250204.000",9,9,70]]'
}

test_a_record_of_an_unknown_type_is_named_and_changes_nothing() {
    additional_record 6000 14 "$(ticks 900)" "24:8:$(ticks 100 101 103 106 110 115 121 128)" >records
    fresh_copy
    on_device aicpu.data <records
    decode --strict capture
    assert_contains stderr 'aicpu.data: not decoded: 1 record of unknown type (first 14)'
    grep '"type":"sample"' dump >with
    decode "$SHARED/capture"
    grep '"type":"sample"' dump >without
    assert_same with without
}

run_cases "$@"
