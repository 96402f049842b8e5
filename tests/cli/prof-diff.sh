#!/bin/sh
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

# The whole grows by a tenth, from 100 to 110 us, and Mul by a half.
set_up() {
    echo 'op("Add"; 1, 2; 25000), op("Mul"; 3; 10000), op("Gone"; 4; 20000), op("Same"; 5; 20000)' | pack old
    pack new <<'EOF'
op("Add"; 1; 48000), op("Mul"; 3; 15000), op("Fresh"; 4; 27000) + {op_type: "Gone"}, op("Same"; 5; 20000)
task("copy"; 6; 900000)
EOF
}

test_changes_are_ranked_by_their_size() {
    run 0 prof-diff "$SHARED/old" - <"$SHARED/new"
    assert_file stdout <<'EOF'
Op Name,Status,Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count,Doubt
Fresh,new,27.000,N/A,0.000,27.000,0,1,the counts differ
Gone,vanished,-20.000,-100.00,20.000,0.000,1,0,the counts differ
Mul,slower,5.000,50.00,10.000,15.000,1,1,the counts differ
Add,faster,-2.000,-4.00,50.000,48.000,2,1,the counts differ
Same,same,0.000,0.00,20.000,20.000,1,1,the counts differ
EOF
}

test_a_renamed_operator_is_matched_by_type() {
    run 0 prof-diff --by type -n 1 --format json "$SHARED/old" "$SHARED/new"
    assert_jq stdout 'map([."OP Type", .Status, ."Change(%)"])' '[["Gone","slower",35]]'
}

test_fail_above_judges_the_whole() {
    run 1 prof-diff --fail-above 9.9 "$SHARED/old" "$SHARED/new"
    assert_contains stderr 'grew by 10.00%'
    assert_contains stdout 'Mul,slower'
    run 0 prof-diff --fail-above 10% "$SHARED/old" "$SHARED/new"
    run 0 prof-diff --fail-above 0 "$SHARED/new" "$SHARED/old"
    run 0 prof-diff --fail-above 0 --each "$SHARED/old" "$SHARED/old"
}

test_each_judges_operators_beyond_the_printed_rows() {
    run 1 prof-diff --fail-above 49 --each -n 1 "$SHARED/old" "$SHARED/new"
    run 0 prof-diff --fail-above 50 --each "$SHARED/old" "$SHARED/new"
}

test_a_stream_without_operators_does_not_pass() {
    pack empty </dev/null
    run 0 prof-diff "$SHARED/old" empty
    run 1 prof-diff --fail-above 5 "$SHARED/old" empty
    assert_contains stderr 'the new stream has no operators'
}

test_ranks_are_not_mixed_and_a_cut_stream_is_refused() {
    cat "$SHARED/old" "$SHARED/new" >both
    run 1 prof-diff both "$SHARED/new"
    assert_contains stderr 'more than one capture'
    head -c "$(($(wc -c <"$SHARED/new") - 2))" "$SHARED/new" >short
    run 1 prof-diff "$SHARED/old" short
    assert_empty stdout
}

# steps COUNT [PERIOD [ADD]]: so many steps of an Add of 10 us, or of ADD ns, and a Mul of 20 us.
steps() {
    echo "range($1) | (. * ${2:-50000}) as \$at | op(\"Add\"; \$at; ${3:-10000}), op(\"Mul\"; \$at + 30000; 20000)"
}

test_the_totals_and_the_span_are_shown() {
    steps 2 | pack old
    steps 2 100000 13000 | pack new
    run 0 prof-diff old new
    assert_file stderr <<'EOF'
prof-diff: total operator time 60.000 us -> 66.000 us (+10.00%); span 100.000 us -> 150.000 us (+50.00%)
EOF
    run 0 prof-diff --totals old new
    assert_file stdout <<'EOF'
Total,Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count,Doubt
operator time,6.000,10.00,60.000,66.000,4,4,
span,50.000,50.00,100.000,150.000,4,4,
EOF
    run 0 prof-diff --format markdown -n 1 old new
    assert_empty stderr
    assert_file stdout <<'EOF'
| Op Name | Status | Change | Change(%) | Old Time | New Time | Old Count | New Count |
|---|---|--:|--:|--:|--:|--:|--:|
| Add | slower | 6.00 us | 30.00 | 20.0 us | 26.0 us | 2 | 2 |

| Total | Change | Change(%) | Old Time | New Time | Old Count | New Count | Doubt |
|---|--:|--:|--:|--:|--:|--:|---|
| operator time | 6.00 us | 10.00 | 60.0 us | 66.0 us | 4 | 4 |  |
| span | 50.0 us | 50.00 | 100 us | 150 us | 4 | 4 |  |
EOF
}

test_the_gate_can_watch_the_span() {
    steps 5 | pack old
    steps 5 175000 | pack new
    run 0 prof-diff --fail-above 5 old new
    run 1 prof-diff --fail-above 199 --span old new
    assert_contains stderr 'the span grew by 200.00%'
    run 0 prof-diff --fail-above 200 --span old new
    { steps 5 && echo 'collective("allReduce"; 250000; 250000)'; } | pack waits
    run 1 prof-diff --fail-above 99 --span old waits
}

test_a_run_that_died_does_not_pass() {
    steps 10 | pack old
    steps 5 | pack half 'unfinished: true'
    run 0 prof-diff old half
    assert_contains stderr 'the counts differ: 20 kernels ran in the old stream and 10 in the new'
    assert_contains stderr 'the new capture was never finished'
    run 1 prof-diff --fail-above 60 old half
    assert_contains stderr 'cut short'
    echo 'range(10) | op("layer\(.)"; . * 100; 50)' | pack graph
    echo 'range(6) | op("layer\(.)"; . * 100; 50)' | pack part
    run 1 prof-diff --fail-above 5 graph part
    assert_contains stderr 'cut short'
}

test_fused_or_removed_operators_pass() {
    steps 10 | pack old
    echo 'range(10) | op("AddMul"; . * 50000; 25000)' | pack fused
    echo 'range(10) | op("Mul"; . * 50000; 20000)' | pack removed
    run 0 prof-diff --fail-above 0 --span --each old fused
    run 0 prof-diff --fail-above 0 --span --each old removed
}

test_per_run_compares_means() {
    steps 10 | pack old
    steps 5 50000 13000 | pack new
    run 0 prof-diff --per-run --fail-above 10 --span old new
    assert_file stdout <<'EOF'
Op Name,Status,Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count,Old Mean(us),New Mean(us),Doubt
Add,slower,3.000,30.00,100.000,65.000,10,5,10.000,13.000,
Mul,same,0.000,0.00,200.000,100.000,10,5,20.000,20.000,
EOF
    run 1 prof-diff --per-run --fail-above 9.9 old new
    assert_contains stderr 'grew by 10.00%'
    run 1 prof-diff --per-run --fail-above 29 --each old new
    steps 20 | pack longer
    run 0 prof-diff --per-run --fail-above 0 --each --span old longer
    { steps 1 && echo 'op("Fresh"; 50000; 30000)'; } | pack added
    run 1 prof-diff --per-run --fail-above 99 old added
    assert_contains stderr 'grew by 100.00%'
}

# runs NAME COUNT DURATION
runs() {
    echo "range($2) | op(\"$1\"; . * 100000; $3)"
}

# pack_runs FILE: as pack, for records in any order.
pack_runs() {
    echo "[$(sed 's/.*/(&)/' | paste -sd, -)] | sort_by(.start_ns)[]" | pack "$1"
}

test_per_run_scales_only_by_what_shared_operators_tell() {
    runs Fused 100 20000 | pack old
    runs Add 300 10000 | pack split
    run 1 prof-diff --per-run --fail-above 5 old split
    assert_contains stderr '2000.000 us -> 3000.000 us (+50.00%)'
    assert_contains stderr 'cannot judge'
    assert_contains stderr '100 kernels ran in the old stream and 300 in the new, and no operator is in both'
    { runs Init 1 10 && runs Fused 100 20000; } | pack_runs old
    { runs Init 1 10 && runs Add 50 30000; } | pack_runs shorter
    run 1 prof-diff --per-run --fail-above 5 old shorter
    assert_contains stdout 'not scaled'
    { runs Init 1 10 && runs Add 100 20000; } | pack_runs renamed
    run 0 prof-diff --per-run --fail-above 0 old renamed
}

test_per_run_counts_runs_that_the_length_does_not_explain() {
    { runs A 100 1000 && runs B 100 1000; } | pack_runs old
    { runs A 50 1000 && runs B 150 1000; } | pack_runs new
    run 1 prof-diff --per-run --fail-above 5 old new
    assert_contains stderr 'grew by 50.00%'
    { runs A 200 1000 && runs B 600 1000; } | pack_runs new
    run 1 prof-diff --per-run --fail-above 5 old new
    assert_contains stderr 'grew by 100.00%'
}

test_per_run_is_recommended_only_for_another_length() {
    runs Add 100 20000 | pack old
    for case in 'Add 50 20000 1' 'Add 300 20000 1' 'Add 300 10000 0' 'Part 300 10000 0'; do
        # shellcheck disable=SC2086
        set -- $case
        runs "$1" "$2" "$3" | pack new
        run 0 prof-diff old new
        assert_equal "$(grep -c -e --per-run stderr || true)" "$4"
    done
}

test_a_doubt_stands_in_every_format() {
    steps 2 | pack old
    { echo '{type: "source", file: "log", lost_records: 9}' && steps 2; } | pack new
    for format in csv json table markdown; do
        for option in --totals --per-run --by=call; do
            run 0 prof-diff --format $format $option old new
            assert_contains stdout 'the new capture lost records'
        done
    done
}

test_the_kernels_of_collectives_are_left_out_but_not_their_namesakes() {
    pack stream <<'EOF'
def aside($name): op($name; 1; 10) + {computing: false};
aside("FusedNormAivKernel"), aside("AivKernel") + {core: "COMMUNICATION"}, aside("level0AivKernel") + {core: ""}
aside("allreduceAicpuKernel") + {core: "AI_CPU", schedules: true}, aside("part") + {comm_op: 1}
EOF
    run 0 prof-diff stream stream
    assert_equal "$(tail -n +2 stdout | cut -d, -f1)" FusedNormAivKernel
}

test_wrong_usage() {
    run 2 prof-diff "$SHARED/old"
    run 2 prof-diff - -
    for options in --by=none --warm-up=1 '--by=call --per-run' '--by=call --totals'; do
        # shellcheck disable=SC2086
        run 2 prof-diff $options "$SHARED/old" "$SHARED/new"
    done
    run 2 prof-diff --span "$SHARED/old" "$SHARED/new"
    run 2 prof-diff --each "$SHARED/old" "$SHARED/new"
    for percent in x -1 nan 5x ''; do
        run 2 prof-diff --fail-above "$percent" "$SHARED/old" "$SHARED/new"
    done
}

run_cases "$@"
