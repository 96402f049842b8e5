#!/bin/sh
# The DATA_PREPROCESS files, which older collectors write in place of aicpu.data.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/samples.sh"
. "$ROOT/tests/lib/raw_tasks.sh"

# assert_decodes_to REPORT <<EOF: as assert_report, after a decode that does not complain of those files.
assert_decodes_to() {
    decode capture
    assert_lacks stderr DATA_PREPROCESS
    assert_report "$1"
}

test_operators_in_both_spellings() {
    for name in AICPU dev.AICPU; do
        blank_capture 5
        track 100 2 4 0 1 1 && ran 110 4 50 1
        raw_record 128 0:2:0x5A5A,60,0x1002,4 "8:8:900,$(tick 120),902,913,916,920,$(tick 140)" \
            72:8:5000,5100,5150,6225 104:4:2,7,99 | on_device DATA_PREPROCESS.$name
        assert_decodes_to aicpu <<'END'
0,1767225600250120.000,a,11,3,20,7,24.5,2,4
END
    done
}

# queue_record US LENGTH
queue_record() {
    raw_record 128 0:2:0x5A5A,100 "8:8:$((HOST_START_NS + $1 * 1000))" 16:text:dequeue 32:text:iterator "96:8:1,$2"
}

test_binary_queue_events_in_every_slice() {
    blank_capture 5
    queue_record 100 3 | on_device DATA_PREPROCESS.DP
    queue_record 200 4 | on_device DATA_PREPROCESS.DP 1
    assert_decodes_to dp <<'END'
0,1767225600250100.000,dequeue,iterator,3
0,1767225600250200.000,dequeue,iterator,4
END
}

test_queue_events_as_text() {
    blank_capture 5
    printf '%s\n\0' '[86400000100000] Last queue dequeue, source:iterator_default, index:1, size:131' \
        '[86400000150000] Enqueue, source:other, index:1, size:1' \
        '[86400000200000] Last queue dequeue, device:0, source:second, index:2, size:130' | on_device DATA_PREPROCESS.DP
    assert_decodes_to dp <<'END'
0,1767225600250100.000,Last queue dequeue,iterator_default,131
0,1767225600250200.000,Last queue dequeue,second,130
END
}

test_waits_keep_their_order() {
    blank_capture 5
    printf '%s\n\0' 'Node:GetNext_dequeue_wait, queue size:2, Run start:900, Run end:950' \
        'Node:a,b, queue size:0, Run start:100, Run end:101' | on_device DATA_PREPROCESS.AICPUMI
    assert_decodes_to aicpu_mi <<'END'
0,GetNext_dequeue_wait,900,950,2
0,"a,b",100,101,0
END
}

test_a_malformed_line_is_named() {
    blank_capture 5
    printf '%s\n\0' 'Node:x, queue size:2' | on_device DATA_PREPROCESS.AICPUMI
    printf '%s\n\0' '[12] Last queue dequeue, size:1' | on_device DATA_PREPROCESS.DP
    decode capture
    assert_contains stderr DATA_PREPROCESS.AICPUMI
    assert_contains stderr DATA_PREPROCESS.DP
    assert_rows sample 'map(select(.metric | IN("dp", "aicpu_mi"))) | length' 0
}

test_marks_make_iterations() {
    blank_capture 5
    for mark in 100:0 150:1; do
        raw_record 64 0:2:0x5A5A,61 "8:8:$(tick "${mark%:*}"),1" 24:4:6 "28:2:${mark#*:}"
    done | on_device DATA_PREPROCESS.AICPU_MODEL
    decode capture
    assert_rows iteration 'map([.model, .number, .start_ns, .duration_ns])' '[[6,1,100000,50000]]'
}

test_a_leftover_string_record_is_no_operator() {
    blank_capture 5
    additional_record 0 0 0 "24:text:$(printf '%0100d' 7)" | on_device aicpu.data
    assert_decodes_to aicpu </dev/null
}

run_cases "$@"
