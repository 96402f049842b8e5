# shellcheck shell=sh
# What the tests of prof-db share.

# stream [MEMBERS [DEVICE_MEMBERS]]: the records on standard input as a capture of process 100 and device 2
# that starts at 1700000000 s.
stream() {
    {
        jq -nc '{type: "capture", origin_ns: "1700000000000000000", start_ns: 0, end_ns: 9000, directory: "PROF_1",
                 host_name: "node", host_uid: "18446744073709551615", pid: 100, chip: "Ascend910B", has_host: true}
                + {'"${1:-}"'}, {type: "device", id: 2} + {'"${2:-}"'}'
        jq -c .
        echo '{"type":"end"}'
    } | prof-pack
}

# assert_rows QUERY [FILE] <<EOF: the rows in FILE, or out.db. In the query, <column> is the string with that id.
assert_rows() {
    query=$(echo "$1" | sed 's/<\([A-Za-z0-9]*\)>/(SELECT value FROM STRING_IDS WHERE id = \1)/g')
    sqlite3 "${2:-out.db}" "$query" >rows </dev/null
    assert_file rows
}
