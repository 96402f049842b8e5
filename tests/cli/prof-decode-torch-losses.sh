#!/bin/sh
# Files that a directory of PyTorch's profiler has lost, and its JSON files as Python writes them.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

raw=run_ascend_pt/FRAMEWORK/torch

# make_profile [OPTION]...: makes run_ascend_pt anew.
make_profile() {
    rm -rf parent run_ascend_pt
    prof-generate --scenario torch --kernels 1 "$@" parent
    mv parent/rank0_* run_ascend_pt
}

remove_capture() {
    rm -r run_ascend_pt/PROF_*
    edit run_ascend_pt/profiler_info.json 's/Activity.NPU/Activity.CPU/'
}

# assert_lost FILE...: the stream and the warnings name just these, and --strict fails.
assert_lost() {
    run 1 prof-decode --strict run_ascend_pt
    decode run_ascend_pt
    assert_equal "$(jq -r 'select(.damage).file' dump)" "$(printf '%s\n' "$@")"
    assert_equal "$(wc -l <stderr)" $#
}

assert_whole() {
    decode --strict run_ascend_pt
    assert_empty stderr
}

test_each_file_that_must_have_been_written_is_missed() {
    for file in op_range op_mark memory_usage python_tracer_func python_tracer_hash; do
        make_profile
        rm $raw.$file
        assert_lost FRAMEWORK/torch.$file
        assert_contains stderr "$raw.$file: the file is missing, although"
    done
    make_profile
    rm $raw.python_tracer_*
    assert_lost FRAMEWORK/torch.python_tracer_func FRAMEWORK/torch.python_tracer_hash
}

test_each_file_of_the_older_tracer_is_missed() {
    for file in python_func_call python_module_call; do
        make_profile --torch-release 6.0.rc2
        rm $raw.$file
        assert_lost FRAMEWORK/torch.$file
    done
}

test_a_schedule_or_the_launches_prove_operators() {
    make_profile --scenario torch-direct
    rm $raw.op_range $raw.memory_usage
    edit run_ascend_pt/profiler_info.json 's/"profile_memory": true/"profile_memory": false/'
    sed -i 's/######/      /g' $raw.python_tracer_hash
    assert_lost FRAMEWORK/torch.op_range
    remove_capture
    assert_whole
    edit run_ascend_pt/profiler_info.json 's/"record_shapes"/"schedule": {"active": 3}, &/'
    assert_lost FRAMEWORK/torch.op_range
}

test_a_file_that_may_never_have_had_a_record_is_no_loss() {
    make_profile --kernels 60
    rm $raw.gc_record
    assert_whole
    rm $raw.memory_usage $raw.python_tracer_*
    edit run_ascend_pt/profiler_info.json 's/"\(profile_memory\|with_stack\|with_modules\)": true/"\1": false/g'
    assert_whole

    # profile_memory is on, and nothing allocates.
    make_profile
    rm $raw.memory_usage
    sed -i 's/empty_tensor/other_tensor/g' $raw.op_range
    assert_whole

    # Without launches, nothing shows that the queue was on.
    make_profile
    remove_capture
    rm $raw.op_mark
    assert_whole
}

test_launches_of_a_thread_that_is_not_profiled_do_not_prove_the_queue() {
    make_profile --scenario torch-direct
    # This renumbers the loader's thread, 4102, in the operators alone.
    sed -i 's/\x06\x10\x00\x00\x00\x00\x00\x00\x06\x10/\x09\x10\x00\x00\x00\x00\x00\x00\x09\x10/g' $raw.op_range
    assert_whole
    assert_rows task 'map(select(.op_type == "Cast") | .owner_id)' '[0]'
}

test_the_queue_is_missed_for_operators_of_any_name() {
    make_profile
    sed -i 's/aclnn/other/g' $raw.op_range
    rm $raw.op_mark
    assert_lost FRAMEWORK/torch.op_mark
}

# keep_first_item FILE: cuts a tagged file where no reader of that file alone can see it.
keep_first_item() {
    truncate -s $((6 + $(od -A n -t u4 -j 2 -N 4 "$1"))) "$1"
}

test_names_that_are_cut_between_two_records() {
    make_profile
    keep_first_item $raw.python_tracer_hash
    assert_lost FRAMEWORK/torch.python_tracer_hash
    assert_contains stderr 'it lacks the names of 13 calls'
    make_profile --torch-release 6.0.rc2
    keep_first_item $raw.python_module_call
    assert_lost FRAMEWORK/torch.python_module_call
    assert_contains stderr 'it lacks the names of 12 calls'
}

test_a_capture_without_any_raw_file() {
    make_profile
    rm -r run_ascend_pt/PROF_*/*/data
    assert_lost host/data
    run 1 prof-decode --strict run_ascend_pt/PROF_*
    assert_contains stderr 'no directory of the capture has a raw file'
}

test_the_metadata_is_missed_where_it_is_always_written() {
    make_profile
    rm run_ascend_pt/profiler_metadata.json
    assert_lost profiler_metadata.json
    edit run_ascend_pt/profiler_info.json 's/"text"/"db"/'
    assert_whole
}

test_the_name_of_an_unusable_info_file_gives_the_rank() {
    make_profile
    rm run_ascend_pt/profiler_info.json
    : >run_ascend_pt/profiler_info_1.json
    assert_lost profiler_info_1.json
    assert_rows framework '.[0].rank' 1
    msprof-torch run_ascend_pt 2>stderr
    assert test -f run_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_1.db
}

test_numbers_that_are_not_finite_keep_their_spelling() {
    make_profile
    cat >run_ascend_pt/profiler_metadata.json <<'END'
{"args": {"clip": Infinity, "range": [-Infinity, NaN], "NaN": "a \" NaN \\"}, "loss": NaN, "text": "Infinity", "n": 1}
END
    edit run_ascend_pt/profiler_info.json 's/"_l2_cache": false/"_gc_detect_threshold": Infinity, "_l2_cache": true/'
    assert_whole
    assert_rows framework '.[0].l2_cache' true
    jq -r 'select(.type == "framework_note") | "\(.name) \(.value)"' dump >notes
    assert_file notes <<'END'
args {"clip":Infinity,"range":[-Infinity,NaN],"NaN":"a \" NaN \\"}
loss NaN
text "Infinity"
n 1
END
    echo '{"a": Infinite}' >run_ascend_pt/profiler_metadata.json
    assert_lost profiler_metadata.json
}

test_captures_are_found_at_any_depth_and_no_link_leads_the_search_back() {
    make_profile
    mkdir -p job/update job/step/rollout/replica elsewhere/node
    cp -R run_ascend_pt job/update/a_ascend_pt
    cp -R run_ascend_pt job/step/rollout/replica/b_ascend_pt
    cp -R run_ascend_pt elsewhere/node/c_ascend_pt
    ln -s ../../elsewhere job/step/mounted
    ln -s ../../job/step elsewhere/node/back
    ln -s .. job/up
    mkdir -p job/cluster/captures/update/a_ascend_pt/PROF_1
    : >job/cluster/all
    run 0 prof-decode --list job
    sed 's,/PROF_.*,,' stdout >found
    assert_file found <<END
job/step/mounted/node/c_ascend_pt
job/step/rollout/replica/b_ascend_pt
job/update/a_ascend_pt
END
    decode --strict job
    assert_empty stderr
    assert_rows framework length 3
}

test_results_without_raw_data_are_called_so() {
    make_profile
    mkdir -p job/old_ascend_pt/ASCEND_PROFILER_OUTPUT PROF_1/mindstudio_profiler_output
    mv run_ascend_pt job
    run 0 prof-decode job
    assert_contains stderr 'job/old_ascend_pt: it has results, but its raw data is missing'
    for directory in job/old_ascend_pt PROF_1; do
        run 1 prof-decode $directory
        assert_contains stderr "$directory: it has results, but the raw data of its capture is missing"
    done
}

run_cases "$@"
