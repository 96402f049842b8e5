#!/bin/sh
# A run keeps its own launch when one side missed a wrap of the task ids, or the end of the stream.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/samples.sh"
. "$ROOT/tests/lib/raw_tasks.sh"

test_a_wrap_that_only_the_host_saw() {
    for chip in 1 5; do
        blank_capture $chip
        launch 100 1 0 1 && launch 110 2 0 2 && launch 120 3 0 3
        host_flip 130 0 1
        # The launch of task 1 is missing, and the warm-up's must not stand in for it.
        launch 210 2 1 4 && launch 220 3 1 5
        ran 230 1 && ran 240 2 && ran 250 3
        assert_names -de
        assert_rows launch 'map([.name, .batch])' '[["a",0],["b",0],["c",0]]'
        assert_rows task 'map(.batch) | unique' '[1]'
    done
}

test_a_wrap_that_only_the_device_saw() {
    for chip in 1 5; do
        for is_reported in true false; do
            blank_capture $chip
            ran 100 1 && ran 105 65533 && ran 110 65534
            if $is_reported; then device_flip 119 0 8; fi
            launch 120 1 8 1 && launch 125 2 8 2
            ran 130 1 && ran 140 2
            assert_names ---ab
        done
    done
}

test_each_side_missed_another_wrap() {
    blank_capture 5
    ran 100 1 && ran 110 65534 && device_flip 119 0 4
    launch 120 1 4 1 && ran 130 1
    host_flip 5000 0 5 && launch 5010 1 5 2
    assert_names --a
}

test_the_count_tells_a_wrap_whose_flip_the_host_lost() {
    blank_capture 5
    launch 100 7 0 1 && ran 110 7
    device_flip 2000 0 1 && ran 2010 7 && device_flip 4000 0 2
    launch 4010 7 2 2 && ran 4020 7
    assert_names a-b
    assert_rows task 'map(.batch)' '[0,1,2]'
}

test_a_task_reported_after_its_wrap_keeps_its_count() {
    blank_capture 5
    launch 100 65533 0 1 && host_flip 110 0 1 && launch 115 1 1 3 && launch 120 65534 0 2 && launch 125 2 1 4
    ran 130 65533 && ran 140 65534 && device_flip 149 0 1 && ran 150 1 && ran 160 2
    assert_names abcd
}

test_the_log_begins_between_a_wrap_and_its_late_flip() {
    blank_capture 5
    launch 100 1 0 1 && launch 110 65534 0 2 && launch 120 1 1 3 && host_flip 130 2 1 && launch 140 3 1 4
    ran 150 1 && device_flip 160 2 1 && ran 170 3
    assert_names cd
}

test_a_late_flip_is_not_taken_for_an_earlier_wrap() {
    blank_capture 5
    ran 100 65534 && launch 105 1 1 1 && ran 110 1
    launch 4000 300 1 2 && ran 4010 300 && launch 4020 65534 1 3 && ran 4030 65534
    launch 4040 1 2 4 && ran 4050 1 && host_flip 4060 2 2 && device_flip 4070 2 2
    assert_names -abcd
}

test_a_gap_in_the_log_hides_a_wrap() {
    blank_capture 5
    launch 100 400 0 1 && launch 110 500 0 2 && ran 120 400
    sequence=9
    launch 9000 500 1 3 && ran 9010 500
    assert_names ac
}

test_an_end_of_the_stream_that_only_the_host_saw() {
    blank_capture 5
    launch 100 0 0 1 && host_flip 110 65535 65535
    launch 200 0 0 2 && ran 210 0 && host_flip 220 65535 65535 && device_flip 230 65535 65535
    launch 300 0 0 3 && ran 310 0 && host_flip 320 65535 65535
    launch 400 0 0 4 && ran 410 0
    assert_names bcd
}

test_an_end_of_the_stream_that_only_the_device_saw() {
    blank_capture 5
    ran 100 0 && ran 110 1 && device_flip 120 65535 65535
    launch 200 0 0 1 && launch 205 1 0 2 && ran 210 0 && ran 220 1
    assert_names --ab
}

test_the_clocks_do_not_matter_where_both_sides_saw_every_flip() {
    blank_capture 5
    launch 100 1 0 1 && host_flip 110 0 1 && launch 120 1 1 2 && host_flip 130 65535 65535 && launch 140 1 0 3
    ran 60000000 1 && device_flip 60000010 0 1 && ran 60000020 1 && device_flip 60000030 65535 65535 && ran 60000040 1
    assert_names abc
}

test_a_device_clock_that_is_early_does_not_pick_the_wrap_before() {
    blank_capture 5
    launch 10000 1 0 1 && launch 10010 300 0 2 && launch 900000 65534 0 3 && launch 900010 1 1 4
    ran 5000 1 && ran 5010 300 && ran 895000 65534 && ran 895010 1
    assert_names abcd
}

run_cases "$@"
