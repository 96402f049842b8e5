#!/bin/sh
# Runs the examples of the README and of the manual.
#
# An example is a line that starts with "$ ", with the lines that complete its command, in a fenced block of
# the README or a literal block under a page's EXAMPLES. A document's examples run in turn, with a terminal for
# standard output, in a directory that holds `sample` and `job`. Each must succeed, with no diagnostic from a
# filter. What is shown under one must be what it prints; a line "..." stands for any lines. A line that starts
# with "# " is not run.
. "$(dirname "$0")/../lib/harness.sh"

set_up() {
    prof-generate sample
    prof-generate --ranks 4 job
}

# Each prints the lines of the blocks, and "# " between blocks.
readme_blocks() {
    awk '/^```/ { inside = !inside; print "# "; next } inside' "$1"
}

manual_blocks() {
    awk '/^\.Sh/ { examples = $2 == "EXAMPLES" }
        /^\.Ed/ { inside = 0; print "# " }
        examples && inside
        /^\.Bd -literal/ { inside = 1 }' "$1" |
        sed 's/\\&//g; s/\\-/-/g; s/\\(dq/"/g; s/\\(aq/'\''/g; s/\\(rs/\\e/g; s/\\e/\\/g'
}

is_complete() {
    ! tail -n 1 "$1" | grep -q '\\$' && sh -n "$1" 2>/dev/null
}

# Cuts standard input into the files N.sh and N.shown, and sets count.
split_examples() {
    count=0 part=none
    while IFS= read -r line; do
        case $part:$line in
        command:*) printf '%s\n' "$line" >>"$count.sh" ;;
        *:'$ '*)
            count=$((count + 1)) part=command
            printf '%s\n' "${line#??}" >"$count.sh"
            : >"$count.shown"
            ;;
        *:'# '*) part=none ;;
        output:*) printf '%s\n' "$line" >>"$count.shown" ;;
        esac
        if [ "$part" = command ] && is_complete "$count.sh"; then part=output; fi
    done
}

# matches SHOWN PRINTED, but for blanks at the ends of lines and empty lines at the end.
matches() {
    awk 'function from(s, p) {
            for (; s <= shown && want[s] != "..."; s++)
                if (p > printed || want[s] != got[p++]) return 0
            if (s > shown) return p > printed
            for (; p <= printed + 1; p++)
                if (from(s + 1, p)) return 1
            return 0
        }
        { sub(/[ \t\r]+$/, "") }
        FILENAME == ARGV[1] { want[FNR] = $0 ""; if (length) shown = FNR; next }
        { got[FNR] = $0 ""; if (length) printed = FNR }
        END { exit !from(1, 1) }' "$1" "$2"
}

# sh has no pipefail, so a stage that fails early in a pipeline shows only by its message.
run_example() {
    status=0
    (cd work && SHELL=/bin/sh script -qec "sh -e ../$1.sh </dev/null 2>../stderr" /dev/null) </dev/null >printed ||
        status=$?
    if [ "$status" -ne 0 ] || grep -qE '^(prof-[a-z]*|jq): |: not found$|Sanitizer|runtime error' stderr; then
        fail "exit status $status: $(cat "$1.sh")" "$(cat stderr)"
    fi
    if grep -q . "$1.shown" && ! matches "$1.shown" printed; then
        fail "the output is not as shown: $(cat "$1.sh")" "$(tr -d '\r' <printed | diff -u "$1.shown" -)"
    fi
}

# run_document READER FILE: adds its examples to total.
run_document() {
    echo "$2"
    "$1" "$2" >blocks
    split_examples <blocks
    rm -rf work
    [ "$count" -eq 0 ] || cp -R "$SHARED" work
    for number in $(seq "$count"); do
        run_example "$number"
    done
    total=$((${total:-0} + count))
}

test_the_readme() {
    run_document readme_blocks "$ROOT/README.md"
    assert test "$total" -ge 5
}

test_the_manual() {
    for page in "$ROOT"/man/*.[1-8]; do
        run_document manual_blocks "$page"
        case $page in "$ROOT"/man/prof-*.1) assert test "$count" -gt 0 ;; esac
    done
}

test_a_wrong_example_is_noticed() {
    printf '%s\n' '```' '$ seq 5 |' '  sort -r' 5 ... 1 '# false' '$ test -t 1' '```' >right.md
    run_document readme_blocks right.md
    assert_equal "$total" 2
    for example in '$ false' '$ prof-dump nowhere | cat' '$ seq 2\n1' '$ seq 2\n...\n3' '$ echo 1.0\n1' '$ echo |'; do
        printf '%s\n%b\n%s\n' '```' "$example" '```' >wrong.md
        if (run_document readme_blocks wrong.md); then fail "passed: $example"; fi
    done
}

run_cases "$@"
