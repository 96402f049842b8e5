#!/bin/sh
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/selection.sh"

# Model 1 runs 100-200, 300-400 and 500-600 on device 0. Model 2 runs 210-250, model 3 has no operators, and
# steps 7 and 9 cover 90-450 and 460-700.
description='{"type":"capture","origin_ns":"1700000000000000000","start_ns":0,"directory":"PROF_A"}
{"type":"device","id":0}
{"type":"model","id":1,"name":"net"}
{"type":"model","id":2}
{"type":"iteration","model":1,"number":1,"start_ns":100,"duration_ns":100}
{"type":"iteration","model":2,"number":1,"start_ns":210,"duration_ns":40,"previous_end_ns":200}
{"type":"iteration","model":1,"number":2,"start_ns":300,"duration_ns":100,"previous_end_ns":250}
{"type":"iteration","number":7,"start_ns":90,"duration_ns":360}
{"type":"iteration","model":1,"number":3,"start_ns":500,"duration_ns":100,"previous_end_ns":400}
{"type":"iteration","number":9,"start_ns":460,"duration_ns":240,"previous_end_ns":450}
{"type":"iteration","model":3,"number":1,"start_ns":800,"duration_ns":10}'

second_device='{"type":"device","id":1}
{"type":"iteration","device":1,"model":1,"number":1,"start_ns":120,"duration_ns":100}
{"type":"iteration","device":1,"model":1,"number":2,"start_ns":350,"duration_ns":100,"previous_end_ns":220}'

# pack <<EOF: the description and these records, put in their sections, as the file stream.
pack() {
    { printf '%s\n' "$description" && cat; } |
        jq -c -s 'sort_by({capture: 0, device: 1, model: 1, iteration: 2}[.type] // 3)[], {type: "end"}' |
        prof-pack >stream
}

# choose MODEL ITERATIONS: leaves the selection in the files chosen and, as JSON Lines, kept.
choose() {
    prof-iter --model-id "$1" --iteration-id "$2" stream >chosen
    prof-dump chosen >kept
}

tasks='{"type":"task","name":"first","device":0,"model":1,"start_ns":110,"duration_ns":10}
{"type":"task","name":"crosses_start","device":0,"model":1,"start_ns":299,"duration_ns":10}
{"type":"task","name":"exact","device":0,"model":1,"start_ns":300,"duration_ns":100}
{"type":"task","name":"foreign","device":0,"model":2,"start_ns":310,"duration_ns":10}
{"type":"task","name":"eager","device":0,"start_ns":320,"duration_ns":10}
{"type":"task","name":"crosses_end","device":0,"model":1,"start_ns":390,"duration_ns":11}
{"type":"task","name":"third","device":0,"model":1,"start_ns":510,"duration_ns":10}'

test_tasks_must_be_the_models_and_wholly_inside() {
    echo "$tasks" | pack
    choose 1 2
    assert_kept task exact
    assert_jq kept 'select(.type == "iteration") | [.model, .number, .previous_end_ns]' '[1,2,250]'
    assert_jq kept 'select(.type == "selection")' \
        '{"type":"selection","device":0,"model":1,"model_name":"net","first":2,"last":2,"start_ns":300,"end_ns":400}'
}

test_a_range_runs_from_its_first_start_to_its_last_end() {
    echo "$tasks" | pack
    choose 1 2-3
    assert_kept task 'exact crosses_end third'
    assert_jq kept 'map(select(.type == "iteration") | .number)' '[2,3]' -s
}

test_steps_keep_every_model_and_may_have_gaps() {
    echo "$tasks" | pack
    choose 4294967295 7
    assert_kept task 'first crosses_start exact foreign eager crosses_end'
    choose 4294967295 7-9
    assert_jq kept 'select(.type == "selection") | [.model, .start_ns, .end_ns]' '[null,90,700]'
}

test_a_second_selection_replaces_the_first() {
    echo "$tasks" | pack
    choose 1 2
    prof-iter -z --model-id=1 --iteration-id=1-3 stream | prof-iter --model-id=1 --iteration-id=2 >twice
    assert_same chosen twice
}

test_the_host_is_kept_from_the_end_of_the_iteration_before() {
    pack <<'EOF'
{"type":"api","name":"encloses","start_ns":10,"duration_ns":900}
{"type":"api","name":"too_early","start_ns":240,"duration_ns":9}
{"type":"api","name":"touches","start_ns":241,"duration_ns":9}
{"type":"mark","message":"between","start_ns":260}
{"type":"device_mark","message":"before","device":0,"start_ns":270,"duration_ns":30}
{"type":"device_mark","message":"across","device":0,"start_ns":290,"duration_ns":30}
{"type":"api","name":"at_end","start_ns":400,"duration_ns":50}
{"type":"api","name":"too_late","start_ns":401}
EOF
    choose 1 2
    assert_kept api 'encloses touches at_end'
    assert_kept mark between
    assert_kept device_mark across
    choose 1 1
    assert_kept api encloses
}

test_a_collective_is_kept_or_dropped_whole() {
    pack <<'EOF'
{"type":"task","name":"waits","device":0,"model":1,"comm_op":1,"start_ns":280,"duration_ns":40}
{"type":"comm_task","name":"waits","device":0,"model":1,"op":1,"op_start_ns":310,"op_end_ns":340,"start_ns":280}
{"type":"comm_op","name":"inside","device":0,"model":1,"id":1,"start_ns":310,"duration_ns":30}
{"type":"task","name":"stray","device":0,"model":1,"comm_op":2,"start_ns":380,"duration_ns":5}
{"type":"task","name":"kernel","device":0,"model":1,"start_ns":380,"duration_ns":5}
{"type":"comm_op","name":"crosses","device":0,"model":1,"id":2,"start_ns":380,"duration_ns":30}
{"type":"comm_task","name":"stray","device":0,"model":1,"op":2,"op_start_ns":380,"op_end_ns":410,"start_ns":380}
{"type":"comm_task","name":"lingers","device":0,"model":1,"op":1,"op_start_ns":310,"op_end_ns":340,"start_ns":420}
{"type":"task","name":"lingers","device":0,"comm_op":1,"start_ns":420}
EOF
    choose 1 2
    assert_kept comm_op inside
    assert_kept comm_task 'waits lingers'
    assert_kept task 'waits kernel lingers'
}

test_samples_are_cut_by_their_kind() {
    pack <<'EOF'
{"type":"sample","metric":"fusion_op","start_ns":1}
{"type":"sample","metric":"static_op_mem","start_ns":2}
{"type":"sample","metric":"dp","device":0,"start_ns":3}
{"type":"sample","metric":"hbm","device":0,"start_ns":299}
{"type":"sample","metric":"hbm","device":0,"start_ns":300}
{"type":"sample","metric":"aicpu","device":0,"start_ns":310,"duration_ns":90}
{"type":"sample","metric":"aicpu","device":0,"start_ns":320,"duration_ns":81}
{"type":"sample","metric":"of_the_host","start_ns":400}
{"type":"sample","metric":"of_the_host","start_ns":401}
{"type":"sample","metric":"aicpu_mi","device":0,"start_ns":900}
EOF
    choose 1 2
    assert_jq kept 'map(select(.type == "sample") | .start_ns)' '[1,2,3,300,310,400,900]' -s
}

test_the_frequency_in_force_is_restated_at_both_ends() {
    pack <<'EOF'
{"type":"sample","metric":"core_frequency","device":0,"start_ns":0,"values":{"f":1800}}
{"type":"sample","metric":"core_frequency","device":0,"start_ns":150,"values":{"f":1600}}
{"type":"sample","metric":"core_frequency","device":0,"start_ns":350,"values":{"f":800}}
{"type":"sample","metric":"core_frequency","device":0,"start_ns":900,"values":{"f":1000}}
EOF
    choose 1 2
    assert_jq kept 'map(select(.type == "sample") | [.start_ns, .values.f])' '[[300,1600],[350,800],[400,800]]' -s
}

test_each_device_has_its_own_bounds() {
    pack <<EOF
$second_device
{"type":"api","name":"for_device_1","start_ns":225}
{"type":"task","name":"early_on_1","device":1,"model":1,"start_ns":310}
{"type":"task","name":"late_on_0","device":0,"model":1,"start_ns":420}
{"type":"task","name":"on_1","device":1,"model":1,"start_ns":420}
EOF
    choose 1 2
    assert_kept task on_1
    assert_kept api for_device_1
    assert_jq kept 'map(select(.type == "selection") | [.device, .start_ns, .end_ns])' '[[0,300,400],[1,350,450]]' -s
    choose 2 1
    assert_jq kept 'select(.type == "selection") | .device' 0
}

test_a_device_that_stops_short_is_reported() {
    echo "$second_device" | pack
    run 3 prof-iter --model-id 1 --iteration-id 3 stream
    assert_contains stderr 'model 1 on device 1 has iterations 1-2'
    prof-dump stdout >kept
    assert_jq kept 'select(.type == "selection") | .device' 0
}

test_a_capture_without_the_iteration_is_left_out() {
    echo "$tasks" | pack
    printf '%s\n' '{"type":"capture","directory":"PROF_B"}' '{"type":"end"}' | prof-pack >other
    run 3 prof-iter --model-id 1 --iteration-id 2 other stream stream
    assert_contains stderr 'left out: PROF_B: no iteration 2 of model 1; the capture has no steps'
    prof-dump stdout >kept
    assert_kept task 'exact exact'
    assert_lacks kept PROF_B
}

test_an_unknown_choice_lists_the_valid_ones() {
    pack </dev/null
    for choice in '1 4' '1 0' '1 2-4' '5 1' '3 1' '4294967295 8'; do
        run 1 prof-iter --model-id "${choice% *}" --iteration-id "${choice#* }" stream
        assert_contains stderr \
            'model 1 has iterations 1-3; model 2 has iterations 1; model 4294967295 has steps 7, 9'
        mv stdout broken
        run 1 prof-dump broken
    done
}

test_a_truncated_input_gives_no_valid_output() {
    echo "$tasks" | pack
    { cat stream && head -c 40 stream; } >short
    run 1 prof-iter --model-id 1 --iteration-id 2 short
    mv stdout broken
    run 1 prof-dump broken
}

test_the_list_has_what_can_be_selected() {
    pack </dev/null
    run 0 prof-iter --list stream
    tr -d '\t' <stdout >list
    assert_file list <<'EOF'
Device_id,Model ID,Model Name,Iteration ID,Start(us),Duration(us),rank
0,1,net,1,1700000000000000.100,0.100,PROF_A
0,1,net,2,1700000000000000.300,0.100,PROF_A
0,1,net,3,1700000000000000.500,0.100,PROF_A
0,2,N/A,1,1700000000000000.210,0.040,PROF_A
0,4294967295,N/A,7,1700000000000000.090,0.360,PROF_A
0,4294967295,N/A,9,1700000000000000.460,0.240,PROF_A
EOF
    run 0 prof-iter --list --format json stream stream
    assert_jq stdout length 12
}

test_wrong_usage() {
    for iterations in x 3-2 -1 1- 1-2-3 4294967296 ''; do
        run 2 prof-iter --model-id=1 --iteration-id="$iterations"
    done
    run 2 prof-iter
    run 2 prof-iter --model-id 1
    run 2 prof-iter --iteration-id 1
    run 2 prof-iter --list --model-id 1
    run 2 prof-iter --model-id 1 --iteration-id 1 --format csv
}

run_cases "$@"
