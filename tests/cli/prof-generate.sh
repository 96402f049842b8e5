#!/bin/sh
# prof-generate as a command. The tests of prof-decode check what its captures hold.
. "$(dirname "$0")/../lib/harness.sh"

test_the_same_options_give_the_same_bytes() {
    prof-generate first
    prof-generate second
    prof-generate --seed 2 third
    assert diff -r first second
    refute diff -rq first third
}

test_an_existing_capture_is_kept() {
    prof-generate sample
    cp -R sample before
    run 1 prof-generate --seed 2 sample
    assert_contains stderr 'exists already'
    assert diff -r before sample
}

test_files_are_private_under_any_umask() {
    umask 0
    prof-generate --truth truth sample
    assert_equal "$(find sample truth -perm /027)" ''
}

test_wrong_usage_writes_nothing() {
    run 2 prof-generate
    run 2 prof-generate ''
    run 2 prof-generate --ranks 0 out
    assert_contains stderr '--ranks must be at least 1'
    run 2 prof-generate --ranks 2 --slow-rank 2 out
    run 2 prof-generate --scenario none out
    run 2 prof-generate --platform 3 out
    run 2 prof-generate --metrics Memory out
    run 2 prof-generate --metrics 'a"b' --events 0x8 out
    refute test -e out
}

test_every_listed_scenario_runs() {
    prof-generate --list >scenarios
    assert_contains scenarios training
    while read -r name _; do
        run 0 prof-generate --scenario "$name" "$name"
        assert test -d "$(find "$name" -path '*/PROF_*/host/data')"
    done <scenarios
}

run_cases "$@"
