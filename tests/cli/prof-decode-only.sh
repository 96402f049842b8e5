#!/bin/sh
. "$(dirname "$0")/../lib/harness.sh"

test_other_records_are_left_out() {
    prof-generate sample
    for align in '' --align; do
        prof-decode $align sample | prof-dump |
            grep -vE '^\{"type":"(api|iteration|launch|comm_op|comm_task|sample|memory|device_mark)"' >expected
        assert_contains expected '"type":"mark"'
        prof-decode $align --only task,mark sample | prof-dump | assert_file expected
    done
}

test_comm_tasks_are_the_same_without_their_tasks() {
    prof-generate --scenario all-reduce sample
    prof-decode sample | prof-dump | grep '^{"type":"comm_task"' >expected
    prof-decode --only comm_task sample | prof-dump | grep '^{"type":"comm_task"' | assert_file expected
}

test_the_description_is_no_choice() {
    run 2 prof-decode --only task,device sample
    assert_contains stderr '"device" is none of iteration, api, task'
}

run_cases "$@"
