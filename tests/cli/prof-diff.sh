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
Op Name,Status,Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count
Fresh,new,27.000,N/A,0.000,27.000,0,1
Gone,vanished,-20.000,-100.00,20.000,0.000,1,0
Mul,slower,5.000,50.00,10.000,15.000,1,1
Add,faster,-2.000,-4.00,50.000,48.000,2,1
Same,same,0.000,0.00,20.000,20.000,1,1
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

test_wrong_usage() {
    run 2 prof-diff "$SHARED/old"
    run 2 prof-diff - -
    run 2 prof-diff --each "$SHARED/old" "$SHARED/new"
    for percent in x -1 nan 5x ''; do
        run 2 prof-diff --fail-above "$percent" "$SHARED/old" "$SHARED/new"
    done
}

run_cases "$@"
