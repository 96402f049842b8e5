#!/bin/sh
# prof-comm: the figures of each operator, as tables and as files.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/comm.sh"

# A mesh all-reduce. Plane 0 only copies on chip. Plane 1 has 10 + 30 + 2 = 42 us of wait and transit, and
# plane 2 has 60 + 20 + 5 = 85, so plane 2 stands for it: idle is 100 - 20 - 65 = 15.
mesh() {
    cat <<EOF
group 18446744073709551615 3 0
op hcom_allReduce__615_0_1 hcom_allReduce_
0 100 4 copy 2000000 ON_CHIP 0
0 195 5 reduce 4 ON_CHIP null
1 105 10 wait
1 120 30 reduce 600000 HCCS 1
1 150 2 wait
2 105 1 record
2 106 60 wait
2 170 20 copy 200000 PCIE 2
2 190 5 wait
EOF
}

# The same, and an all-gather of 50 us with a wait of 5, and 40 of transit.
two_operators() {
    mesh
    cat <<EOF
op hcom_allGather__615_1_1 hcom_allGather_
0 300 5 wait
0 310 40 copy 600000 HCCS_SW 1
EOF
}

# times_of <SCRIPT: elapse, transit, wait, synchronization and idle of the first operator.
times_of() {
    capture 0 | prof-comm | columns 5-9 | sed -n '1s/\.000//gp'
}

test_time_table_has_the_busiest_plane_and_a_total() {
    two_operators | capture 0 >stream
    run 0 prof-comm stream
    assert_empty stderr
    tr -d '\t' <stdout >table
    # 65 / 85, 60 / 80; 5 / 45; and in total 70 / 130, 65 / 125.
    assert_file table <<EOF
device,operator,group,start(us),elapse(us),transit(us),wait(us),synchronization(us),idle(us),wait_ratio,synchronization_ratio
0,hcom_allReduce__615_0_1,18446744073709551615,1700000000000100.000,100.000,20.000,65.000,60.000,15.000,0.7647,0.7500
0,hcom_allGather__615_1_1,18446744073709551615,1700000000000300.000,50.000,40.000,5.000,5.000,5.000,0.1111,0.1111
0,Total HCCL Operators,N/A,N/A,150.000,60.000,70.000,65.000,20.000,0.5385,0.5200
EOF
}

test_the_lowest_plane_wins_a_tie() {
    assert_equal "$(printf '%s\n' 'op a' '2 0 10 wait' '1 1 10 copy 1 HCCS 1' | times_of)" 11,10,0,0,1
}

test_an_on_chip_copy_is_no_transit_and_does_not_end_synchronization() {
    assert_equal "$(printf '%s\n' 'op a' '0 0 3 wait' '0 3 5 copy 9 ON_CHIP 0' '0 8 4 wait' | times_of)" 12,0,7,7,5
}

test_only_masters_count_for_time_but_all_tasks_for_bandwidth() {
    printf '%s\n' 'op a' '1 0 90 wait slave' '1 90 50 copy 1000 HCCS 1 slave' '0 10 6 wait' >script
    assert_equal "$(times_of <script)" 6,0,6,6,0
    assert_equal "$(capture 0 <script | prof-comm --table bandwidth | columns 4-6 | head -n 1)" HCCS,1000,50.000
}

test_an_ai_cpu_collective_is_timed_by_its_device_side_masters() {
    times_of >figures <<EOF
op a
0 0 1 record
0 1 99 wait
1 5 15 wait aicpu slave
1 20 30 wait aicpu
1 50 40 copy 1 HCCS 1 aicpu
EOF
    assert_equal "$(cat figures)" 100,40,30,30,30
}

test_an_rdma_transfer_lasts_until_its_barrier_and_owns_its_waits() {
    cat >script <<EOF
op hcom_allReduce__007_0_1
0 0 10 wait
0 10 1 payload 400000 ROCE 2
0 11 1 payload 200000 ROCE 2
0 12 1 notify
0 13 20 wait
0 33 1 notify
0 34 6 wait
0 40 7 wait
EOF
    assert_equal "$(times_of <script)" 47,30,17,10,0
    capture 0 <script | prof-comm --table bandwidth | columns 4- | head -n 1 >row
    assert_equal "$(cat row)" RDMA,600000,30.000,20.0000,1.0000,600000,1,30.000
}

test_a_send_has_no_barrier_and_its_type_decides() {
    printf '%s\n' '0 0 1 payload 8 ROCE 1' '0 1 1 notify' '0 2 8 wait' '0 10 5 wait' >tasks
    assert_equal "$({ echo 'op a hcom_send_' && cat tasks; } | times_of)" 15,10,5,0,0
    # In a collective the plane ends too soon: there is no transfer, and the waits are just waits.
    assert_equal "$({ echo 'op sender/a HcomAllReduce' && cat tasks; } | times_of)" 15,0,13,13,2
}

test_tasks_that_start_together_are_ordered_by_their_end() {
    assert_equal "$(printf '%s\n' 'op a' '0 0 9 wait' '0 0 2 copy 1 HCCS 1' | times_of)" 9,2,9,0,-2
}

test_early_tasks_are_left_out() {
    assert_equal "$(printf '%s\n' 'op a' '0 0 9 wait early' 'op b' '0 20 3 wait' | times_of)" 3,0,3,3,0
}

test_interleaved_operators_keep_their_own_tasks() {
    printf '%s\n' 'op a' '0 0 1 wait' '0 20 2 wait' 'op b' '0 5 4 wait' '0 10 8 wait' '0 10 0 wait' | capture 0 >stream
    prof-comm stream | columns 2,7 >waits
    assert_file waits <<EOF
b,12.000
a,3.000
Total HCCL Operators,15.000
EOF
    edit 'del(.last_task_ns)' <stream | prof-comm | columns 2,7 | sort >unannounced
    sort waits | assert_file unannounced
}

test_bandwidth_by_transport_with_large_packets_and_sizes() {
    capture 0 >stream <<EOF
op a
0 0 1000 copy 32000000 HCCS 1
1 0 2000 copy 32000000 HCCS_SW 2
2 0 1000 reduce 36000000 HCCS 3
3 0 10 copy 1000000 SIO 4
4 0 100 copy 1000000 RESERVED 5
5 0 2 copy 1000000 ON_CHIP 0
6 0 4000 copy 32000001 PCIE 6
EOF
    prof-comm --table bandwidth stream | grep '^0,a,' | cut -d , -f 4- >rows
    # SDMA is all but LOCAL: 134000001 bytes in 8110 us. Its sizes are only those on the link without a name.
    assert_file rows <<EOF
HCCS,100000000,4000.000,25.0000,0.3333,32000000,2,3000.000
HCCS,100000000,4000.000,25.0000,0.3333,36000000,1,1000.000
PCIE,32000001,4000.000,8.0000,1.0000,32000001,1,4000.000
SDMA,134000001,8110.000,16.5228,0.0000,1000000,1,100.000
SIO,1000000,10.000,100.0000,0.0000,1000000,1,10.000
LOCAL,1000000,2.000,500.0000,0.0000,1000000,1,2.000
EOF
    prof-comm -o out stream
    assert_jq out/communication_matrix.json '."a@7"."0-5"."Transport Type"' null
    assert_jq out/communication.json '[.[]."Communication Bandwidth Info" | .SDMA, .HCCS | ."Size Distribution"]' \
        '[{"1.0":[1,0.1]},{"32.0":[2,3],"36.0":[1,1]},{},{"32.0":[2,3],"36.0":[1,1]}]'
}

test_matrix_by_pair_of_ranks() {
    two_operators | capture 0 | prof-comm --table matrix | cut -d , -f 2,4- >rows
    assert_file rows <<EOF
operator,src_rank,dst_rank,transport,size(B),transit(us),bandwidth(GB/s)
hcom_allReduce__615_0_1,0,0,LOCAL,2000004,9.000,222.2227
hcom_allReduce__615_0_1,0,1,HCCS,600000,30.000,20.0000
hcom_allReduce__615_0_1,0,2,PCIE,200000,20.000,10.0000
hcom_allGather__615_1_1,0,1,HCCS,600000,40.000,15.0000
Total HCCL Operators,0,0,LOCAL,2000004,9.000,222.2227
Total HCCL Operators,0,1,HCCS,1200000,70.000,17.1429
Total HCCL Operators,0,2,PCIE,200000,20.000,10.0000
EOF
}

test_many_sizes_and_pairs_are_all_summed() {
    # Two operators, each with 700 sizes to 700 peers.
    awk 'BEGIN { for (op = 0; op < 2; op++) { print "op o" op
        for (i = 1; i <= 700; i++) print 0, op * 1000 + i, 1, "copy", i, "HCCS", i } }' | capture 0 | prof-comm -o out
    assert_jq out/communication.json '[.[]."Communication Bandwidth Info".HCCS."Size Distribution" |
        [length, ([.[]] | unique)]]' '[[700,[[1,0.001]]],[700,[[1,0.001]]],[700,[[2,0.002]]]]'
    assert_jq out/communication_matrix.json '."Total HCCL Operators" | [length, ."0-700"."Transit Size(MB)"]' \
        '[700,0.0014]'
    assert_contains out/communication.json '"4e-06": [1, 0.001]'
}

test_json_files() {
    two_operators | capture 0 | prof-comm -o out
    first='."hcom_allReduce__615_0_1@18446744073709551615"'
    assert_jq out/communication.json 'keys_unsorted | .[1:]' \
        '["hcom_allGather__615_1_1@18446744073709551615","Total HCCL Operators"]'
    assert_jq out/communication.json "$first"'."Communication Time Info"' \
        '{"Start Timestamp(us)":1700000000000100,"Elapse Time(ms)":0.1,"Transit Time(ms)":0.02,"Wait Time(ms)":0.065,"Synchronization Time(ms)":0.06,"Idle Time(ms)":0.015,"Wait Time Ratio":0.7647,"Synchronization Time Ratio":0.75}'
    assert_jq out/communication.json '."Total HCCL Operators"."Communication Time Info" | [.[]]' \
        '[0,0.15,0.06,0.07,0.065,0.02,0.5385,0.52]'
    assert_jq out/communication.json '."Total HCCL Operators"."Communication Bandwidth Info" | map_values([.[]])' \
        '{"RDMA":[0,0,0,0,{}],"HCCS":[1.2,0.07,17.1429,0,{"0.6":[2,0.07]}],"PCIE":[0.2,0.02,10,0,{"0.2":[1,0.02]}],"SDMA":[1.4,0.09,15.5556,0,{}],"SIO":[0,0,0,0,{}]}'
    assert_jq out/communication_matrix.json "$first"'."0-1"' \
        '{"Transport Type":"HCCS","Transit Size(MB)":0.6,"Transit Time(ms)":0.03,"Bandwidth(GB/s)":20}'
}

test_database() {
    mesh | capture 0 | prof-comm -o out
    sqlite3 out/communication_analyzer.db 'SELECT * FROM CommAnalyzerTime' 'SELECT * FROM CommAnalyzerBandwidth' \
        'SELECT *, typeof(src_rank) FROM CommAnalyzerMatrix' |
        sed 's/^hcom_allReduce__615_0_1|18446744073709551615|//' >rows
    assert_file rows <<EOF
1700000000000100|0.1|0.02|0.065|0.06|0.015
HCCS|0.6|0.03|20|0|0.6|1|0.03
PCIE|0.2|0.02|10|0|0.2|1|0.02
SDMA|0.8|0.05|16|0|0|0|0
0|0|LOCAL|2.000004|0.009|222.2227|text
0|1|HCCS|0.6|0.03|20|text
0|2|PCIE|0.2|0.02|10|text
EOF
}

# written OPTION...: the files and the tables that they give.
written() {
    rm -rf out
    prof-comm -o out "$@" stream
    { ls -A out && sqlite3 out/*.db 'SELECT name FROM sqlite_master ORDER BY name'; } | xargs
}

test_rule_and_type_choose_files_and_tables() {
    mesh | capture 0 >stream
    assert_equal "$(written --rule communication)" \
        'communication.json communication_analyzer.db CommAnalyzerBandwidth CommAnalyzerTime'
    assert_equal "$(written --rule communication_matrix)" \
        'communication_analyzer.db communication_matrix.json CommAnalyzerMatrix'
    assert_equal "$(written --type db --rule communication_matrix,communication)" \
        'communication_analyzer.db CommAnalyzerBandwidth CommAnalyzerMatrix CommAnalyzerTime'
}

test_devices_are_never_mixed() {
    printf '%s\n' 'device 2' 'group 7 2 0' 'op a' '0 0 1 wait' 'device 5' 'group 7 2 1' '0 0 8 wait' | capture 0 >stream
    assert_equal "$(prof-comm stream | grep Total | cut -d , -f 1,7 | xargs)" '2,1.000 5,8.000'
    prof-comm -o out stream
    assert_equal "$(echo out/*)" 'out/device_2 out/device_5'
    assert_jq out/device_5/communication.json '[.[]."Communication Time Info"."Wait Time(ms)"]' '[0.008,0.008]'

    mkdir linked elsewhere
    ln -s ../elsewhere linked/device_5
    run 1 prof-comm -o linked stream
    assert_contains stderr 'symbolic link'
    assert_equal "$(find linked elsewhere -type f)" ''
}

test_several_captures_come_in_the_order_of_their_ranks() {
    mesh | capture 4 >four
    printf '%s\n' 'group 7 1 0' 'op a' '0 0 1 wait' | capture 9 >nine
    prof-comm nine four >implied
    prof-comm --ranks four nine | assert_file implied
    assert_equal "$(prof-comm four | head -c 7) $(prof-comm --ranks four | head -c 5)" 'device, rank,'
    run 1 prof-comm -o refused four nine
    assert_contains stderr --ranks
    assert_equal "$(ls -A refused)" ''
    assert_equal "$(prof-comm --ranks four nine | cut -d , -f 1,8 | xargs)" \
        'rank,wait(us) 4,65.000 4,65.000 9,1.000 9,1.000'
    prof-comm --ranks -o out four nine
    assert_jq out/rank_9/communication.json keys_unsorted '["a@7","Total HCCL Operators"]'
    run 1 prof-comm --ranks -o twice four four
    assert_contains stderr 'same rank'
}

test_a_capture_without_details_says_so_and_writes_nothing() {
    printf '%s\n' 'op a' '0 0 1 unknown' | capture 0 >level0
    echo 'kernel 0 1' | capture 0 >none
    for stream in level0 none; do
        run 0 prof-comm -o out $stream
        assert_contains stderr 'no communication details'
        assert_contains stderr Level1
        refute test -e out
    done
}

test_a_truncated_stream_publishes_nothing() {
    two_operators | capture 0 >stream
    prof-comm -o out stream
    cp -R out before
    head -c $(($(wc -c <stream) - 1)) stream >short
    run 1 prof-comm -o out short
    assert diff -r before out
}

test_names_stay_text() {
    mesh | capture 0 | edit 'if .op_name then .op_name = "=a,\"b\"\n\u001b" else . end' >stream
    prof-comm -o out stream
    assert_jq out/communication_matrix.json 'keys_unsorted[0]' '"=a,\"b\"\n\u001b@18446744073709551615"'
    run 0 prof-comm stream
    assert_contains stdout "0,\"'=a,\"\"b\"\""
    run 0 prof-comm --format table stream
    assert_lacks stdout "$(printf '\033')"
}

test_absurd_values_do_not_overflow() {
    two_operators | capture 0 |
        edit 'if .type == "comm_task" then .bytes = "18446744073709551615" | .duration_ns = "4611686018427387903"
            else . end' >stream
    prof-comm -o out stream
    assert_jq out/communication.json '[.. | objects | ."Transit Size(MB)", ."Wait Time(ms)" | numbers] | min' 0
    for table in time bandwidth matrix ranks links; do
        run 0 prof-comm --table $table --format table stream
    done
}

test_wrong_usage() {
    for arguments in '--table x' '--rule communication' '-o d --rule communication,' '-o d --type csv' \
        '-o d --table time' '--digest --format csv'; do
        # shellcheck disable=SC2086 # several words
        run 2 prof-comm $arguments
    done
}

test_moves_to_a_peer_over_ub_are_packets() {
    printf '%s\n' 'group 7 2 0' 'op a' '0 0 100 copy 1000000 UB 1' '0 100 5 copy 64 ON_CHIP 0' | capture 0 >sdma
    for name in Ub_Write_Or_Read Ub_Inline_Write Ub_Reduce_Inline Write_With_Notify Reuce_With_Notify Memcpy Reduce_Inline; do
        edit "if .op then .name = \"$name\" | .transport = if .remote_rank == 1 then \"UB\" else \"LOCAL\" end
            else . end" <sdma >stream
        assert_equal "$(prof-comm --table matrix stream | grep ,a, | cut -d , -f 4-)" 0,1,UB,1000000,100.000,10.0000
    done
    assert_equal "$(prof-comm --table bandwidth stream | grep ,a, | cut -d , -f 4-7)" UB,1000000,100.000,10.0000
    assert_equal "$(prof-comm stream | grep ,a, | cut -d , -f 5,6)" 105.000,100.000
    assert_equal "$(prof-comm --digest stream | prof-comm --table links | columns 1-3,6)" 0,1,UB,10.0000
    prof-comm -o out stream
    assert_jq out/communication.json '."a@7"."Communication Bandwidth Info" | map_values(."Transit Size(MB)")' \
        '{"RDMA":0,"HCCS":0,"PCIE":0,"SDMA":0,"SIO":0,"UB":1}'
    edit 'if .op then .name = "Notify_Record" else . end' <stream | prof-comm -o out
    assert_jq out/communication.json '."a@7"."Communication Bandwidth Info" | has("UB")' false
}

run_cases "$@"
