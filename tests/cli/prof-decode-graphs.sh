#!/bin/sh
# Captured graphs that share a stream id, blocks in long tracks, and the marks of iterations.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/samples.sh"
. "$ROOT/tests/lib/raw_tasks.sh"

# capture_graph US MODEL, destroy_graph US MODEL: on stream 2.
capture_graph() {
    compact_record 5000 803 "$1" "24:2:0,2,3,$2,0" | to_host unaging.compact.capture_stream_info
}

destroy_graph() {
    compact_record 5000 803 "$1" "24:2:1,65535,65535,$2,0" | to_host unaging.compact.capture_stream_info
}

# describe US MODEL NAME [TYPE,FORMAT]: task 0, with 24 blocks and one input.
describe() {
    additional_record 5000 805 "$(stamp "$1")" "24:4:$2,0,2,0,0,24" "48:8:$3,$3" 84:4:1 "88:4:0,${4:-2,0},8" |
        to_host unaging.additional.capture_op_info
}

assert_runs() {
    decode capture
    assert_rows task 'map("\(.name)\(.model // "")") | join(" ")' "\"$1\""
}

test_a_stream_id_belongs_to_the_graph_of_its_time() {
    for chip in 1 5 15; do
        for ending in both host graph; do
            blank_capture $chip
            capture_graph 100 7 && launch 110 0 0 9 && describe 111 7 1 && ran 200 0 && ran 300 0
            destroy_graph 400 7
            [ $ending = graph ] || host_flip 410 65535 65535
            [ $ending != both ] || [ $chip = 15 ] || device_flip 420 65535 65535
            capture_graph 500 8 && launch 510 0 0 9 && describe 511 8 2 && ran 600 0 && ran 700 0
            assert_runs 'a7 a7 b8 b8'
        done
    done
}

test_a_graph_describes_no_task_of_another_life() {
    blank_capture 5
    launch 50 0 0 3 && ran 60 0 && host_flip 70 65535 65535 && device_flip 80 65535 65535
    capture_graph 100 7 && launch 110 0 0 9 && describe 111 7 1 && ran 200 0
    host_flip 410 65535 65535 && device_flip 420 65535 65535
    launch 510 0 0 4 && ran 520 0
    assert_runs 'c a7 d'
}

test_an_absent_file_of_descriptions_is_named_only_if_a_kernel_lacks_one() {
    blank_capture 5
    capture_graph 100 7 && launch 110 0 0 9 && describe 111 7 1 && ran 200 0
    decode capture
    assert_lacks stderr capture_op_info
    compact_record 5000 802 120 24:2:0,2,1,0 32:8:0,8 48:2:1 | to_host unaging.compact.task_track
    ran 210 1
    decode capture
    assert_contains stderr 'no variable.capture_op_info, and op_summary has no operator and no shapes for 1 kernel '
    rm capture/host/data/*capture_op_info*
    decode capture
    assert_contains stderr 'there is no capture_op_info, and '
}

test_a_log_without_types_has_lost_launches_only_beyond_the_profilers_own_tasks() {
    blank_capture 1
    ran 100 0 && ran 200 1
    decode --strict capture
    assert_empty stderr
    ran 300 2
    decode capture
    assert_contains stderr 'task_track: missing; no launch of 3 tasks'
    printf '5000_%s\n' 12:MODEL_EXECUTE | to_host unaging.additional.type_info_dic
    rm -f capture/host/data/*.done
    track 350 2 3 0 12 0 && ran 400 3
    decode capture
    assert_contains stderr 'task_track: no launch of 3 tasks'
}

test_a_capture_that_is_reported_twice_is_one() {
    blank_capture 5
    capture_graph 100 7 && launch 110 0 0 9 && capture_graph 111 7 && describe 112 7 1 && ran 200 0
    assert_runs a7
}

test_the_newest_types_and_formats_have_their_names() {
    blank_capture 5
    capture_graph 100 7 && launch 110 0 0 9 && describe 111 7 1 45,42 && ran 200 0
    decode capture
    assert_rows task 'map([.input_formats, .input_types])' '[["NYUV","DT_HIFLOAT4"]]'
}

test_only_a_kernel_on_the_ai_cores_has_blocks_in_its_track() {
    blank_capture 5
    track 110 2 0 0 1 9 48 && describe 111 7 1 && ran 200 0
    track 210 2 1 0 0 2 48 && ran 220 1
    decode capture
    assert_rows task 'map([.task_type, .blocks])' '[["KERNEL_AICPU",24],["KERNEL_AICORE",48]]'
}

# marks TAG:INDEX...: of model 1, every 10 us from 100.
marks() {
    blank_capture 5
    marks_us=90
    for mark; do
        marks_us=$((marks_us + 10))
        raw_record 40 0:1:1,10 2:2:40 "8:8:$(tick $marks_us),${mark#*:},1" "32:2:2,0,${mark%:*}"
    done | to_device ts_track.data
    decode capture
}

# assert_iterations EXPECTED: the number, start and end of each.
assert_iterations() {
    assert_rows iteration 'map("\(.number):\(.start_ns / 1000)-\((.start_ns + .duration_ns) / 1000)") | join(" ")' "\"$1\""
}

test_iterations_count_from_1_whatever_their_index() {
    marks 1:40 0:41 1:41 0:42 1:42 0:0 1:0 0:0 1:0 0:1
    assert_iterations '1:110-120 2:130-140 3:150-160 4:170-180'
    assert_lacks stderr 'left out'
}

test_an_iteration_without_its_end_or_its_start_is_left_out() {
    for lone in 0:6 1:6; do
        marks 0:5 1:5 $lone 0:7 1:7
        assert_iterations '1:100-110 3:130-140'
        assert_contains stderr 'ts_track.data: left out 1 iteration of model 1 whose marks are lost (first iteration 2)'
    done
}

test_a_start_does_not_pair_with_a_later_iteration_s_end() {
    marks 0:5 1:5 0:6 1:8 0:9 1:9 0:12 1:12
    assert_iterations '1:100-110 5:140-150 8:160-170'
    assert_contains stderr 'left out 5 iterations'
}

test_the_rounds_of_a_loop_keep_their_numbers() {
    marks 0:0 4:1 4:1 0:1 4:1 1:1 4:1 4:1 1:2 0:3 4:1
    assert_iterations '1:100-110 2:110-120 3:130-140 5:160-170 6:190-200'
    assert_contains stderr 'left out at least 1 iteration'
}

test_only_a_broken_step_between_whole_ones_is_a_loss() {
    marks 60001:1 60000:2 60001:2 60000:3 60000:4 60001:4 60000:5
    assert_iterations '2:110-120 4:140-150'
    assert_contains stderr 'left out 1 step without one start and one end mark (first step 3)'
}

test_an_annotation_has_the_model_of_its_mark() {
    marks 11:77
    assert_rows device_mark 'map(.model)' '[1]'
}

run_cases "$@"
