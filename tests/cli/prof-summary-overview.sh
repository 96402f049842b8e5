#!/bin/sh
# How the time of a device is used: overview, gaps and activity.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

test_a_generated_capture_shows_each_of_its_causes() {
    prof-generate --scenario stalls capture
    run 0 prof-summary overview --format json capture
    assert_jq stdout 'map([.["Span(us)", "Computing(us)", "Host Late(us)", "Launch Latency(us)", "Copies(us)",
        "Device Wait(us)"] / 1000 | round] + [.Verdict])' '[[22,5,8,0,2,7,"host-bound"]]'
    answers 5,6,8,9 gaps capture <<'EOF'
AfterMalloc,yes,Host Late,aclrtMalloc
AfterStall,no,Device Wait,aclrtSynchronizeStream
AfterWait,no,Device Wait,aclrtSynchronizeStream
AfterCopy,no,Copies,aclrtSynchronizeStream
EOF
    run 0 prof-summary overview --format table capture
    assert_contains stdout 'Host Late              36.4% ███████'
    assert_contains stdout 'The run is host-bound only through one gap. The rest is wait-bound: work is launched but does not start for 50% of it.'
    assert_contains stdout 'prof-summary gaps'
}

test_a_host_that_runs_ahead_is_never_late() {
    prof-generate --scenario ahead capture
    run 0 prof-summary gaps -n 0 --format json capture
    assert_jq stdout 'map(."Late Launch") | unique' '["no"]'
    run 0 prof-summary overview --format json capture
    assert_jq stdout 'map(.Verdict)' '["device-bound"]'
}

test_the_times_are_those_of_the_timeline_and_add_up() {
    for scenario in training collectives replay devices stuck; do
        prof-generate --scenario "$scenario" "$scenario"
        prof-timeline "$scenario" >trace.json
        expected=$(jq -c '[("Computing", "Communication(Not Overlapped)", "Free") as $name |
            [.[] | select(.ph == "X" and .name == $name) | .dur * 1000 | round] | add // 0]' trace.json)
        for report in overview activity; do
            run 0 prof-summary "$report" --format json "$scenario"
            assert_jq stdout 'map([.["Computing(us)", "Exposed Communication(us)", "Idle(us)"] * 1000 | round]) |
                transpose | map(add)' "$expected"
            assert_jq stdout 'map(."Idle(us)" - ."Host Late(us)" - ."Launch Latency(us)" - ."Copies(us)" -
                ."Device Wait(us)" | fabs < 0.0005) | all' true
        done
    done
}

test_the_clocks_are_corrected_first() {
    pack s <<'EOF'
op("a"; 1 | us; 10 | us) + asked(40 | us), op("queued"; 12 | us; 10 | us) + asked(45 | us)
op("late"; 52 | us; 10 | us) + asked(82 | us), call("slow"; 62 | us; 20 | us)
EOF
    prof-dump s | jq -c 'if .type == "device" then .clock_offset_ns = 40000 else . end' | prof-pack >known
    answers 2,5- gaps known <<'EOF'
30.000,late,yes,20.000,Host Late,slow,20.000
1.000,queued,no,0.000,Launch Latency,N/A,N/A
EOF
}

test_a_stream_without_a_correction_gets_a_warning() {
    echo 'op("a"; 1000; 1000) + {call_ns: 1001}' | pack s
    run 0 prof-summary overview s
    assert_contains stderr 'decode the capture again'
}

test_a_queued_task_waits_once_the_device_has_had_20_us_to_start_it() {
    pack s <<'EOF'
op("a"; 1 | us; 999 | us) + {device: (0, 1)}
op("in time"; 1020000; 1000) + asked(2 | us), op("overdue"; 1020001; 1000) + asked(2 | us) + {device: 1}
EOF
    answers 1,7,9 overview s <<'EOF'
0,20.000,0.000
1,20.000,0.001
EOF
}

test_only_a_wait_on_its_own_stream_holds_a_task_back() {
    pack s <<'EOF'
def wait($start; $duration; $stream): task("w"; $start; $duration) + {task_type: "EVENT_WAIT", spanning: true, $stream};
op("a"; 1000; 1000), wait(1500; 90000; 9), wait(2000; 9000; 0), wait(11000; 20; 0), op("b"; 12000; 1000)
EOF
    answers 5-9 overview s <<'EOF'
88.500,0.000,1.000,0.000,87.500
EOF
}

test_a_collective_is_launched_with_its_first_task() {
    pack s <<'EOF'
op("a"; 1 | us; 1 | us), collective("sum"; 502 | us; 1 | us) + {id: 1} + asked(3 | us)
task("SDMA"; 502 | us; 1 | us) + {comm_op: 1} + asked(497 | us)
EOF
    answers 2-9 overview s <<'EOF'
502.000,1.000,1.000,500.000,495.000,5.000,0.000,0.000
EOF
}

test_a_blocked_thread_is_not_why_another_is_late() {
    pack s <<'EOF'
call("blocked"; 0; 900 | us) + {thread: 2}, op("a"; 1 | us; 1 | us)
call("outer"; 3 | us; 90 | us), call("inner"; 4 | us; 60 | us), op("b"; 102 | us; 1 | us) + asked(100 | us)
call("brief"; 110 | us; 5 | us), op("c"; 153 | us; 1 | us) + asked(150 | us)
EOF
    answers 5,9,10 gaps s <<'EOF'
b,inner,60.000
c,brief,5.000
EOF
}

test_gaps_are_summed_by_call_name_and_operator() {
    pack s <<'EOF'
op("a"; 1 | us; 1 | us), call("slow"; 2 | us; 50 | us), op("b"; 102 | us; 1 | us) + asked(100 | us) + {torch_op: "aten::mm"}
call("brief"; 110 | us; 24 | us), op("b"; 153 | us; 1 | us) + asked(150 | us) + {torch_op: "aten::mm"}
collective("sum_1"; 184 | us; 1 | us) + {op_type: "sum"} + asked(184 | us), collective("sum_2"; 205 | us; 1 | us) + {op_type: "sum"} + asked(9)
EOF
    answers 1-4,7- gaps --by name s <<'EOF'
b,150.000,75.000,2,145.000,5.000,0.000,0.000
sum,50.000,25.000,2,30.000,20.000,0.000,0.000
EOF
    answers 1,2 gaps --by operator s <<'EOF'
aten::mm,150.000
N/A,50.000
EOF
    answers 1,2,11- gaps --by call s <<'EOF'
slow,100.000,50.000,
N/A,50.000,0.000,
brief,50.000,24.000,the host spent most of it outside the call
EOF
    answers 1-5,7 gaps --by call -n 1 s <<'EOF'
slow,100.000,50.000,1,100.000,98.000
(all others),100.000,50.000,3,N/A,77.000
EOF
}

test_gaps_without_operators_say_what_to_collect() {
    echo 'op("a"; 1000, 3000; 1000)' | pack s
    run 0 prof-summary gaps --by operator s
    assert_contains stderr 'ProfilerActivity.CPU'
}

test_a_rank_or_device_without_steps_is_named() {
    echo 'timed("iteration"; 1; 9000) + {device: 0, number: 1}, op("a"; 1; 1000) + {device: (0, 1)}' | pack with 'rank: 0'
    echo 'op("a"; 1; 1000)' | pack without 'rank: 1'
    run 0 prof-summary overview --by step without with
    assert_contains stderr 'overview has no rows for rank 1: it needs tasks and steps'
    assert_contains stderr 'device 1 has work but no steps'
    run 0 prof-summary overview --by step with without without
    assert_contains stderr 'no rows for 2 captures, such as rank 1'
    pack empty </dev/null
    run 0 prof-summary overview empty with
    assert_contains stderr 'no rows for empty/PROF_a'
}

test_steps_split_the_time_at_their_bounds() {
    pack s <<'EOF'
timed("iteration"; 1 | us; 20 | us) + {device: 0, number: 1}, timed("iteration"; 1 | us; 30 | us) + {device: 0, number: 7, model: 3}
timed("iteration"; 21 | us; 19 | us) + {device: 0, number: 2}
op("a"; 1 | us; 19 | us), op("b"; 30 | us; 90 | us) + asked(29 | us), op("c"; range(40; 43) | us; 1 | us)
EOF
    answers 1-11 overview --by step s <<'EOF'
0,1,20.000,19.000,0.000,1.000,1.000,0.000,0.000,0.000,device-bound
0,2,19.000,10.000,0.000,9.000,8.000,1.000,0.000,0.000,host-bound
EOF
    prof-dump s | jq -c 'select(.type != "iteration" or .model)' | prof-pack >model
    answers 2,3,12 overview --by step model <<'EOF'
7,30.000,3
EOF
}

test_a_profiler_step_includes_the_wait_for_its_first_kernel() {
    pack s <<'EOF'
timed("profiler_step"; 1 | us; 9 | us) + {id: "5", number: 5, device_start_ns: 2000, device_end_ns: 20000}
timed("profiler_step"; 10 | us; 90 | us) + {id: "last", device_start_ns: 80000, device_end_ns: 100000}
op("a"; 2 | us; 18 | us), op("b"; 80 | us; 10 | us) + asked(80 | us)
EOF
    answers 2-4,7 overview --by step s <<'EOF'
5,18.000,18.000,0.000
last,70.000,10.000,60.000
EOF
}

test_activity_has_the_same_buckets_for_all_devices() {
    echo 'op("a"; 1000; 3000), op("b"; 6000; 1000) + {device: 1}' | pack s
    answers 1,3-5 activity -n 3 s <<'EOF'
0,1.000,2.000,2.000
0,3.000,1.000,1.000
0,5.000,0.000,0.000
1,1.000,0.000,0.000
1,3.000,0.000,0.000
1,5.000,1.000,1.000
EOF
}

test_a_sweep_is_told_apart_by_folder() {
    mkdir sweep
    prof-generate --scenario eager --kernels 10 sweep/small
    prof-generate --scenario eager --kernels 90 sweep/large
    prof-decode sweep >s
    run 0 prof-summary --ranks overview --format json s
    assert_jq stdout 'map([(.rank | .[:5]), .folder])' '[["PROF_","sweep/large"],["PROF_","sweep/small"]]'
    run 0 prof-summary overview s
    assert_contains stdout 'Device Wait(us),Verdict,folder,Start-up(us),Work(us),Doubt'
    assert_equal "$(cut -d, -f12 stdout | tr '\n' ' ')" 'folder sweep/large sweep/small '
}

test_only_page_fault_and_query_lack_a_remedy_of_their_own() {
    echo '{"type":"capture","origin_ns":"1700000000000000000"}' >records.jsonl
    echo '{"type":"end"}' >>records.jsonl
    prof-pack <records.jsonl >s
    for report in $(prof-summary --list --format json | jq -r '.[].Report'); do
        prof-summary "$report" s >rows 2>>warnings
    done
    sed -n 's/^prof-summary: \(.*\) has no rows: health tells.*/\1/p' warnings >reports
    assert_file reports <<'EOF'
query
page_fault
EOF
}

test_an_empty_report_says_what_to_collect() {
    pack s </dev/null
    for report in overview top gaps bound stacks peak_memory activity memory_over_time op_summary hbm; do
        run 0 prof-summary "$report" s
        assert_contains stderr "$report has no rows"
        assert_contains stderr 'collect with --'
    done
    run 0 prof-summary top --by module s
    assert_contains stderr with_modules
    run 0 prof-summary -o out s
    assert_empty stderr
}

run_cases "$@"
