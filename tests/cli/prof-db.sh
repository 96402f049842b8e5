#!/bin/sh
. "$(dirname "$0")/../lib/harness.sh"
. "$(dirname "$0")/../lib/db.sh"

test_the_capture_is_described_and_tables_without_rows_are_absent() {
    stream </dev/null | prof-db out.db
    assert_rows "SELECT * FROM SESSION_TIME_INFO; SELECT * FROM HOST_INFO; SELECT * FROM NPU_INFO;
        SELECT * FROM RANK_DEVICE_MAP; SELECT value FROM META_DATA WHERE name = 'SCHEMA_VERSION';
        SELECT name FROM ENUM_API_TYPE WHERE id = 20000; SELECT name FROM ENUM_MODULE WHERE id = 45;
        SELECT count(*) FROM sqlite_master WHERE name GLOB 'ENUM_*';
        SELECT name FROM sqlite_master WHERE name GLOB '*TASK*' OR name = 'CANN_API'; PRAGMA integrity_check" <<'EOF'
1700000000000000000|1700000000000009000
18446744073709551615|node
2|Ascend910B
-1|2
1.2.0
acl
GE
9
ok
EOF
    assert_equal "$(find out.db -perm /137)" ''
}

test_a_call_and_its_operator() {
    stream <<'EOF' | prof-db out.db
{"type":"column","name":"aic_total_cycles","formula":"cycles"}
{"type":"column","heading":"printed only","formula":"cycles"}
{"type":"column","name":"aic_mac_ratio","formula":"ratio","weights":[0,1]}
{"type":"task","start_ns":-50,"duration_ns":5,"device":2,"early":true,"key":9,"is_operator":true}
{"type":"api","start_ns":10,"duration_ns":5,"name":"launch","level":10000,"thread":7,"connection":3}
{"type":"task","start_ns":20,"duration_ns":30,"device":2,"name":"Robert'); --","task_type":"KERNEL_AICORE",
 "stream":4,"id":6,"key":1,"connection":3,"is_operator":true,"computing":true,"core":"AI_CORE","op_type":"8",
 "blocks":24,"input_shapes":"8","input_types":"FLOAT","input_formats":"ND","output_types":"BOOL",
 "has_counters":true,"cube_cycles":800,"cube_counters":[5,200]}
{"type":"task","start_ns":60,"duration_ns":10,"device":2,"task_type":"EVENT_WAIT","key":2,"spanning":true}
EOF
    # 429496729607 = 100 << 32 | 7
    assert_rows 'SELECT startNs, endNs, type, globalTid, connectionId, <name> FROM CANN_API;
        SELECT startNs % 1000, endNs % 1000, deviceId, connectionId, globalTaskId, globalPid, <taskType>,
            contextId, streamId, taskId, modelId FROM TASK;
        SELECT <name>, globalTaskId, blockNum, <taskType>, <opType>, <inputFormats>, <inputDataTypes>,
            <inputShapes>, <outputShapes>, <attrInfo>, <opState> FROM COMPUTE_TASK_INFO;
        SELECT globalTaskId, <name>, p.value, typeof(p.value) FROM TASK_PMU_INFO p;
        SELECT deviceId, startNs % 1000, endNs % 1000, type FROM OVERLAP_ANALYSIS ORDER BY startNs;
        SELECT name FROM sqlite_master WHERE type = '"'index'" <<'EOF'
1700000000000000010|1700000000000000015|10000|429496729607|3|launch
20|50|2|3|1|100|KERNEL_AICORE|4294967295|4|6|4294967295
60|70|2|-1|2|100|EVENT_WAIT|4294967295|0|0|4294967295
Robert'); --|1|24|AI_CORE|8|ND|FLOAT|"8"|""||N/A
1|aic_total_cycles|800|integer
1|aic_mac_ratio|0.25|real
2|20|50|0
2|50|70|3
TaskIndex
EOF
}

test_replays_are_described_once_though_the_first_run_is_gone() {
    jq -nc 'range(2; 400) | {type: "task", start_ns: ., device: 2, run: .} |
        . + {key: 7, name: "Add", is_operator: true},
        . + {key: 5, name: "AicpuKernel", is_operator: true, schedules: true},
        . + {key: 3, is_copy: true, copy_bytes: 64, copy_direction: "device to host"},
        . + {key: 2, is_copy: true, copy_bytes: 8, copy_direction: "other"},
        . + {key: 1, is_copy: true}' | stream | prof-db out.db
    assert_rows 'SELECT count(*) FROM TASK; SELECT globalTaskId, <name> FROM COMPUTE_TASK_INFO;
        SELECT globalTaskId, <name> FROM COMMUNICATION_SCHEDULE_TASK_INFO; SELECT * FROM MEMCPY_INFO' <<'EOF'
1990
7|Add
5|AicpuKernel
2|8|65535
3|64|2
EOF
}

test_collectives() {
    stream <<'EOF' | prof-db out.db
{"type":"comm_op","start_ns":10,"duration_ns":80,"device":2,"name":"allReduce","id":1,"group_name":"g",
 "connection":4,"rank_size":8,"count":1024,"data_type":"FP16","algorithm":"RING","op_type":"sum","retry":true}
{"type":"comm_task","start_ns":20,"device":2,"name":"Memcpy","key":6,"plane":1,"master":true,"local_rank":0,
 "remote_rank":3,"bytes":2048,"notify_id":"18446744073709551615","bandwidth":1.5,"transport":"SDMA",
 "link":"HCCS","data_type":"INVALID_TYPE","rdma_type":"77","op":1,"op_name":"allReduce","group_name":"g"}
{"type":"comm_op","start_ns":30,"device":2,"name":"mc2","id":2,"fused":true,"count":4294967295}
{"type":"comm_task","start_ns":40,"device":2,"key":7,"op":2,"op_name":"mc2"}
EOF
    assert_rows 'SELECT <opName>, endNs - startNs, connectionId, <groupName>, opId, relay, retry, dataType,
            <algType>, count, <opType>, deviceId, rankSize FROM COMMUNICATION_OP;
        SELECT <name>, globalTaskId, <taskType>, planeId, notifyId, rdmaType, srcRank, dstRank, transportType,
            size, dataType, linkType, opId, isMaster, bandwidth FROM COMMUNICATION_TASK_INFO' <<'EOF'
allReduce|80|4|g|1|0|1|3|RING|1024|sum|2|8
mc2|0|-1|N/A|2|-1|-1|65534|N/A|-1|N/A|2|4294967295
allReduce|6|Memcpy|1|-1|77|0|3|0|2048|65535|1|1|1|1500000000
mc2|7|N/A|4294967295|-1|65534|4294967295|4294967295|65534|-1|65534|65534|2|0|0
EOF
}

test_annotations_and_memory() {
    stream <<'EOF' | prof-db out.db
{"type":"mark","start_ns":10,"message":"old","is_stamp":true,"category":3,"pid":100,"thread":7}
{"type":"mark","start_ns":20,"duration_ns":5,"message":"step","event":"start/end","id":"5","domain":"default"}
{"type":"device_mark","start_ns":30,"duration_ns":9,"device":2,"id":"5","stream":4,"task":6,"model":8}
{"type":"memory","start_ns":40,"device":2,"name":"Add","address":"4096","bytes":512,"total_allocated":600}
{"type":"memory","start_ns":50,"device":2,"name":"Add","address":"4096","bytes":-512,"total_allocated":88}
EOF
    assert_rows 'SELECT endNs - startNs, eventType, category, <message>, globalTid, <domainId>, connectionId
            FROM MSTX_EVENTS;
        SELECT endNs - startNs, connectionId, <taskType>, streamId, taskId, modelId FROM TASK;
        SELECT <operatorName>, addr, <type>, size, totalAllocate, <component>, deviceId FROM NPU_OP_MEM' <<'EOF'
0|0|3|old|429496729607||4000000000
5|2|4294967295|step|0|default|4000000006
9|4000000006|MsTx|4|6|8
Add|4096|allocate|512|600|GE|2
Add|4096|release|512|88|GE|2
EOF
}

test_parts_hold_the_data_of_their_directory() {
    stream <<'EOF' | prof-db --parts parts
{"type":"device","id":3}
{"type":"api","start_ns":10,"name":"first","connection":1}
{"type":"api","start_ns":15,"name":"shared","connection":2}
{"type":"task","start_ns":20,"device":2,"task_type":"shared"}
{"type":"memory","start_ns":40,"device":2,"name":"shared"}
EOF
    assert_equal "$(cd parts && echo *)" 'device_2.db device_3.db host.db'
    cp parts/host.db out.db
    assert_rows "SELECT <name> FROM CANN_API; SELECT <operatorName> FROM NPU_OP_MEM;
        SELECT name FROM sqlite_master WHERE name = 'TASK'" <<'EOF'
first
shared
shared
EOF
    cp parts/device_2.db out.db
    echo shared | assert_rows "SELECT <taskType> FROM TASK; SELECT name FROM sqlite_master WHERE name = 'CANN_API'"
}

test_several_captures_need_a_directory() {
    echo '{"type":"api","start_ns":10,"name":"one","connection":1}' | stream >in
    echo '{"type":"api","start_ns":10,"name":"two","connection":1}' | stream >>in
    stream 'directory: "../up"' </dev/null >>in
    run 1 prof-db out.db in
    assert_contains stderr '-o DIR'
    run 1 prof-db --parts parts in
    assert_equal "$(find . -name '*.db' -o -name '*.part')" ''

    run 0 prof-db -o each in
    assert_equal "$(cd each && echo *)" 'PROF_1 PROF_1.db PROF_1~2 PROF_1~2.db _._up _._up.db'
    cp each/PROF_1~2.db out.db
    echo two | assert_rows 'SELECT <name> FROM CANN_API'
}

test_each_database_is_linked_where_insight_looks() {
    echo '{"type":"device","id":3}' | stream >in
    for _ in first again; do
        run 0 prof-db -o each in
        assert_empty stderr
        find each | sort >names
        assert_file names <<'EOF'
each
each/PROF_1
each/PROF_1.db
each/PROF_1/device_2
each/PROF_1/device_3
each/PROF_1/msprof_20231114221320.db
EOF
        assert_equal "$(stat -c %i each/PROF_1/*.db)" "$(stat -c %i each/PROF_1.db)"
        # A viewer dies, and the second run must not leave its journals beside the new file.
        for journal in wal shm journal; do echo stale >"each/PROF_1/msprof_20231114221320.db-$journal"; done
    done
}

test_the_raw_capture_gets_no_link() {
    stream </dev/null >in
    for part in host device_2/data; do
        rm -rf job
        mkdir -p "job/PROF_1/$part"
        run 0 prof-db -o job in
        assert_contains stderr 'job/PROF_1: is the capture itself'
        assert_equal "$(find job -type f)" job/PROF_1.db
    done
}

test_what_was_meant_as_input_is_not_replaced() {
    stream </dev/null >in
    cp in binary.db
    zstd -q -o compressed.db in
    prof-dump in >lines.jsonl
    { printf '\357\273\277\r\n' && cat lines.jsonl; } >lines.db
    echo 'Name,Duration' >table.csv
    for file in binary.db compressed.db lines.jsonl lines.db table.csv; do
        cp "$file" before
        run 2 prof-db "$file" in
        assert_contains stderr "$file: "
        assert_same "$file" before
    done
    mkdir capture
    run 2 prof-db capture in
    assert_contains stderr 'capture: is a directory'
}

test_a_database_or_an_empty_file_is_replaced() {
    stream </dev/null >in
    prof-db out.db in
    sqlite3 other.sqlite 'CREATE TABLE t (x)'
    : >empty
    echo damaged >damaged.db
    for file in other.sqlite empty damaged.db; do
        run 0 prof-db "$file" in
        assert_same "$file" out.db
    done
}

test_a_failure_leaves_the_earlier_file() {
    jq -nc 'range(1; 3000) | {type: "api", start_ns: ., name: "call \(.)", connection: .}' | stream >in
    head -c $(($(wc -c <in) - 1)) in >short
    mkdir out
    echo earlier >out/x.db
    run 1 prof-db out/x.db short
    run 1 sh -c 'trap "" XFSZ; ulimit -f 64; exec prof-db out/x.db in'
    assert_contains stderr 'out/x.db: '
    assert_equal "$(ls -A out) $(cat out/x.db)" 'x.db earlier'
    run 0 prof-db out/x.db in
    assert_equal "$(sqlite3 out/x.db 'SELECT count(*) FROM CANN_API')" 2999
}

test_two_calls_with_one_connection_are_an_error() {
    jq -nc 'range(1; 3) | {type: "api", start_ns: ., connection: 1}' | stream >in
    run 1 prof-db out.db in
    assert_contains stderr CANN_API.connectionId
}

test_a_name_is_no_uri_and_the_bytes_are_the_same() {
    stream </dev/null >in
    mkdir 'file:a?mode=memory'
    prof-db 'file:a?mode=memory/x.db' in
    prof-db out.db in
    assert_same 'file:a?mode=memory/x.db' out.db
}

test_wrong_usage() {
    stream </dev/null >in
    cp in copy
    run 2 prof-db in
    assert_same in copy
    run 2 prof-db
    run 2 prof-db - in
    run 2 prof-db -o a --parts b in
    run 2 prof-db '' in
    run 2 prof-db -o a --sqlite b in
    run 2 prof-db --parts a --sqlite-only b in
    run 2 prof-db --torch out.db in
    for option in -o --parts --sqlite --sqlite-only; do
        run 2 prof-db "$option" '' in
        assert_contains stderr "$option needs the name of a directory"
    done
}

test_input_that_is_no_stream_leaves_no_directory() {
    echo 'this is not a record stream' >junk
    run 1 prof-db -o out junk
    run 1 prof-db --parts out junk
    assert_equal "$(find . -name out)" ''
}

# Large enough for pages to be written long before the end.
test_a_write_error_while_inserting_leaves_no_file() {
    prof-generate --scenario eager --kernels 8000 capture
    prof-decode capture >large
    mkdir out
    run 1 sh -c 'ulimit -f 1000; exec prof-db out/x.db large'
    assert_contains stderr 'out/x.db: '
    assert_equal "$(ls -A out)" ''
}

run_cases "$@"
