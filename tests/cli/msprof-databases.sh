#!/bin/sh
# When msprof writes, keeps and replaces msprof_*.db and the files of sqlite/.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

set_up() {
    prof-generate sample
}

test_the_database_of_an_unfinished_capture_is_replaced_once_that_has_grown() {
    own_capture
    cut_short capture
    msprof --export=on --output=capture
    run 0 msprof --export=on --output=capture
    assert_contains stderr 'exists and is kept'
    touch "$(echo capture/msprof_*.db)-wal"
    cp -R "$SHARED"/sample/PROF_*/. capture
    run 0 msprof --export=on --type=db --output=capture
    assert_contains stderr 'was made before the capture was complete'
    assert_equal "$(names capture)" '.sources-S device_0 host mindstudio_profiler_output msprof_S.db'
    prof-decode capture | prof-db --sqlite parts direct.db
    assert_same direct.db capture/msprof_*.db
    assert diff -r -x .sources parts/device_0/sqlite capture/device_0/sqlite
}

test_a_device_that_arrives_late_replaces_the_database() {
    own_capture
    mv capture/device_0 .
    msprof --export=on --type=db --output=capture || true
    assert test -s capture/msprof_*.db
    mv device_0 capture
    msprof --export=on --type=db --output=capture
    prof-decode capture | prof-db direct.db
    assert_same direct.db capture/msprof_*.db
}

test_the_database_is_kept_when_the_capture_is_copied_or_loses_files() {
    own_capture
    msprof --export=on --type=db --output=capture
    cp -R capture 'a=copy'
    touch a=copy/*/end_info* a=copy/host/data/all_file.complete
    run 0 msprof --export=on --type=db --output=a=copy
    assert_contains stderr 'exists and is kept'
    cut_short a=copy
    run 0 msprof --export=on --type=db --output=a=copy
    assert_contains stderr '.db: is kept, because raw data is missing'
    assert_same capture/msprof_*.db a=copy/msprof_*.db
}

test_the_database_of_another_program_is_kept() {
    own_capture
    echo theirs >capture/msprof_20200101000000.db
    msprof --export=on --output=capture
    assert_equal "$(cat capture/msprof_*.db)" theirs
    assert test -s capture/device_0/sqlite/ascend_task.db
}

test_a_database_that_was_removed_takes_its_list_along() {
    own_capture
    msprof --export=on --output=capture
    rm capture/msprof_*.db
    run 0 msprof --export=on --output=capture
    assert_empty stderr
    assert_equal "$(names capture)" '.sources-S device_0 host mindstudio_profiler_output msprof_S.db'
}

test_clear_writes_no_intermediates() {
    own_capture
    replace_program prof-db <<'END'
echo "$*" >arguments
exec "$real" "$@"
END
    msprof --export=on --clear=on --output=capture
    assert_lacks arguments --sqlite
    assert_equal "$(count capture/*/sqlite)" 0
}

test_a_parse_of_the_vendor_is_left_alone_and_its_marker_never_vouches_for_ours() {
    own_capture
    mkdir capture/host/sqlite
    echo theirs >capture/host/sqlite/api_event.db
    touch capture/host/data/all_file.complete capture/device_0/data/all_file.complete
    for mode in export parse; do
        msprof --$mode=on --output=capture >/dev/null
        assert_equal "$(cat capture/host/sqlite/api_event.db)" theirs
        assert test -s capture/device_0/sqlite/ascend_task.db
        assert_equal "$(find capture -name '*.complete')" capture/host/data/all_file.complete
    done
}

test_what_a_crashed_viewer_left_goes_with_the_database() {
    own_capture
    for mode in export analyze; do msprof --$mode=on --output=capture; done
    touch capture/analyze/communication_analyzer.db-wal capture/host/sqlite/api_event.db-wal \
        capture/host/sqlite/api_event.db-shm
    for mode in export analyze; do msprof --$mode=on --output=capture; done
    assert_equal "$(find capture -name '*.db-*')" ''
}

test_only_a_capture_of_torch_npu_also_gets_block_dim() {
    own_capture
    mkdir rank_ascend_pt renamed renamed/FRAMEWORK
    cp -R capture rank_ascend_pt
    cp -R capture renamed
    for parent in . rank_ascend_pt renamed; do msprof --export=on --only=summary --output=$parent/capture; done
    assert_lacks "$exported"/op_summary_*.csv 'Block Dim'
    assert_same rank_ascend_pt/"$exported"/op_summary_*.csv renamed/"$exported"/op_summary_*.csv
    assert_equal "$(sqlite3 :memory: ".import --csv $(echo renamed/"$exported"/op_summary_*.csv) t" \
        'SELECT sum([Block Dim] IS NOT [Block Num]), max(0 + [Block Dim]) > 0 FROM t')" '0|1'
    # MindStudio Insight puts the names from aicore_time(us) on into SQL without quotes.
    head -n 1 renamed/"$exported"/op_summary_*.csv >heading
    assert_contains heading ',Context ID,Block Dim,aicore_time(us),'
    refute grep 'aicore_time(us).* ' heading
}

run_cases "$@"
