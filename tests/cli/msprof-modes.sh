#!/bin/sh
# What msprof's modes leave where. The contents are the filters' business: they must be what those write alone.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

set_up() {
    generate_captures
    prof-decode sample >stream
}

# assert_exported DIR: `exported` has the files of DIR, stamped, and a README.
assert_exported() {
    for file in "$1"/*; do
        name=${file##*/}
        assert_same "$file" "$exported/${name%.*}"_[0-9]*."${name##*.}"
    done
    assert test -s "$exported/README.txt"
    assert_equal "$(count "$exported"/*)" $(($(count "$1"/*) + 1))
}

test_export_writes_what_the_filters_write() {
    own_capture
    snapshot capture >before
    run 0 msprof --export=on --output=capture --python-path=/nowhere
    assert_empty stdout
    assert_empty stderr
    prof-timeline -o direct "$SHARED/stream"
    prof-summary -o direct "$SHARED/stream"
    assert_exported direct
    prof-db --sqlite parts direct.db "$SHARED/stream"
    assert_same direct.db capture/msprof_*.db
    for part in host device_0; do assert diff -r -x .sources parts/$part/sqlite capture/$part/sqlite; done
    rm -r capture/msprof_*.db capture/.sources-* capture/*/sqlite "$exported"
    snapshot capture | assert_file before
}

test_options_reach_the_writers() {
    own_capture
    echo '{"json_process": {"cann": true}}' >'my reports.json'
    msprof --query off --export on --output capture --reports 'my reports.json' --summary-format json --strict on
    prof-timeline --reports 'my reports.json' -o direct "$SHARED/stream"
    prof-summary --format json -o direct "$SHARED/stream"
    assert_exported direct
}

test_the_sample_reports_file_turns_everything_on() {
    reports=$BUILD/tools/profiler/profiler_tool/analysis/msconfig/reports_sample_config.json
    assert_jq "$reports" '.json_process | [length, all]' '[32,true]'
    prof-timeline "$SHARED/stream" >everything
    run 0 prof-timeline --reports "$reports" "$SHARED/stream"
    assert_empty stderr
    assert_same stdout everything
}

test_a_selection_has_no_database() {
    own_capture
    msprof --export=on --output=capture --model-id=1 --iteration-id=02 --iteration-count=2
    prof-iter --model-id 1 --iteration-id 2-3 "$SHARED/stream" >selected
    prof-timeline -o direct selected
    prof-summary -o direct selected
    assert_exported direct
    assert_equal "$(count capture/*.db)" 0
}

test_type_db_writes_only_the_database() {
    own_capture
    msprof --export=on --type=db --output=capture
    assert_equal "$(names capture)" '.sources-S device_0 host msprof_S.db'
}

test_a_second_export_in_the_same_second_overwrites_nothing() {
    own_capture
    replace_program date <<'END'
[ "$1" = -d ] || set -- -d '2026-12-31 23:59:59' "$@"
exec "$real" "$@"
END
    msprof --export=on --output=capture
    snapshot capture >before
    run 0 msprof --export=on --output=capture
    assert_contains stderr 'msprof_20261231235959.db: exists and is kept'
    assert_same "$exported/op_summary_20261231235959.csv" "$exported/op_summary_20270101000000.csv"
    run 0 msprof --export=on --type=db --output=capture
    assert_contains stderr 'exists and is kept'
    rm "$exported"/*_20270101000000.*
    snapshot capture | assert_file before
}

test_csv_files_are_published_last() {
    own_capture
    mkdir "$exported"
    replace_program mv <<'END'
printf '%s\n' "$@" >>moved
exec "$real" "$@"
END
    msprof --export=on --output=capture
    assert_equal "$(sed -nE 's/.*\.(db|json|csv)$/\1/p' moved | uniq | paste -sd ' ' -)" 'db json csv'
}

test_modes_are_no_wider_than_0640_and_0750() {
    own_capture
    umask 000
    snapshot capture >before
    chmod -R g-w,o= capture
    find capture -type f -exec chmod 640 {} +
    for mode in export parse analyze; do msprof --$mode=on --output=capture >/dev/null; done
    assert_equal "$(find capture \( -type f ! -perm 640 \) -o \( -type d ! -perm 750 \))" ''
}

test_query_changes_nothing_and_parse_prints_the_same() {
    own_capture
    snapshot capture >before
    prof-summary query "$SHARED/stream" >table
    run 0 msprof --query=on --output=capture
    assert_same stdout table
    snapshot capture | assert_file before
    run 0 msprof --parse=on --output=capture
    assert_same stdout table
    assert_equal "$(names capture/host/sqlite)" '.sources api_event.db host.db msproftx.db'
    assert_equal "$(names capture/device_0/sqlite)" '.sources ai_core_op_summary.db ascend_task.db device_0.db hbm.db'
    assert_equal "$(find capture -name '*.complete')" ''
}

test_a_second_parse_cures_the_residue_of_a_failed_one() {
    own_capture
    mkdir capture/host/sqlite
    echo torn | tee capture/host/sqlite/host.db >capture/host/sqlite/host.db-journal
    msprof --parse=on --output=capture >/dev/null
    assert_equal "$(names capture/host/sqlite)" '.sources api_event.db host.db msproftx.db'
    assert_equal "$(sqlite3 capture/host/sqlite/host.db 'SELECT count(*) > 0 FROM CANN_API')" 1
}

test_clear_removes_the_sqlite_directories_after_a_success() {
    own_capture
    for mode in export analyze; do
        mkdir capture/host/sqlite capture/device_0/sqlite
        touch capture/host/sqlite/host.db
        run 255 msprof --export=on --output=capture --clear=on --model-id=77 --iteration-id=1
        msprof --$mode=on --output=capture --clear=off
        assert_equal "$(count capture/*/sqlite)" 2
        msprof --$mode=on --output=capture --clear=on
        assert_equal "$(count capture/*/sqlite)" 0
    done
}

test_rule_and_type_select_the_analysis() {
    own_capture
    while IFS='|' read -r option files; do
        rm -rf capture/analyze
        msprof --analyze=on --output=capture "$option"
        assert_equal "$(names capture/analyze)" ".sources $files"
    done <<'END'
--type=text|communication.json communication_analyzer.db communication_matrix.json
--type=db|communication_analyzer.db
--rule=communication|communication.json communication_analyzer.db
--rule=communication_matrix|communication_analyzer.db communication_matrix.json
END
    assert_equal "$(names capture)" 'analyze device_0 host'
}

test_analysis_without_communication_says_so() {
    own_capture
    rm capture/host/data/*hccl*
    run 0 msprof --analyze=on --output=capture
    assert_contains stderr 'communication'
    assert_equal "$(names capture)" 'device_0 host'
}

test_each_capture_of_a_parent_gets_its_own_result() {
    own_job
    mkdir job/worker_ascend_pt
    mv job/rank3 job/worker_ascend_pt
    msprof --analyze=on --output=job/
    for capture in job/rank[012] job/worker_ascend_pt/rank3; do
        prof-decode "$capture" | prof-comm -o direct
        assert_same direct/communication.json "$capture/analyze/communication.json"
    done
    assert_equal "$(names job)" 'rank0 rank1 rank2 worker_ascend_pt'
}

test_tables_of_several_captures_keep_their_order() {
    own_job
    echo 'echo 3' | replace_program nproc
    for capture in job/*; do
        echo "$capture:"
        prof-decode "$capture" | prof-summary query
    done >tables
    run 0 msprof --query=on --output=job
    assert_same stdout tables
}

test_paths_are_never_evaluated() {
    own_capture
    # shellcheck disable=SC2016 # the point of the test
    parent='-a b $(touch x);`touch x` "中文" * '\''\c
[2]'
    mkdir -- "$parent"
    cp -R capture "./$parent/$parent"
    cp -R capture "./$parent/plain"
    ln -s -- "$parent" link
    run 0 msprof --export=on --output="$parent"
    assert_empty stderr
    (cd "./$parent/plain" && LC_ALL=C.UTF-8 msprof --analyze=on --output=.)
    msprof --analyze=on --output "link/$parent//"
    assert_equal "$(names "link/$parent")" '.sources-S analyze device_0 host mindstudio_profiler_output msprof_S.db'
    assert_same "link/$parent"/mind*/op_summary_* link/plain/mind*/op_summary_*
    assert_same "link/$parent/analyze/communication.json" link/plain/analyze/communication.json
    assert_equal "$(find . -name x)" ''
}

test_a_file_system_without_fifos_will_do() {
    own_capture
    replace_program mkfifo <<'END'
case $2 in capture/*) exit 1 ;; esac
exec "$real" "$@"
END
    mkdir temporary
    TMPDIR=$PWD/temporary msprof --export=on --type=db --output=capture
    assert_equal "$(names capture), $(names temporary)" '.sources-S device_0 host msprof_S.db, '
}

test_progress_is_shown_on_a_terminal() {
    own_capture
    # The work lasts until the progress line has been seen.
    replace_program prof-db <<'END'
until grep -q staged screen; do sleep 0.1; done
exec "$real" "$@"
END
    script -qefc 'msprof --export=on --type=db --output=capture' screen >/dev/null
    assert_contains screen 'msprof: working for 1 s'
    assert_equal "$(names capture)" '.sources-S device_0 host msprof_S.db'
}

test_an_export_outlasts_the_next_look_of_torch_npu_and_waits_for_nobody_else() {
    own_capture
    replace_program sleep <<'END'
case $1 in 0.3) ls capture/mindstudio_profiler_output >>seen ;; *) exec "$real" "$@" ;; esac
END
    msprof --export=on --output=capture
    mkdir ASCEND_PROFILER_OUTPUT logs
    touch ASCEND_PROFILER_OUTPUT/analyse.done logs/profiler_1_0_CANNExportParser.log
    msprof --export=on --output=capture
    refute test -e seen

    rm -r ASCEND_PROFILER_OUTPUT/analyse.done "$exported"
    msprof --export=on --output=capture
    assert_contains seen op_summary

    rm -r ASCEND_PROFILER_OUTPUT seen
    sh -c 'touch "logs/profiler_1_$$_CANNExportParser.log"; msprof --export=on --output=capture; exit'
    assert_contains seen op_summary
}

run_cases "$@"
