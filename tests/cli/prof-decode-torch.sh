#!/bin/sh
# The framework's records and joins, on generated directories and on files that are made here byte by byte.
# shellcheck disable=SC2016 # jq's variables
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

set_up() {
    prof-generate --scenario torch --truth truth parent
    mv parent/* sample_ascend_pt
}

copy_sample() {
    cp -R "$SHARED/sample_ascend_pt" run_ascend_pt
}

# assert_framework_true_to TRUTH
assert_framework_true_to() {
    truth_jq '($truth | true_framework_events) as $true | decoded_framework_events as $decoded |
              if $true == [] then "the truth is empty"
              elif $true == $decoded then empty
              else {missing: ($true - $decoded)[:3], extra: ($decoded - $true)[:3]}
              end' -s --slurpfile truth "$1" dump >differences
    assert_empty differences
}

# assert_generated_truly OPTION...
assert_generated_truly() {
    rm -rf parent
    prof-generate --truth truth "$@" parent
    decode --strict parent
    assert_empty stderr
    assert_true_to truth
    assert_framework_true_to truth
}

# The sample's loader thread is busy while the main thread is, and their operators do not nest.
test_trees_owners_modules_frames_and_blocks_are_as_they_happened() {
    assert_generated_truly --scenario torch
    assert_generated_truly --scenario torch-direct
    assert_generated_truly --scenario torch-lean --level 0 --platform 1 --seed 7
}

test_every_older_layout_gives_the_same() {
    for release in 7.0.0 6.0.rc3 6.0.rc2 6.0.rc1 5.0.0; do
        assert_generated_truly --scenario torch --kernels 1 --torch-release $release
        assert_rows torch_op 'map(select(.name == "aten::addmm"))[0] | [.input_shapes, .input_types, .stack]' \
            '["2048,1024;1024,4096","c10::Half;c10::Half","model.py(31): forward;train.py(12): train"]'
        assert_rows torch_block '.[1] | [.bytes, .total_allocated, .total_reserved]' '[4194304,8388608,1073741824]'
    done
    assert_rows torch_block '.[1] | [.total_active, .recycle_ns]' '[-1,null]'
}

test_device_times_are_the_sums_of_the_owned_kernels() {
    decode "$SHARED/sample_ascend_pt"
    assert_jq dump 'map(select(.is_kernel)) as $kernels | map(select(.type == "torch_op")) as $ops |
        def total(condition): $kernels | map(select(condition) | .duration_ns) | add // 0;
        [($kernels | length),
         ($ops | all(.id as $id | .device_self_ns == total(.owner_id == $id))),
         ($ops | map(select(.is_step) | .profiler_step as $step |
             .device_total_ns == total(.profiler_step == $step) and
             .ai_core_total_ns == total(.profiler_step == $step and .core == "AI_CORE"))),
         ($ops | map(select(.name == "backward") | .device_total_ns) | add) == total(.in_backward)]' \
        '[84,true,[true,true,true],true]' -s
    assert_rows task 'map(select(.comm_op > 0) | [.torch_op, .is_kernel]) | unique' '[["c10d::allreduce_",null]]'
}

test_a_step_spans_its_kernels_and_lasts_at_least_to_its_end() {
    decode "$SHARED/sample_ascend_pt"
    assert_jq dump 'map(select(.is_kernel)) as $kernels | map(select(.type == "profiler_step") | .number as $n |
        [.id, .device_start_ns == ($kernels | map(select(.profiler_step == $n) | .start_ns) | min),
         .device_end_ns == .start_ns + .duration_ns, .task_start_ns <= .device_start_ns])' \
        '[["1",true,true,true],["2",true,true,true],["3",true,true,true]]' -s
}

test_an_owner_lists_its_launch_calls_and_an_mstx_operator_its_mark() {
    decode "$SHARED/sample_ascend_pt"
    assert_jq dump '(map(select(.type == "torch_op") | [.id, .launches[]?] | select(length > 1)) | sort) ==
        (map(select(.is_kernel) | [.owner_id, .connection]) | sort)' true -s
    assert_jq dump 'map(select(.marks or .type == "mark") | [.name, .marks // .id])' '[["mstx_mark_op",[1]],[null,"1"]]' -s
}

test_the_innermost_get_the_backward_arrow_and_the_outermost_the_link() {
    decode "$SHARED/sample_ascend_pt"
    assert_rows torch_op 'map(select(.sequence == 13) | [.name, .has_flow, .is_linked])' \
        '[["aten::linear",null,true],["aten::addmm",true,null],["autograd::engine::evaluate_function: AddmmBackward0",null,true],["AddmmBackward0",true,null]]'
}

test_the_capture_itself_decodes_as_if_there_were_no_framework() {
    copy_sample
    prof-decode run_ascend_pt/PROF_* >inside
    mkdir plain
    cp -R run_ascend_pt/PROF_* plain
    prof-decode plain >alone
    assert_same inside alone
    assert_equal "$(prof-decode --list .)" "$(printf '%s\n' ./plain/PROF_* ./run_ascend_pt/PROF_*)"
}

test_the_records_survive_json_lines() {
    decode "$SHARED/sample_ascend_pt"
    jq -c . dump | prof-pack | prof-dump >again
    assert_same dump again
    assert_rows framework_note 'map([.name, (.value | fromjson)])' '[["ENV_VARIABLES",{"HCCL_ALGO":""}],["model","sample"]]'
}

test_without_a_capture_the_times_are_the_same() {
    copy_sample
    absolute='(.[0].origin_ns[-12:] | tonumber) as $origin | map(select(.type == "torch_op") | .start_ns + $origin)'
    decode run_ascend_pt
    expected=$(jq -cs "$absolute" dump)
    rm -r run_ascend_pt/PROF_*
    edit run_ascend_pt/profiler_info.json 's/Activity.NPU/Activity.CPU/'
    decode --strict run_ascend_pt
    assert_jq dump "$absolute" "$expected" -s
    assert_rows capture 'map([.directory, .pid])' '[["run_ascend_pt",4100]]'
    rm run_ascend_pt/profiler_info.json
    run 1 prof-decode run_ascend_pt
    assert_contains stderr 'profiler_info.json: No such file or directory, so the times in FRAMEWORK cannot be worked out'
}

test_an_unusable_capture_leaves_the_framework() {
    copy_sample
    echo junk >"$(echo run_ascend_pt/PROF_*/host)/info.json"
    run 3 prof-decode run_ascend_pt
    assert_contains stderr 'host/info.json'
    prof-dump stdout >dump
    assert_rows profiler_step length 3
}

test_unusable_json_files_are_named_and_cost_no_operator() {
    copy_sample
    echo '{"cut' | tee run_ascend_pt/profiler_info.json >run_ascend_pt/profiler_metadata.json
    decode run_ascend_pt
    assert_contains stderr 'so the level and the clock are taken from the capture'
    assert_contains stderr "so the program's metadata is lost"
    assert_framework_true_to "$SHARED/truth"
    assert_rows framework '.[0].level' '"Level1"'
}

# assert_loss MESSAGE: of run_ascend_pt, which is then made anew.
assert_loss() {
    run 1 prof-decode --strict run_ascend_pt
    decode run_ascend_pt
    assert_contains stderr "$1"
    rm -r run_ascend_pt
    copy_sample
}

test_what_an_unfinished_copy_lacks_is_named() {
    copy_sample
    rm -r run_ascend_pt/FRAMEWORK
    assert_loss 'FRAMEWORK: the CPU was profiled, but its files are missing'
    rm -r run_ascend_pt/PROF_*
    assert_loss 'PROF_*: the NPU was profiled, but there is no usable capture'
    truncate -s 0 run_ascend_pt/FRAMEWORK/torch.op_mark
    assert_loss 'torch.op_mark: the file is empty'
    assert_rows framework '.[0].has_queue' null
    rm -r run_ascend_pt/FRAMEWORK
    edit run_ascend_pt/profiler_info.json 's/Activity.CPU/Activity.NPU/'
    decode --strict run_ascend_pt
}

test_stamps_of_another_clock_are_named() {
    copy_sample
    edit run_ascend_pt/profiler_info.json s/start_info/other/
    assert_loss "FRAMEWORK: its times lie outside the capture's"
}

test_a_cut_or_a_hole_costs_only_its_records() {
    decode "$SHARED/sample_ascend_pt"
    shown='select(.type | test("^(torch_op|.*queue|torch_memory|python_gc)$")) | [.type, .start_ns, .duration_ns]'
    jq -c "$shown" dump | sort >clean
    for file in op_range op_mark memory_usage python_tracer_func python_tracer_hash gc_record; do
        for damage in cut hole; do
            rm -rf run_ascend_pt
            copy_sample
            path=run_ascend_pt/FRAMEWORK/torch.$file
            size=$(wc -c <$path)
            case $damage in
            cut) truncate -s $((size - 3)) $path ;;
            hole) head -c 100 /dev/zero | overwrite $path $((size / 2)) ;;
            esac
            decode run_ascend_pt
            assert_contains stderr "$path: "
            assert_rows source "map(select(.damage) | [.file, .lost_records > 0])" "[[\"FRAMEWORK/torch.$file\",true]]"
            jq -c "$shown" dump | sort >damaged
            assert_equal "$(comm -13 clean damaged)" ''
            assert test "$(comm -23 clean damaged | wc -l)" -le 4
            run 1 prof-decode --strict run_ascend_pt
        done
    done
}

test_a_file_that_cannot_be_read_or_is_unknown_is_named() {
    copy_sample
    rm run_ascend_pt/FRAMEWORK/torch.gc_record
    mkfifo run_ascend_pt/FRAMEWORK/torch.gc_record
    echo 123 | tee run_ascend_pt/FRAMEWORK/torch.param_tensor_info >run_ascend_pt/FRAMEWORK/torch.novel
    decode run_ascend_pt
    assert_file stderr <<END
prof-decode: run_ascend_pt/FRAMEWORK/torch.gc_record: not a regular file
prof-decode: run_ascend_pt/FRAMEWORK/torch.novel: not decoded: its 4 bytes are in no output
END
}

# write_raw FILE: makes a directory without a capture, whose stamps are ns, from the awk statements on standard
# input. The main thread is 1, and times count from 1000000.
write_raw() {
    mkdir -p made/FRAMEWORK
    echo '{"end_info": {"collectionTimeEnd": 1767225600000000000, "MonotonicTimeEnd": 1000000}}' >made/profiler_info.json
    awk 'function number(size, value,    text, negative) {
            negative = value < 0
            for (value = negative ? -value - 1 : value; size--; value = int(value / 256))
                text = text sprintf("%02X", negative ? 255 - value % 256 : value % 256)
            return text
        }
        function u64(value) { return number(8, value) }
        function stamp(time) { return u64(1000000 + time) }
        function item(tag, hex) { return number(2, tag) number(4, length(hex) / 2) hex }
        function field(tag, text,    i, hex) {
            for (i = 1; i <= length(text); i++) hex = hex code[substr(text, i, 1)]
            return item(tag, hex)
        }
        function op(thread, start, end, name) {
            print item(1, stamp(start) stamp(end) u64(-1) u64(1) u64(thread) u64(thread) u64(0) "0000" field(2, name))
        }
        function mark(thread, time, edge, id, name) {
            print item(2, stamp(time) u64(edge) u64(id) u64(thread) u64(1) field(1, name))
        }
        function memory(thread, time, address, change, foreign) {
            print item(3, u64(address) stamp(time) u64(change ? -8 : 8) u64(time) u64(0) u64(0) u64(0) "140000" \
                number(1, change) number(1, foreign) u64(thread) u64(1))
        }
        function edge(thread, time, key, kind) { print stamp(time) u64(thread) u64(1) u64(key) number(1, kind) }
        BEGIN { for (i = 1; i < 256; i++) code[sprintf("%c", i)] = sprintf("%02X", i); '"$(cat)"' }' |
        basenc --base16 -d >"made/FRAMEWORK/torch.$1"
}

test_operators_that_share_a_tick_nest_by_length_and_order() {
    write_raw op_range <<'END'
op(1, 0, 10, "child"); op(1, 10, 20, "inner"); op(1, 10, 20, "outer"); op(1, 0, 30, "parent"); op(1, 30, 40, "next\377")
END
    decode --strict made
    assert_rows torch_op 'map([.name, .parent, .self_ns])' \
        '[["parent",0,10],["child",1,10],["outer",1,0],["inner",3,10],["N/A",0,10]]'
}

test_only_the_backward_pass_is_adopted_and_only_an_outermost_step_counts() {
    write_raw op_range <<'END'
op(2, 10, 20, "autograd::engine::evaluate_function: A"); op(3, 12, 18, "loader"); op(1, 30, 35, "ProfilerStep#9")
op(2, 40, 60, "autograd::engine::evaluate_function: B"); op(1, 5, 50, "range"); op(1, 0, 100, "ProfilerStep#7")
op(2, 210, 220, "autograd::engine::evaluate_function: C"); op(4, 200, 300, "x ProfilerStep#last")
END
    decode --strict made
    assert_rows torch_op 'map([.name[-1:], .parent, .self_ns, .profiler_step])' \
        '[["7",0,35,7],["e",1,30,7],["A",2,10,7],["r",0,6,null],["9",2,5,7],["B",1,20,7],["t",0,90,null],["C",7,10,null]]'
    assert_rows profiler_step 'map([.id, .number, .device_end_ns])' '[["7",7,null],["last",null,null]]'
}

test_queue_marks_pair_by_thread_and_name_and_halves_by_id() {
    write_raw op_mark <<'END'
mark(9, 20, 2, 6, "b"); mark(9, 22, 3, 6, "b"); mark(9, 24, 2, 8, "lone"); mark(9, 25, 3, 8, "lone"); mark(9, 26, 2, 5, "a")
mark(1, 0, 1, 4, "a"); mark(1, 1, 0, 0, "a"); mark(1, 2, 0, 0, "a"); mark(2, 3, 0, 0, "a"); mark(1, 5, 1, 5, "a"); mark(2, 9, 1, 6, "a")
END
    decode made
    assert_jq dump 'map(select(.correlation) | [.type, .thread, .duration_ns, .correlation, .name, .paired])' \
        '[["enqueue",1,3,5,null,null],["enqueue",2,6,6,"b",true],["dequeue",9,2,6,"b",true],["dequeue",9,1,8,"lone",null]]' -s
}

test_blocks_take_one_release_and_one_recycle_and_a_name_through_the_queue() {
    echo 'op(1, 2, 4, "empty_tensor"); op(1, 5, 8, "aclnnAdd"); op(1, 1, 9, "wrapper"); op(1, 0, 10, "aten::add")' |
        write_raw op_range
    echo 'mark(1, 6, 0, 0, "a"); mark(1, 7, 1, 1, "a"); mark(9, 20, 2, 1, "a"); mark(9, 30, 3, 1, "a")' | write_raw op_mark
    write_raw memory_usage <<'END'
memory(1, 1, 300, 1); memory(1, 3, 100, 0); memory(9, 25, 200, 0); memory(1, 40, 100, 2); memory(1, 41, 100, 1)
memory(1, 42, 100, 1); memory(1, 43, 400, 0, 1); memory(1, 44, 200, 2); memory(1, 45, 200, 0)
END
    decode --strict made
    assert_rows torch_block 'map([.name, .start_ns, .release_ns, .recycle_ns, .release_allocated])' \
        '[["wrapper",3,41,40,41],["aten::add",25,null,44,44],[null,45,null,null,0]]'
    assert_rows torch_memory length 9
}

# The next two cases spell out what data_reporter.cpp of torch_npu writes at these tags, without prof-generate.
test_the_bytes_of_release_6_0_rc3() {
    write_raw op_range <<'END'
print item(1, stamp(2) stamp(8) u64(5) u64(1) u64(1) u64(1) u64(0) "0700" field(3, "op") field(4, "float") \
    field(5, "2,3") field(6, "tensor") field(7, "Int") field(8, "a.py(1): f") field(9, "Net") field(10, "k:1"))
END
    echo 'for (i = 0; i < 4; i++) print item(1, stamp(3 + i) u64(i) u64(7) u64(i < 2 ? 1 : 9) u64(1) field(2, "op"))' |
        write_raw op_mark
    echo 'print item(1, u64(64) stamp(4) u64(8) u64(16) u64(32) u64(24) u64(5) "14030000" u64(1) u64(1))' |
        write_raw memory_usage
    echo 'print item(1, u64(77) field(2, "Linear######123"))' | write_raw python_tracer_hash
    echo 'edge(1, 1, 77, 0); edge(1, 9, 0, 1)' | write_raw python_tracer_func
    decode --strict made
    assert_rows torch_op 'map([.name, .scope, .input_types, .input_shapes, .stack, .hierarchy, .flops, .modules])' \
        '[["op",7,"float","2,3","a.py(1): f","Net","k:1","Linear_0"]]'
    assert_rows enqueue 'map([.name, .correlation, .paired])' '[["op",7,true]]'
    assert_rows torch_block 'map([.name, .device, .bytes, .total_active])' '[["op",3,8,24]]'
}

test_the_bytes_of_release_6_0_rc2_for_pytorch_1_11() {
    write_raw op_range <<'END'
print item(1, stamp(2) stamp(8) u64(5) u64(1) u64(1) u64(1) u64(0) "00" field(3, "op") field(4, "float") \
    field(5, "2,3") field(6, "a.py(1): f") field(7, "Net") field(8, "k:1"))
END
    echo 'print item(1, u64(64) stamp(4) u64(8) u64(16) u64(32) u64(24) u64(5) "090300" u64(1) u64(1))' |
        write_raw memory_usage
    echo 'print item(1, u64(0) u64(1) u64(1) field(2, "123") field(3, "nn.Module: Linear"))' | write_raw python_module_call
    write_raw python_func_call <<'END'
print item(1, stamp(1) u64(1) u64(1) "00" field(2, "torch/nn/modules/module.py(1104): _call_impl"))
print item(1, stamp(9) u64(1) u64(1) "01" field(2, ""))
END
    decode --strict made
    assert_rows torch_op 'map([.name, .scope, .input_types, .input_shapes, .stack, .hierarchy, .flops, .modules])' \
        '[["op",null,"float","2,3","a.py(1): f","Net","k:1","Linear_0"]]'
    assert_rows python_call 'map([.name, .duration_ns])' '[["nn.Module: Linear_0",8]]'
    assert_rows torch_block 'map([.name, .device, .bytes, .total_active])' '[["op",3,8,24]]'
    rm made/FRAMEWORK/torch.python_module_call
    run 1 prof-decode --strict made
    assert_contains stderr 'torch.python_module_call: the file is missing'
}

test_a_change_that_is_not_named_follows_from_its_sign() {
    echo 'memory(1, 1, 100, 0); memory(1, 2, 100, 3); memory(1, 3, 100, 4)' | write_raw memory_usage
    decode made
    assert_contains stderr '1 malformed record skipped'
    assert_rows torch_memory 'map(.change // "allocate")' '["allocate","release"]'
}

test_with_the_queue_on_a_launch_outside_every_dequeue_has_no_owner() {
    prof-generate --scenario torch-direct parent
    # These dequeues last through many of the launches, but on a thread that makes none.
    cp "$SHARED/sample_ascend_pt/FRAMEWORK/torch.op_mark" parent/*/FRAMEWORK
    decode --strict parent
    assert_rows task 'map(.owner_id) | unique' '[0]'
    assert_rows profiler_step 'map([.device_end_ns, .task_end_ns > 0]) | unique' '[[null,true]]'
}

test_frames_without_a_call_a_return_or_a_name() {
    echo 'print item(4, u64(1) field(1, "unused"))' | write_raw python_tracer_hash
    echo 'edge(1, 0, 0, 1); edge(1, 1, 77, 0); edge(2, 2, 78, 2); edge(1, 3, 79, 2); edge(1, 5, 0, 1); edge(2, 9, 0, 3)' |
        write_raw python_tracer_func
    decode made
    assert_contains stderr 'torch.python_tracer_hash: it lacks the names of 3 calls'
    assert_rows python_call 'map([.name, .thread, .duration_ns, .parent])' '[["77",1,4,0],["78",2,7,0],["79",1,2,1]]'
}

test_names_beyond_the_pool_and_steps_beyond_the_limit_are_kept() {
    echo 'for (i = 0; i < 60000; i++) { op(1, 9 * i + 1, 9 * i + 2, "n" i); op(1, 9 * i, 9 * i + 5, "ProfilerStep#" i) }' |
        write_raw op_range
    decode made
    assert_contains stderr 'the 10000 steps after the first 50000 are in no table of steps'
    tail -n 3 dump >last
    assert_jq last 'map([.name, .profiler_step])' '[["ProfilerStep#59999",59999],["n59999",59999],[null,null]]' -s
}

test_too_many_open_operators_are_named() {
    echo 'for (i = 0; i < 16400; i++) op(1, i, 100000 - i, "deep")' | write_raw op_range
    run 0 prof-decode made
    assert_contains stderr 'more than 16384 operators are open at once, so 16 of them own nothing'
}

run_cases "$@"
