#!/bin/sh
# prof-iter finds steps that nobody marked.
# The dollars in single quotes are those of jq.
# shellcheck disable=SC2016
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

# kernels NAMES: a kernel for each letter of this jq string, one every 100 ns, as the file stream.
kernels() {
    echo "$1 | split(\"\") | to_entries[] | op(.value; 1000 + .key * 100; 50)" | pack stream
}

# assert_steps STEPS OPTION...: each step is given as the place of its first kernel, "+" and its kernels.
assert_steps() {
    steps=$1
    shift
    run 0 prof-iter --list --format json "$@" stream
    assert_jq stdout 'map("\(."Start(us)"[12:] | sub("\\."; "") | .[:-1] | tonumber / 100 - 10)+\(.Kernels)") |
                      join(" ")' "$steps" -r
}

test_every_starts_a_step_at_each_match() {
    kernels '"xEabEaEabc"'
    assert_steps '1+3 4+2 6+4' --every E
    assert_steps '0+1 1+3 4+2 6+4' --every '^(x|E)$'
    run 0 prof-iter --every E --list --format markdown stream
    assert_contains stdout '| 0 | 4294967295 | N/A | 3 | 0.000002 s | 350 ns | PROF_a | 4 |'
}

test_auto_finds_the_steps_and_not_their_layers() {
    kernels '("E" + "qkvoff" * 8 + "H") * 3'
    assert_steps '0+50 50+50 100+50' --auto
    kernels '("E" + "qkvoff" * 8 + "H") * 2'
    assert_steps '0+50 50+50' --auto
}

test_auto_passes_over_a_warm_up_and_keeps_a_cut_last_step() {
    kernels '"wxyzw" + "Eabcabc" * 3 + "Ea"'
    assert_steps '5+7 12+7 19+7 26+2' --auto
}

test_auto_counts_a_prefill_that_differs_from_the_decodes() {
    kernels '"E" + "qkPPof" * 4 + "H" + ("E" + "qDo" * 4 + "H") * 4'
    assert_steps '0+26 26+14 40+14 54+14 68+14' --auto
}

test_auto_needs_no_kernel_that_is_alone_in_its_step() {
    kernels '"aabbabab" * 3'
    assert_steps '0+8 8+8 16+8' --auto
    kernels '"aaa"'
    assert_steps '0+1 1+1 2+1' --auto
}

test_auto_is_not_misled_by_a_stray_kernel() {
    kernels '"EabXcd" + "Eabcd" * 2 + "EabXcd" + "Eabcd" * 4'
    assert_steps '0+6 6+5 11+5 16+6 22+5 27+5 32+5 37+5' --auto
}

test_kernels_that_run_side_by_side_are_one_step() {
    echo 'range(4) as $step | range(3) | op("k"; 1000 + $step * 1000 + . * 100; 500) + {stream: .}' | pack stream
    assert_steps '0+3 10+3 20+3 30+3' --auto
}

# calls KERNELS: 100 calls. KERNELS is a jq expression for the [stream, start, duration] of those of call $i.
calls() {
    echo "[range(100) as \$i | $1] | sort_by(.[1])[] | op(\"k\"; 1000 + .[1]; .[2]) + {stream: .[0]}" | pack stream
}

# assert_sizes SIZES: how many steps in a row have how many kernels, as in "2x3 1x4".
assert_sizes() {
    run 0 prof-iter --auto --list stream
    assert_equal "$(tail -n +2 stdout | cut -d, -f8 | uniq -c | awk '{ print $1 "x" $2 }' | xargs)" "$1"
}

test_calls_that_overlap_each_other_are_a_step_each() {
    calls '($i * 200) as $at | [0, $at, 70], [1, $at + 5, 200], [2, $at + 10, 200]'
    assert_sizes 100x3
    calls '($i * 200) as $at | [$i % 2, $at, 70], [1 - $i % 2, $at + 5, 190], [2, $at + 10, 200]'
    assert_sizes 100x3
}

test_a_late_or_lost_kernel_of_a_call_makes_no_step() {
    calls '($i * 200) as $at | [0, $at, 70], [1, $at + 5, 70], [2, $at + 10 + $i % 2 * 90, 70]'
    assert_sizes 100x3
    calls '($i * 200) as $at | [0, $at, 70], [1, $at + 5, 200], ([2, $at + 10, 200] | select($i != 50))'
    assert_sizes '50x3 1x2 49x3'
}

test_streams_that_take_turns_have_a_step_each() {
    calls '[$i % 2, $i * 200, 100]'
    assert_sizes 100x1
}

test_streams_without_a_common_pace_have_no_steps() {
    for pace in 70 180 9000; do
        calls "[0, \$i * $pace, $pace], [1, \$i * 200 + 5, 200], [2, \$i * 200 + 10, 200]"
        run 1 prof-iter --auto --list stream
        assert_contains stderr 'no repeating sequence'
    done
}

test_auto_says_when_nothing_repeats() {
    for seed in 1 2 3 4 5 6; do
        kernels "[foreach range($seed * $seed * 30) as \$_ ($seed; (. * 1103 + 12345) % 65537; 97 + . % 5)] | implode"
        run 1 prof-iter --auto --list stream
        assert_contains stderr 'PROF_a: no repeating sequence'
    done
    run 1 prof-iter --every nothing stream
    assert_contains stderr "no kernel matches 'nothing'"
    mv stdout broken
    run 1 prof-dump broken
    pack stream </dev/null
    run 1 prof-iter --auto stream
    assert_contains stderr 'no kernel ran'
}

# replays GRAPHS: for each letter a replay, and the one kernel of that graph.
replays() {
    echo "$1 | split(\"\") | to_entries[] | (1000 + .key * 100) as \$at |" \
        'task("run"; $at; 5) + {task_type: "MODEL_EXECUTE"}, op(.value; $at + 10; 50)' | pack stream
}

test_replays_are_steps_unless_they_are_the_pieces_of_one() {
    replays '"aba"'
    assert_steps '0+1 1+1 2+1' --auto
    replays '"abcde" * 3'
    assert_steps '0+5 5+5 10+5' --auto
}

test_the_steps_of_generated_captures_are_found() {
    prof-generate --scenario replay replay
    prof-iter --auto --list replay | cut -d, -f4,8 | tr '\n' ' ' >steps
    assert_equal "$(cat steps)" 'Iteration ID,Kernels 1,2 2,2 3,2 4,2 5,2 '
    prof-generate training
    prof-decode training >marked
    prof-iter --auto marked >found
    for stream in marked found; do
        prof-dump $stream | jq -c 'select(.computing) | [.key, .step]' >$stream.steps
    done
    assert_contains found.steps ',4]'
    assert_same found.steps marked.steps
}

test_numbering_keeps_everything_and_replaces_earlier_steps() {
    pack stream <<'EOF'
{type: "iteration", device: 0, number: 9, start_ns: 0, duration_ns: 900}
op("warm"; 50; 10) + {step: 9}, op("E"; 100; 10), timed("api"; 120; 5) + {name: "call"}, task("copy"; 150; 10)
op("E"; 200; 10), collective("sum"; 220; 80), task("after"; 400; 1)
EOF
    prof-iter -z --every E stream | prof-dump >dump
    assert_jq dump 'map(select(.type == "iteration") | [.number, .start_ns, .duration_ns])' \
        '[[1,100,100],[2,200,100]]' -s
    assert_jq dump 'map(select(.name) | "\(.name):\(.step)") | join(" ")' \
        'warm:null E:1 call:null copy:1 E:2 sum:2 after:null' -s -r
    prof-iter --every E stream | prof-summary overview --by step | cut -d, -f2-4 | tail -n +2 >steps
    assert_file steps <<'EOF'
1,0.100,0.010
2,0.100,0.010
EOF
}

test_a_selected_step_keeps_the_calls_that_launched_it() {
    pack stream <<'EOF'
range(6) | timed("api"; 10 + . * 10; 5) + {name: "call\(.)"}
range(6) | op("\("Ek"[. % 2:][:1])\(.)"; 1000 + . * 100; 150) + {call_ns: (10 + . * 10)}
EOF
    prof-iter --every E --iteration-id 2 stream | prof-dump >dump
    assert_jq dump 'map(.name // empty) | join(" ")' 'call2 call3 E2 k3' -s -r
    prof-iter --every E --step 2-3 stream | prof-dump >dump
    assert_jq dump 'map(select(.type == "task").name) | join(" ")' 'E2 k3 E4 k5' -s -r
    run 1 prof-iter --every E --step 4 stream
    assert_contains stderr 'has steps 1-3'
}

test_each_device_and_capture_has_its_own_steps() {
    echo 'op("E"; 1; 1), op("E"; 2; 1) + {device: 1}, op("E"; 3; 1), op("x"; 4; 1) + {device: 2}' | pack first
    kernels '"EE"'
    run 3 prof-iter --every E --list first stream
    assert_contains stderr 'on some devices'
    assert_equal "$(tail -n +2 stdout | cut -d, -f1,4 | tr '\n' ' ')" '0,1 0,2 1,1 0,1 0,2 '
}

test_steps_are_followed_beyond_the_sample() {
    {
        capture
        awk 'BEGIN { for (i = 0; i < 270000; i++)
            printf "{\"type\":\"task\",\"name\":\"k%d\",\"device\":0,\"start_ns\":%d,%s}\n", i % 1000, i + 1,
                "\"is_operator\":true,\"listed\":true" }'
    } | prof-pack --partial | prof-iter --auto --list | cut -d, -f4,8 | tail -n 1 >last
    assert_equal "$(cat last)" 270,1000
}

test_wrong_usage() {
    run 2 prof-iter --auto --every a
    run 2 prof-iter --every a --every b
    run 2 prof-iter --every '('
    run 2 prof-iter --auto --model-id 1
    run 2 prof-iter --step 1 --model-id 1
    run 2 prof-iter --auto --list --step 1
}

run_cases "$@"
