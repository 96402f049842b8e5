#!/bin/sh
# What make says of a library that is missing or too old.
. "$(dirname "$0")/../lib/harness.sh"

# make_with HEADER TEXT: fails, when a header with that text hides the machine's.
make_with() {
    mkdir -p include
    echo "$2" >"include/$1"
    run 2 env MAKEFLAGS='' make -s -C "$ROOT" BUILD="$PWD/out" CC=cc CFLAGS= CPPFLAGS="-I$PWD/include"
}

test_an_old_library_is_named_before_anything_is_compiled() {
    make_with zstd.h '#define ZSTD_VERSION_NUMBER 10103'
    assert_contains stderr 'zstd is too old: 1.3.3 or later'
    assert_lacks stderr sqlite3
    make_with sqlite3.h '#define SQLITE_VERSION_NUMBER 3023001'
    assert_contains stderr 'sqlite3 is too old: 3.24.0 or later'
    assert_equal "$(ls out)" ''
}

test_a_missing_library_is_named() {
    make_with sqlite3.h '#include <no-such-header.h>'
    assert_contains stderr 'sqlite3 is missing'
}

test_sqlite_without_json_is_named() {
    make_with sqlite3.h '#include_next <sqlite3.h>
#define sqlite3_exec(...) SQLITE_ERROR'
    assert_contains stderr 'sqlite3 has no JSON functions'
}

run_cases "$@"
