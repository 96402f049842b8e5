#!/bin/sh
# The vendor's intermediate databases, which prof-db --sqlite writes.
. "$(dirname "$0")/../lib/harness.sh"
. "$(dirname "$0")/../lib/db.sh"

CALLS=out/host/sqlite/api_event.db
TASKS=out/device_2/sqlite/ascend_task.db
SUMMARY=out/device_2/sqlite/ai_core_op_summary.db

# clocked_stream [MEMBERS]: at the capture's start a counter of 50 MHz reads 1000, and the monotonic clock, by the
# device's files, 5000.
clocked_stream() {
    stream "stamp: \"1000\", stamp_ns: \"1700000000000000000\", stamp_hz: 50000000, ${1:-}" \
        'boot_ns: "1699999999999995000"'
}

# columns FILE TABLE
columns() {
    sqlite3 "$1" "SELECT group_concat(name || ' ' || type, ', ') FROM pragma_table_info('$2')"
}

test_calls_have_their_stamps_even_before_the_window() {
    clocked_stream <<'EOF' | prof-db --sqlite out out.db
{"type":"api","start_ns":-3000000040,"duration_ns":20,"early":true,"level":20000,"thread":7,"connection":1,
 "mode":"ACL_RTS","id":"aclrtMalloc"}
{"type":"api","start_ns":40,"duration_ns":2000000000,"level":10000,"thread":8,"connection":2,"mode":"launch","item":"it's"}
EOF
    assert_rows 'SELECT * FROM ApiData' $CALLS <<'EOF'
ACL_RTS|aclrtMalloc|acl|7|0|-149999002|-149999001|1
launch|0|node|8|it's|1002|100001002|2
EOF
    assert_equal "$(columns $CALLS ApiData)" "struct_type TEXT, id TEXT, level TEXT, thread_id INTEGER, \
item_id TEXT, start INTEGER, end INTEGER, connection_id INTEGER"
    echo 2 | assert_rows 'SELECT connectionId FROM CANN_API'
    assert_equal "$(find out -type f)" $CALLS
}

test_annotations() {
    clocked_stream <<'EOF' | prof-db --sqlite-only out
{"type":"mark","start_ns":20,"message":"old","is_stamp":true,"category":3,"pid":100,"thread":7,"payload_type":1,
 "payload":"9","message_type":2}
{"type":"mark","start_ns":40,"duration_ns":60,"message":"12","event":"start/end","id":"5","domain":"d","pid":100,"thread":8}
{"type":"device_mark","start_ns":50,"device":2,"id":"5"}
EOF
    assert_rows 'SELECT * FROM MsprofTx; SELECT *, typeof(message) FROM MsprofTxEx' out/host/sqlite/msproftx.db <<'EOF'
100|7|3|marker|1|9|1001|1001|2|old
100|8|start/end|1002|1005|5|d|12|text
EOF
    assert_equal "$(find . -name '*.db')" ./out/host/sqlite/msproftx.db
}

test_every_run_and_every_launch_that_never_ran_has_a_row() {
    clocked_stream <<'EOF' | prof-db --sqlite-only out
{"type":"task","start_ns":-50,"duration_ns":5,"device":2,"early":true,"stream":1,"id":2,
 "task_type":"PLACE_HOLDER_SQE","device_type":"PLACE_HOLDER_SQE"}
{"type":"task","start_ns":10,"duration_ns":30,"device":2,"stream":4,"id":6,"batch":1,"context":0,"model":3,"request":0,
 "launched":true,"connection":9,"task_type":"KERNEL_MIX_AIC","device_type":"MIX_AIC"}
{"type":"task","start_ns":20,"device":2,"launched":true,"task_type":"SDMA","device_type":"SDMA","context":2}
{"type":"task","start_ns":30,"device":2,"launched":true,"task_type":"KERNEL_AICORE","device_kind":1}
{"type":"launch","start_ns":40,"device":2,"stream":4,"id":7,"connection":10,"task_type":"EVENT_RECORD"}
{"type":"launch","start_ns":50,"device":5,"task_type":"to a device that was not profiled"}
EOF
    assert_rows 'SELECT * FROM AscendTask' $TASKS <<'EOF'
4294967295|-1|1|2|4294967295|0|4950|5|UNKNOWN|PLACE_HOLDER_SQE|-1
3|0|4|6|0|1|5010|30|KERNEL_MIX_AIC|MIX_AIC|9
4294967295|-1|0|0|2|0|5020|0|FFTS_PLUS|SDMA|-1
4294967295|-1|0|0|4294967295|0|5030|0|KERNEL_AICORE|1|-1
4294967295|-1|4|7|4294967295|0|-1|-1|EVENT_RECORD|UNKNOWN|10
EOF
    assert_rows "SELECT * FROM task_time WHERE stream_id = 4; SELECT count(*) FROM task_time;
        SELECT count(*) FROM ge_summary; SELECT name FROM sqlite_master WHERE name = 'ai_core_metrics'" $SUMMARY <<'EOF'
6|4|5010|30|0|MIX_AIC|0|3|1|0
7|4|-1|-1|0|UNKNOWN|-1|4294967295|0|4294967295
5
0
EOF
    assert_equal "$(ls out)" device_2
}

test_a_device_without_runs_has_no_files() {
    echo '{"type":"launch","start_ns":40,"device":2,"is_operator":true}' | clocked_stream | prof-db --sqlite-only out
    refute test -e out
}

test_an_operator_is_described_once_with_both_names_of_its_blocks() {
    jq -nc '{type: "launch", start_ns: 1, launch_ns: 20, device: 2, key: 70, id: 1, is_operator: true, name: "Idle"},
        (range(2; 5) | {type: "task", start_ns: 100, run: ., recorded_ns: 40, launch_ns: 80, device: 2, key: 7, id: 6,
            stream: 4, model: 3, request: 0, is_operator: true, name: "a,\"b", op_type: "Add", state: "static",
            core: "MIX_AIC", blocks: 20, mix_blocks: 40, hf32: "NO", input_shapes: "2,3;", input_types: "FLOAT;BOOL",
            input_formats: "ND;ND", output_types: "BOOL", output_formats: "ND"}),
        {type: "task", start_ns: 200, launch_ns: 60, device: 2, key: 71, is_operator: true, name: "Mul", state: "dynamic"}' |
        clocked_stream | prof-db --sqlite-only out
    assert_rows 'SELECT * FROM ge_summary; SELECT DISTINCT typeof(timestamp) FROM ge_summary;
        SELECT block_dim, mix_block_dim, block_num, mix_block_num FROM ge_summary WHERE task_id = 6' $SUMMARY <<'EOF'
4294967295|1|0|Idle|N/A|N/A|0|0|N/A|0|N/A|N/A|N/A|N/A|N/A|N/A|-1|1001|0|4294967295|N/A|0|0
3|6|4|a,"b|Add|0|20|40|MIX_AIC|3|ND;ND|FLOAT;BOOL|"2,3;"|ND|BOOL|""|0|1002|0|4294967295|NO|20|40
4294967295|0|0|Mul|N/A|1|0|0|N/A|0|N/A|N/A|N/A|N/A|N/A|N/A|-1|1003|0|4294967295|N/A|0|0
text
20|40|20|40
EOF
}

# counted_task PREFIX [CAPTURE_MEMBERS [TASK_MEMBERS]]: writes `out` for one task, whose metrics have that prefix.
counted_task() {
    jq -nc --arg p "$1" '{type: "column", name: "\($p)total_time", formula: "time"},
        {type: "column", name: "\($p)mac_time", formula: "pipe_time", weights: [1]},
        {type: "column", name: "\($p)mac_ratio", formula: "ratio", weights: [1]},
        {type: "column", name: "\($p)fixpipe_ratio", formula: "ratio"},
        {type: "column", heading: "printed only", formula: "cycles"},
        {type: "task", start_ns: 10, duration_ns: 30, device: 2, stream: 4, id: 6, batch: 1, has_counters: true,
         cube_cycles: 800, cube_time_ps: 2504000, cube_counters: [200]} + {'"${3:-}"'}' |
        clocked_stream "${2:-}" | prof-db --sqlite-only out
    sqlite3 -header $SUMMARY 'SELECT * FROM ai_core_metrics' >rows
}

test_the_metrics_are_in_microseconds_and_in_the_layout_of_the_chip() {
    counted_task aic_
    assert_file rows <<'EOF'
task_id|stream_id|subtask_id|batch_id|aic_total_time|aic_mac_time|aic_mac_ratio_extra|aic_fixpipe_ratio
6|4|4294967295|1|2.504|0.626|0.25|0
EOF
    counted_task '' 'chip: "Ascend310P"'
    assert_file rows <<'EOF'
total_time|mac_time|mac_ratio|fixpipe_ratio|task_id|stream_id|core_type|batch_id
2.5|0.626|0.25|0|6|4|0|-1
EOF
    counted_task '' 'chip: "Ascend310B", driver_version: "467472"'
    assert_contains rows '|6|4|0|-1'
    counted_task '' 'chip: "Ascend310B", driver_version: "467473"'
    assert_contains rows '|6|4|0|1'
    counted_task aic_ 'chip: "Ascend950"' 'core: "MIX_AIV"'
    assert_file rows <<'EOF'
aic_total_time|aic_mac_time|aic_mac_ratio|aic_fixpipe_ratio|task_id|stream_id|subtask_id|task_type|start_time|end_time|ffts_type|core_type|batch_id
2.5|0.626|0.25|0|6|4|4294967295|0|5010|5040|0|1|1
EOF
}

test_names_that_cannot_be_columns_are_left_out() {
    jq -nc '("x\" INT); --", "r4a", "R4A", "task_id", "select", "m\(range(70))" | {type: "column", name: ., formula: "cycles"}),
        {type: "task", start_ns: 10, device: 2, has_counters: true, cube_cycles: 8}' | clocked_stream >in
    run 0 prof-db --sqlite-only out in
    assert_contains stderr 'x" INT); --" is no name for a column'
    assert_contains stderr 'has room for only the first 55 metrics'
    echo '0|8|8|8' | assert_rows 'SELECT task_id, r4a, "select", m52 FROM ai_core_metrics' $SUMMARY
}

test_hbm_samples() {
    clocked_stream <<'EOF' | prof-db --sqlite-only out
{"type":"sample","start_ns":-512,"device":2,"early":true,"metric":"hbm",
 "values":{"stack":3,"direction":"write","bandwidth(MB/s)":1.2345678,"transfers":77}}
{"type":"sample","start_ns":0,"device":2,"metric":"ddr","values":{"read(MB/s)":1}}
EOF
    assert_rows 'SELECT device_id, replayid, CAST(timestamp AS INTEGER), typeof(timestamp), counts, event_type, hbmid
            FROM HBMOriginalData;
        SELECT device_id, CAST(timestamp AS INTEGER), bandwidth, hbmid, event_type FROM HBMbwData' \
        out/device_2/sqlite/hbm.db <<'EOF'
2|0|1699999999999999488|real|77|write|3
2|1699999999999999488|1.2345678|3|write
EOF
}

test_a_stream_without_clocks_gives_unix_times_and_says_so() {
    echo '{"type":"api","start_ns":40,"connection":1}' | stream >in
    run 0 prof-db --sqlite-only out in
    assert_contains stderr 'Unix ns'
    echo 1700000000000000040 | assert_rows 'SELECT start FROM ApiData' $CALLS
}

test_no_file_appears_unless_all_are_whole() {
    echo '{"type":"api","start_ns":40,"connection":1} {"type":"task","start_ns":50,"device":2}' | clocked_stream >in
    head -c $(($(wc -c <in) - 1)) in >short
    run 1 prof-db --sqlite out --parts parts short
    run 1 prof-db --sqlite-only out in in
    assert_contains stderr 'more than one capture'
    assert_equal "$(find . -name '*.db' -o -name '*.part')" ''
    run 0 prof-db --sqlite out --parts parts in
    assert_equal "$(find out parts -type f | wc -l)" 5
}

# raw_stamps CAPTURE: the begin of each call in the raw files. A record has five words, and an event's fourth is -1.
raw_stamps() {
    cat "$1"/host/data/*api_event.data.slice_*[0-9] | od -An -v -td8 -w40 | awk '$4 != -1 { print $3 }' | sort
}

test_a_decoded_capture_gives_back_its_raw_stamps_and_agrees_with_the_main_tables() {
    prof-generate --scenario eager --kernels 3000 job
    prof-decode job | prof-db --sqlite out out.db
    raw_stamps job/PROF_* >expected
    assert test "$(wc -l <expected)" -gt 3000
    sqlite3 $CALLS 'SELECT start FROM ApiData' | sort | assert_file expected

    boot_ns=$(jq -r '"\(.collectionTimeBegin) * 1000 - \(.clockMonotonicRaw)"' job/PROF_*/device_*/start_info.*[0-9])
    sqlite3 out.db 'SELECT startNs, endNs, connectionId FROM TASK' >expected
    sqlite3 out/device_*/sqlite/ascend_task.db "SELECT start_time + $boot_ns, start_time + duration + $boot_ns,
        connection_id FROM AscendTask WHERE duration >= 0" | assert_file expected
    for database in out/*/sqlite/*.db; do
        echo ok | assert_rows 'PRAGMA integrity_check' "$database"
    done
}

# decode SCENARIO [OPTION...]: writes `out` for a generated capture, whose device is 0.
decode() {
    rm -rf job out
    prof-generate job --scenario "$@"
    prof-db --sqlite-only out job
}

test_decoded_tasks_have_the_request_of_their_model() {
    decode training
    assert_rows "SELECT DISTINCT model_id, index_id FROM AscendTask WHERE host_task_type = 'KERNEL_AICORE' ORDER BY 1;
        SELECT group_concat(index_id) FROM AscendTask WHERE host_task_type = 'MODEL_EXECUTE';
        SELECT host_task_type FROM AscendTask WHERE device_task_type = 'Notify Wait' LIMIT 1" \
        out/device_0/sqlite/ascend_task.db <<'EOF'
1|0
4294967295|-1
1,2,3,4
FFTS_PLUS
EOF
    # A sample covers a millisecond, and a transfer 32 bytes.
    echo '1|1' | assert_rows 'SELECT count(*) > 8, max(abs(counts * 32e3 / 1048576 - bandwidth)) < 1e-6
        FROM HBMOriginalData a JOIN HBMbwData b ON a.rowid = b.rowid WHERE bandwidth' out/device_0/sqlite/hbm.db
}

# The graph's two kernels are the first two raw records, whose third word is the stamp.
test_a_replayed_operator_has_the_stamp_of_its_own_record() {
    decode replay
    cat job/PROF_*/host/data/*.task_track.slice_0 | od -An -v -td8 -w64 | awk 'NR <= 2 { print $3 }' >expected
    assert_equal "$(wc -l <expected)" 2
    assert_rows 'SELECT timestamp FROM ge_summary' out/device_0/sqlite/ai_core_op_summary.db <expected
}

test_decoded_operators_that_never_ran_are_described() {
    decode stuck
    echo '2|2' | assert_rows "SELECT count(*), sum(op_type != 'N/A' AND block_num > 0 AND tensor_num > 0)
        FROM ge_summary JOIN task_time USING (stream_id, task_id, batch_id) WHERE start_time = -1" \
        out/device_0/sqlite/ai_core_op_summary.db
}

test_the_log_of_platform_4_gives_numbers_for_types() {
    decode eager --platform 4
    assert_rows "SELECT DISTINCT host_task_type, quote(device_task_type) FROM AscendTask
        WHERE host_task_type GLOB 'KERNEL_*' ORDER BY 1" out/device_0/sqlite/ascend_task.db <<'EOF'
KERNEL_AICORE|'0'
KERNEL_AICPU|'1'
EOF
}

run_cases "$@"
