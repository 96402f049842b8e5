#!/bin/sh
# prof-dump and prof-pack.
. "$(dirname "$0")/../lib/harness.sh"

capture='{"type":"capture","origin_ns":"1700000000123456789","start_ns":0}'
end='{"type":"end"}'

# lines LINE...: a whole dump around them.
lines() {
    printf '%s\n' "$capture" "$@" "$end"
}

# round_trip LINE...: leaves what prof-dump makes of them in the file dumped.
round_trip() {
    lines "$@" >in.jsonl
    prof-pack in.jsonl >stream
    prof-dump stream >dumped
}

# refused MESSAGE: prof-pack fails on in.jsonl, and what it wrote is no stream.
refused() {
    run 1 prof-pack in.jsonl
    assert_contains stderr "$1"
    mv stdout broken
    run 1 prof-dump broken
    assert_lacks stdout "$end"
}

# refused_line LINE MESSAGE
refused_line() {
    lines "$1" >in.jsonl
    refused "in.jsonl: line 2: $2"
}

test_zeros_are_written_and_unknowns_left_out() {
    round_trip '{"name":"a","start_ns":0,"early":false,"mode":"","device":null,"type":"api"}'
    assert_file dumped <<EOF
{"type":"capture","origin_ns":"1700000000123456789","start_ns":0,"pid":0,"recorded_rank":0,"boot_ns":"0","stamp":"0","stamp_ns":"0","stamp_hz":0,"made_from":"raw"}
{"type":"api","start_ns":0,"duration_ns":0,"name":"a","level":0,"thread":0,"connection":0}
{"type":"end"}
EOF
}

test_times_are_offsets_from_the_start_of_their_capture() {
    {
        printf '%s\n' '{"type":"capture","origin_ns":"1000","start_ns":500,"end_ns":900}' \
            '{"type":"iteration","start_ns":600,"reduces":[400,null]}' '{"type":"api","start_ns":100}'
        lines '{"type":"api","start_ns":7}'
    } | prof-pack | prof-dump >dumped
    assert_jq dumped 'map([.origin_ns, .start_ns, .end_ns, .reduces] - [null])' \
        '[["1500",0,400],[100,[-100,null]],[-400],["1700000000123456789",0],[7],[]]' -s
}

test_no_digit_is_lost_through_jq() {
    round_trip \
        '{"type":"memory","start_ns":"-9007199254740993","address":"18446744073709551615","bytes":"-9223372036854775808"}' \
        '{"type":"task","start_ns":9007199254740992,"cube_counters":[1,"9007199254740993"],"key":"9007199254740993"}' \
        '{"type":"comm_task","start_ns":"9007199254740993","notify_id":1}'
    assert_jq dumped '.[1] | [.start_ns, .address, .bytes]' \
        '["-9007199254740993","18446744073709551615","-9223372036854775808"]' -s
    assert_jq dumped '.[2] | [.start_ns, .cube_counters, .key]' \
        '[9007199254740992,[1,"9007199254740993"],"9007199254740993"]' -s
    assert_jq dumped '.[3] | [.start_ns, .notify_id]' '["9007199254740993","1"]' -s
    jq -c -S . dumped | prof-pack >again
    assert_same stream again
}

test_an_integer_has_many_spellings() {
    round_trip '{"type":"memory","duration_ns":1e+17,"thread":"7","address":18446744073709551614,"bytes":-2.5e3}'
    assert_jq dumped '.[1] | [.duration_ns, .thread, .address, .bytes]' \
        '["100000000000000000",7,"18446744073709551614",-2500]' -s
}

# SQLite's own conversion gets the last bit of some of these wrong.
test_reals_keep_their_last_bit() {
    jq -nc 'range(1; 1500) | {type: "comm_task", bandwidth: (. / 7e-9 | . * . * . * .), estimate_us: (1 / . / 1e200)},
        {type: "sample", values: {"a.b(MB/s)": (. / 977), "c\"d": 0.5}}' >body
    round_trip "$(cat body)"
    pick='select(.type == "comm_task" or .values) | [.bandwidth, .estimate_us, .values]'
    jq -c "$pick" body >expected
    jq -c "$pick" dumped >actual
    assert_same expected actual
}

test_the_values_of_a_sample_keep_their_kinds() {
    values='{"n":-3,"r(%)":0.25,"s":"12","t":{"time_ns":-5},"u":{"time_ns":null},"b":{"integer":"9007199254740993"}}'
    round_trip "{\"type\":\"sample\",\"metric\":\"m\",\"values\":$values}"
    assert_contains dumped "\"values\":$values}"
}

test_text_stays_text() {
    round_trip '{"type":"mark","event":"push/pop","message":"q\" b\\ n\n e\u001b \u4e2d \ud83d\ude00"}' \
        "$(printf '{"type":"api","name":"a\377b"}')"
    assert_jq dumped '[.[1].event, .[1].message, .[2].name]' \
        '["push/pop","q\" b\\ n\n e\u001b \u4e2d \ud83d\ude00","a\ufffdb"]' -s -a
}

test_every_field_of_a_generated_capture_survives() {
    prof-generate sample
    prof-decode sample >stream
    prof-dump stream >dumped
    jq -c . dumped | prof-pack -z | prof-dump >again
    assert_same dumped again
}

test_blank_lines_crlf_and_a_byte_order_mark_are_harmless() {
    round_trip '{"type":"api"}'
    printf '\357\273\277%s\r\n\r\n  {"type":"api"} \r\n%s' "$capture" "$end" | prof-pack >again
    assert_same stream again
}

test_dumps_can_be_joined() {
    lines '{"type":"api","start_ns":9}' >one
    lines '{"type":"api","start_ns":1}' >two
    cat one two | prof-pack >joined
    prof-pack one - <two >again
    assert_same joined again
    prof-dump joined >dumped
    assert_jq dumped 'map(.type)' '["capture","api","capture","api","end"]' -s
}

test_an_end_line_in_the_middle_does_not_hide_a_later_fault() {
    { lines && printf '%s\n' "$capture"; } >in.jsonl
    refused 'line 3: the end line is missing'
}

test_a_dropped_description_says_what_to_keep() {
    for first in '{"type":"task"}' '{"type":"device"}' "$end"; do
        printf '%s\n' "$first" "$end" >in.jsonl
        refused "line 1: the capture's description is missing; keep the lines of type capture"
    done
    : >in.jsonl
    refused 'no lines'
}

test_the_end_line_is_required_unless_partial() {
    printf '%s\n' "$capture" '{"type":"api"}' >in.jsonl
    refused 'keep the last line, {"type":"end"}, or give --partial'
    prof-pack --partial in.jsonl | prof-dump >dumped
    assert_jq dumped 'map(.type)' '["capture","api","end"]' -s
}

test_a_line_out_of_order_is_named() {
    for late in '{"type":"api","start_ns":4}' '{"type":"iteration"}' '{"type":"device"}'; do
        lines '{"type":"task","start_ns":5}' "$late" >in.jsonl
        refused 'line 3: out of order'
    done
}

test_a_bad_line_is_named() {
    refused_line '{"type":"task"' 'malformed JSON'
    refused_line '["task"]' 'not a JSON object'
    refused_line '{"name":"x"}' 'no "type"'
    refused_line '{"type":"string"}' 'unknown type "string"'
    refused_line '{"type":"task","duration":1}' 'type task has no key "duration"'
    printf '%s\n{"type":"end"}\0x\n' "$capture" >in.jsonl
    refused 'line 2: binary data'
}

test_a_bad_value_is_named() {
    for value in -1 1.5 1e999 '"1x"' '""' true '[1]' 4611686018427387904; do
        refused_line "{\"type\":\"task\",\"duration_ns\":$value}" 'duration_ns: expected a whole number'
    done
    refused_line '{"type":"task","stream":4294967296}' 'stream: expected a whole number from 0 to 4294967295'
    refused_line '{"type":"memory","address":"18446744073709551616"}' 'address: expected a whole number'
    refused_line '{"type":"memory","bytes":"9223372036854775808"}' 'bytes: expected a whole number'
    refused_line '{"type":"task","start_ns":-2e18}' 'start_ns: the time is out of range'
    refused_line '{"type":"task","start_ns":9e18}' 'start_ns: the time is out of range'
    refused_line '{"type":"task","early":1}' 'early: expected true or false'
    refused_line '{"type":"task","name":1}' 'name: expected a string'
    refused_line '{"type":"task","cube_counters":[[1]]}' 'cube_counters: expected a whole number'
    refused_line '{"type":"comm_task","bandwidth":1e999}' 'bandwidth: expected a finite number'
    refused_line '{"type":"mark","event":"pop"}' 'event: expected a name'
    refused_line '{"type":"sample","values":[]}' 'values: expected an object'
    refused_line '{"type":"sample","values":{"a":{"b":1}}}' 'values: expected an object with the one key'
}

test_the_limits_hold() {
    refused_line "$(jq -nc '{type: "api", name: ("x" * 1048577)}')" 'name: a string is longer than 1048576'
    refused_line "$(jq -nc '{type: "api", name: ("x" * 4194304)}')" 'longer than the limit of 4194304'
    refused_line "$(jq -nc '{type: "task", cube_counters: [range(65537)]}')" 'cube_counters: more than 65536'
    refused_line "$(jq -nc '{type: "sample", values: ([range(4097) | {key: tostring, value: 1}] | from_entries)}')" \
        'values: more than 4096'
    refused_line "$(jq -nr '"{\"type\":\"task\",\"name\":" + "[" * 100000')" 'malformed JSON'
    round_trip "$(jq -nc '{type: "api", name: ("x" * 1048576)}')"
    assert_jq dumped '.[1].name | length' 1048576 -s
}

test_a_missing_file_is_named() {
    run 1 prof-pack nowhere
    assert_contains stderr 'prof-pack: nowhere: No such file'
}

run_cases "$@"
