#!/bin/sh
# prof-internals(7) leads a newcomer through the source, so what it names and shows must be true.
. "$(dirname "$0")/../lib/harness.sh"

# missing_paths PAGE: prints each path of the page that no file or folder of the source ends with.
missing_paths() {
    (cd "$ROOT" && find common man pipelines tests tools -type d -printf '/%p/\n' -o -printf '/%p\n') >sources
    grep -oE '(^\.| )Pa [^ ]+' "$1" | sed 's/.*Pa //' >paths
    sed -n 's,^\.It \([a-z]*/\) Ta.*,\1,p' "$1" >>paths
    awk 'NR == FNR { source[$0]; next }
        { for (path in source) if (substr(path, length(path) - length($0)) == "/" $0) next; print }' sources paths
}

test_every_path_exists() {
    missing_paths "$ROOT/man/prof-internals.7" >missing
    assert_empty missing
    assert_contains paths tools/prof-decode/decoder.c
}

test_a_wrong_path_is_noticed() {
    printf '%s\n' '.Pa trace/groups.c ,' '.It Pa tracks/groups.c' '.It chip/ Ta struct chip' >page
    assert_equal "$(missing_paths page | xargs)" 'tracks/groups.c chip/'
}

test_the_example_filter_adds_up_the_operators() {
    prof-generate sample
    total=$(prof-dump sample | jq -s 'map(select(.type == "task" and .listed).duration_ns) | add')
    assert test "$total" -gt 0
    assert_equal "$(prof-decode sample | "$BUILD/tests/manual-filter")" "$(ls sample) $total"
}

run_cases "$@"
