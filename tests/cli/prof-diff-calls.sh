#!/bin/sh
# prof-diff --by call: medians, their noise, and the gate.
# The dollars in single quotes are those of jq.
# shellcheck disable=SC2016
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

# benchmark FILE CALLS [MEMBERS]: CALLS is a jq expression for arrays of a call's name and the durations of its
# kernels, which run one after another. With the name "-k", the kernels are named k, and no call encloses them.
benchmark() {
    pack "$1" "${3:-}" <<EOF
def kernel(\$name; \$at): op(\$name; \$at + 1000 + .key * 100000; .value) + asked(\$at + 1);
def one(\$at): .[0] as \$name | (select(\$name[:1] != "-") | call(\$name; \$at; 10)), \
    (.[1:] | to_entries[] | kernel(if \$name[:1] == "-" then \$name[1:] else "k\\(.value)" end; \$at));
[$2] | to_entries[] | (.key * 1000000) as \$at | .value | one(\$at + 1)
EOF
}

# gate STATUS OPTION...
gate() {
    gate_status=$1
    shift
    run "$gate_status" prof-diff --by call --format json --fail-above 5 "$@" old new
}

test_a_call_has_the_time_of_all_its_kernels() {
    benchmark old 'range(20) | ["aclnnSum", 20000 + . % 2 * 100], ["aclnnEmpty"]'
    benchmark new 'range(20) | ["aclnnSum", 10000, 10001, 9999]'
    run 1 prof-diff --by call --fail-above 49 old new
    assert_contains stderr 'aclnnSum grew by 50.00%'
    assert_file stdout <<'EOF'
Call,Status,Change(us),Change(%),Noise(us),Exceeds Noise,Old p50(us),New p50(us),Old Spread(us),New Spread(us),Old Count,New Count,Old Kernels,New Kernels,Doubt
aclnnSum,slower,10.000,50.00,0.200,yes,20.000,30.000,0.100,0.000,20,20,20,60,
EOF
    run 0 prof-diff --by call --fail-above 50 old new
    run 0 prof-diff --by call --fail-above 0 new old
}

test_kernels_that_overlap_count_once() {
    echo 'range(10) as $i | range(3) | op("k"; $i * 9000 + . * 100; 1000) + {stream: .}' | pack new
    benchmark old 'range(10) | ["aclnnAdd", 1200]'
    gate 0
    assert_jq stdout 'map([.Call, .Status, ."New p50(us)", ."New Kernels"])' '[["aclnnAdd -> k","same",1.2,30]]'
}

test_growth_within_the_noise_passes_with_a_warning() {
    benchmark old 'range(100) | ["f", 1000 + (. / 10 | floor) * 40]'
    benchmark new 'range(100) | ["f", 1200 + (. / 10 | floor) * 40]'
    gate 0
    assert_jq stdout 'map([.Status, ."Noise(us)", ."Exceeds Noise"])' '[["same",0.2,"no"]]'
    assert_contains stderr 'within the noise'
    benchmark new 'range(100) | ["f", 1201 + (. / 10 | floor) * 40]'
    gate 1
}

test_a_disturbance_neither_fails_nor_hides_a_regression() {
    benchmark old 'range(100) | ["f", 1000]'
    benchmark new 'range(100) | ["f", if . < 20 then 5000 else 1000 end]'
    gate 0
    assert_contains stdout 'the mean changed by +80%'
    mv new old
    benchmark new 'range(100) | ["f", 1100]'
    gate 1
}

test_a_regression_of_some_calls_fails() {
    benchmark old 'range(90) | ["f", 1000]'
    benchmark new 'range(90) | ["f", if . % 3 == 0 then 2000 else 1000 end]'
    gate 1
    assert_contains stderr 'the mean of f grew by at least 33.33%'
}

test_few_calls_are_judged_by_the_limit_alone() {
    benchmark old 'range(9) | ["f", 1000]'
    benchmark new 'range(9) | ["f", 1060]'
    gate 1
    assert_jq stdout 'map([."Exceeds Noise", .Doubt])' '[["N/A","too few calls to know the noise"]]'
}

test_warm_up_is_left_out_on_request() {
    benchmark old 'range(30) | ["f", if . < 20 then 5000 else 1000 end]'
    benchmark new 'range(30) | ["f", if . < 20 then 5000 else 1500 end]'
    gate 0
    gate 1 --warm-up 20
    assert_jq stdout 'map([."Old p50(us)", ."New p50(us)", ."Old Count"])' '[[1,1.5,10]]'
    gate 1 --warm-up 30
    assert_contains stdout 'the warm-up leaves no calls'
    assert_contains stderr 'nothing to judge'
}

test_work_cut_into_more_calls_does_not_pass_for_a_gain() {
    benchmark old 'range(20) | ["-Fused", 20000]'
    for name in Add Fused; do
        benchmark new "range(20) | [\"-$name\", 10000, 10000, 10000]"
        gate 1
        assert_contains stdout 'may each do less'
        assert_contains stderr '20 calls became 60, which took 50.00% longer'
    done
    benchmark new 'range(60) | ["-Fused", 20000]'
    gate 0
    benchmark new 'range(20) | ["-Add", 5000, 5000, 5000]'
    gate 0
}

test_new_calls_count_and_minor_ones_only_together() {
    benchmark old 'range(10) | ["f", 90000], ["g", 100]'
    benchmark new 'range(10) | ["f", 90000], ["g", 200], ["h", 100]'
    gate 0
    gate 1 --each
    benchmark new 'range(10) | ["f", 90000], ["g", 100], ["h", 9010]'
    gate 1
    assert_contains stderr 'add 10.00%'
    benchmark old 'range(200) | ["f\(.)", 1000]'
    benchmark new 'range(200) | ["f\(.)", 1200]'
    gate 1
    assert_contains stderr 'add 20.00%'
}

test_a_broken_run_does_not_pass() {
    benchmark old 'range(20) | ["f", 1000], ["g", 1000]'
    benchmark new 'range(10) | ["f", 1000], ["g", 1000]'
    gate 0
    benchmark new 'range(10) | ["f", 1000], ["g", 1000]' 'unfinished: true'
    gate 1
    benchmark new 'range(20) | ["f", 1000]' 'unfinished: true'
    gate 1
    benchmark new empty
    gate 1
}

run_cases "$@"
