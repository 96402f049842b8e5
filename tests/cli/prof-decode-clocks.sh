#!/bin/sh
# prof-decode estimates each device's clock, and --align applies the estimate.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

# put_off CAPTURE DEVICE MICROSECONDS [MHZ]: its times become so much earlier. The true frequency is 50 MHz.
put_off() {
    counter=$(sed -n 's/^cntvct: //p' "$1/device_$2/dev_start.log.$2")
    edit "$1/device_$2/dev_start.log.$2" "s/^cntvct: .*/cntvct: $((counter + $3 * 50))/"
    edit "$1/device_$2/info.json.$2" "s/\"50.000000\"/\"${4:-50}\"/"
}

# assert_acausal EXPECTED: whether a task starts before its call, and whether a wait returns before its work ends.
assert_acausal() {
    # shellcheck disable=SC2016
    assert_jq dump 'map(select(.type == "task" and .call_ns)) as $tasks |
        [any($tasks[]; .start_ns < .call_ns),
         any(.[] | select(.type == "api" and (.name | startswith("aclrtSynchronize"))) as $wait | $tasks[] |
             select(.thread == $wait.thread and .launch_ns < $wait.start_ns) |
             .start_ns + .duration_ns > $wait.start_ns + $wait.duration_ns; .)]' "$1" -s
}

test_clocks_that_agree_are_left_alone() {
    for scenario in $(prof-generate --list | cut -d' ' -f1); do
        prof-generate --scenario "$scenario" "$scenario"
        decode "$scenario"
        assert_rows device 'map([.clock_offset_ns // 0, .clock_drift_ppm // 0, .clock_conflict_ns // 0]) | unique' \
            '[[0,0,0]]'
    done
    decode training
    grep -v '^{"type":"device",' dump | sort >plain
    decode --align training
    grep -v '^{"type":"device",' dump | sort >aligned
    assert_same aligned plain
}

test_an_offset_is_found_within_its_uncertainty() {
    for case in '400 [true,false]' '-400 [false,true]'; do
        rm -rf capture
        generate capture --scenario eager
        put_off capture 0 "${case% *}"
        decode capture
        assert_acausal "${case#* }"
        assert_rows device "map(((${case% *}000 | fabs) - (.clock_offset_ns | fabs)) as \$error |
            [\$error >= 0 and \$error <= .clock_uncertainty_ns, .clock_uncertainty_ns < 20000,
             .clock_drift_ppm // 0, .clock_aligned // false])" '[[true,true,0,false]]'
        decode --align capture
        assert_acausal '[false,false]'
        assert_rows device 'map(.clock_aligned)' '[true]'
    done
}

test_a_drift_is_followed() {
    for case in '50.02 1' '49.98 -1'; do
        rm -rf capture
        generate capture --scenario eager --kernels 2000
        put_off capture 0 400 "${case% *}"
        decode --align capture
        assert_acausal '[false,false]'
        assert_rows device "map(.clock_drift_ppm * ${case#* } | . > 0 and . < 400.2)" '[true]'
    done
}

test_each_device_has_its_own_clock() {
    generate capture --scenario devices
    put_off capture 1 400
    decode --align capture
    assert_acausal '[false,false]'
    assert_rows device 'map((.clock_offset_ns // 0) / 100000 | round)' '[0,4]'
}

test_the_calls_win_where_no_line_fits() {
    generate capture --scenario eager --kernels 2000
    put_off capture 0 0 50.5
    decode --align capture
    assert_jq dump 'any(.[]; .type == "task" and .start_ns < .call_ns)' false -s
}

# assert_moves SCENARIO TYPES: so many types of record are compared.
assert_moves() {
    rm -rf capture
    generate capture --scenario "$1"
    decode capture
    mv dump true
    put_off capture 0 400
    decode --align capture
    # shellcheck disable=SC2016
    assert_jq dump '(.[] | select(.type == "device").clock_offset_ns - 400000) as $shift |
        def on_device: IN("task", "comm_op", "comm_task", "device_mark", "iteration");
        def moved: with_entries(
            if .key | test("^(start|op_start|op_end|last_task|forward|backward|previous_end|data_ready)_ns$")
            then .value += $shift
            elif .key | IN("reduces", "get_nexts") then .value |= map(. + $shift) else . end);
        def compared: map(select(.type | on_device or IN("api", "mark", "memory")) | del(.early, .run));
        (compared | sort) as $aligned | ($true | compared | map(if .type | on_device then moved else . end)) |
        [$shift != 0, (map(.type) | unique | length), sort == $aligned]' "[true,$2,true]" -s --slurpfile true true
}

test_all_device_times_move_and_no_others() {
    assert_moves training 7
    assert_moves marks 4
}

run_cases "$@"
