#!/bin/sh
# Names from a capture are data in every output, whatever bytes they hold.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

set_up() {
    generate capture --scenario counters
    names=capture/host/data/unaging.additional.hash_dic.slice_0
    edit "$names" "s/:MatMul\$/:a,\"b\":\\\\c'); DROP TABLE TASK;--/
                   s/:Add\$/:=cmd|' calc'!A0/
                   s/:Attention\$/:$(printf 'red\033[31m\tx\001')/
                   s/:Norm\$/:$(printf '\377归一\303')/"
    decode --strict capture
}

expected='["a,\"b\":\\c'"'"'); DROP TABLE TASK;--","=cmd|'"' calc'"'!A0","red\u001b[31m\tx\u0001","�归一�","Unique"]'

test_in_json_lines() {
    assert_jq "$SHARED/dump" 'map(select(.listed).name)' "$expected" -s
}

test_in_the_timeline() {
    prof-timeline "$SHARED/stream" >timeline.json
    assert_jq timeline.json 'map(select(.args["Task Id"])) | sort_by(.args["Task Id"]) | map(.name)' "$expected"
}

test_in_the_database() {
    prof-db out.db <"$SHARED/stream"
    sqlite3 out.db 'SELECT json_group_array(value) FROM
        (SELECT value FROM COMPUTE_TASK_INFO JOIN STRING_IDS ON id = name ORDER BY globalTaskId)' >names.json
    assert_jq names.json . "$expected"
}

test_in_csv_where_no_name_runs_as_a_formula() {
    prof-summary op_summary "$SHARED/stream" >op_summary.csv
    sqlite3 :memory: '.mode csv' '.import op_summary.csv rows' '.mode list' \
        'SELECT json_group_array("Op Name") FROM rows' >names.json
    assert_jq names.json '.[1] |= ltrimstr("'"'"'")' "$expected"
    assert_jq names.json 'map(select(test("^[-=+@]")))' '[]'
}

test_in_a_table_for_the_terminal() {
    prof-summary --format=table top --by name "$SHARED/stream" >table
    assert_contains table red
    assert_lacks table "$(printf '\033')"
}

run_cases "$@"
