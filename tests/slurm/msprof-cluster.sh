#!/bin/sh
# msprof-cluster with its Slurm engine. Run it through with-slurm, as `make check-slurm` does.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/cluster.sh"

# More ranks than an array of this cluster has tasks.
set_up() {
    prof-generate --scenario collectives --kernels 12 --ranks 6 job
}

queue_is_empty() {
    [ -z "$(squeue --noheader)" ]
}

# Has the export of the second capture hang, after writing the name of its array task to the file "hung".
hang_second_capture() {
    cp -R "$SHARED/job" job
    install_hook "$(capture_of job 2)" \
        "echo \${SLURM_ARRAY_JOB_ID}_\$SLURM_ARRAY_TASK_ID >'$PWD/hung' && exec sleep 600"
}

test_both_engines_give_the_same_tables() {
    cp -R "$SHARED/job" local
    cp -R "$SHARED/job" "it's 100%j"
    run 0 msprof-cluster --engine local --output=local
    run 0 msprof-cluster --engine slurm --output="it's 100%j" --job-name=same --partition other -- --comment='a b'
    assert_empty stderr
    mv "it's 100%j" slurm
    for file in ranks.csv links.csv digest.zst; do
        assert_same local/cluster/$file slurm/cluster/$file
    done
    assert_tables slurm
    assert_equal "$(count_exports slurm)" 6
    # Four array tasks and the reduce, all with the options that were passed through.
    assert_equal "$(squeue --noheader --states=all --name=same --array --format='%P %k %T' | uniq -c | xargs)" \
        '5 other a b COMPLETED'
}

test_one_task_can_take_every_capture() {
    cp -R "$SHARED/job" job
    run 0 msprof-cluster --engine slurm --array-tasks 1 --output=job --job-name=alone
    assert_contains stdout 'tables: ./job/cluster/ranks.csv'
    assert_tables job
    assert_equal "$(squeue --noheader --states=all --name=alone --array | wc -l)" 2
}

test_a_requeued_task_skips_what_it_has_done() {
    cp -R "$SHARED/job" job
    install_hook "$(capture_of job 3)" \
        "[ -e '$PWD/hung' ] || { echo \${SLURM_ARRAY_JOB_ID}_\$SLURM_ARRAY_TASK_ID >'$PWD/hung' && exec sleep 600; }"
    hooked/bin/msprof-cluster --engine slurm --array-tasks 2 --output=job &
    await test -s hung
    scontrol requeue "$(cat hung)"
    run 0 wait $!
    assert_equal "$(grep -c "$(basename "$(capture_of job 1)")" decodes) $(count_exports job)" '1 6'
    assert_tables job
}

test_a_killed_array_task_is_recovered() {
    hang_second_capture
    hooked/bin/msprof-cluster --engine slurm --output=job 2>first.log &
    await test -s hung
    scancel --signal=KILL --full "$(cat hung)"
    run 3 wait $!
    # That task had the sixth capture still to do.
    assert_contains first.log "failed: ./$(capture_of job 2)"
    assert_contains first.log "failed: ./$(capture_of job 6)"
    assert_equal "$(count_exports job)" 4

    run 0 msprof-cluster --engine slurm --output=job
    assert_empty stderr
    assert_equal "$(count_exports job)" 6
    assert_tables job
}

test_a_terminated_run_cancels_its_jobs() {
    hang_second_capture
    hooked/bin/msprof-cluster --engine slurm --output=job &
    await test -s hung
    kill $!
    run 143 wait $!
    await queue_is_empty
    refute test -e job/cluster/ranks.csv
}

test_the_jobs_of_a_killed_run_keep_a_second_one_out() {
    hang_second_capture
    hooked/bin/msprof-cluster --engine slurm --output=job &
    await test -s hung
    kill -9 $!
    run 1 msprof-cluster --output=job
    assert_contains stderr 'of an earlier run'
    scancel "$(cat hung)"
    await queue_is_empty
    run 0 msprof-cluster --output=job
    assert_tables job
}

test_an_option_that_sbatch_refuses_is_a_failure() {
    cp -R "$SHARED/job" job
    run 1 msprof-cluster --engine slurm --output=job --partition=absent
    assert_contains stderr absent
    assert queue_is_empty
}

run_cases "$@"
