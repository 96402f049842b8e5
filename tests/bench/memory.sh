#!/bin/sh
# Memory stays flat on captures that tempt a decoder to hold everything, and nothing is dropped to keep it so.
# Each case takes up to 3 GB in TMPDIR.
. "$(dirname "$0")/../lib/harness.sh"

# check_export ROWS GENERATOR_OPTION...: op_summary has that many rows, and no process passes 100 MB.
check_export() {
    rows=$1
    shift
    prof-generate "$@" parent
    "$BUILD/tests/bench/measure" figures msprof --export=on --output=parent
    assert_equal "$(cat parent/*/mindstudio_profiler_output/op_summary*.csv | grep -cv '^Device_id')" "$rows"
    rm -r parent
    read -r _ _ megabytes <figures
    [ "${megabytes%.*}" -lt 100 ] || fail "a process took $megabytes MB"
}

test_a_task_that_never_ends() {
    check_export 500000 --scenario stuck --kernels 500000
}

test_a_thread_that_falls_silent() {
    check_export 500001 --scenario silent --kernels 500000
}

test_a_host_far_ahead_of_its_device() {
    check_export 500000 --scenario ahead --kernels 500000
}

test_a_graph_replayed_a_million_times() {
    check_export 2000000 --scenario replay --kernels 2000000
}

# Of every 7 rounds, 2 have an AI CPU kernel, one a vector kernel, and the MC2 one 2 kernels but no operator's row.
test_collectives_of_every_kind() {
    check_export 360000 --scenario collectives --kernels 140000
}

test_sixteen_devices_with_distinct_names() {
    awk 'BEGIN {
        print "{\"type\":\"capture\",\"origin_ns\":\"1700000000000000000\",\"directory\":\"PROF_1\"}"
        for (i = 0; i < 16; i++) printf "{\"type\":\"device\",\"id\":%d}\n", i
        for (i = 0; i < 500000; i++)
            printf "{\"type\":\"task\",\"start_ns\":%d,\"device\":%d,\"key\":%d,\"name\":\"%0100d\",%s}\n",
                i, i % 16, i + 1, i, "\"launched\":true,\"is_operator\":true,\"listed\":true"
        print "{\"type\":\"end\"}"
    }' | prof-pack >stream
    "$BUILD/tests/bench/measure" figures prof-db --parts parts --sqlite parts stream
    assert_equal "$(sqlite3 parts/device_15.db 'SELECT count(DISTINCT name) FROM COMPUTE_TASK_INFO')" 31250
    read -r _ _ megabytes <figures
    [ "${megabytes%.*}" -lt 100 ] || fail "prof-db took $megabytes MB"
}

run_cases "$@"
