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
    assert_contains stdout 'The run is host-bound: the device waits for the host to launch work for 36% of the time.'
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
    answers 5- overview s <<'EOF'
88.500,0.000,1.000,0.000,87.500,wait-bound
EOF
}

test_a_collective_is_launched_with_its_first_task() {
    pack s <<'EOF'
op("a"; 1 | us; 1 | us), collective("sum"; 502 | us; 1 | us) + {id: 1} + asked(3 | us)
task("SDMA"; 502 | us; 1 | us) + {comm_op: 1} + asked(497 | us)
EOF
    answers 2- overview s <<'EOF'
502.000,1.000,1.000,500.000,495.000,5.000,0.000,0.000,host-bound
EOF
}

test_a_short_start_up_does_not_decide_the_verdict() {
    pack s <<'EOF'
task("setup"; 1000; 0) + {spanning: true, device: (0, 1, 2)}, task("end"; 2000; 0) + {spanning: true, device: 2}
op("long"; 401000; 600000) + asked(401000), op("short"; 401000; 100000) + asked(401000) + {device: 1}
EOF
    answers 1,6,10 overview s <<'EOF'
0,400.000,device-bound
1,400.000,host-bound
2,1.000,idle
EOF
}

test_the_conclusion_accounts_for_the_start_up() {
    for start_up in 300 9000; do
        pack "$start_up" <<EOF
task("setup"; 1 | us; 0) + {spanning: true}, op("a"; $start_up + 1 | us; 600 | us) + asked($start_up + 1 | us)
op("b"; $start_up + 611 | us; 90 | us)
EOF
    done
    run 0 prof-summary overview --format table 300
    assert_contains stdout '30% of the span lies before the first kernel or after the last, and the verdict leaves it out.'
    run 0 prof-summary overview --format table 9000
    assert_contains stdout 'The run is host-bound'
    assert_contains stdout '93% of the span lies before the first kernel or after the last; '
    assert_contains stdout 'The rest is device-bound: the device computes for 99% of it.'
}

test_an_idle_device_does_not_share_the_verdict() {
    pack s <<'EOF'
task("setup"; 1000; 0) + {spanning: true, device: (0, 1)}, task("end"; 2000; 0) + {spanning: true, device: 1}
op("a"; 9000; 1000) + asked(9000)
EOF
    run 0 prof-summary overview --format table s
    assert_contains stdout '1 of the 2 rows has a different verdict.'
    assert_lacks stdout 'The rest is'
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

test_steps_split_the_time_at_their_bounds() {
    pack s <<'EOF'
timed("iteration"; 1 | us; 20 | us) + {device: 0, number: 1}, timed("iteration"; 1 | us; 30 | us) + {device: 0, number: 7, model: 3}
timed("iteration"; 21 | us; 19 | us) + {device: 0, number: 2}
op("a"; 1 | us; 19 | us), op("b"; 30 | us; 90 | us) + asked(29 | us)
EOF
    answers 1- overview --by step s <<'EOF'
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
    assert_jq stdout 'map([(.rank | .[:5]), .folder, (keys_unsorted | last)])' \
        '[["PROF_","sweep/large","folder"],["PROF_","sweep/small","folder"]]'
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
