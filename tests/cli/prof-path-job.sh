#!/bin/sh
# prof-path across ranks. The hosts' wall clocks are tens of milliseconds apart in all of these jobs.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/path.sh"

replicas() {
    replica 0 1000 2000 >rank0
    replica 1 2000 2000 >rank1
    replica 2 1500 2000 >rank2
}

test_the_path_goes_through_the_last_to_arrive() {
    replicas
    assert_equal "$(rows prof-path --by kind rank0 rank1 rank2)" 'computing,4000.000,95.238 transfer,200.000,4.762'
    assert_empty stderr
    run 0 prof-path --by rank,name rank2 rank0 rank1
    assert_contains stdout '1,k,4000.000,'
    assert_contains stdout ',hcom_allReduce__001,'
}

test_the_second_slowest_takes_over() {
    replicas
    assert_equal "$(rows prof-path --scale '0.5:rank = 1 and computing' rank?)" 4200.000,3200.000,-23.810
    assert_equal "$(rows prof-path --scale '0.5:rank = 0 and computing' rank?)" 4200.000,4200.000,0.000
}

test_a_transfer_is_stretched_for_all_members_and_its_wait_is_not() {
    replicas
    assert_equal "$(rows prof-path --scale "3:type = 'comm_op' and rank = 0" rank?)" 4200.000,4600.000,9.524
}

test_a_pipeline_is_predicted_as_it_runs_with_the_change() {
    for calls in 'send receive' 'batchSendRecv batchSendRecv'; do
        # shellcheck disable=SC2086 # two words
        pipeline 3000 $calls
        assert_equal "$(prof-path --by name stage? | grep '^[abc],' | cut -d , -f 1,2 | xargs)" \
            'b,6000.000 a,1000.000 c,1000.000'
        assert_equal "$(rows prof-path --scale '0.5:rank = 1 and computing' stage?)" 8500.000,5500.000,-35.294
        assert_empty stderr
        # shellcheck disable=SC2086
        pipeline 1500 $calls
        assert_equal "$(rows prof-path --scale '2:rank = 1 and computing' stage?)" 5500.000,8500.000,54.545
    done
}

# Rank 1 serves rank 0 and then rank 2 in one call.
test_one_batch_meets_each_of_its_peers() {
    echo 'group(1; 3; 0), kernel("a"; 1; 0; 1000), call(1; "batchSendRecv"; 0; 1000; 1100; [[1, 1000, 1100]])' | rank 0 >rank0
    rank 1 5000 >rank1 <<EOF
group(1; 3; 1), call(1; "batchSendRecv"; 0; 0; 3100; [[0, 0, 1100], [2, 1100, 3100]]), kernel("b"; 1; 3100; 4000)
EOF
    echo 'group(1; 3; 2), kernel("c"; 1; 0; 3000), call(1; "batchSendRecv"; 0; 3000; 3100; [[1, 3000, 3100]])' | rank 2 9000 >rank2
    assert_equal "$(rows prof-path --by rank rank?)" '2,3000.000,75.000 1,1000.000,25.000'
    # Rank 2 would then wait until rank 1 has served rank 0, at 1100.
    assert_equal "$(rows prof-path --scale "0:name = 'c'" rank?)" 4000.000,2100.000,-47.500
}

test_a_missing_rank_is_named_and_not_replaced() {
    replicas
    assert_equal "$(rows prof-path --by rank,kind rank0 rank2 | cut -d ' ' -f 1)" '1,missing'
    assert_contains stdout '1,missing rank,4000.000,'
    assert_lacks stdout computing
    assert_contains stderr 'rank 1 is missing'
    assert_equal "$(rows prof-path --by rank,kind rank2)" \
        '2,computing,3000.000,71.429 N/A,missing rank,1000.000,23.810 2,transfer,200.000,4.762'
}

# Each receive waits for the 100 us that its data is on the wire, also the one from the missing rank.
test_the_time_on_the_wire_is_no_wait_for_a_missing_rank() {
    rank 1 >rank1 <<EOF
group(1; 3; 1), kernel("k"; 1; 0; 1000), call(1; "receive"; 0; 1000; 1100; [[0, 1000, 1100]])
call(1; "send"; 1; 1100; 1200; [[2, 1100, 1100]])
EOF
    echo 'group(1; 3; 2), call(1; "receive"; 0; 0; 1200; [[1, 0, 1200]])' | rank 2 >rank2
    assert_equal "$(rows prof-path rank1 rank2)" 'computing,1000.000,83.333 transfer,200.000,16.667'
}

test_two_stages_without_peers_or_collectives_need_no_wall_clocks() {
    rank 0 >rank0 <<EOF
group(1; null; null), kernel("a"; 1; 0; 1000), bare(1; "send"; 0; 1000; 1100)
kernel("a"; 1; 1100; 2100), bare(1; "send"; 1; 2100; 2200)
EOF
    rank 1 30000 >rank1 <<EOF
group(1; null; null), bare(1; "receive"; 0; 0; 1100), kernel("b"; 1; 1100; 1200)
bare(1; "receive"; 1; 1200; 2200), kernel("b"; 1; 2200; 2300)
EOF
    assert_equal "$(rows prof-path --by name rank? | cut -d ' ' -f 1)" a,2000.000,86.957
    assert_lacks stderr 'no partner'
}

test_without_tasks_a_wait_for_a_missing_rank_is_not_called_a_transfer() {
    echo 'group(1; null; null), kernel("a"; 1; 0; 100), bare(1; "allReduce"; 0; 100; 1000)' |
        rank 0 0 'lacks_other_tasks: true' >stream
    assert_equal "$(rows prof-path stream)" 'transfer or wait,900.000,90.000 computing,100.000,10.000'
    assert_contains stderr 'cannot be told from their transfers'
}

test_captures_that_never_meet_are_separate_runs() {
    echo 'kernel("a"; 1; 0; 100)' | rank 0 >rank0
    echo 'kernel("b"; 1; 0; 300)' | rank 1 900000 >rank1
    assert_equal "$(rows prof-path --by name rank?)" b,300.000,100.000
    assert_contains stderr '1 of the 2 captures never meet PROF_1'
}

test_calls_that_wait_for_each_other_end_and_are_reported() {
    echo 'group(1; 2; 0), group(2; 2; 0), call(1; "allReduce"; 0; 0; 500; []), call(2; "allReduce"; 0; 500; 600; [])' |
        rank 0 >rank0
    echo 'group(1; 2; 1), group(2; 2; 1), call(2; "allReduce"; 0; 0; 500; []), call(1; "allReduce"; 0; 500; 600; [])' |
        rank 1 >rank1
    assert_equal "$(rows prof-path --scale 1:1 rank? | cut -d , -f 3)" 0.000
    assert_contains stderr 'matched wrongly'
}

test_digests_give_the_same_path_and_predictions() {
    prof-generate --ranks 4 --kernels 300 job
    prof-comm --digest job | prof-comm --digest >digest
    for options in --by=rank,kind --by=step,name --host-scale=0 '--scale=0.8:rank=2'; do
        prof-path "$options" job >direct
        prof-path "$options" digest | assert_file direct
    done
    assert_equal "$(prof-path --by rank digest | sed -n '2s/,.*//p')" 2
}

test_the_stream_keeps_a_collective_whole() {
    replicas
    prof-path --stream rank? | prof-dump >lines
    assert_jq lines 'map(select(.computing).duration_ns)' '[2000000,2000000]' -s
    # shellcheck disable=SC2016 # jq's variable
    assert_jq lines '(map(select(.type == "comm_op")) | length) as $ops |
        [$ops > 1, (map(select(.type == "comm_task")) | length) == 2 * $ops]' '[true,true]' -s
}

run_cases "$@"
