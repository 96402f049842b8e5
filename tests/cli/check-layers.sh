#!/bin/sh
# The check that `make lint` makes of the direction of includes.
. "$(dirname "$0")/../lib/harness.sh"

# check STATUS FILE INCLUDED: checks a file with that one include, in a tree with two lists of layers.
check() {
    mkdir -p common tools/a "$(dirname "$2")"
    cp "$ROOT/common/layers" common
    printf '%s\n' '# Lowest first.' 'input/' 'state' 'left/ right/ # side by side' >tools/a/layers
    printf '#include <stdio.h>\n#include "%s"\n' "$3" >"$2"
    run "$1" "$ROOT/tests/check-layers" "$2"
}

test_common_includes_only_earlier_folders() {
    check 0 common/stream/x.c common/base/y.h
    check 0 common/stream/records/x.h common/stream/y.h
    check 1 common/sort/x.c common/stream/y.h
    assert_file stderr <<'END'
common/sort/x.c:2: includes common/stream/y.h, but common/layers does not put stream/ before sort/
END
}

test_nothing_includes_another_tool() {
    check 0 tools/b/x.c common/analysis/y.h
    check 0 tools/b/x.c tools/b/y.h
    check 1 tools/b/x.c tools/a/y.h
    assert_contains stderr 'tools/b may not include tools/a/y.h'
    check 1 common/analysis/x.c tools/a/y.h
}

test_a_tool_follows_its_own_order() {
    check 0 tools/a/left/x.c tools/a/state.h
    check 0 tools/a/state.c tools/a/state.h
    check 0 tools/a/main.c tools/a/right/y.h
    check 0 tools/a/main.c tools/a/options.h
    check 1 tools/a/input/x.c tools/a/state.h
    check 1 tools/a/left/x.c tools/a/right/y.h
    check 1 tools/a/right/x.c tools/a/left/y.h
    check 1 tools/a/right/x.c tools/a/options.h
}

test_a_new_folder_must_be_listed() {
    check 1 tools/a/new/x.c common/base/y.h
    assert_contains stderr 'tools/a/layers does not list new/'
}

test_paths_start_at_the_top_of_the_tree() {
    check 1 common/base/x.c ../stream/y.h
    check 1 common/base/x.c common/base/../stream/y.h
    check 1 tools/a/main.c tests/unit/check.h
}

test_tests_may_include_anything() {
    check 0 tests/unit/x.c tools/a/y.h
}

run_cases "$@"
