#!/bin/sh
# msprof-torch as a command, and msprof-cluster --torch. The writers' tests check what the files hold.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/cluster.sh"

out=run_ascend_pt/ASCEND_PROFILER_OUTPUT
databases='analyse.done analysis.db ascend_pytorch_profiler.db'
all_files='analyse.done analysis.db api_statistic.csv ascend_pytorch_profiler.db communication.json
communication_matrix.json kernel_details.csv memory_record.csv op_statistic.csv operator_details.csv
operator_memory.csv step_trace_time.csv task_time.csv trace_view.json'

sample() {
    prof-generate --scenario torch parent
    mv parent/* run_ascend_pt
    rmdir parent
}

# assert_output NAMES
assert_output() {
    assert_equal "$(ls -A $out)" "$(echo ".sources $1" | tr ' ' '\n' | sort)"
    assert_equal "$(find . -name '.msprof-*')" ''
}

# replace_tool TOOL COMMAND: makes hooked/bin/msprof-torch, whose tool first runs the command.
replace_tool() {
    mkdir -p hooked/bin
    ln -s "$BUILD"/bin/prof-* hooked/bin
    ln -s "$BUILD/share" hooked
    cp "$BUILD/bin/msprof-torch" hooked/bin
    rm "hooked/bin/$1"
    printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$2" "$BUILD/bin/$1" >"hooked/bin/$1"
    chmod +x "hooked/bin/$1"
}

test_one_decode_writes_what_the_filters_write_and_leaves_the_raw_data() {
    sample
    cp -R run_ascend_pt before
    replace_tool prof-decode "echo once >>'$PWD/decodes'"
    umask 0
    run 0 hooked/bin/msprof-torch run_ascend_pt
    assert_empty stdout
    assert_empty stderr
    echo once | assert_file decodes
    assert_output "$all_files"
    assert_equal "$(find $out -perm /027)" ''
    assert diff -r -x ASCEND_PROFILER_OUTPUT before run_ascend_pt
    prof-decode run_ascend_pt >stream
    prof-timeline --torch stream | assert_file $out/trace_view.json
    prof-summary --torch -o tables stream
    assert_same tables/operator_details.csv $out/operator_details.csv
    assert_equal "$(sqlite3 $out/ascend_pytorch_profiler.db 'SELECT count(*) FROM STEP_TIME')" 3
}

test_the_recorded_type_is_followed_unless_one_is_given() {
    sample
    edit run_ascend_pt/profiler_info.json 's/\["text"\]/[\n "db"\n ]/'
    msprof-torch run_ascend_pt
    assert_output "$databases"
    msprof-torch --type text run_ascend_pt
    assert_output "$all_files"
    edit run_ascend_pt/profiler_info.json 's/"db"/"db", "text"/'
    msprof-torch run_ascend_pt
    assert_output "$all_files"
    echo mine >$out/notes.csv
    msprof-torch run_ascend_pt --type=db
    assert_output "$databases notes.csv"
}

test_an_older_release_has_the_type_as_a_string() {
    sample
    edit run_ascend_pt/profiler_info.json 's/\["text"\]/"db", "_other": "text"/'
    (cd run_ascend_pt && msprof-torch .)
    assert_output "$databases"
}

test_the_settings_come_from_one_file_whatever_the_rank() {
    sample
    sed s/text/db/ run_ascend_pt/profiler_info.json >run_ascend_pt/profiler_info.bak.json
    mv run_ascend_pt/profiler_info.json run_ascend_pt/profiler_info_-1.json
    mkfifo run_ascend_pt/profiler_info.json
    edit run_ascend_pt/profiler_info_-1.json 's/"config"/"rank_id": "-1", &/'
    msprof-torch --strict run_ascend_pt
    assert_output "$all_files"
    edit run_ascend_pt/profiler_info_-1.json 's/"-1"/"3"/'
    msprof-torch --strict --force --type db run_ascend_pt
    assert_output 'analyse.done analysis.db ascend_pytorch_profiler_3.db'
}

test_a_second_capture_is_refused_but_an_empty_one_is_not() {
    sample
    cp -R run_ascend_pt/PROF_* run_ascend_pt/PROF_copy
    run 1 msprof-torch run_ascend_pt
    assert_contains stderr 'holds several PROF_* directories'
    refute test -e $out
    rm -r run_ascend_pt/PROF_copy/*
    run 0 msprof-torch run_ascend_pt
    assert_output "$all_files"
}

test_the_directories_of_mindspore_are_left_alone() {
    sample
    cp -R run_ascend_pt run_ascend_ms
    run 0 msprof-torch .
    assert_output "$all_files"
    refute test -e run_ascend_ms/ASCEND_PROFILER_OUTPUT
}

test_the_level_chooses_the_files() {
    sample
    edit run_ascend_pt/profiler_info.json s/Level1/Level0/
    msprof-torch run_ascend_pt
    assert_output "$(echo "$all_files" | sed 's/ [a-z]*_statistic.csv//')"
    edit run_ascend_pt/profiler_info.json s/Level0/Level_none/
    msprof-torch run_ascend_pt
    assert_output 'analyse.done ascend_pytorch_profiler.db memory_record.csv operator_details.csv operator_memory.csv trace_view.json'
}

test_either_half_may_be_missing() {
    sample
    mv run_ascend_pt/PROF_* .
    msprof-torch run_ascend_pt
    assert_output 'analyse.done ascend_pytorch_profiler.db memory_record.csv operator_details.csv operator_memory.csv trace_view.json'
    mv PROF_* run_ascend_pt
    rm -r run_ascend_pt/FRAMEWORK $out
    msprof-torch run_ascend_pt
    assert_output "$(echo "$all_files" | sed -E 's/ ?(memory_record|operator_details|operator_memory).csv//g; s/^ //')"
}

test_earlier_output_survives_the_failure_of_any_stage() {
    sample
    msprof-torch --type db run_ascend_pt
    cp -R $out before
    for tool in prof-decode prof-timeline prof-summary prof-comm prof-db; do
        rm -rf hooked
        replace_tool $tool 'exit 1'
        run 1 hooked/bin/msprof-torch run_ascend_pt
        assert_contains stderr 'run_ascend_pt: the analysis failed'
        assert diff -r before $out
        assert_output "$databases"
    done
}

test_damage_is_a_warning_unless_strict() {
    sample
    truncate -s -3 run_ascend_pt/FRAMEWORK/torch.op_mark
    run 1 msprof-torch --strict run_ascend_pt
    refute test -e $out
    run 0 msprof-torch run_ascend_pt
    assert_contains stderr 'torch.op_mark: its last'
    assert_output "$all_files"
}

test_nothing_is_written_through_a_link() {
    sample
    mkdir elsewhere
    ln -s ../elsewhere $out
    run 1 msprof-torch run_ascend_pt
    assert_contains stderr 'is a symbolic link'
    assert_equal "$(ls elsewhere)" ''
}

test_ranks_run_side_by_side_and_one_that_fails_stops_no_other() {
    job="-a job
of 'ranks'"
    prof-generate --scenario torch --ranks 3 -- "$job"
    rm -r "./$job"/rank2_*/PROF_* "./$job"/rank2_*/profiler_info_2.json
    # No decoder goes on until all three have started.
    replace_tool prof-decode "touch '$PWD'/started.\$\$; i=0
        until [ \$(ls '$PWD' | grep -c started) -eq 3 ]; do [ \$((i += 1)) -lt 600 ] || exit 1; sleep 0.1; done"
    run 3 hooked/bin/msprof-torch --jobs 3 -- "$job"
    assert_contains stderr 'rank2_4100_20260101000000250_ascend_pt: the analysis failed'
    for rank in 0 1; do
        assert test -s "./$job"/rank${rank}_*/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_$rank.db
    done
}

test_ranks_are_found_at_any_depth() {
    for role in job/update job/rollout/replica_0 job/step/7/rollout/replica_1 linked other_job; do
        mkdir -p $role
        prof-generate --scenario torch $role
    done
    ln -s ../../../linked job/step/7/link
    ln -s ../job/step linked/circle
    ln -s .. job/up
    replace_tool prof-decode "echo >>'$PWD/decodes'"
    run 0 hooked/bin/msprof-torch job
    assert_equal "$(find job linked -name analyse.done | wc -l) $(wc -l <decodes)" '4 4'
}

test_a_rank_that_is_closed_or_read_only_fails_by_name() {
    prof-generate --scenario torch --ranks 3 job
    # Without its capabilities, root is bound by the modes like any owner.
    [ "$(id -u)" -ne 0 ] || set -- setpriv --bounding-set=-all --inh-caps=-all
    "$@" true || skip 'root cannot give up its capabilities'
    chmod -R a-w job/rank0_*/* job/rank1_*
    chmod 0 job/rank2_*
    run 3 "$@" msprof-torch job
    chmod -R u+rwX job
    assert_equal "$(grep -c 'rank[12]_.*: the analysis failed' stderr)" 2
    assert_equal "$(find job -name analyse.done | cut -c 5-9)" rank0
}

test_a_signal_leaves_nothing_behind() {
    replace_tool prof-timeline "echo \$\$ >>'$PWD/pids'; exec sleep 100"
    for ranks in 1 2; do
        rm -rf job pids
        prof-generate --scenario torch --ranks $ranks job
        hooked/bin/msprof-torch --jobs 1 job &
        await test -s pids
        kill $!
        run 143 wait $!
        assert_equal "$(find job -name '.msprof-*' -o -name ASCEND_PROFILER_OUTPUT)" ''
        refute kill -0 "$(cat pids)"
    done
}

test_wrong_usage_and_wrong_directories() {
    sample
    for arguments in '' --type '--type csv .' '--jobs 0 .' '--other .'; do
        # shellcheck disable=SC2086 # several words
        run 2 msprof-torch $arguments
    done
    run 1 msprof-torch run_ascend_pt/PROF_*
    assert_contains stderr 'use msprof --export=on'
    refute test -e $out
    run 3 msprof-torch absent run_ascend_pt
    assert_contains stderr 'absent: no such directory'
    assert_output "$all_files"
}

test_msprof_exports_only_the_capture() {
    sample
    mkdir plain
    cp -R run_ascend_pt/PROF_* plain
    msprof --export=on --output=plain
    msprof --export=on --output=run_ascend_pt
    assert_same plain/*/mindstudio_profiler_output/msprof_2*.json run_ascend_pt/PROF_*/mindstudio_profiler_output/msprof_2*.json
    refute test -e $out
}

test_msprof_cluster_can_use_it_for_each_rank() {
    prof-generate --scenario torch --ranks 2 job
    run 0 msprof-cluster --torch --output=job
    assert_contains stdout 'slow rank: 1,'
    assert_tables job
    assert_equal "$(find job -name analyse.done | wc -l) $(count_exports job)" '2 0'
    run 0 msprof-cluster --output=job
    assert_equal "$(count_exports job)" 2
    run 0 msprof-torch job
    assert_empty stderr
}

run_cases "$@"
