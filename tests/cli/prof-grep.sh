#!/bin/sh
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

set_up() {
    prof-generate sample
    prof-generate --ranks 2 job
    prof-decode sample job >all.prof
    prof-dump all.prof >all.jsonl
}

# like_jq TYPES CONDITION ARGUMENT...: prof-grep keeps what jq does, which is some records but not all.
like_jq() {
    jq -c "select((.type | IN($1) | not) or ($2))" "$SHARED/all.jsonl" | prof-pack >expected.prof
    kept=$(prof-dump expected.prof | jq -s "map(select(.type | IN($1))) | length")
    assert test "$kept" -gt 0
    refute cmp -s expected.prof "$SHARED/all.prof"
    shift 2
    run 0 prof-grep "$@" "$SHARED/all.prof"
    assert_empty stderr
    prof-dump stdout | jq -c . >actual
    prof-dump expected.prof | jq -c . | assert_file actual
}

names() {
    prof-dump stdout | jq -r 'select(.type == "task") | .name' | tr '\n' ' '
}

test_a_regular_expression_selects_tasks() {
    like_jq '"task"' '.name | test("MatMulV[23]$")' 'MatMulV[23]$'
    like_jq '"task"' '.name | test("matmul|flash"; "i") | not' -iv -e matmul -e flash
}

test_an_expression_selects_tasks() {
    like_jq '"task"' '.duration_ns > 50000 and .op_type == "MatMulV2"' --where "duration_ns > 50000 and op_type = 'MatMulV2'"
    like_jq '"task"' '.start_ns < 5000000 and (.is_operator | not)' --where 'start_ns < 5000000' --where 'not is_operator'
    like_jq '"task"' '.model == null and .op_type != "MatMulV2"' --where "model is null and op_type != 'MatMulV2'"
    like_jq '"task"' '.metrics.aic_mac_ratio > 0.1' --where "json_extract(metrics, '$.aic_mac_ratio') > 0.1"
    like_jq '"task"' '(.name | test("MatMul")) and .duration_ns > 130000' --where 'duration_ns > 130000' MatMul
    like_jq '"task"' '.model != 1' -v --where 'model = 1'
}

test_other_types_can_be_tested() {
    like_jq '"api"' '.level_name == "node"' --type api --where "level_name = 'node'"
    like_jq '"mark", "task"' '.message // .name | test("forward|Gather")' --type mark,task 'forward|Gather'
    like_jq '"api", "task"' '.type == "api" or .blocks > 20' --type api --type task --where "type = 'api' or blocks > 20"
}

test_an_id_equals_its_number_and_its_text() {
    pack in <<'END'
collective("a"; 1; 1) + {group: "18446744073709551615"}, collective("b"; 2; 1) + {group: "12"}, collective("c"; 3; 1)
END
    run 0 prof-grep --type comm_op --where "[group] = 12 or [group] = '18446744073709551615'" in
    prof-dump stdout >lines
    assert_jq lines 'map(select(.type == "comm_op").name)' '["a","b"]' -s
}

test_characters_are_matched_whole_in_any_locale() {
    pack in <<'END'
op("a算b"; 1; 1), op("ab"; 2; 1), task(""; 3; 1)
END
    run 0 prof-grep '^a.b$' in
    assert_equal "$(names)" 'a算b '
}

test_no_match_is_a_warning_and_a_whole_stream() {
    run 0 prof-grep -z nothing "$SHARED/all.prof"
    assert_contains stderr 'no record matches'
    assert_equal "$(names)" ''
    zstd -qt stdout
}

test_an_unknown_field_lists_the_fields() {
    run 2 prof-grep --where 'duration > 5' "$SHARED/all.prof"
    assert_contains stderr 'there is no field duration'
    assert_contains stderr 'type, start_ns, duration_ns, device'
    assert_empty stdout
}

test_wrong_usage_is_explained() {
    while IFS='|' read -r message option value; do
        run 2 prof-grep -e x "$option" "$value" "$SHARED/all.prof"
        assert_contains stderr "$message"
    done <<'END'
not a regular expression|-e|a(
is none of iteration, api, task|--type|device
has no name to match|--type|iteration
syntax error|--where|duration_ns >
misuse of aggregate|--where|duration_ns > avg(duration_ns)
cannot hold a SELECT|--where|duration_ns > (select avg(duration_ns) from record)
without a semicolon|--where|1); select (1
END
    run 2 prof-grep
    assert_contains stderr 'give a regular expression'
}

test_the_rank_is_a_field() {
    prof-grep --where 'rank = 1' "$SHARED/job" | prof-dump >lines
    # shellcheck disable=SC2016 # jq's variables
    assert_jq lines '[foreach .[] as $record (null; if $record.type == "capture" then $record.rank else . end;
        select($record.type == "task"))] | unique' '[1]' -s
}

test_a_cut_stream_gives_no_whole_one() {
    head -c 20000 "$SHARED/all.prof" >cut.prof
    run 1 prof-grep MatMul cut.prof
    mv stdout kept.prof
    run 1 prof-dump kept.prof
}

test_the_dump_names_levels_and_counters() {
    {
        capture
        echo '{"type":"column","name":"aic_mac_ratio","heading":"aic_mac_ratio","formula":"ratio","weights":[0,1]}'
        echo '{"type":"column","name":"aiv_mac_ratio","vector":true,"formula":"ratio","weights":[0,1]}'
        echo '{"type":"column","heading":"time(us)","formula":"time"}'
        echo '{"type":"api","start_ns":1,"level":20000}'
        echo '{"type":"task","start_ns":2,"has_counters":true,"cube_cycles":200,"cube_time_ps":1500,"cube_counters":[7,50]}'
        echo '{"type":"end"}'
    } | prof-pack >in
    prof-dump in >lines
    assert_jq lines 'map(.level_name // .metrics // empty)' '["acl",{"aic_mac_ratio":0.25,"time":1.5}]' -s
    prof-pack <lines | assert_same - in
}

run_cases "$@"
