#!/bin/sh
# prof-stream(5) specifies the wire format, so it must list every field of every record type in its order.
. "$(dirname "$0")/../lib/harness.sh"

# Prints "TYPE KEY" for each field, with the four of every timed record.
declared_fields() {
    cc -E -P -I"$ROOT" "$ROOT/common/stream/fields.h" | tr -d '\n' | grep -oE 'struct field [a-z_]+_fields\[\]|\{"[a-z0-9_]+", FIELD_' |
        awk -F '[ "]' '/^struct/ { type = $3; sub(/_fields\[\]/, "", type); next } { print type, $2 }'
}

# The lists before the first type are named by the last ".Em" before them, and the first is that of timed records.
documented_fields() {
    awk 'function add(key) { if (type) print type, key; else shared[name] = shared[name] " " key }
        function add_all(list,    keys, count, i) {
            count = split(shared[list], keys)
            for (i = 1; i <= count; i++) add(keys[i])
        }
        /^\.Sh/ { inside = $2 == "RECORDS"; name = "timed" }
        !inside { next }
        /^\.Ss/ { type = $3; lists = 0 }
        /^\.Em/ && !type { name = $2 }
        /^\.Bl/ { lists++ }
        /^\.It/ && (!type || lists == 1) { if ($2 == "Em") add_all($3); else add($2) }' "$ROOT/man/prof-stream.5"
}

test_the_manual_has_every_field_in_order() {
    # A device mark is described with the mark, and a dequeue with the enqueue.
    declared_fields | grep -vE '^(device_mark|dequeue) ' |
        awk '{ line[NR] = $0; key[NR] = $2 }
            END { for (i = 1; i <= NR; i++) if (key[i + 3] == "early") i += 3; else print line[i] }' |
        sort -s -k 1,1 >declared
    assert_contains declared 'task owner_id'
    documented_fields | sort -s -k 1,1 | assert_file declared
}

run_cases "$@"
