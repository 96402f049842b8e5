#!/bin/sh
# The tables of torch_npu's database.
. "$(dirname "$0")/../lib/harness.sh"
. "$(dirname "$0")/../lib/db.sh"

# torch_stream [MEMBERS [CAPTURE_MEMBERS]]: like stream, with a framework record that has those members.
torch_stream() {
    { jq -nc "{type: \"framework\", has_capture: true} + {${1:-}}" && cat; } | stream "${2:-}"
}

test_the_description_gains_the_rank_the_notes_and_the_steps() {
    torch_stream 'rank: 5' <<'EOF' | prof-db --torch -o out
{"type":"framework_note","name":"it's","value":"{\"a\": [1]}"}
{"type":"profiler_step","start_ns":10,"duration_ns":20,"id":"7"}
{"type":"profiler_step","start_ns":30,"duration_ns":5,"id":"warm"}
EOF
    assert_equal "$(ls -A out)" ascend_pytorch_profiler_5.db
    assert_rows "SELECT * FROM RANK_DEVICE_MAP; SELECT * FROM META_DATA WHERE rowid > 3;
        SELECT * FROM ENUM_API_TYPE WHERE id >= 20000; SELECT quote(id), startNs % 1000, endNs % 1000 FROM STEP_TIME;
        SELECT name FROM sqlite_master WHERE name IN ('PYTORCH_API', 'OP_MEMORY', 'NPU_INFO')" out/*.db <<'EOF'
5|2
SCHEMA_VERSION_MICRO|0
it's|{"a": [1]}
20000|acl
50001|op
50002|queue
50003|trace
50004|mstx
7|10|30
'warm'|30|35
NPU_INFO
EOF
}

test_without_a_capture_its_tables_are_absent() {
    prof-pack <<'EOF' | prof-db --torch -o out
{"type":"capture","origin_ns":"1700000000000000000","start_ns":0}
{"type":"framework"}
{"type":"end"}
EOF
    assert_rows "SELECT * FROM RANK_DEVICE_MAP; SELECT min(id) FROM ENUM_API_TYPE;
        SELECT name FROM sqlite_master ORDER BY 1" out/ascend_pytorch_profiler.db <<'EOF'
-1|-1
50001
ENUM_API_TYPE
HOST_INFO
RANK_DEVICE_MAP
STRING_IDS
EOF
}

test_the_name_needs_one_directory_of_pytorch() {
    stream </dev/null >plain
    run 1 prof-db --torch -o out plain
    assert_contains stderr '_ascend_pt'
    torch_stream </dev/null >in
    run 1 prof-db --torch -o out in in
    assert_contains stderr 'more than one capture'
    assert_equal "$(find . -name '*.db' -o -name '*.part')" ''
}

test_operators_queue_calls_frames_and_collections() {
    torch_stream <<'EOF' | prof-db out.db
{"type":"python_call","start_ns":5,"duration_ns":90,"name":"nn.Module: Net_0","pid":100,"thread":7}
{"type":"torch_op","start_ns":10,"duration_ns":30,"name":"add","pid":100,"thread":7,"sequence":4,
 "input_types":"float;int","input_shapes":"2,3;","stack":"f.py(2): g;f.py(9): main"}
{"type":"enqueue","start_ns":12,"duration_ns":1,"name":"add","pid":100,"thread":7,"correlation":4}
{"type":"dequeue","start_ns":15,"duration_ns":9,"name":"add","pid":100,"thread":8,"correlation":4}
{"type":"enqueue","start_ns":16,"pid":100,"thread":7,"correlation":5}
{"type":"torch_op","start_ns":50,"pid":100,"thread":9,"sequence":-1,"forward_thread":1,
 "has_input_shapes":true,"stack":"f.py(2): g;f.py(9): main"}
{"type":"python_gc","start_ns":60,"duration_ns":3,"pid":100}
EOF
    assert_rows "SELECT DISTINCT typeof(startNs), typeof(endNs) FROM PYTORCH_API;
        SELECT startNs % 1000, endNs % 1000, globalTid - (100 << 32), ifnull(<name>, name), quote(sequenceNumber),
            quote(fwdThreadId), replace(<inputDtypes>, char(13, 10), '~'), replace(<inputShapes>, char(13, 10), '~'),
            callchainId, type FROM PYTORCH_API;
        SELECT count(inputShapes) FROM PYTORCH_API; SELECT id, <stack>, stackDepth FROM PYTORCH_CALLCHAINS;
        SELECT startNs % 1000, endNs % 1000, globalTid - (100 << 32) FROM GC_RECORD" <<'EOF'
text|text
5|95|7|nn.Module: Net_0|NULL|NULL||||50003
10|40|7|add|4|0|float;~int|2,3;~|0|50001
12|13|7|Enqueue@add|NULL|NULL||||50002
15|24|8|Dequeue@add|NULL|NULL||||50002
16|16|7|Enqueue|NULL|NULL||||50002
50|50|9|4294967295|-1|1|||0|50001
1
0|f.py(2): g|0
0|f.py(9): main|1
60|63|100
EOF
}

test_a_shape_keeps_each_of_its_spellings() {
    jq -nc 'range(1; 4) | {start_ns: ., name: "2;3", input_shapes: "2;3", input_types: "FLOAT"} |
        . + {type: "torch_op"}, . + {type: "task", device: 2, key: .start_ns, is_operator: true}' |
        torch_stream | prof-db out.db
    assert_rows "SELECT <name>, replace(<inputShapes>, char(13, 10), '~'), count(*) FROM PYTORCH_API GROUP BY 1, 2;
        SELECT <name>, <inputShapes>, count(*) FROM COMPUTE_TASK_INFO GROUP BY 1, 2" <<'EOF'
2;3|2;~3|3
2;3|"2;3"|3
EOF
}

# The sequence number, the correlation id, a launch's connection and a mark's id are all 4, and must not be confused.
test_links_tie_only_what_belongs_together() {
    torch_stream <<'EOF' | prof-db out.db
{"type":"torch_op","start_ns":10,"name":"forward","sequence":4,"is_linked":true,"launches":[4,5]}
{"type":"torch_op","start_ns":11,"name":"inner","sequence":4}
{"type":"enqueue","start_ns":12,"name":"q","correlation":4}
{"type":"dequeue","start_ns":13,"name":"q","correlation":4}
{"type":"api","start_ns":14,"name":"first launch","connection":4}
{"type":"api","start_ns":15,"name":"second launch","connection":5}
{"type":"torch_op","start_ns":16,"name":"mstx_mark_op","marks":[4]}
{"type":"mark","start_ns":17,"message":"note","id":"4"}
{"type":"torch_op","start_ns":20,"name":"backward","sequence":4,"forward_thread":1,"is_linked":true}
EOF
    assert_rows 'CREATE TEMP VIEW links AS
            SELECT startNs, <name> AS row, c.connectionId FROM PYTORCH_API a JOIN CONNECTION_IDS c ON c.id = a.connectionId;
        SELECT a.row, b.row, connectionId >= 5 << 28 FROM links a JOIN links b USING (connectionId)
            WHERE a.startNs < b.startNs ORDER BY a.startNs;
        SELECT row, <name> FROM links JOIN CANN_API USING (connectionId) ORDER BY 2;
        SELECT row, <message> FROM links JOIN MSTX_EVENTS USING (connectionId);
        SELECT <name> FROM PYTORCH_API WHERE connectionId IS NULL' <<'EOF'
forward|backward|1
Enqueue@q|Dequeue@q|1
forward|first launch
forward|second launch
mstx_mark_op|note
inner
EOF
}

memory_records() {
    cat <<'EOF'
{"type":"torch_memory","start_ns":10,"device":2,"stream":"7","total_allocated":100,"total_reserved":200,"total_active":90}
{"type":"torch_block","start_ns":10,"device":2,"name":"add","bytes":100,"stream":"7","release_ns":50,"recycle_ns":60,
 "total_allocated":100,"total_reserved":200,"total_active":90,"release_allocated":1,"release_reserved":2,"release_active":3}
{"type":"torch_memory","start_ns":15,"total_allocated":999}
{"type":"memory","start_ns":20,"device":2,"name":"Cast","address":"64","bytes":8,"total_allocated":8,"total_reserved":16}
{"type":"torch_memory","start_ns":25,"device":2,"is_workspace":true,"total_allocated":5,"total_active":-1}
{"type":"torch_block","start_ns":25,"device":2,"bytes":5,"total_allocated":5,"total_active":-1}
{"type":"memory","start_ns":30,"device":2,"name":"Cast","address":"64","bytes":-8,"total_reserved":16}
{"type":"memory","start_ns":40,"device":2,"name":"Kept","address":"64","bytes":4,"total_allocated":4,"total_reserved":16}
EOF
}

test_memory_of_pytorch_and_of_the_graph_engine() {
    memory_records | torch_stream | prof-db out.db
    assert_rows 'SELECT <component>, timestamp % 1000, totalAllocated, totalReserved, totalActive, streamPtr, deviceId
            FROM MEMORY_RECORD WHERE timestamp % 1000 < 30;
        SELECT ifnull(<name>, name), size, allocationTime % 1000, releaseTime % 1000, activeReleaseTime % 1000, duration,
            activeDuration, allocationTotalAllocated, allocationTotalReserved, allocationTotalActive,
            releaseTotalAllocated, releaseTotalReserved, releaseTotalActive, streamPtr, deviceId FROM OP_MEMORY' <<'EOF'
PTA|10|100|200|90|7|2
PTA+GE|10|100|200|90|7|2
GE|20|8|16|0||2
PTA+GE|20|108|216|90|7|2
WORKSPACE|25|5|0||0|2
add|100|10|50|60|40|50|100|200|90|1|2|3|7|2
4294967295|5|25|||||5|0|||||0|2
Cast|8|20|30||10||8|16||0|16|||2
Kept|4|40|||||4|16||||||2
EOF
}

test_a_plain_capture_gains_no_memory_tables() {
    memory_records | jq -c 'select(.type == "memory")' | stream | prof-db out.db
    echo NPU_OP_MEM | assert_rows "SELECT name FROM sqlite_master WHERE name GLOB '*MEM' OR name GLOB '*MEMORY*'"
}

test_the_memory_of_pytorch_is_in_the_part_of_the_host() {
    memory_records | torch_stream | prof-db --parts parts
    echo 4 | assert_rows 'SELECT count(*) FROM OP_MEMORY' parts/host.db
    assert_rows "SELECT name FROM sqlite_master WHERE name GLOB '*MEMORY*'" parts/device_2.db </dev/null
}

run_cases "$@"
