#!/bin/sh
# prof-comm --by step: the totals of PyTorch's steps, and torch_npu's files.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/comm.sh"

# with_steps LEVEL STEPS <STREAM: a step is [ID, START, END] in microseconds, and begins 5 earlier on the host.
with_steps() {
    edit "if .type == \"capture\" then ., {type: \"framework\", level: \"$1\", has_capture: true, first_operator_ns: 1000},
        ($2[] | {type: \"profiler_step\", id: \"\(.[0])\", number: .[0], start_ns: (.[1] * 1000 - 5000),
            device_start_ns: (.[1] * 1000), device_end_ns: (.[2] * 1000),
            task_start_ns: (.[1] * 1000), task_end_ns: (.[2] * 1000)})
        else . end"
}

# Step 1 has a send, and four allReduces at 20, 40, 10 and 20 GB/s. Step 2 has nothing. One operator is in no step.
operators() {
    capture 0 <<EOF
group 7 2 0
op hcom_allReduce__007_0_1
0 10 2 wait
0 12 1 copy 20000 HCCS 1
op HCOM_Send__007_1_1
0 20 1 copy 5000 RESERVED 1
op hcom_allReduce__007_2_1
0 30 1 copy 40000 HCCS 1
op hcom_allReduce__007_3_1
0 40 2 copy 20000 HCCS 1
op hcom_allReduce__007_4_1
0 100 2 copy 40000 HCCS 1
op hcom_broadcast__007_5_1
0 150 1 copy 1000 HCCS 1
op hcom_reduceScatter__007_6_1
0 300 1 copy 1000 HCCS 1
0 301 1 copy 3000 ON_CHIP 0
op odd__007_7_1
0 310 1 copy 1000 PCIE 1
EOF
}

set_up() {
    operators | with_steps Level1 '[[1, 10, 100], [2, 200, 250], [3, 300, 400]]' >stream
    prof-comm --by step -o out stream
}

test_operators_go_to_the_step_and_class_that_they_start_in() {
    assert_equal "$(cd "$SHARED/out" && echo *)" 'analysis.db communication.json communication_matrix.json'
    jq -c 'to_entries[] | [.key, (.value | map_values(keys_unsorted | map(sub("@7"; ""))))]' \
        "$SHARED/out/communication.json" >steps
    assert_file steps <<'EOF'
["step1",{"p2p":["HCOM_Send__007_1_1","Total Op Info"],"collective":["hcom_allReduce__007_0_1","hcom_allReduce__007_2_1","hcom_allReduce__007_3_1","hcom_allReduce__007_4_1","Total Op Info"]}]
["step2",{"p2p":[],"collective":[]}]
["step3",{"p2p":[],"collective":["hcom_reduceScatter__007_6_1","odd__007_7_1","Total Op Info"]}]
EOF
    prof-comm -o plain "$SHARED/stream"
    assert_jq "$SHARED/out/communication.json" '.step1.collective."hcom_allReduce__007_0_1@7"' \
        "$(jq -c '."hcom_allReduce__007_0_1@7"' plain/communication.json)"
}

test_a_class_has_a_total_without_bandwidths() {
    file=$SHARED/out/communication.json
    assert_jq "$file" '.step1.collective."Total Op Info" | [."Communication Time Info"[]]' '[0.008,0.006,0.002,0.002,0,0.25,0.25]'
    assert_jq "$file" '.step1.collective."Total Op Info"."Communication Bandwidth Info".HCCS' \
        '{"Transit Size(MB)":0.12,"Transit Time(ms)":0.006,"Size Distribution":{"0.02":[2,0.003],"0.04":[2,0.003]}}'
    assert_jq "$file" '.step1.p2p."Total Op Info"."Communication Bandwidth Info".SDMA."Size Distribution"' '{"0.005":[1,0.001]}'
}

test_the_matrix_picks_runs_by_their_bandwidth() {
    file=$SHARED/out/communication_matrix.json
    assert_jq "$file" keys '["step1","step3"]'
    jq -c '.step1.collective | to_entries[] | [.key, .value."0-1"[]]' "$file" >picks
    assert_file picks <<'EOF'
["allreduce-top1@7","HCCS",0.04,0.001,40,"hcom_allReduce__007_2_1"]
["allreduce-middle@7","HCCS",0.04,0.002,20,"hcom_allReduce__007_4_1"]
["allreduce-bottom1@7","HCCS",0.02,0.002,10,"hcom_allReduce__007_3_1"]
["allreduce-total@7","HCCS",0.12,0.006,20]
["allreduce-bottom2@7","HCCS",0.04,0.002,20,"hcom_allReduce__007_4_1"]
["allreduce-bottom3@7","HCCS",0.02,0.001,20,"hcom_allReduce__007_0_1"]
EOF
    assert_jq "$file" '.step1.p2p | keys' '["send-bottom1@7","send-middle@7","send-top1@7","send-total@7"]'
    assert_jq "$file" '.step3.collective | with_entries(select(.key | test("total"))) | map_values(keys)' \
        '{"reduce-total@7":["0-0","0-1"],"odd-total@7":["0-1"]}'
}

test_the_database_has_the_same_steps() {
    sqlite3 "$SHARED/out/analysis.db" >rows <<'EOF'
SELECT step, type, count(*), sum(transit_time) FROM CommAnalyzerTime GROUP BY 1, 2;
SELECT transport_type, package_size, count, step, type FROM CommAnalyzerBandwidth WHERE type = 'p2p';
SELECT * FROM CommAnalyzerMatrix WHERE hccl_op_name IN ('allreduce-top1', 'allreduce-total');
EOF
    assert_file rows <<'EOF'
step1|collective|4|0.006
step1|p2p|1|0.001
step3|collective|2|0.002
SDMA|0.005|1|step1|p2p
allreduce-top1|7|0|1|HCCS|0.04|0.001|40|step1|collective|hcom_allReduce__007_2_1
allreduce-total|7|0|1|HCCS|0.12|0.006|20|step1|collective|
EOF
}

test_without_steps_or_with_one_everything_is_kept() {
    count='map_values([.[] | keys[] | select(contains("@"))] | length)'
    operators | prof-comm --by step -o none
    assert_jq none/communication.json "$count" '{"step":8}'
    assert_equal "$(sqlite3 none/analysis.db 'SELECT step, count(*) FROM CommAnalyzerTime')" 'step|8'
    operators | with_steps Level1 '[[4, 300, 400]]' | prof-comm --by step -o one
    assert_jq one/communication.json "$count" '{"step4":8}'
    assert_equal "$(sqlite3 one/analysis.db 'SELECT step, count(*) FROM CommAnalyzerTime')" 'step4|2'
    operators | with_steps Level1 '[[4, 500, 600], [5, 700, 800]]' | prof-comm --by step -o empty
    assert_equal "$(cd empty && echo *)" 'analysis.db communication.json'
}

work() {
    prof-pack <<'EOF'
{"type":"capture","origin_ns":"1700000000000000000","start_ns":0}
{"type":"task","start_ns":10000,"duration_ns":10000,"device":0,"is_operator":true}
{"type":"task","start_ns":12000,"duration_ns":2000,"device":0,"is_operator":true}
{"type":"comm_op","start_ns":15000,"duration_ns":15000,"device":0,"name":"hcom_allReduce_"}
{"type":"task","start_ns":32000,"duration_ns":1000,"device":0}
{"type":"comm_op","start_ns":40000,"duration_ns":4000,"device":0,"name":"hcom_receive_"}
{"type":"comm_op","start_ns":100000,"duration_ns":1500,"device":0,"name":"hcom_allReduce_"}
{"type":"end"}
EOF
}

test_the_times_of_each_step() {
    work | with_steps Level0 '[[1, 8, 100], [2, 100, 200], [3, 200, 300]]' >stream
    run 0 prof-comm --by step -o out stream
    assert_empty stderr
    assert_equal "$(ls out)" analysis.db
    sqlite3 out/analysis.db 'SELECT * FROM StepTraceTime' >rows
    assert_file rows <<'EOF'
0|1|10|14|5|19|10|30|4|10|7
0|2|0|1.5|0|1.5|0|1.5|0|1.5|5
0|3|0|0|0|0|0|0|0|0|0
EOF
    work | with_steps Level0 '[]' | prof-comm --by step -o out
    assert_equal "$(sqlite3 out/analysis.db 'SELECT step IS NULL, free, preparing FROM StepTraceTime')" '1|66|9'
}

# Two kernels and the allReduce start in step 1, and all but the first kernel in step 3 too. Step 2 lies between
# them in the list, and holds none. The receive starts just as step 1 ends.
test_work_that_starts_in_two_steps_counts_for_both() {
    work | with_steps Level0 '[[1, 8, 40], [2, 9, 10], [3, 12, 200]]' | prof-comm --by step -o out
    sqlite3 out/analysis.db 'SELECT step, computing, communication, bubble FROM StepTraceTime' >rows
    assert_file rows <<'EOF'
1|10|15|0
2|0|0|0
3|2|20.5|4
EOF
}

test_nothing_is_written_where_torch_npu_analyzes_nothing() {
    work | with_steps Level_none '[]' >none
    work | with_steps Level1 '[]' | edit 'del(.has_capture)' >cpu
    for stream in none cpu; do
        run 0 prof-comm --by step -o out $stream
        assert_empty stderr
        refute test -e out
    done
}

test_type_db_and_several_devices() {
    printf '%s\n' 'device 6' 'group 7 2 0' 'op a' '0 0 8 wait' 'device 4' 'group 7 2 1' 'op a' '0 9 2 wait' | capture 0 >stream
    prof-comm --by step --type db -o out stream
    assert_equal "$(find out -type f | sort | xargs)" 'out/analysis.db out/device_4/analysis.db out/device_6/analysis.db'
    assert_equal "$(sqlite3 out/device_6/analysis.db 'SELECT wait_time FROM CommAnalyzerTime')" 0.008
    prof-comm --by step -o out stream
    assert_jq out/device_4/communication.json '.step.collective."a@7"."Communication Time Info"."Wait Time(ms)"' 0.002
}

test_the_tables_sum_each_step() {
    run 0 prof-comm --by step "$SHARED/stream"
    cut -d , -f 1-3,5-7 stdout >rows
    assert_file rows <<'EOF'
device,step,class,elapse(us),transit(us),wait(us)
0,1,p2p,1.000,1.000,0.000
0,1,collective,8.000,6.000,2.000
0,3,collective,3.000,2.000,0.000
EOF
    assert_equal "$(prof-comm --by step --table matrix "$SHARED/stream" | grep 1,collective)" \
        0,1,collective,0,1,HCCS,120000,6.000,20.0000
    run 2 prof-comm --by step --table ranks "$SHARED/stream"
    run 2 prof-comm --by rank "$SHARED/stream"
    assert_contains stderr 'expected step'
}

test_an_operator_with_very_many_links_keeps_them_all() {
    awk 'BEGIN { print "group 1 2000 0"; print "op hcom_alltoall_"
        for (i = 1; i < 2000; i++) print 0, i, 1, "copy", 1000 + i, "HCCS", i }' | capture 0 | prof-comm --by step -o out
    assert_jq out/communication_matrix.json '.step.collective | map(length)' '[1999,1999,1999,1999]'
    assert_jq out/communication.json '[.step.collective[]."Communication Bandwidth Info".HCCS."Size Distribution" | length]' '[1999,1999]'
}

run_cases "$@"
