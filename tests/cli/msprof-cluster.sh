#!/bin/sh
# msprof-cluster with its local engine. The other one is tested in tests/slurm.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/cluster.sh"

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
        (cd $parent && find PROF_* -type f -exec cksum {} +) | sed -E 's/_[0-9]{14}\././' | sort >$parent.files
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

test_wrong_usage() {
    run 2 msprof-cluster
    run 2 msprof-cluster --output
    run 2 msprof-cluster --output=. --engine pbs
    run 2 msprof-cluster --output=. --jobs 0
    run 2 msprof-cluster --output=. -- --partition=cpu
    assert_contains stderr '--partition=cpu'
}

run_cases "$@"
