#!/bin/sh
# prof-comm: following waits to their source, and the verdict.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/path.sh"

# verdicts STREAM...: the rank, the caused wait and the verdict of each row.
verdicts() {
    run 0 prof-comm --table ranks "$@"
    sed 1d stdout | cut -d , -f 1,3,11 | xargs
}

# Stage 1 keeps stage 0 waiting for 2100 us, and stage 2 for 3100 + 2100. Stage 2 also waits the 1000 us that stage 1
# waits for stage 0. It is last at the all-reduce, but only because it was kept waiting, so that is not charged to it.
test_the_slow_stage_is_blamed_and_not_the_one_that_drains_the_pipeline() {
    for calls in 'send receive' 'batchSendRecv batchSendRecv'; do
        # shellcheck disable=SC2086 # two words
        pipeline 3000 $calls
        assert_equal "$(verdicts stage?)" '1,11400.000,yes 0,2000.000,no 2,0.000,no'
        assert_empty stderr
    done
    run 0 prof-comm --straggler stage?
    assert_file stdout <<EOF
slow rank: 1, last to arrive at 3 of 5 collectives, for which the others waited 11.400 ms
worst wait: 4.100 ms, at hcom_allReduce__001_2_1 of group g1
EOF
}

# Ranks 4 and 3 are each last once, by 2000 and 1000 us.
test_of_several_stragglers_the_one_with_most_excess_comes_first() {
    for times in '0 100 2300' '1 100 2300' '2 100 2300' '3 100 3300' '4 2100 2300'; do
        # shellcheck disable=SC2086 # three words
        set -- $times
        rank "$1" <<EOF
group(1; 5; $1), kernel("k"; 1; 0; $2), call(1; "allReduce"; 0; $2; 2200; [])
kernel("k"; 1; 2200; $3), call(1; "allReduce"; 1; $3; 3400; [])
EOF
    done >job
    assert_equal "$(verdicts job)" '4,8000.000,yes 3,4000.000,yes 0,0.000,no 1,0.000,no 2,0.000,no'
    run 0 prof-comm --straggler job
    assert_contains stdout 'further slow ranks: 3'
}

test_the_worst_wait_has_its_step() {
    echo 'group(1; 2; 0), call(1; "allGather"; 0; 0; 900; []) | step(12)' | rank 0 >rank0
    echo 'group(1; 2; 1), kernel("k"; 1; 0; 800), call(1; "allGather"; 0; 800; 900; [])' | rank 1 >rank1
    run 0 prof-comm --straggler rank?
    assert_contains stdout 'worst wait: 0.800 ms, in step 12, at hcom_allGather__001_0_1 of group g1'
}

test_a_balanced_job_has_no_straggler() {
    { replica 0 20000 20050 && replica 1 20050 20050 && replica 2 20020 20050; } >job
    assert_equal "$(verdicts job)" '1,160.000,no 2,0.000,no 0,0.000,no'
    run 0 prof-comm --straggler job
    assert_contains stdout 'slow rank: none;'
}

# The middle stage transfers twice as much as the others, which is no time of its own.
test_the_inner_stage_of_a_balanced_pipeline_is_no_straggler() {
    pipeline 1000 batchSendRecv batchSendRecv
    assert_equal "$(prof-comm --table ranks stage? | sed 1d | cut -d , -f 11,13 | uniq)" no,0.000
}

test_the_ranks_of_a_slow_link_are_no_stragglers() {
    for times in '0 1 0 200' '1 1 1 200' '2 2 0 2000' '3 2 1 2000'; do
        # shellcheck disable=SC2086 # four words
        set -- $times
        rank "$1" <<EOF
group($2; 2; $3), group(3; 4; $1), kernel("k"; 1; 0; 100), call($2; "allReduce"; 0; 100; $4; [])
call(3; "allReduce"; 0; $4; 2100; [])
EOF
    done >job
    assert_equal "$(prof-comm --table ranks job | sed 1d | cut -d , -f 11,13 | uniq)" no,0.000
}

test_ranks_that_take_turns_at_being_late_are_no_balanced_job() {
    for times in '0 900 1100' '1 100 1900'; do
        # shellcheck disable=SC2086 # three words
        set -- $times
        rank "$1" <<EOF
group(1; 2; $1), kernel("k"; 1; 0; $2), call(1; "allReduce"; 0; $2; 1000; [])
kernel("k"; 1; 1000; $3), call(1; "allReduce"; 1; $3; 2000; [])
EOF
    done >job
    run 0 prof-comm --straggler job
    assert_contains stdout 'slow rank: none;'
    assert_contains stdout 'doubt: the ranks wait for each other for 40% of their time, so they take turns'
}

# Rank 0 makes up its long wait in the first call. So its delay in the second is its own, and none that it passes on.
test_two_ranks_are_level_after_a_meeting_in_either_direction() {
    for calls in 'send receive' 'batchSendRecv batchSendRecv'; do
        # shellcheck disable=SC2086 # two words
        set -- $calls
        rank 0 >rank0 <<EOF
group(1; 2; 0), call(1; "$2"; 0; 0; 3100; [[1, 0, 3000]]), kernel("k"; 1; 3100; 3200)
call(1; "$1"; 1; 3200; 3300; [[1, 3200, 3200]])
EOF
        rank 1 >rank1 <<EOF
group(1; 2; 1), kernel("k"; 1; 0; 3000), call(1; "$1"; 0; 3000; 3100; [[0, 3000, 3000]])
call(1; "$2"; 1; 3100; 3300; [[0, 3100, 3200]])
EOF
        assert_equal "$(verdicts rank?)" '1,3000.000,yes 0,100.000,no'
    done
}

test_a_rank_that_only_began_later_is_no_straggler() {
    echo 'group(1; 2; 0), kernel("k"; 1; 0; 100), call(1; "allReduce"; 0; 100; 900; [])' | rank 0 >rank0
    echo 'group(1; 2; 1), kernel("k"; 1; 700; 800), call(1; "allReduce"; 0; 800; 900; [])' | rank 1 >rank1
    assert_equal "$(verdicts rank?)" '1,700.000,no 0,0.000,no'
}

test_a_wait_behind_computing_is_not_idle() {
    echo 'group(1; 2; 0), call(1; "allReduce"; 0; 0; 900; []), kernel("k"; 2; 0; 790)' | rank 0 >rank0
    echo 'group(1; 2; 1), kernel("k"; 2; 0; 800), call(1; "allReduce"; 0; 800; 900; [])' | rank 1 >rank1
    assert_equal "$(rows prof-comm --table ranks rank? | cut -d , -f 1,3,11-13)" 1,800.000,no,10.000,10.000
    prof-generate --ranks 4 job
    idle=$(prof-comm --table ranks job | awk -F , 'NR == 2 { printf "%.3f", $12 / 1000 }')
    run 0 prof-comm --straggler job
    assert_contains stdout "idle: $idle ms of that"
}

test_a_missing_rank_is_named_and_no_other_is_blamed() {
    { replica 0 1000 2000 && replica 2 1500 2000; } >job
    assert_equal "$(verdicts job)" '1,3000.000,N/A 2,0.000,N/A 0,0.000,N/A'
    run 0 prof-comm --straggler job
    assert_contains stdout 'waited 3.000 ms for rank 1, which is missing'
    { replica 0 1000 2000 && replica 1 2000 2000; } >job
    assert_equal "$(verdicts job)" '1,2000.000,yes 0,0.000,no'
    assert_contains stdout 'rank 2 is missing'
}

test_a_collective_without_wait_tasks_does_not_clear_a_missing_rank() {
    { replica 0 1000 2000 && replica 2 1200 2000; } | prof-dump | jq -c 'select(.name != "Notify_Wait")' | prof-pack >job
    assert_equal "$(verdicts job)" '2,400.000,N/A 0,0.000,N/A'
    run 0 prof-path job
    assert_contains stdout 'transfer or wait,'
}

test_a_rank_that_only_receives_is_not_missing() {
    echo 'group(1; 2; 0), kernel("k"; 1; 0; 50), call(1; "send"; 0; 50; 90; [])' | rank 0 >rank0
    echo 'group(1; 2; 1), call(1; "receive"; 0; 0; 90; [])' | rank 1 >rank1
    assert_equal "$(verdicts rank? | cut -d ' ' -f 1)" 0,50.000,yes
    assert_empty stderr
}

# Rank 1 leaves the broadcast long before rank 2 comes, and its short call does not make it the last.
test_a_member_that_leaves_a_broadcast_early_was_not_waited_for() {
    for call in '0 0 5100' '1 0 90' '2 5000 5100'; do
        # shellcheck disable=SC2086 # three words
        set -- $call
        echo "group(1; 3; $1), kernel(\"k\"; 1; -10; $2), call(1; \"broadcast\"; 0; $2; $3; [])
            call(1; \"allReduce\"; 1; 6000; 6100; [])" |
            rank "$1" $(($1 * 30000))
    done >job
    assert_equal "$(verdicts job | cut -d ' ' -f 1)" 2,5000.000,yes
}

test_calls_without_peers_are_paired_by_their_ends() {
    pipeline 3000 batchSendRecv batchSendRecv
    cat stage? | prof-dump | jq -c 'del(.remote_rank)' | prof-pack >job
    assert_equal "$(verdicts job)" '1,11400.000,yes 0,2000.000,no 2,0.000,no'
    echo 'group(1; 3; 0), call(1; "batchSendRecv"; 0; 0; 100; [])' | rank 0 >rank0
    echo 'group(1; 3; 1), call(1; "batchSendRecv"; 0; 0; 5000; [])' | rank 1 >rank1
    echo 'group(1; 3; 2), call(1; "batchSendRecv"; 0; 0; 9000; [])' | rank 2 >rank2
    assert_equal "$(verdicts rank?)" '0,0.000,N/A 1,0.000,N/A 2,0.000,N/A'
    assert_contains stderr '3 of the sends and receives found no partner'
}

test_a_digest_of_version_1_1_gives_its_waits_but_no_verdict() {
    { replica 0 1000 2000 2 && replica 1 2000 2000 2; } | prof-comm --digest | prof-dump |
        jq -c 'select(.type != "task" and .type != "comm_op") |
            if .values then .values |= del(.start, .end, .op, .own_number, ."hidden(ns)", .step) else . end' |
        prof-pack >old
    assert_equal "$(verdicts old)" '1,2000.000,N/A 0,0.000,N/A'
    assert_contains stderr 'make it again'
    run 0 prof-path old
    assert_contains stderr 'no path'
}

test_a_peer_that_the_tasks_name_is_missing_even_if_the_size_is_unknown() {
    replica 0 1000 2000 null | prof-dump | jq -c 'if .type == "group" then .least_size = 4 else . end' | prof-pack >job
    run 0 prof-comm --table ranks job
    assert_contains stderr 'ranks 1-3 are missing'
}

test_a_table_for_people_names_the_group() {
    replica 0 1000 2000 >stream
    assert_equal "$(prof-comm --format markdown stream | grep -c '| g1 ') $(prof-comm stream | grep -c g1)" '2 0'
}

run_cases "$@"
