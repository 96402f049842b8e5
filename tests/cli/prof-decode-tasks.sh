#!/bin/sh
# prof-decode joins launches to their runs. Expected values come from the generator.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

test_a_training_run_is_decoded_as_it_happened() {
    assert_decodes_truly
    assert_rows capture 'map([.origin_ns, .pid, .process_name, .host_name, .level, .chip])' \
        '[["1767225600250000000",4100,"train","node0",1,"Ascend910B"]]'
    assert_rows device 'map([.id, .start_ns, .core_mhz, .cube_cores, .vector_cores])' '[[0,-40000,1800,24,48]]'
    assert_rows model 'map([.id, .name])' '[[1,"embedding"]]'
    assert_rows launch length 0
    assert_rows memory 'map(.bytes / 1048576)[:6]' '[16,16,16,-16,-16,-16]'
    assert_jq dump 'map(select(.type | IN("api", "task", "mark", "comm_op", "sample")).start_ns) | . == sort' \
        true -s
}

test_a_loaded_model_runs_once_in_each_iteration() {
    generate capture
    decode capture
    assert_rows task 'map(select(.name == "embed/tokens/GatherV2")) |
                      [(map(.key) | unique | length), map([.run, .iteration, .step]), (map(.state) | unique)]' \
        '[1,[[1,1,1],[2,2,2],[3,3,3],[4,4,4]],["static"]]'
    # Each run is asked for by its own ModelExecute, not by the load.
    # shellcheck disable=SC2016
    assert_jq dump 'map(select(.name == "ModelExecute")) as $calls |
                    map(select(.type == "task" and .name == "embed/tokens/GatherV2").launch_ns as $launch |
                        $calls | map(.start_ns <= $launch and $launch <= .start_ns + .duration_ns) | index(true))' \
        '[0,1,2,3]' -s
}

test_operators_carry_their_description() {
    assert_decodes_truly --scenario counters
    jq -c 'select(.type == "task" and .listed) |
           [.name, .op_type, .core, .kernel, .context, .blocks, .mix_blocks, .input_shapes, .output_shapes]' \
        dump >operators
    assert_file operators <<'EOF'
["MatMul","MatMulV2","AI_CORE","MatMulV2_kernel",null,24,0,"64,32;32,16","64,16"]
["Add","Add","AI_VECTOR_CORE","Add_kernel",null,96,0,"64,16;","64,16"]
["Attention","Attention","MIX_AIC","Attention_kernel",0,12,24,"8,8","8,8"]
["Norm","Norm","MIX_AIV","Norm_kernel",0,4,8,"1;2;3;4;5","6;7"]
["Unique","Unique","AI_CPU","Unique_kernel",null,1,0,"9","9"]
EOF
    assert_rows task 'map(select(.name == "MatMul") | [.input_types, .input_formats, .state, .hf32])' \
        '[["FLOAT16;FLOAT16","ND;ND","dynamic","NO"]]'
    assert_rows task 'map(select(.has_contexts).duration_ns)' '[200200,20200]'
}

test_a_task_is_tied_to_its_call() {
    assert_decodes_truly --scenario eager --kernels 120
    # shellcheck disable=SC2016
    assert_jq dump 'INDEX(.[] | select(.type == "api"); .connection) as $calls |
                    map(select(.type == "task" and (.listed or .is_copy)) | $calls["\(.connection)"] as $call |
                        [$call.start_ns == .call_ns and $call.thread == .thread,
                         if .listed then $call.item == .name else $call.name end]) | unique' \
        '[[true,true],[true,"aclrtMemcpyAsync"]]' -s
    assert_rows task 'map(select(.is_copy) | [.thread, .copy_bytes, .copy_direction])|sort' \
        '[[4100,65536,"device to host"],[4101,65536,"device to host"]]'
}

test_level_0_gives_names_alone() {
    assert_decodes_truly --scenario counters --level 0
    assert_rows task 'map(select(.listed) | [.name, .op_type, .input_shapes, .blocks, .has_counters])[:3]' \
        '[["MatMul",null,null,0,null],["Add",null,null,0,null],["Attention",null,null,0,null]]'
    assert_decodes_truly --level 0 --kernels 48
}

# call_it_level_0 [MEMBER]: as with --aicore-shape=on, where the records are those of level 1.
call_it_level_0() {
    for sample in capture/*/sample.json; do edit "$sample" "s/\"profLevel\":\"l[01]\"/${1:-}\"profLevel\":\"l0\"/"; done
    decode --strict capture
    assert_rows capture '.[0].level' 0
}

test_level_0_shows_the_shapes_that_were_recorded() {
    described='map(select(.listed) | [.name, .op_type, .core, .input_shapes, .output_shapes, .blocks])'
    for scenario in counters replay; do
        assert_decodes_truly --scenario $scenario
        assert_rows task 'map(select(.listed))[0].input_shapes | length > 0' true
        at_level_1=$(jq -cs "map(select(.type == \"task\")) | $described" dump)
        call_it_level_0
        # With captured graphs alone, only the option shows that shapes were wanted.
        if [ $scenario = replay ]; then
            assert_rows task 'map(.input_shapes) | unique' '[null]'
            call_it_level_0 '"aicoreShape":"on",'
        fi
        assert_rows task "$described" "$at_level_1"
    done
}

# Stream 2 wraps with its flip task first. On the other, three kernels come before it.
test_task_ids_wrap() {
    assert_decodes_truly --scenario wrap --kernels 100
    assert_rows task 'map(select(.launched | not) | [.stream, .id])' '[[2,0],[3,3]]'
    assert_rows task 'map(select(.listed and .stream == 3 and .id < 5) | [.id, .batch])' '[[0,1],[1,1],[2,1],[4,1]]'
    assert_rows task 'map(select(.listed and .core != "AI_CPU").has_counters) | unique' '[true]'
}

test_task_ids_wrap_on_an_expanded_stream_id() {
    assert_decodes_truly --scenario wrap --kernels 100 --expanded
    assert_rows task 'map(select(.listed)) | group_by(.stream) | map([.[0].stream, length])' '[[2,50],[2050,50]]'
    assert_rows task 'map(select(.listed and .core != "AI_CPU").has_counters) | unique' '[true]'
}

test_expanded_ids_in_every_kind_of_task() {
    assert_decodes_truly --expanded --kernels 48
}

test_a_stream_id_is_used_again() {
    assert_decodes_truly --scenario reuse
    assert_rows task 'map(select(.listed and .id == 0).batch)' '[0,1,2]'
}

test_devices_with_equal_ids_stay_apart() {
    assert_decodes_truly --scenario devices
    prof-summary --format json task_time <stream >task_time.json
    assert_jq task_time.json 'length' 40
}

test_a_captured_graph_is_replayed() {
    assert_decodes_truly --scenario replay --kernels 6
    assert_rows task 'map(select(.listed) | [.name, .model, .run, .blocks, .has_counters])' \
        '[["MatMul",7,1,24,true],["Add",7,1,96,true],["MatMul",7,2,24,true],["Add",7,2,96,true],["MatMul",7,3,24,true],["Add",7,3,96,true]]'
    # Every run has its own counters: the cores are busy for nine tenths of it.
    assert_rows task 'map(select(.listed) | (.cube_time_ps + .vector_time_ps) / .duration_ns | round) | unique' '[900]'
    # shellcheck disable=SC2016
    assert_rows task 'map(select(.listed).launch_ns) | unique | length' 3
}

test_newer_records_count_no_task_twice() {
    for platform in 5 15; do
        assert_decodes_truly --scenario replay --platform "$platform" --v2
        assert test -s capture/host/data/aging.compact.task_track_v2.slice_0
        assert_rows launch length 0
    done
}

test_newer_records_alone_are_enough() {
    generate capture --scenario replay --v2
    rm capture/host/data/*.capture_stream_info.*
    decode capture
    assert_true_to capture.truth
}

test_annotations_reach_the_device_and_long_ones_stay_whole() {
    assert_decodes_truly --scenario marks
    assert_rows mark 'map([.domain, .event, .on_device, (.message | length)])' \
        '[["default","start/end",true,5],["default","marker",true,4],["default","marker",null,120]]'
}

test_a_task_that_never_ends_is_a_launch() {
    generate capture --scenario stuck --kernels 20
    decode capture
    assert_true_to capture.truth
    assert_rows launch 'map([.name, .stream, .id])' '[["MatMul",5,0],["Add",5,1]]'
}

test_a_silent_thread_and_a_host_far_ahead_change_nothing() {
    assert_decodes_truly --scenario silent --kernels 20
    assert_decodes_truly --scenario ahead --kernels 50
}

test_each_capture_of_a_parent_is_a_segment() {
    prof-generate --ranks 3 --scenario all-reduce --kernels 2 job
    decode job
    assert_rows capture 'map(.rank)' '[0,1,2]'
    assert_rows comm_op length 6
    mv stream plain
    prof-decode -z job >compressed
    prof-dump compressed >dump.compressed
    assert_same dump dump.compressed
}

test_a_captured_kernel_is_static() {
    generate capture --scenario replay
    decode capture
    assert_rows task 'map(select(.listed).state) | unique' '["static"]'
}

test_a_lone_scalar_of_a_captured_kernel_has_no_shape() {
    generate capture --scenario replay --kernels 2
    # The first dimension of the third tensor, which is the output.
    head -c 4 /dev/zero | overwrite capture/host/data/*capture_op_info.slice_0 $((88 + 2 * 44 + 12))
    decode capture
    prof-summary --format json op_summary stream >summary.json
    assert_jq summary.json 'first | [.["Output Shapes"], .["Output Data Types"]]' '["N/A","FLOAT16"]'
}

# Without its calls, every kernel of a capture is bare.
test_a_bare_kernel_is_named_after_its_binary_and_has_no_type_at_level_0() {
    for case in '1:["MatMulV2_kernel","MatMulV2_kernel","AI_CORE"]' '0:["MatMulV2_kernel",null,null]'; do
        rm -rf capture
        generate capture --scenario eager --kernels 12 --level "${case%%:*}"
        rm capture/host/data/*api_event*
        decode capture
        assert_rows task 'map(select(.listed)) | first | [.name, .op_type, .core]' "${case#*:}"
        assert_rows task 'map(select(.has_contexts) | [.task_type, .launched, .spanning]) | unique' '[["AI_CORE",null,true]]'
    done
}

run_cases "$@"
