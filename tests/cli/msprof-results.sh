#!/bin/sh
# msprof and msprof-torch keep the results that cannot be made again.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

out=run_ascend_pt/ASCEND_PROFILER_OUTPUT

set_up() {
    prof-generate sample
    prof-generate --scenario torch parent
    mv parent/* run_ascend_pt
    # PyTorch writes this file only if Python collected garbage, so nothing else shows that it is missing.
    assert test -s run_ascend_pt/FRAMEWORK/torch.gc_record
    (cd run_ascend_pt && find . -mindepth 1) >raw
    msprof-torch run_ascend_pt
}

analysed() {
    cp -R "$SHARED/run_ascend_pt" .
    snapshot $out >before
}

# without_each COMMAND: runs it with each raw file and directory in turn moved away.
without_each() {
    assert test "$(wc -l <"$SHARED/raw")" -gt 40
    while read -r missing; do
        echo "without $missing"
        mv "run_ascend_pt/$missing" away
        "$1" </dev/null
        mv away "run_ascend_pt/$missing"
    done <"$SHARED/raw"
}

assert_refused() {
    run 1 msprof-torch run_ascend_pt
    assert_contains stderr 'ASCEND_PROFILER_OUTPUT: is kept, because raw data is missing'
    assert_contains stderr --force
    snapshot $out | assert_file before
}

test_the_loss_of_any_raw_file_or_directory_keeps_the_analysis() {
    analysed
    without_each assert_refused
    run 0 msprof-torch run_ascend_pt
    assert_empty stderr
    snapshot $out | assert_file before
}

# Each earlier file is still there under some name. The run is silent only if it has made the very same files.
assert_nothing_lost() {
    rm -r $out
    cp -R "$SHARED/$out" $out
    rm $out/.sources
    msprof-torch run_ascend_pt 2>stderr || assert_contains stderr 'is kept'
    find $out -type f -exec cksum {} + | cut -d ' ' -f 1,2 >sums
    for file in "$SHARED/$out"/*; do
        assert grep -qx "$(cksum <"$file")" sums
    done
    grep -q -e --force stderr || assert diff -r -x .sources "$SHARED/$out" $out
}

test_no_loss_destroys_an_analysis_that_has_no_list_of_sources() {
    analysed
    without_each assert_nothing_lost
}

test_an_analysis_without_a_list_stays_in_place_if_the_decoder_sees_a_loss() {
    analysed
    rm $out/.sources
    snapshot $out >before
    for missing in run_ascend_pt/FRAMEWORK run_ascend_pt/FRAMEWORK/torch.op_* run_ascend_pt/PROF_* \
        run_ascend_pt/profiler_*.json run_ascend_pt/PROF_*/device_0; do
        mv "$missing" away
        assert_refused
        mv away "$missing"
    done
}

test_an_analysis_without_a_list_is_backed_up_once_unless_forced() {
    analysed
    rm $out/.sources
    echo theirs >$out/kernel_details.csv
    cp -R run_ascend_pt forced_ascend_pt
    run 0 msprof-torch run_ascend_pt
    assert_contains stderr 'keeps the earlier results'
    assert_same $out/kernel_details.csv "$SHARED/$out/kernel_details.csv"
    assert_equal "$(cat $out/before_*/*)" theirs
    run 0 msprof-torch run_ascend_pt
    assert_empty stderr
    msprof-torch --force forced_ascend_pt
    assert diff -r forced_ascend_pt/ASCEND_PROFILER_OUTPUT "$SHARED/$out"
}

test_a_file_cut_short_is_a_loss_and_force_accepts_it_for_good() {
    analysed
    true >run_ascend_pt/FRAMEWORK/torch.gc_record
    assert_refused
    assert_contains stderr 'FRAMEWORK/torch.gc_record is cut short'
    cp -R run_ascend_pt other_ascend_pt
    msprof-torch --force .
    assert_lacks $out/trace_view.json 'Python GC'
    run 0 msprof-torch .
    assert_lacks stderr 'is kept'
}

test_a_list_without_results_protects_nothing() {
    analysed
    rm $out/* run_ascend_pt/FRAMEWORK/torch.gc_record
    run 0 msprof-torch run_ascend_pt
    assert_empty stderr
}

test_a_directory_with_only_results_is_told_so() {
    analysed
    rm -r run_ascend_pt/FRAMEWORK run_ascend_pt/PROF_*
    cp -R run_ascend_pt renamed
    for operand in run_ascend_pt renamed .; do
        run 1 msprof-torch --force $operand
        assert_contains stderr 'has results, which are kept, but its raw data is missing'
    done
    snapshot $out | assert_file before
}

test_only_names_that_a_run_writes_are_removed() {
    analysed
    own='_0_annotated.db _0.old.db _00.db _20260101.db _.db'
    for name in $own _7.db; do echo mine >"$out/ascend_pytorch_profiler$name"; done
    mkdir run_ascend_pt/.msprof-1-notes
    msprof-torch --force run_ascend_pt
    for name in $own; do assert test -f "$out/ascend_pytorch_profiler$name"; done
    refute test -e $out/ascend_pytorch_profiler_7.db
    assert test -d run_ascend_pt/.msprof-1-notes

    own_capture
    touch capture/msprof_1_annotated.db capture/.sources-1.old capture/msprof_20200101000000.db
    msprof --export=on --type=db --force --output=capture
    assert_equal "$(names capture)" '.sources-1.old .sources-S device_0 host msprof_1_annotated.db msprof_S.db'
}

exported_and_analyzed() {
    own_capture
    for mode in export parse analyze; do msprof --$mode=on --output=capture >/dev/null; done
}

databases_and_analysis() {
    cksum capture/msprof_*.db capture/*/sqlite/* capture/analyze/*
}

assert_every_mode_keeps() {
    databases_and_analysis >before
    while read -r status options; do
        # shellcheck disable=SC2086 # a list of words
        run "$status" msprof $options --output=capture
        assert_contains stderr 'is kept, because raw data is missing'
        assert_contains stderr --force
        databases_and_analysis | assert_file before
    done <<'END'
0 --export=on
0 --export=on --type=db
0 --export=on --clear=on
0 --export=on --model-id=1 --iteration-id=1
1 --parse=on
1 --analyze=on
1 --analyze=on --clear=on
END
}

test_no_mode_of_msprof_replaces_a_result_with_less() {
    exported_and_analyzed
    rm capture/device_0/data/hbm*
    echo 'has grown too' >capture/host/new.log
    assert_every_mode_keeps
    for mode in export parse analyze; do msprof --$mode=on --force --output=capture >/dev/null; done
    prof-decode capture | prof-db direct.db
    assert_same direct.db capture/msprof_*.db
    for mode in parse analyze; do
        run 0 msprof --$mode=on --output=capture
        assert_empty stderr
    done
}

test_nor_a_result_that_has_no_list_of_sources() {
    exported_and_analyzed
    rm capture/*/sqlite/.sources capture/analyze/.sources
    mkdir away
    mv capture/device_0/data/hbm* away
    assert_every_mode_keeps # by the list of the database
    mv away/* capture/device_0/data
    rm capture/.sources-* capture/host/data/*hccl_info*
    assert_every_mode_keeps # by the word of the decoder
}

test_a_parse_of_the_vendor_is_cleared_only_while_its_raw_data_is_whole() {
    own_capture
    mkdir capture/host/sqlite
    echo theirs >capture/host/sqlite/runtime.db
    touch capture/host/data/all_file.complete
    cp -R capture whole
    rm capture/host/data/*task_track*
    msprof --export=on --output=capture
    run 0 msprof --export=on --clear=on --output=capture
    assert_contains stderr 'host/sqlite: is kept'
    assert test -s capture/host/sqlite/runtime.db
    msprof --export=on --clear=on --output=whole
    refute test -e whole/host/sqlite
}

test_the_analysis_and_the_databases_of_another_program_are_backed_up() {
    own_capture
    mkdir capture/analyze capture/host/sqlite
    echo theirs | tee capture/host/sqlite/api_event.db >capture/analyze/communication.json
    for type in db text; do msprof --analyze=on --type=$type --output=capture; done
    assert_jq capture/analyze/communication.json type '"object"'
    assert_equal "$(cat capture/analyze/before_*/communication.json.bak)" theirs
    msprof --export=on --output=capture
    assert_equal "$(cat capture/host/before_*/api_event.db.bak)" theirs
    assert_equal "$(names capture/host/sqlite)" '.sources api_event.db msproftx.db'
}

test_msprof_cluster_keeps_the_analysis_of_torch_too() {
    analysed
    msprof-cluster --torch --output=.
    rm -r run_ascend_pt/FRAMEWORK
    run 0 msprof-cluster --torch --output=.
    assert_contains stderr 'is kept, because raw data is missing: FRAMEWORK/'
    rm -r cluster
    run 3 msprof-cluster --torch --output=.
    assert_contains stderr 'ASCEND_PROFILER_OUTPUT: is kept'
    snapshot $out | assert_file before
    msprof-cluster --torch --force --output=.
    refute test -e $out/operator_details.csv
}

run_cases "$@"
