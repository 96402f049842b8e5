#!/bin/sh
# prof-path on one capture: streams, events and the host.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/path.sh"

# The host launches a at 0 and b at 300, waits until 510, and launches c at 600. A launch takes 10 us to start.
late_host() {
    rank 0 >stream <<EOF
kernel("a"; 1; 0; 100) | at(-10) | step(1)
kernel("b"; 1; 310; 500) | at(300) | step(1)
sync(320; 510)
kernel("c"; 1; 610; 1000) | at(600) | step(2)
EOF
}

# Stream 2 runs long beside stream 1's short, and last waits for both.
fork() {
    rank 0 >stream <<EOF
kernel("first"; 1; 0; 100) | at(-100)
record(1; 100) | at(-90)
wait(2; 0; 100) | at(-80)
kernel("long"; 2; 100; 900) | at(-70)
kernel("short"; 1; 100; 500) | at(-60)
record(2; 900) | at(-50)
wait(1; 500; 900) | at(-40)
kernel("last"; 1; 900; 1000) | at(-30)
EOF
}

test_the_parts_add_up_to_the_span() {
    late_host
    run 0 prof-path stream
    assert_empty stderr
    assert_file stdout <<EOF
Kind,Path(us),Share(%)
computing,580.000,58.000
host,400.000,40.000
launch latency,20.000,2.000
EOF
    assert_equal "$(rows prof-path --by name stream)" \
        '(host),400.000,40.000 c,390.000,39.000 b,190.000,19.000 (launch latency),20.000,2.000'
    assert_equal "$(rows prof-path --by step stream)" '1,510.000,51.000 2,490.000,49.000'
    assert_equal "$(prof-path --by rank,type --format json stream | jq -c '.[1]')" \
        '{"rank":0,"Type":"C","Path(us)":390,"Share(%)":39}'
}

test_a_faster_kernel_gains_only_where_the_host_waits_for_it() {
    late_host
    assert_equal "$(rows prof-path --scale "0.5:name = 'a'" stream)" 1000.000,1000.000,0.000
    assert_equal "$(rows prof-path --scale "0.5:name = 'b'" stream)" 1000.000,905.000,-9.500
    # a would end at 400, and b start the usual 1.5 us later.
    assert_equal "$(rows prof-path --scale "2:name = 'a'" --scale "2:start_ns < 1200000" stream)" 1000.000,1091.500,9.150
}

test_a_faster_host_gains_until_the_device_is_the_limit() {
    late_host
    assert_equal "$(rows prof-path --host-scale 0.5 stream)" 1000.000,800.000,-20.000
    assert_equal "$(rows prof-path --host-scale 0 stream)" 1000.000,691.500,-30.850
    run 0 prof-path --host-scale 0.5 --by step stream
    assert_file stdout <<EOF
Step,Span(us),Predicted(us),Change(%)
1,500.000,350.000,-30.000
2,500.000,450.000,-10.000
EOF
}

test_a_synchronization_holds_a_thread_that_was_idle_but_not_one_that_went_on() {
    late_host
    prof-dump stream | jq -c 'if .type == "api" then .thread = 5 else . end' >lines
    prof-pack <lines >idle
    assert_equal "$(rows prof-path --scale "0.5:name = 'b'" idle)" 1000.000,905.000,-9.500
    jq -c 'if .type == "api" then .start_ns -= 30000 | .duration_ns += 30000 else . end' lines |
        jq -sc '.[:2][], (.[2:-1] | sort_by(.start_ns)[]), .[-1]' | prof-pack >busy
    assert_equal "$(rows prof-path --scale "0.5:name = 'b'" busy)" 1000.000,1000.000,0.000
}

# Thread 2 drives device 1, whose kernel happens to end before the synchronization of thread 1 returns.
test_a_synchronization_does_not_wait_for_the_device_of_another_thread() {
    rank 0 >stream <<EOF
kernel("a"; 1; 0; 500) | at(-20) | .thread = 1
kernel("other"; 1; 0; 400) | at(-10) | .thread = 2 | .device = 1
sync(10; 510) | .thread = 1
kernel("b"; 1; 610; 1000) | at(600) | .thread = 1
EOF
    assert_equal "$(rows prof-path --scale "0.5:name = 'a'" stream)" 1000.000,750.000,-25.000
}

test_the_path_follows_events_and_another_stream_takes_over() {
    fork
    assert_equal "$(rows prof-path --by name stream)" 'long,800.000,80.000 first,100.000,10.000 last,100.000,10.000'
    assert_equal "$(rows prof-path --scale "0.25:name = 'long'" stream)" 1000.000,600.000,-40.000
    assert_equal "$(rows prof-path --scale "2.5:name = 'short'" stream)" 1000.000,1200.000,20.000
}

test_a_wait_that_did_not_block_still_binds() {
    rank 0 >stream <<EOF
kernel("side"; 2; 0; 100) | at(-100)
record(2; 100) | at(-90)
kernel("main"; 1; 0; 400) | at(-80)
wait(1; 400; 400) | at(-70)
kernel("last"; 1; 400; 500) | at(-60)
EOF
    assert_equal "$(rows prof-path --scale "7:name = 'side'" stream)" 500.000,800.000,60.000
}

test_a_graph_follows_the_task_that_executes_it() {
    rank 0 >stream <<EOF
kernel("before"; 1; 0; 100) | at(-100)
task("MODEL_EXECUTE"; 1; 100; 102) | at(-50)
kernel("inside"; 9; 102; 400) | at(-50)
wait(1; 102; 400) | at(-40)
kernel("after"; 1; 400; 500) | at(-30)
EOF
    assert_equal "$(rows prof-path stream)" 'computing,498.000,99.600 other task,2.000,0.400'
    assert_equal "$(rows prof-path --scale "2:name = 'before'" stream)" 500.000,600.000,20.000
}

test_a_wait_without_a_record_is_unexplained() {
    rank 0 >stream <<EOF
wait(1; 0; 550) | at(-20)
kernel("a"; 1; 550; 1000) | at(-10)
EOF
    assert_equal "$(rows prof-path stream)" 'unexplained,500.000,50.000 computing,450.000,45.000 scheduling,50.000,5.000'
    assert_contains stderr '50% of the path is unexplained'
}

test_without_launches_the_host_is_not_blamed() {
    echo 'kernel("a"; 1; 0; 100), kernel("b"; 1; 620; 1000)' | rank 0 0 'lacks_calls: true' >stream
    assert_equal "$(rows prof-path stream)" 'unexplained,500.000,50.000 computing,480.000,48.000 scheduling,20.000,2.000'
    assert_equal "$(rows prof-path --host-scale 0 stream)" 1000.000,N/A,N/A
    assert_contains stderr 'does not tell when tasks were launched'
}

test_in_a_table_a_collective_follows_what_ended_last() {
    rank 0 0 'lacks_calls: true, lacks_other_tasks: true' >stream <<EOF
group(1; 1; 0), bare(1; "allReduce"; 0; 0; 10), kernel("a"; 1; 10; 700), bare(1; "allReduce"; 1; 900; 1000)
EOF
    assert_equal "$(rows prof-path stream)" \
        'computing,690.000,69.000 unexplained,180.000,18.000 transfer,110.000,11.000 scheduling,20.000,2.000'
}

test_the_stream_has_only_the_path() {
    fork
    prof-path --stream -z stream >path
    assert_equal "$(prof-dump path | jq -r 'select(.computing).name' | xargs)" 'first long last'
    prof-timeline path >path.json
    assert_contains path.json long
    late_host
    assert_equal "$(prof-path --stream stream | prof-dump | jq -r 'select(.duration_ns).name' | xargs)" \
        'b aclrtSynchronizeStream c'
}

test_every_scenario_is_predicted_as_it_ran() {
    for scenario in $(prof-generate --list | awk '{ print $1 }'); do
        prof-generate --scenario "$scenario" "$scenario"
        prof-decode "$scenario" >stream
        span=$(prof-path stream | awk -F , 'NR > 1 { sum += $2 } END { if (sum) printf "%.3f", sum }')
        assert_equal "$(rows prof-path --scale 1:computing stream)" "${span:+$span,$span,0.000}"
    done
    prof-generate sample
    assert_equal "$(rows prof-path --host-scale 1 sample | cut -d , -f 1)" \
        "$(prof-summary overview sample | sed -n 2p | cut -d , -f 2)"
}

test_nothing_to_analyze_is_said() {
    echo 'sync(0; 5)' | rank 0 >stream
    assert_equal "$(rows prof-path stream)" ''
    assert_contains stderr 'no path'
    fork
    run 0 prof-path --scale "0:name = 'nobody'" --by step stream
    assert_contains stderr 'no task or transfer matches'
    assert_contains stderr 'no steps'
}

test_wrong_usage() {
    for options in --scale=0.5 --scale=computing --scale=-1:computing --scale=nan:computing --scale=0.5: \
        --scale=1:nonsense --host-scale=1x --by=color --by=rank,rank '--by=rank --host-scale=0' '--stream --by=rank' -z; do
        # shellcheck disable=SC2086 # one or two options
        run 2 prof-path $options /dev/null
    done
    run 2 prof-path --scale=1:nonsense
    assert_contains stderr '--scale: there is no field nonsense'
}

run_cases "$@"
