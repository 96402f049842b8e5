#!/bin/sh
# The reasons that health gives are the true ones.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

test_level_1_is_advised_only_below_it() {
    echo 'op("Add"; 1; 1)' | pack s 'level: 0'
    run 0 prof-summary health s
    assert_contains stdout '--task-time=l1'
    echo 'op("Add"; 1; 1)' | pack s 'level: 1'
    run 0 prof-summary health s
    assert_lacks stdout '--task-time'
    assert_contains stdout 'the kernels are launched directly'
}

test_a_lost_file_is_not_taken_for_a_switch() {
    pack s 'level: 1' <<'EOF'
{type: "source", file: "device_0/data/ffts_profile.data", decoded: true, damage: "missing"}
op("Add"; 1; 1)
EOF
    run 0 prof-summary health s
    assert_lacks stdout '--ai-core'
    assert_contains stdout 'lost,op_summary: core counters,all N/A,see the damage of device_0/data/ffts_profile.data'
}

test_kernels_without_a_launch() {
    echo 'task("AI_CORE"; 1; 1) + {launched: false, device_type: "AI_CORE"}' | pack s 'level: 1'
    run 0 prof-summary health s
    assert_lacks stdout '--task-time'
    assert_contains stdout 'no operators,"no switch: the host reported no launch'
}

test_a_kernel_that_hung_did_run() {
    prof-generate --scenario stuck --kernels 10 job
    prof-decode job 2>warnings | prof-summary health | grep '^never ' | cut -d , -f 1,3 >rows
    assert_file rows <<'EOF'
never ended,1
never ran,1
EOF
}

test_the_correction_of_a_clock_is_a_number() {
    pack s <<'EOF'
{type: "device", id: 7, directory: "device_7", clock_offset_ns: -18671, clock_drift_ppm: -8.5, clock_uncertainty_ns: 500, clock_launches: 3, clock_waits: 1}
EOF
    run 0 prof-summary health s
    grep '^clock.*device_7' stdout | cut -d , -f 1,3 >rows
    assert_file rows <<'EOF'
clock offset,-18.671
clock drift,-8.500
clock uncertainty,0.500
EOF
}

run_cases "$@"
