#!/bin/sh
# Every platform gives the same account of the same application.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

# The rows of a CSV report, without the columns that a selection adds or works out anew.
operator_rows() {
    prof-summary --format json op_summary |
        jq -c ".[] | select($1) | del(.[\"Model Name\", \"Infer ID\", \"Task Wait Time(us)\"])"
}

# check_chip PLATFORM NAME
check_chip() {
    assert_decodes_truly --platform "$1" --kernels 144
    assert_rows capture '.[0].chip' "\"$2\""
    assert_rows task 'map(select(.listed and .core != "AI_CPU").has_counters) | [length, unique]' '[141,[true]]'

    # The embedding model has three kernels and a collective, and so iteration 2 is its rows 5 to 8.
    operator_rows '.["Model ID"] | tostring == "1"' <stream | sed -n 5,8p >whole
    prof-iter --model-id 1 --iteration-id 2 <stream | operator_rows true >selected
    assert_equal "$(wc -l <selected)" 4
    assert_same whole selected

    # A step has 48 kernels and 4 collectives.
    operator_rows true <stream | sed -n 53,104p >whole
    prof-iter --model-id 4294967295 --iteration-id 2 <stream | operator_rows true >selected
    assert_same whole selected

    prof-db out.db <stream
    assert_equal "$(sqlite3 out.db 'SELECT count(*) FROM TASK JOIN COMPUTE_TASK_INFO USING (globalTaskId)')" 144
    prof-timeline <stream >timeline.json
    assert_jq timeline.json 'map(select(.ph == "X" and .name == "aclnnGelu_Gelu")) | length' 9
}

test_platform_1() {
    check_chip 1 Ascend910A
}

test_platform_4() {
    check_chip 4 Ascend310P
}

test_platform_5() {
    check_chip 5 Ascend910B
}

test_platform_7() {
    check_chip 7 Ascend310B
}

test_platform_15() {
    check_chip 15 Ascend950
}

test_platform_16() {
    check_chip 16 Ascend950
}

test_task_ids_wrap_on_the_older_chips() {
    for platform in 1 4 7; do
        assert_decodes_truly --platform "$platform" --scenario wrap --kernels 90
    done
}

# These records have no time, and belong to the runs of their task in order.
test_each_replay_has_its_own_counters_on_platform_1() {
    assert_decodes_truly --platform 1 --scenario replay
    assert_rows task 'map(select(.listed) | .cube_time_ps / .duration_ns | round) | [length, unique]' '[10,[900]]'
}

test_an_old_driver_still_gives_the_whole_run() {
    generate capture --platform 7 --kernels 96
    edit capture/host/info.json 's/"drvVersion":[0-9]*,//'
    edit capture/device_0/info.json.0 's/"drvVersion":[0-9]*,//'
    decode capture
    assert_true_to capture.truth
}

test_an_unknown_platform_is_named_with_the_known_ones() {
    generate capture --scenario counters
    for file in capture/host/info.json capture/device_0/info.json.0; do
        edit "$file" 's/"platform_version":"5"/"platform_version":"19"/'
    done
    run 1 prof-decode capture
    assert grep -q 'platform.* "*19' stderr
    assert grep -q '1 .*4 .*5 .*7 .*15 .*16 ' stderr
}

test_an_unknown_file_is_named_in_a_warning() {
    generate capture --scenario counters
    echo content >capture/device_0/data/novelty.data.0.slice_0
    echo content >capture/host/data/aging.compact.novelty.slice_0
    decode capture
    assert_true_to capture.truth
    assert_contains stderr device_0/data/novelty.data
    assert_contains stderr host/data/aging.compact.novelty
    assert_rows source 'map(select(.decoded | not).bytes)' '[8,8]'
}

run_cases "$@"
