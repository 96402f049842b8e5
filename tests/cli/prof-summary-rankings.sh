#!/bin/sh
# The reports for a reader: top, gaps and health.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

test_top_has_exact_percentiles() {
    # Durations of 1 to 200 us, in a scrambled order, which sum to 20100 us.
    pack s <<'EOF'
op("early"; 0; 99000000) + {early: true}
range(200) | op("many"; 1; (. * 37 % 200 + 1) * 1000)
op("once"; 2; 60300000), task("copy"; 3; 99000000)
EOF
    run 0 prof-summary top s
    assert_file stdout <<'EOF'
Op Name,Total Time(us),Share(%),Count,p50(us),p99(us)
once,60300.000,75.000,1,60300.000,60300.000
many,20100.000,25.000,200,100.000,198.000
EOF
    run 0 prof-summary top --format table s
    assert_file stdout <<'EOF'
Op Name  Total Time                       Share  Count      p50      p99
once        60.3 ms  75.0% ███████████████           1  60.3 ms  60.3 ms
many        20.1 ms  25.0% █████                   200   100 us   198 us
EOF
}

test_top_groups_by_type_or_shape() {
    pack s <<'EOF'
op("a"; 1; 1000) + {op_type: "Add", input_shapes: "2,2"}, op("b"; 2; 1000) + {op_type: "Add", input_shapes: "2,2"}
op("a"; 3; 3000) + {op_type: "Add", input_shapes: "8"}, op("c"; 4; 4000) + {op_type: "Mul", input_shapes: "8"}
EOF
    run 0 prof-summary top --by type --format json s
    assert_jq stdout 'map([."OP Type", .Count, ."p50(us)"])' '[["Add",3,1],["Mul",1,4]]'
    run 0 prof-summary top --by shape --format json s
    assert_jq stdout 'map([."OP Type", ."Input Shapes", .Count])' '[["Mul","8",1],["Add","8",1],["Add","2,2",2]]'
}

test_top_limits_its_rows_but_not_its_whole() {
    echo 'range(25) | op("op\(.)"; 1; 1000)' | pack s
    run 0 prof-summary top --format json s
    assert_jq stdout '[length, .[0]."Share(%)"]' '[20,4]'
    run 0 prof-summary top --format json -n 2 s
    assert_jq stdout length 2
    run 0 prof-summary top --format json -n 0 s
    assert_jq stdout length 25
}

test_gaps_lie_between_the_work_of_all_streams_of_a_device() {
    pack s <<'EOF'
op("long"; 1000; 9000), op("short"; 2000; 1000), op("elsewhere"; 3000; 90000) + {device: 1}
task("wait"; 9000; 50000), op("empty"; 11000; 0)
op("queued"; 12000; 1000) + {launch_ns: 500}
op("touching"; 13000; 1000)
collective("late"; 20000; 1000) + {launch_ns: 18500}
op("unlaunched"; 22000; 1000)
EOF
    run 0 prof-summary gaps s
    tr -d '\t' <stdout >rows
    assert_file rows <<'EOF'
Device_id,Gap(us),Start(us),Previous Task,Next Task,Late Launch,Launch Delay(us),Cause,Host Call,In Call(us)
0,6.000,1700000000000014.000,touching,late,yes,4.500,Host Late,N/A,N/A
0,2.000,1700000000000010.000,long,queued,no,0.000,Launch Latency,N/A,N/A
0,1.000,1700000000000021.000,late,unlaunched,N/A,N/A,N/A,N/A,N/A
EOF
    run 0 prof-summary gaps -n 1 --format table s
    assert_file stdout <<'EOF'
Device_id      Gap       Start  Previous Task  Next Task  Late Launch  Launch Delay  Cause      Host Call  In Call(us)
        0  6.00 us  0.000014 s  touching       late       yes               4.50 us  Host Late  N/A        N/A
EOF
}

test_health_tells_losses_and_remedies() {
    pack s 'chip: "Ascend910B", cann_version: "8.1", level: 0, end_ns: 2500000000, unfinished: true' <<'EOF'
{type: "source", file: "tasks", records: 40, lost_records: 3, skipped_bytes: 64, decoded: true, damage: "cut short"}
{type: "source", file: "novel", bytes: 100}
timed("launch"; 0; 0) + {name: "Old", early: true}
op("Add"; 1; 1) + {op_type: ""}, task("SDMA"; 2; 1) + {launched: false}
timed("launch"; 3, 4; 0) + {name: "Mul"}
EOF
    run 0 prof-summary health s
    while read -r row; do
        assert_contains stdout "$row"
    done <<'EOF'
capture,chip,Ascend910B,
capture,CANN version,8.1,
capture,collection level,0,
window,host,2.50 s,from 2023-11-14 22:13:20 UTC
window,finished,no,
records read,tasks,40,
records lost,tasks,3,
bytes skipped,tasks,64,
damaged,tasks,yes,cut short
not decoded,novel,100,
total,records before the window,1,
total,launches that never ran,2,
total,tasks without a launch,1,
never ran,Mul,2,
no launch,SDMA,1,
Task Type",all N/A,"collect with --task-time=l1
core counters,all N/A,"collect with --ai-core=on
EOF
}

test_health_gives_no_advice_for_what_is_there() {
    echo 'op("Add"; 1; 1) + {input_types: "FLOAT", has_counters: true}' | pack s
    run 0 prof-summary health s
    assert_contains stdout 'total,records lost,0,'
    assert_lacks stdout '--task-time'
    assert_lacks stdout '--ai-core'
}

run_cases "$@"
