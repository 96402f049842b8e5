#!/bin/sh
# prof-iter and prof-range cut PyTorch's records.
. "$(dirname "$0")/../lib/harness.sh"

# Steps 7 and 8 take 100-200 and 200-300. The queue lags: it launches step 7's work during step 8, in which an
# operator of another thread, outside any step, also asks for a copy.
set_up() {
    jq -nc '
        def timed($type; $name; $start; $length): {$type, $name, start_ns: $start, duration_ns: $length};
        {type: "capture", origin_ns: "1700000000000000000", start_ns: 0, end_ns: 9000, directory: "PROF_a"},
        {type: "device", id: 0}, {type: "framework", has_capture: true, has_queue: true},
        ((7, 8) | {type: "profiler_step", number: ., id: "\(.)", start_ns: (. * 100 - 600), duration_ns: 100,
                   device_start_ns: (. * 1000 - 10), device_end_ns: (. * 1000 + 50)}),
        ([(7, 8) as $n | ($n * 100 - 600) as $at | {profiler_step: $n} as $step |
          ($step + {owner_id: $n, asked_ns: ($at + 30), call_ns: ($at + 155), launch_ns: ($at + 156), device: 0})
              as $work |
          timed("torch_op"; "ProfilerStep#\($n)"; $at; 100) + $step + {scope: 7, is_step: true},
          timed("torch_op"; "forward"; $at + 10; 50) + $step + {scope: 7},
          timed("torch_op"; "aten::add"; $at + 20; 20) + $step + {scope: 0},
          timed("python_call"; "train\($n)"; $at + 5; 60),
          timed("enqueue"; "in\($n)"; $at + 30; 5) + $step + {correlation: $n, paired: true, thread: 1},
          timed("dequeue"; "out\($n)"; $at + 150; 20) + $step + {correlation: $n, paired: true, thread: 2},
          timed("api"; "launch\($n)"; $at + 155; 5) + {thread: 2},
          timed("comm_task"; "wait\($n)"; $n * 1000 - 20; 5) +
              {op: $n, device: 0, launch_ns: ($at + 156), op_start_ns: ($n * 1000), op_end_ns: ($n * 1000 + 50)},
          timed("task"; "wait\($n)"; $n * 1000 - 20; 5) + $work + {comm_op: $n},
          timed("task"; "add\($n)"; $n * 1000 - 10; 5) + $work,
          timed("comm_op"; "sum\($n)"; $n * 1000; 50) + $work + {id: $n}] +
         [timed("task"; "copy"; 8500; 5) + {device: 0, call_ns: 280, launch_ns: 281}] | sort_by(.start_ns)[]),
        {type: "end"}' | prof-pack >stream
}

# assert_kept NAMES COMMAND...: the steps of the description, and then the timed records.
assert_kept() {
    names=$1
    shift
    "$@" "$SHARED/stream" | prof-dump >kept
    assert_jq kept 'map(.name // .number // empty | tostring) | join(" ")' "$names" -s -r
}

test_a_profiler_step_keeps_its_work_wherever_that_ran() {
    assert_kept '7 ProfilerStep#7 train7 forward aten::add in7 out7 launch7 wait7 wait7 add7 sum7' prof-iter --step 7
    assert_kept '8 ProfilerStep#8 train8 forward aten::add in8 out8 launch8 wait8 wait8 add8 sum8 copy' \
        prof-iter --model-id 4294967295 --iteration-id 8
    run 1 prof-iter --step 9 "$SHARED/stream"
    assert_contains stderr 'has steps 7-8'
}

test_a_range_keeps_what_was_asked_for_in_it() {
    assert_kept '7 ProfilerStep#7 train7 forward aten::add in7 out7 launch7 wait7 wait7 add7 sum7' \
        prof-range --mark forward/1
    assert_kept '8 ProfilerStep#8 train8 forward aten::add in8 out8 launch8 wait8 wait8 add8 sum8' \
        prof-range --mark aten::add/2
    assert_kept '8 ProfilerStep#8 train8 forward aten::add in8 out8 launch8 wait8 wait8 add8 sum8 copy' \
        prof-range --start ProfilerStep#8
}

test_a_window_behind_the_queue_goes_by_the_launch() {
    assert_kept '7 8 ProfilerStep#8 train8 forward out7 launch7 out8 launch8 wait7 wait7 add7 sum7 wait8 wait8 add8 sum8 copy' \
        prof-range --start launch7 --stop launch8
    assert_kept '7 add7' prof-range --time 6990ns..6995ns
}

test_steps_and_ranges_are_listed() {
    run 0 prof-iter --list "$SHARED/stream"
    assert_equal "$(tail -n +2 stdout | cut -d, -f1,3,4,6 | tr '\n' ' ')" \
        'host,ProfilerStep,7,0.100 host,ProfilerStep,8,0.100 '
    run 0 prof-range --list --format markdown "$SHARED/stream"
    assert_contains stdout '| range | forward | N/A | 2 | 110 ns | 260 ns | 100 ns | PROF_a |'
    assert_lacks stdout aten::add
}

run_cases "$@"
