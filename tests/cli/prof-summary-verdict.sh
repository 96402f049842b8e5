#!/bin/sh
# The verdict of overview, and the doubts beside it.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

# paced FILE [MEMBERS]: as pack, in any order of time, and with loop(START; COUNT; BUSY; IDLE) in microseconds:
# kernels that the host launches just as they start.
paced() {
    {
        cat <<'EOF'
def kernel($start; $busy): op("k"; $start | us; $busy | us) + asked($start | us);
def loop($start; $count; $busy; $idle): range($count) | kernel($start + . * ($busy + $idle); $busy);
def unrun: timed("launch"; 1; 0) + {device: 0, is_operator: true};
def mark($at): task("profiler"; $at | us; 0) + {spanning: true};
EOF
        cat
    } | records | jq -sc 'sort_by(.type != "source", .type != "iteration", .start_ns)[]' >sorted.jsonl
    { capture "${2:-}" && cat sorted.jsonl && echo '{"type":"end"}'; } | prof-pack >"$1"
}

# judged RECORDS 'VERDICT,DOUBT' [MEMBERS]
judged() {
    echo "$1" | paced s "${3:-}"
    echo "$2" | answers 10,13- overview s
}

test_start_up_has_a_column_and_no_say() {
    echo 'mark(1), loop(9001; 10; 99; 1), mark(10100)' | paced s
    answers 2,6,10- overview s <<'EOF'
10099.000,9109.000,device-bound,9000.000,999.000,
EOF
    run 0 prof-summary overview --format table s
    assert_contains stdout 'The run is device-bound: the device computes for 99% of the time.'
    assert_contains stdout '90% of the span lies before the first kernel or after the last, and the verdict leaves it out.'
}

test_few_short_kernels_are_too_little_work() {
    judged 'mark(1), mark(2)' 'idle,'
    judged 'mark(1), kernel(9000; 500000)' 'too little work,only 1 kernel ran'
    judged 'loop(1; 4; 10; 90)' 'too little work,only 4 kernels ran'
    judged 'loop(1; 5; 10; 90)' 'host-bound,'
    judged 'loop(1; 2; 4999; 1)' 'too little work,only 2 kernels ran'
    judged 'loop(1; 2; 5000; 1)' 'device-bound,'
}

test_a_loss_decides_from_a_fifth_on_and_a_close_call_says_so() {
    judged 'loop(1; 10; 83; 18)' 'device-bound,'
    judged 'loop(1; 10; 721; 200)' 'device-bound,nearly host-bound: the device waits for the host to launch work for 20% of the time'
    judged 'loop(1; 10; 720; 200)' 'host-bound,nearly device-bound: the device computes for 80% of the time'
    judged 'loop(1; 10; 600; 200)' 'host-bound,'
}

test_a_device_that_computes_less_than_half_is_not_the_limit() {
    for busy in 510:device-bound 490:communication-bound; do
        paced s <<EOF
def part(\$at; \$busy): kernel(\$at; \$busy), collective("c"; \$at + \$busy | us; 190 | us), task("copy"; \$at + \$busy + 190 | us; 160 | us) + {is_copy: true, spanning: true};
range(50) | part(1 + . * (${busy%:*} + 500); ${busy%:*})
EOF
        echo "${busy#*:}" | answers 10 overview s
    done
}

test_one_gap_that_decides_is_a_doubt() {
    judged 'loop(1; 5; 100; 0), loop(3501; 5; 100; 0)' 'host-bound,one gap is 75% of the time and the rest is device-bound'
    judged 'loop(1; 5; 10; 90), loop(3501; 5; 10; 90)' 'host-bound,'
}

test_one_gap_is_a_doubt_of_all_steps_together() {
    echo 'loop(1; 5; 100; 0), loop(3501; 5; 100; 0)' | paced s
    prof-iter --every k s >steps
    run 0 prof-summary overview --by step --format table steps
    assert_equal "$(grep 'one gap is' stdout)" 'Doubt: one gap is 75% of the time and the rest is device-bound.'
}

test_a_pause_of_all_ranks_is_one_gap_and_the_sentence_tells_of_the_rest() {
    for rank in 0 1 2; do
        echo 'loop(1; 5; 100; 0), loop(3501; 5; 100; 0)' | paced "rank$rank" "rank: $rank"
    done
    run 0 prof-summary overview --format table rank0 rank1 rank2
    assert_contains stdout 'The run is host-bound only through one gap. The rest is device-bound: the device computes for 100% of it.'
    assert_contains stdout 'Doubt: one gap is 75% of the time'
}

test_a_first_collective_that_decides_is_a_doubt() {
    doubt='the first collective (which also waits for ranks that start later) is 75% of the time and the rest is device-bound'
    run_with() { echo "loop(1; 5; 100; 0), collective(\"c\"; 401 | us; $1 | us), loop(401 + $1; 4; 100; 0), collective(\"c\"; 801 + $1 | us; $2 | us)"; }
    judged "$(run_with 100 3100)" 'communication-bound,'
    judged "$(run_with 1600 1600)" 'communication-bound,'
    judged "$(run_with 3100 100)" "communication-bound,$doubt"
    echo "$(run_with 3100 100), timed(\"iteration\"; 1 | us; 4000 | us) + {device: 0, number: 1}" | paced s
    echo "communication-bound,$doubt" | answers 11- overview --by step s
    judged 'collective("c", "d"; 1; 20000 | us)' 'communication-bound,'
}

test_records_without_tasks_do_not_show_that_none_ran() {
    echo 'call("aclrtMalloc"; 1; 10)' | paced s
    run 0 prof-advise --format table s
    assert_contains stdout 'The records hold no task of a device'
}

test_missing_kernels_are_a_doubt_and_from_a_fifth_on_leave_no_verdict() {
    judged 'loop(1; 9; 10; 0), unrun, unrun' 'device-bound,2 of 11 kernels were lost or did not run'
    judged 'loop(1; 8; 10; 0), unrun, unrun' 'log incomplete,2 of 10 kernels were lost or did not run'
    judged 'unrun' 'log incomplete,1 of 1 kernel was lost or did not run'
    judged 'mark(1), mark(9), unrun + {run_start_ns: 2000}' \
        'log incomplete,1 of 1 kernel started and never ended (hung or failed or cut off)'
    run 0 prof-summary overview --format table s
    assert_contains stdout 'A kernel started, and the log has no end for it.'
    judged 'loop(1; 5; 10; 0), task("AI_CORE"; 60, 70 | us; 1) + {launched: false, device_type: "AI_CORE"}' \
        'log incomplete,2 of 7 kernels were lost or did not run'
}

test_what_need_not_run_is_not_missing() {
    judged 'loop(1; 5; 10; 0), unrun + ({model: 1}, {is_operator: false}, {early: true})' 'device-bound,'
}

test_the_log_tells_of_losses_that_no_launch_shows() {
    log='loop(1; 8; 10; 0), {type: "source", file: "device_0/data/stars_soc.data", records: 16}'
    judged "$log" 'device-bound,'
    judged "$log + {damage: \"cut\"}" "device-bound,the device's log is damaged and may have lost kernels"
    judged "$log + {lost_records: 4}" 'log incomplete,2 of 10 kernels were lost or did not run'
    judged "$log + {lost_records: 4, file: \"device_01/data/stars_soc.data\"}" 'device-bound,'
}

test_a_resident_kernel_does_not_make_idle_cores_busy() {
    resident='kernel(1; 1000) + {core: "AI_CPU"}'
    doubt='a resident AI CPU kernel counts as Computing but the verdict is on the cores alone'
    judged "$resident, loop(2; 5; 20; 180)" "host-bound,$doubt"
    echo 1000.000 | answers 3 overview s
    judged "$resident, loop(2; 5; 190; 0)" "device-bound,$doubt"
    judged "$resident, loop(2; 4; 20; 180)" 'AI-CPU-bound,'
    echo "$resident, loop(2; 5; 20; 180), timed(\"iteration\"; 2 | us; 400 | us) + {device: 0, number: 1}" | paced s
    echo "400.000,host-bound,$doubt" | answers 4,11- overview --by step s
}

test_the_ai_cpu_is_the_limit_if_it_computes_alone_for_longer_than_the_cores() {
    judged 'kernel(1; 501) + {core: "AI_CPU"}, loop(502; 5; 100; 0)' 'AI-CPU-bound,'
    judged 'kernel(1; 500) + {core: "", task_type: "KERNEL_AICPU"}, loop(501; 5; 100; 0)' \
        'device-bound,the cores are idle while the AI CPU computes for 50% of the time'
    judged 'kernel(1; 124) + {core: "AI_CPU"}, loop(125; 5; 100; 0)' 'device-bound,'
}

test_a_source_without_calls_blames_nobody() {
    judged 'loop(1; 5; 90; 10) | del(.launch_ns)' 'device-bound,' 'lacks_calls: true'
    judged 'loop(1; 5; 10; 90) | del(.launch_ns)' 'often idle,the source has no host calls to tell why' 'lacks_calls: true'
    echo 360.000,N/A,N/A,N/A,N/A | answers 5-9 overview s
    echo 360.000,N/A,N/A,N/A,N/A | answers 7- activity -n 1 s
    echo 360.000,N/A,N/A,N/A,N/A | answers 2,7- gaps --by name s
    echo N/A,N/A,N/A | answers 6-8 gaps -n 1 s
    run 0 prof-summary overview --format table s
    assert_equal "$(grep -c 'Host Late' stdout)" 1
    assert_contains stdout 'Idle                   87.8%'
}

test_estimated_launches_weaken_only_a_cause_of_idle_time() {
    judged 'loop(1; 5; 10; 90)' 'host-bound,the source lacks launches or copies and waits so the cause is an estimate' \
        'lacks_launches: true'
    judged 'loop(1; 5; 90; 10)' 'device-bound,' 'lacks_launches: true'
}

test_a_doubt_is_in_every_format() {
    echo 'loop(1; 9; 10; 0), unrun' | paced s
    for format in csv json markdown table; do
        run 0 prof-summary overview --format "$format" s
        assert_contains stdout '1 of 10 kernels was lost or did not run'
    done
    assert_contains stdout 'Doubt: 1 of 10 kernels'
}

test_the_conclusion_rests_on_the_rows_that_have_a_verdict() {
    echo 'loop(1; 5; 10; 0)' | paced busy 'rank: 0'
    echo 'loop(1; 5; 10; 9000), unrun, unrun' | paced cut 'rank: 1'
    echo 'kernel(1; 10)' | paced lone
    run 0 prof-summary overview --format table busy cut
    assert_contains stdout 'The run is device-bound: the device computes for 100% of the time.'
    assert_contains stdout 'Doubt: it leaves out a device whose log is incomplete.'
    assert_contains stdout '1 of the 2 rows has a different verdict.'
    run 0 prof-summary overview --format table lone lone lone lone lone
    assert_contains stdout 'The run has too little work to tell what limits it.'
}

test_the_last_of_the_steps_that_were_found_lacks_its_wait() {
    echo 'loop(1; 5; 10; 90)' | paced s
    prof-iter --every k s >steps
    run 0 prof-summary overview --by step --format json steps
    assert_jq stdout '[.[-2, -1] | .Verdict, .Doubt]' \
        '["host-bound","","device-bound","the last step has no wait for a next one"]'
}

run_cases "$@"
