#!/bin/sh
# msprof-cluster with its local engine. The other one is tested in tests/slurm.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/cluster.sh"
. "$ROOT/tests/lib/msprof.sh"

set_up() {
    prof-generate --scenario all-reduce --kernels 4 --ranks 3 --slow-rank 2 job
}

test_every_capture_is_exported_and_the_slow_rank_named() {
    # shellcheck disable=SC2016 # not to be expanded
    parent='-a "job"; $(false) 作业'
    mkdir -p -- "$parent/rank 0's_ascend_pt"
    cp -R "$SHARED"/job/* "./$parent"
    mv "$(capture_of "./$parent" 1)" "./$parent/rank 0's_ascend_pt"
    run 0 msprof-cluster --output "$parent"
    assert_empty stderr
    assert_contains stdout 'slow rank: 2, last to arrive at '
    assert_contains stdout "tables: ./$parent/cluster/ranks.csv"
    mv -- "$parent" job
    assert_equal "$(count_exports job) $(find job -name communication.json | wc -l)" '3 3'
    assert_equal "$(sed -n '2s/,.*//p' job/cluster/ranks.csv)" 2
    assert_tables job
    assert_equal "$(find job/cluster -perm /027)" ''
}

test_a_second_run_redoes_only_what_failed() {
    cp -R "$SHARED/job" job
    broken=$(capture_of job 2)
    mkdir kept
    find "$broken" -name 'info.json*' | while read -r file; do
        mv "$file" kept && echo '{' >"$file"
    done
    run 3 msprof-cluster --jobs 1 --output=job
    assert_contains stderr "failed: ./$broken"
    assert_contains stderr info.json
    assert_contains stderr 'is missing'
    assert_equal "$(count_exports job) $(wc -l <job/cluster/ranks.csv)" '2 3'

    find "$broken" -name 'info.json*' | while read -r file; do
        mv "kept/${file##*/}" "$file"
    done
    run 0 msprof-cluster --output=job
    assert_empty stderr
    assert_equal "$(count_exports job)" 3
    assert_tables job
    run 0 msprof-cluster --output=job
    assert_equal "$(count_exports job)" 3
}

test_a_capture_that_has_grown_is_done_again() {
    cp -R "$SHARED/job" job
    late=$(capture_of job 3)
    cut_short "$late"
    msprof-cluster --output=job
    msprof-cluster --output=job
    assert_equal "$(count_exports job)" 3
    cp -R "$SHARED/$late" job
    run 0 msprof-cluster --output=job
    assert_equal "$(count_exports job)" 4
    assert_tables job
    prof-decode "$late" | prof-db direct.db
    assert_same direct.db "$late"/msprof_*.db
}

test_a_capture_that_has_lost_data_keeps_its_results_and_its_place_in_the_tables() {
    cp -R "$SHARED/job" job
    msprof-cluster --output=job
    poor=$(capture_of job 3)
    rm "$poor"/host/data/*hccl_info*
    echo 'has grown too' >"$poor/host/new.log"
    { results "$poor" && cat job/cluster/*.csv; } >before
    run 0 msprof-cluster --output=job
    assert_contains stderr 'hccl_info.slice_0 is gone'
    assert_contains stderr --force
    run 3 msprof-cluster --torch --output=job
    { results "$poor" && cat job/cluster/*.csv; } | assert_file before
    run 0 msprof-cluster --force --output=job
    assert_tables job
    run 0 msprof-cluster --output=job
    assert_lacks stderr 'is kept'
}

test_the_tables_stay_when_a_capture_has_gone() {
    cp -R "$SHARED/job" job
    msprof-cluster --output=job
    gone=$(capture_of job 3)
    rm -r "$gone"
    cksum job/cluster/*.csv job/cluster/digest.zst >before
    run 1 msprof-cluster --output=job
    assert_contains stderr "$gone is gone; --force"
    cksum job/cluster/*.csv job/cluster/digest.zst | assert_file before
    msprof-cluster --force --output=job
    assert_tables job
    run 0 msprof-cluster --output=job
}

test_the_digests_of_an_earlier_release_are_made_again_unless_raw_data_is_gone() {
    cp -R "$SHARED/job" job
    msprof-cluster --output=job
    for state in job/cluster/captures/*; do mv "$state/.sources" "$state/done"; done
    rm "$(capture_of job 1)"/host/data/*hccl_info*
    run 0 msprof-cluster --output=job
    assert_equal "$(grep -c 'is kept, because' stderr) $(count_exports job)" '1 5'
    run 0 msprof-cluster --output=job
    assert_equal "$(grep -c 'is kept, because' stderr) $(count_exports job)" '1 5'
}

test_a_requeued_task_skips_what_is_done() {
    cp -R "$SHARED/job" job
    install_hook "$(capture_of job 2)" 'exit 1'
    run 3 hooked/bin/msprof-cluster --output=job
    (cd job && SLURM_ARRAY_TASK_ID=0 msprof-cluster --step=array 1)
    assert_equal "$(count_exports job)" 3
}

test_the_array_is_as_small_as_the_site_and_the_user_want() {
    mkdir bin
    printf '#!/bin/sh\ncat "%s"\n' "$PWD/config" >bin/scontrol
    printf '#!/bin/sh\necho "$*" >"%s"\nexit 1\n' "$PWD/submitted" >bin/sbatch
    chmod +x bin/*
    cp -R "$SHARED/job" job
    while IFS='|' read -r size parameters option expected; do
        printf 'MaxArraySize            = %s\nSchedulerParameters     = %s\n' "$size" "$parameters" >config
        run 1 env PATH="$PWD/bin:$PATH" msprof-cluster --engine slurm --output=job "$option"
        assert_equal "$(grep -oE -e '--(array=[^ ]*|step=.*)' submitted | paste -sd ' ' -)" "$expected"
    done <<'END'
1001|(null)|--jobs=2|--array=0-2%2 --step=array 3
2|(null)|--array-tasks=9|--array=0-1 --step=array 2
1001|defer,max_array_tasks=2,bf_window=9|--time=1|--array=0-1 --step=array 2
1001|max_array_tasks=50|--array-tasks=2|--array=0-1 --step=array 2
0|(null)|--time=1|--step=alone
END
}

test_a_job_without_collectives_has_no_slow_rank() {
    mkdir job
    cp -R "$(capture_of "$SHARED/job" 1)" job
    run 0 msprof-cluster --output=job
    assert_contains stdout 'slow rank: none'
}

test_a_killed_export_is_a_failure() {
    cp -R "$SHARED/job" job
    install_hook "$(capture_of job 1)" 'kill -9 $$'
    run 3 hooked/bin/msprof-cluster --output=job
    assert_contains stderr '1 of 3 captures failed'
    assert_equal "$(count_exports job)" 2
    assert_tables job
    assert_equal "$(find job -name '.msprof-*' -o -name '*.part')" ''
}

test_one_decode_gives_what_msprof_gives() {
    cp -R "$SHARED/job" job
    install_hook none true
    run 0 hooked/bin/msprof-cluster --output=job
    assert_equal "$(grep -cv -e --list decodes)" 3
    cp -R "$SHARED/job" direct
    msprof --analyze=on --output=direct
    msprof --export=on --output=direct
    for parent in job direct; do
        (cd $parent && find PROF_* -type f -exec cksum {} +) | sed -E 's/[0-9]{14}(\.|$)/S\1/' | sort >$parent.files
    done
    assert_same job.files direct.files
}

test_runs_on_one_parent_take_turns() {
    cp -R "$SHARED/job" job
    mkfifo gate
    install_hook "$(capture_of job 1)" "touch '$PWD/held' && cat '$PWD/gate'"
    hooked/bin/msprof-cluster --output=job &
    first=$!
    await test -e held
    msprof-cluster --output=job 2>second.log &
    await grep -q waiting second.log
    true >gate
    wait $first
    wait $!
    assert_equal "$(count_exports job)" 3
}

test_nothing_readable_is_a_failure() {
    mkdir job
    run 1 msprof-cluster --output=job
    refute test -e job/cluster
    cp -R "$(capture_of "$SHARED/job" 1)" job
    find job -name 'info.json*' -exec truncate -s 1 {} +
    run 1 msprof-cluster --output=job
    assert_contains stderr 'no capture could be read'
    refute test -e job/cluster/ranks.csv
}

test_nothing_is_written_through_a_link() {
    cp -R "$SHARED/job" job
    mkdir elsewhere
    ln -s ../elsewhere job/cluster
    run 1 msprof-cluster --output=job
    assert_contains stderr 'symbolic link'
    assert_equal "$(ls -A elsewhere)" ''
}

test_help_that_cannot_be_written_ends_the_run() {
    cp -R "$SHARED/job" job
    refute msprof-cluster --help --output=job >/dev/full
    refute test -e job/cluster
}

test_wrong_usage() {
    run 2 msprof-cluster
    run 2 msprof-cluster --output
    run 2 msprof-cluster --output=. --engine pbs
    run 2 msprof-cluster --output=. --jobs 0
    run 2 msprof-cluster --output=. --array-tasks 2
    run 2 msprof-cluster --output=. -- --partition=cpu
    assert_contains stderr '--partition=cpu'
}

run_cases "$@"
