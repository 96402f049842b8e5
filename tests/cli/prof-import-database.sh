#!/bin/sh
# A database gives what its capture gave, in each schema, and a bad one is refused.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/import.sh"

set_up() {
    exported training --kernels 60
    exported torch --scenario torch --kernels 60
    exported rings --scenario rings --kernels 6
}

# What a database keeps of each record, with absolute times, in an order that does not depend on ties.
kept() {
    prof-dump "$1" | jq -c -s '(.[0].origin_ns[-12:] | tonumber) as $origin | map(select(.early | not) |
        (if .type == "task" then {name, task_type, stream, id, context, run, model, is_operator, listed, computing,
            spanning, has_contexts, has_counters, core, op_type, input_shapes, output_types, copy_bytes, cube_cycles,
            vector_cycles, member: (.comm_op > 0), owner, torch_op, modules, stack, is_kernel, profiler_step}
        elif .type == "comm_op" then {name, op_type, group, group_name, count, data_type, algorithm, fused, owner,
            last: (.last_task_ns - .start_ns)}
        elif .type == "comm_task" then {name, op_name, plane, master, device_side, remote_rank, bytes, link, transport}
        elif .type == "api" then {name, level, thread}
        elif .type == "mark" or .type == "device_mark" then {message, event, domain, id, on_device}
        elif .type == "memory" then {name, address, bytes, total_allocated}
        elif .type == "torch_op" then {name, id, parent, sequence, input_shapes, stack, modules, device_total_ns}
        elif .type == "enqueue" or .type == "dequeue" then {name, paired, thread, profiler_step}
        elif .type == "python_call" then {name, id, parent, module: .module}
        elif .type == "torch_block" then {name, bytes, total_allocated, release_reserved, profiler_step}
        elif .type == "profiler_step" then {id, span: (.device_end_ns - .device_start_ns)}
        else empty end) + {type, start: (.start_ns + $origin), duration_ns, device}) | sort[]'
}

# changed NAME SQL: a copy of that database as changed.db, after the statements.
changed() {
    cp "$SHARED/$1.db" changed.db
    sqlite3 -bail changed.db "$2" >/dev/null
}

assert_round_trip() {
    kept "$1" >from_capture
    kept "$2" >from_database
    assert test -s from_capture
    assert_same from_database from_capture
}

test_every_scenario_comes_back() {
    for scenario in $(prof-generate --list | cut -d ' ' -f 1); do
        echo "$scenario" >&2
        exported "$scenario" --scenario "$scenario" --kernels 30
        assert_round_trip "$scenario.prof" "$scenario.db"
        same_report "$scenario.prof" "$scenario.db" 1-5 prof-summary overview
        same_report "$scenario.prof" "$scenario.db" 1- prof-comm --table time
    done
}

test_every_platform_and_level_comes_back() {
    for options in '--platform 1' '--platform 4' '--platform 7' '--platform 15' '--level 0'; do
        # shellcheck disable=SC2086 # an option and its value
        exported one --kernels 30 $options
        assert_round_trip one.prof one.db
        rm -r one.*
    done
}

# Each replay has its own values. The vendor lists them metric by metric, and prof-db run by run.
test_counters_go_to_their_runs_in_any_order() {
    exported replay --scenario replay --kernels 8
    cp replay.db by_metric.db
    sqlite3 by_metric.db 'CREATE TABLE t AS SELECT * FROM TASK_PMU_INFO ORDER BY name, rowid;
        DROP TABLE TASK_PMU_INFO; ALTER TABLE t RENAME TO TASK_PMU_INFO'
    for source in replay.prof replay.db by_metric.db; do
        prof-dump $source | jq -c '.metrics // empty | with_entries(select(.key | test("utilization") | not)) | map_values(if . > 1 then round else . * 1000 | round end)' -S >$source.values
    done
    assert test "$(sort -u replay.prof.values | wc -l)" -gt 2
    assert_same replay.db.values replay.prof.values
    assert_same by_metric.db.values replay.prof.values
    assert_equal "$(prof-summary op_summary replay.db | head -n 1),cube_utilization(%)" \
        "$(prof-summary op_summary replay.prof | head -n 1)"
}

test_the_schema_of_2024() {
    changed rings '
        ALTER TABLE COMPUTE_TASK_INFO DROP gridDim; ALTER TABLE COMPUTE_TASK_INFO DROP blockDim;
        ALTER TABLE COMPUTE_TASK_INFO DROP opState; ALTER TABLE COMPUTE_TASK_INFO DROP hf32Eligible;
        ALTER TABLE COMPUTE_TASK_INFO RENAME blockNum TO blockDim;
        ALTER TABLE COMMUNICATION_OP DROP deviceId; ALTER TABLE COMMUNICATION_OP DROP rankSize;
        ALTER TABLE COMMUNICATION_TASK_INFO DROP isMaster; ALTER TABLE COMMUNICATION_TASK_INFO DROP bandwidth'
    assert_round_trip "$SHARED/rings.prof" changed.db
    same_report "$SHARED/rings.prof" changed.db 12 prof-summary op_summary
    prof-dump changed.db >dump
    assert_jq dump 'map(select(.type == "group") | [.size, .least_size > 1]) | unique' '[[null,true]]' -s
    assert_jq dump 'map(select(.type == "task").block_dim) | unique' '[null]' -s
}

test_links_that_are_named_by_strings() {
    changed rings "
        INSERT INTO STRING_IDS SELECT 100000 + id, name FROM ENUM_HCCL_LINK_TYPE;
        UPDATE COMMUNICATION_TASK_INFO SET linkType = 100000 + linkType;
        DROP TABLE ENUM_HCCL_LINK_TYPE; DROP TABLE ENUM_HCCL_DATA_TYPE; DROP TABLE ENUM_HCCL_RDMA_TYPE;
        DROP TABLE ENUM_HCCL_TRANSPORT_TYPE"
    assert_round_trip "$SHARED/rings.prof" changed.db
}

test_the_first_tables_of_torch_npu() {
    changed torch '
        ALTER TABLE PYTORCH_API DROP type; ALTER TABLE MEMORY_RECORD RENAME timestamp TO time_stamp;
        ALTER TABLE OP_MEMORY RENAME allocationTime TO allocation_time;
        ALTER TABLE OP_MEMORY RENAME streamPtr TO stream_ptr;
        CREATE TABLE t AS SELECT * FROM STRING_IDS; DROP TABLE STRING_IDS; ALTER TABLE t RENAME TO STRING_IDS'
    assert_round_trip "$SHARED/torch.prof" changed.db
    same_report "$SHARED/torch.prof" changed.db 1- prof-summary peak_memory
}

test_any_other_table_may_be_absent() {
    for table in $(sqlite3 "$SHARED/torch.db" "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'STRING_IDS'"); do
        changed torch "DROP TABLE $table"
        prof-import changed.db >stream
        run 0 prof-summary health stream
    done
    changed torch 'ALTER TABLE OP_MEMORY DROP size'
    run 0 prof-summary health changed.db
    assert_contains stderr 'OP_MEMORY: it has no column size'
    assert_contains stdout 'damaged,OP_MEMORY'
}

test_without_calls_the_host_is_not_blamed() {
    for sql in 'DROP TABLE CANN_API' 'UPDATE TASK SET connectionId = -1, modelId = -1'; do
        changed training "$sql"
        assert_equal "$(prof-summary overview changed.db | sed 1d | cut -d , -f 6-9)" N/A,N/A,N/A,N/A
    done
}

test_missing_work_is_not_taken_for_idle_time() {
    for table in TASK COMPUTE_TASK_INFO COMMUNICATION_OP; do
        for statement in 'DROP TABLE' 'DELETE FROM'; do
            changed training "$statement $table"
            run 0 prof-summary overview changed.db
            assert_contains stderr "changed.db: $table: it "
            assert_contains stdout 'may have lost kernels'
            assert_equal "$(sed 1d stdout | cut -d , -f 6-9)" N/A,N/A,N/A,N/A
        done
    done
}

test_a_clock_that_is_behind_is_aligned() {
    changed training 'UPDATE TASK SET startNs = startNs - 500000, endNs = endNs - 500000'
    prof-dump changed.db >dump
    assert_jq dump 'select(.type == "device").clock_offset_ns | . > 450000 and . <= 500000' true
    early='map(select(.type == "task" and .call_ns > .start_ns)) | length > 0'
    assert_jq dump "$early" true -s
    prof-import --align changed.db | prof-dump >dump
    assert_jq dump "$early" false -s
}

# The raw records have only the runtime's hash of the name, and the ranks of a mixed job must agree on it.
test_a_group_is_known_by_the_hash_of_its_name() {
    changed rings "UPDATE STRING_IDS SET value = 'ab' WHERE id IN (SELECT groupName FROM COMMUNICATION_OP)"
    prof-dump changed.db >dump
    assert_jq dump 'select(.type == "group").id' "\"$(((97 * 29 + 98) << 32 | (97 * 131 + 98)))\""
}

test_health_names_the_source() {
    run 0 prof-summary health "$SHARED/training.db"
    assert_contains stdout 'capture,made from,database,training.db'
    assert_contains stdout 'capture,chip,Ascend910B,'
    assert_contains stdout 'total,launches that never ran,N/A,'
    run 0 prof-summary health "$SHARED/training.prof"
    assert_contains stdout 'capture,made from,raw data,'
    assert_lacks stdout 'not in source'
}

test_nothing_is_written_beside_it() {
    mkdir 'a?b#c%20'
    changed training 'PRAGMA journal_mode = WAL'
    cp changed.db 'a?b#c%20/quiet.db'
    # The copies are taken while the change is only in the log.
    sqlite3 changed.db "UPDATE HOST_INFO SET hostName = 'logged'" '.shell cp changed.db open.db; cp changed.db-wal open.db-wal'
    mv open.db open.db-wal 'a?b#c%20'
    cd 'a?b#c%20' || return
    cksum ./* >../before
    chmod a-w . ./*
    prof-dump quiet.db open.db >../dump
    cksum ./* | assert_file ../before
    assert_jq ../dump 'map(select(.type == "capture").host_name == "logged")' '[false,true]' -s
}

test_an_unfinished_change_is_refused() {
    cp "$SHARED/training.db" changed.db
    sqlite3 changed.db 'PRAGMA cache_size = 1; PRAGMA synchronous = OFF; BEGIN; DELETE FROM TASK_PMU_INFO WHERE name > 0' \
        '.shell cp changed.db hot.db; cp changed.db-journal hot.db-journal'
    refused hot.db unfinished
}

test_its_own_sql_is_never_run() {
    changed training 'ALTER TABLE TASK RENAME TO t;
        CREATE VIEW TASK AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT t.* FROM t, n'
    refused changed.db 'TASK is no plain table'
    changed training 'CREATE TRIGGER TASK AFTER INSERT ON TASK BEGIN DELETE FROM CANN_API; END;
        ALTER TABLE HOST_INFO DROP hostName; ALTER TABLE HOST_INFO ADD hostName AS (1 + 1)'
    assert_round_trip "$SHARED/training.prof" changed.db
    assert_equal "$(prof-dump changed.db | jq -c 'select(.type == "capture").host_name')" null
}

test_odd_values() {
    changed training 'ALTER TABLE TASK RENAME endNs TO exact; ALTER TABLE TASK ADD endNs REAL; UPDATE TASK SET endNs = exact + 999'
    run 0 prof-import changed.db
    assert_contains stderr 'TASK: its times are stored as REAL'
    changed training "UPDATE TASK SET startNs = 'soon' WHERE rowid = 3"
    refused changed.db 'row 3 of TASK has something other than a number as its startNs'
    changed training "UPDATE CANN_API SET name = x'00'"
    refused changed.db 'of CANN_API has something other than a number as its name'
    changed training 'UPDATE HOST_INFO SET hostName = zeroblob(2000000)'
    refused changed.db 'more than 1 MB'
    changed training 'UPDATE TASK SET endNs = 9e99 WHERE rowid = 1; UPDATE TASK SET startNs = NULL WHERE rowid = 2;
        UPDATE TASK SET endNs = startNs - 1 WHERE rowid = 3; UPDATE TASK_PMU_INFO SET value = 9e999;
        UPDATE COMPUTE_TASK_INFO SET opType = 77777, blockNum = -9223372036854775808'
    run 0 prof-summary health changed.db
    assert_contains stdout 'records lost,TASK,3,'
    assert_contains stderr 'TASK: 3 of its rows are left out'
    assert_contains stderr 'STRING_IDS lacks'
}

test_damaged_and_foreign_files() {
    size=$(wc -c <"$SHARED/training.db")
    for length in 20 5000 $((size - 1)); do
        head -c "$length" "$SHARED/training.db" >cut.db
        refused cut.db truncated
    done
    cp "$SHARED/training.db" hit.db
    # Another thread reads the first of these, and yet two faults give one message.
    for table in TASK_PMU_INFO TASK; do
        offset=$(sqlite3 hit.db "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = '$table'")
        echo nonsense | dd of=hit.db bs=1 seek="$offset" conv=notrunc 2>/dev/null
        refused hit.db corrupt
    done
    sqlite3 other.db 'CREATE TABLE people (name)'
    refused other.db "none of a profile's tables"
    sqlite3 analysis.db 'CREATE TABLE StepTraceTime (step)'
    refused analysis.db 'only sums'
    changed training 'DROP TABLE STRING_IDS'
    refused changed.db 'no table STRING_IDS'
    for column in endNs taskType; do
        changed training "ALTER TABLE TASK DROP $column"
        refused changed.db "TASK has no column $column"
    done
    echo text >text.db
    refused text.db 'not an SQLite database'
    : >empty.db
    refused empty.db empty
    run 1 prof-summary top hit.db
    assert_equal "$(cut -d : -f 1 stderr)" prof-import
}

run_cases "$@"
