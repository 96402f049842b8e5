# shellcheck shell=sh
# What the command-line tests share. A test is a file of cases:
#
#     #!/bin/sh
#     . "$(dirname "$0")/../lib/harness.sh"
#
#     test_an_unknown_report_is_wrong_usage() {
#         run 2 prof-summary nonsense
#         assert_contains stderr 'nonsense'
#     }
#
#     run_cases "$@"
#
# Each function named test_* runs under `set -eu` in an empty directory of its own, with the built programs
# first on PATH. ROOT is the source tree, BUILD the build directory, and SHARED a directory that all cases of
# the file see: a function named set_up, if there is one, runs there once, before them.
#
# `set -e` ignores `! command`, the left side of && and of a pipe, and $(...) in an argument: use the asserts.

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
BUILD=$(cd "${BUILD:-$ROOT/build}" && pwd) || exit 1
PATH=$BUILD/bin:$PATH
LC_ALL=C TZ=UTC
export ROOT BUILD PATH LC_ALL TZ

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# skip REASON: for a case that this machine cannot run.
skip() {
    printf '%s\n' "$1" >&2
    exit 77
}

# run STATUS COMMAND...: wants that exit status, and leaves the output in the files stdout and stderr.
run() {
    run_wanted=$1 run_status=0
    shift
    "$@" >stdout 2>stderr || run_status=$?
    [ "$run_status" -eq "$run_wanted" ] || fail "exit status $run_status, not $run_wanted: $*" "$(cat stderr)"
}

# assert COMMAND...: for example, assert test -f out.csv
assert() {
    "$@" || fail "failed: $*"
}

# refute COMMAND...
refute() {
    if "$@"; then fail "should have failed: $*"; fi
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [ "$1" = "$2" ] || fail "got:      $1" "expected: $2"
}

# assert_file FILE <<EOF: the file holds exactly the text on standard input.
assert_file() {
    diff -u - "$1" >&2 || fail "$1 differs from what is expected"
}

# assert_same FILE FILE
assert_same() {
    cmp "$1" "$2" >&2 || fail "$(diff -u "$1" "$2" | head -n 20)"
}

# assert_contains FILE TEXT, where TEXT is one line and no pattern.
assert_contains() {
    grep -qF -e "$2" -- "$1" || fail "$1 lacks: $2" "$(head -c 2000 -- "$1")"
}

# assert_lacks FILE TEXT
assert_lacks() {
    assert test -r "$1"
    if grep -F -m 5 -e "$2" -- "$1" >&2; then fail "$1 should not contain: $2"; fi
}

# assert_empty FILE
assert_empty() {
    assert_file "$1" </dev/null
}

# assert_jq FILE FILTER EXPECTED [JQ_OPTION...]: compares with what `jq -c` prints. Give -s for JSON Lines.
assert_jq() {
    jq_file=$1 jq_filter=$2 jq_expected=$3
    shift 3
    jq_actual=$(jq -c "$@" "$jq_filter" <"$jq_file") || fail "jq failed on $jq_file: $jq_filter"
    [ "$jq_actual" = "$jq_expected" ] ||
        fail "$jq_file: $jq_filter" "got:      $jq_actual" "expected: $jq_expected"
}

# run_cases [TEXT]: runs the cases of this file, or those whose names contain TEXT.
run_cases() {
    set +e
    cases_scratch=$(mktemp -d) || exit 1
    trap 'chmod -R u+w "$cases_scratch"; rm -rf "$cases_scratch"' EXIT
    trap 'exit 130' HUP INT TERM
    SHARED=$cases_scratch/set_up
    cases_status=0
    if grep -q '^set_up()' "$0"; then
        run_case set_up
        [ "$case_status" -eq 0 ] || return "$cases_status"
    else
        mkdir "$SHARED"
    fi
    cases=$(sed -n 's/^\(test_[A-Za-z0-9_]*\) *().*/\1/p' "$0" | grep -F -e "${1:-}")
    for case_name in $cases; do
        run_case "$case_name"
    done
    return "$cases_status"
}

run_case() {
    # Not part of an `if` or `||`, either of which would turn `set -e` off inside.
    (
        set -eu
        mkdir "$cases_scratch/$1"
        cd "$cases_scratch/$1"
        "$1"
    ) </dev/null >"$cases_scratch/log" 2>&1
    case_status=$?
    case $case_status in
    0) [ "$1" = set_up ] || echo "ok ${1#test_}" ;;
    77) echo "skip ${1#test_}: $(tail -n 1 "$cases_scratch/log")" ;;
    *)
        echo "not ok ${1#test_} (exit status $case_status)"
        tail -n 40 "$cases_scratch/log" | awk '{ print "    " $0 }'
        cases_status=1
        ;;
    esac
}
