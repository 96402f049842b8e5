#!/bin/sh
# What a release stored, later versions must read whole. Each of tests/fixtures/N* has a stream of format version N, and
# the JSON Lines, summaries and database that were made of it then. Add to them, but never change them.
. "$(dirname "$0")/../lib/harness.sh"

unpack() {
    rm -rf old new
    mkdir old new
    zstd -dcq "$1/outputs.tar.zst" | tar -xf - -C old
}

# Later versions may add keys, and records of new types.
test_every_stored_value_is_read() {
    for fixture in "$ROOT"/tests/fixtures/*/; do
        unpack "$fixture"
        prof-dump "$fixture/stream.zst" >new/dump
        # shellcheck disable=SC2016
        assert_jq new/dump '($old | map({(.type): true}) | add) as $types | map(select($types[.type])) |
            [length == ($old | length), ([., $old] | transpose | map(select(.[0] + .[1] != .[0])) | first)]' \
            '[true,null]' -s --slurpfile old old/dump
    done
}

test_stored_json_lines_are_packed() {
    for fixture in "$ROOT"/tests/fixtures/*/; do
        unpack "$fixture"
        prof-timeline "$fixture/stream.zst" >from_stream.json
        prof-pack <old/dump | prof-timeline >from_lines.json
        assert_same from_lines.json from_stream.json
    done
}

test_summaries_keep_their_columns_and_rows() {
    for fixture in "$ROOT"/tests/fixtures/*/; do
        unpack "$fixture"
        prof-summary -o new "$fixture/stream.zst"
        for summary in old/*.csv; do
            assert_same "new/${summary#old/}" "$summary"
        done
    done
}

# A query that works on the stored database works on a new one, and gives as many rows.
test_databases_keep_their_tables_and_columns() {
    for fixture in "$ROOT"/tests/fixtures/*/; do
        unpack "$fixture"
        assert_equal "$(sqlite3 old/msprof.db 'PRAGMA integrity_check')" ok
        prof-db new/msprof.db "$fixture/stream.zst"
        sqlite3 old/msprof.db "SELECT printf('SELECT %Q, count(*) FROM (SELECT %s FROM %s);',
                                             tables.name, group_concat(columns.name), tables.name)
                               FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
                               WHERE tables.type = 'table' AND tables.name NOT IN ('STRING_IDS', 'META_DATA')
                               GROUP BY tables.name" >queries
        echo 'SELECT value, startNs, endNs FROM TASK JOIN COMPUTE_TASK_INFO USING (globalTaskId)
              JOIN STRING_IDS ON id = name ORDER BY 2, 1;' >>queries
        sqlite3 -bail old/msprof.db <queries >expected
        assert_contains expected 'COMMUNICATION_OP|'
        sqlite3 -bail new/msprof.db <queries | assert_file expected
    done
}

run_cases "$@"
