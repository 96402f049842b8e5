#!/bin/sh
# Every filter takes results as it takes captures, and of each rank reads the best source.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/import.sh"

# A job of four ranks, each with raw data, a database and a table.
set_up() {
    prof-generate --scenario torch --kernels 30 --ranks 4 generated
    mkdir job
    for directory in generated/*; do
        rank=$(prof-dump "$directory" | jq 'select(.type == "capture").rank')
        output=job/r${rank}_ascend_pt/ASCEND_PROFILER_OUTPUT
        mv "$directory" "${output%/*}"
        mkdir "$output"
        prof-db "$output/ascend_pytorch_profiler_$rank.db" "${output%/*}"
        prof-summary kernel_details "${output%/*}" >table && mv table "$output/kernel_details.csv"
    done
}

# sources OPERAND...: the rank of each capture, and what it was made from.
sources() {
    prof-dump "$@" | jq -r 'select(.type == "capture") | "\(.rank):\(.made_from // "raw")"' | xargs
}

# Rank 0 stays raw. Of rank 3 only the capture is deleted, and PyTorch's files stay.
mixed_job() {
    cp -R "$SHARED/job" .
    rm -r job/r[12]*/FRAMEWORK job/r[123]*/PROF_* job/r2*/*/*.db
}

test_every_filter_reads_both_kinds() {
    for file in "$SHARED"/job/r0*/ASCEND_PROFILER_OUTPUT/*; do
        prof-import "$file" >stream
        for filter in prof-dump 'prof-grep MatMul' 'prof-iter --list' 'prof-summary top' prof-timeline prof-comm prof-path; do
            # shellcheck disable=SC2086 # a command and its options
            same_report stream "$file" 1- $filter
        done
        run 0 prof-report "$file"
        run 0 prof-advise "$file"
        run 0 prof-diff "$file" stream
        run 0 prof-summary -o "summaries.${file##*.}" "$file"
        run 0 prof-db "again.${file##*.}.db" "$file"
    done
}

test_raw_data_wins_and_then_the_database() {
    assert_equal "$(sources "$SHARED/job")" '0:raw 1:raw 2:raw 3:raw'
    mixed_job
    assert_equal "$(sources job)" '0:raw 1:database 2:table 3:database'
    assert_equal "$(sources job/r2* job/r0*/ASCEND_PROFILER_OUTPUT)" '2:table 0:database'
    prof-import job >stream
    assert_equal "$(sources stream)" '0:database 1:database 2:table 3:database'
}

test_raw_and_exported_ranks_meet_in_their_collectives() {
    cp -R "$SHARED/job" .
    rm -r job/r[13]*/FRAMEWORK job/r[13]*/PROF_*
    same_report "$SHARED/job" job 1-7 prof-comm --table ranks
}

test_a_table_meets_the_other_ranks_before_or_after_them() {
    mixed_job
    same_report "$SHARED/job" job 1,2,7,11 prof-comm --table ranks
    mv job/r2_ascend_pt job/first_ascend_pt
    same_report "$SHARED/job" job 1,2,7,11 prof-comm --table ranks
    assert_lacks stderr missing
}

test_a_bad_rank_is_left_out() {
    mixed_job
    for rank in 1 3; do
        echo junk >job/r${rank}_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_$rank.db
    done
    run 3 prof-dump job
    assert_contains stderr 'ascend_pytorch_profiler_3.db: not an SQLite database'
    assert_jq stdout 'map(select(.type == "capture").rank)' '[0,2]' -s
    rm -r job/r2*
    run 3 prof-dump job
    rm -r job/r0*
    run 1 prof-dump job
}

test_gathered_databases_are_one_rank_each() {
    mkdir '[gathered],{1}'
    cp "$SHARED"/job/*/*/*.db '[gathered],{1}'
    ln -s .. '[gathered],{1}/up'
    cp "$SHARED"/job/r0*/*/*.db .
    assert_equal "$(sources '[gathered],{1}')" '0:database 1:database 2:database 3:database'
}

test_the_latest_export_and_its_slices() {
    exported one --kernels 30
    output=PROF_1/mindstudio_profiler_output
    mkdir -p $output
    prof-summary op_summary one.prof >whole.csv
    head -n 3 whole.csv >$output/op_summary_20250101000000.csv
    head -n 9 whole.csv >$output/op_summary_slice_0_20250102000000.csv
    sed 2,9d whole.csv >$output/op_summary_slice_1_20250102000001.csv
    prof-summary op_summary PROF_1 | assert_file whole.csv
    echo junk >PROF_1/msprof_20250101000000.db
    cp one.db PROF_1/msprof_20250102000000.db
    assert_equal "$(prof-dump PROF_1 | jq -r 'select(.type == "capture").imported_file')" msprof_20250102000000.db
}

test_the_slices_of_two_exports_are_kept_apart() {
    exported one --kernels 30
    for stamp in 20250101000000 20250102000000; do
        prof-summary -o gathered --slice 12 --stamp $stamp one.prof
    done
    kernels=$(prof-summary op_summary one.prof | sed 1d | wc -l)
    run 0 prof-summary health gathered
    assert_equal "$(grep -c "total,device tasks" stdout)" 2
    assert_equal "$(prof-summary op_summary gathered/op_summary_slice_* | sed 1d | cut -d , -f 1 | uniq -c | awk '{ print $1 }' | xargs)" \
        "$kernels $kernels"
    rm gathered/*20250101* gathered/op_summary_slice_1_20250102*
    run 0 prof-summary overview gathered
    assert_contains stderr 'op_summary_slice_1: that slice is missing'
    assert_contains stdout 'may have lost kernels'
}

test_gathered_files_may_be_renamed() {
    mkdir databases tables other
    cp "$SHARED"/job/r0*/*/*.db databases
    cp "$SHARED"/job/r1*/*/*.db 'databases/ascend_pytorch_profiler_1 (1).db'
    assert_equal "$(sources databases)" '0:database 1:database'
    cp "$SHARED"/job/r0*/*/*.csv tables/old_kernel_details.csv
    cp "$SHARED"/job/r1*/*/*.csv 'tables/kernel_details (1).csv'
    assert_equal "$(sources tables)" 'null:table null:table'
    cp "$SHARED"/job/r0*/*/*.db other/first.db
    run 1 prof-dump other
    assert_contains stderr 'if one was renamed, give the file itself'
}

test_tables_of_one_name_go_by_their_folders() {
    for rank in 0 1; do
        mkdir -p job/node$rank
        cp "$SHARED"/job/r$rank*/*/*.csv "$SHARED"/job/r$rank*/profiler_info* job/node$rank
    done
    prof-dump job >dump
    assert_jq dump 'map(select(.type == "capture") | [.rank, .directory])' '[[0,"node0"],[1,"node1"]]' -s
}

test_a_result_beside_the_ranks_is_not_dropped_in_silence() {
    mkdir job
    cp -R "$SHARED"/job/r0* "$SHARED"/job/r1*/*/*.db job
    assert_equal "$(sources job 2>warnings)" 0:raw
    assert_contains warnings 'job/ascend_pytorch_profiler_1.db: it is in no directory of a rank'
}

# without PATTERN: rank 0 as the directory "rank", less those files.
without() {
    rm -rf rank
    cp -R "$SHARED"/job/r0* rank
    # shellcheck disable=SC2086 # a pattern
    rm -r rank/$1
}

test_lost_raw_data_is_told() {
    database=rank/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db
    for loss in 'PROF_*/device_*:the devices' 'PROF_*/host/data:the host' FRAMEWORK:PyTorch; do
        without "${loss%:*}"
        assert_equal "$(sources rank 2>warnings)" 0:raw
        assert_contains warnings "nothing of ${loss#*:}; if that was deleted, give $database instead"
    done
    for loss in 'PROF_*/*/data/*[0-9]' 'PROF_*'; do
        without "$loss"
        assert_equal "$(sources rank 2>warnings)" 0:database
        assert_contains warnings 'is gone, so ascend_pytorch_profiler_0.db is read'
    done
    rm -r rank/FRAMEWORK
    assert_equal "$(sources rank "$SHARED"/job/r1* 2>&1)" '0:database 1:raw'
}

test_copies_of_a_raw_capture_are_passed_over() {
    prof-generate --kernels 10 --ranks 2 job
    prof-db -o databases job
    assert_equal "$(sources databases)" '0:database 1:database'
    mv databases job
    prof-summary -o job/summaries --ranks job
    assert_equal "$(sources job 2>warnings)" '0:raw 1:raw'
    assert_contains warnings 'job/summaries/op_summary.csv: it is in no directory of a rank'
}

test_a_trace_is_not_read() {
    mkdir -p r_ascend_pt/ASCEND_PROFILER_OUTPUT
    prof-timeline "$SHARED"/job/r0* >trace_view.json
    cp trace_view.json r_ascend_pt/ASCEND_PROFILER_OUTPUT
    for operand in trace_view.json r_ascend_pt -; do
        run 1 prof-summary top $operand <trace_view.json
        assert_contains stderr 'trace JSON is not read; give the ascend_pytorch_profiler*.db, msprof_*.db, kernel_details.csv'
    done
}

test_other_operands() {
    mkdir empty
    refused empty 'no database or table'
    refused absent.db 'No such file'
    mkfifo pipe
    refused pipe 'not a regular file'
    run 1 prof-summary top <"$SHARED/job/r0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv"
    assert_contains stderr 'name the file as an operand'
    prof-decode -z "$SHARED"/job/r0* >stream.db
    assert_equal "$(sources stream.db)" 0:raw
    run 2 prof-import
}

run_cases "$@"
