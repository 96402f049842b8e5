# shellcheck shell=sh
# For tests on generated captures. Source it after harness.sh.

# generate DIR [OPTION]...: a capture named DIR itself, and its truth in DIR.truth.
generate() {
    generated=$1
    shift
    prof-generate --truth "$generated.truth" "$@" "$generated.parent"
    mv "$generated.parent"/PROF_* "$generated"
    rmdir "$generated.parent"
}

# Replaces `capture` by a copy of the one that set_up has generated under that name.
fresh_copy() {
    rm -rf capture
    cp -R "$SHARED/capture" capture
}

# decode [OPTION]... DIR...: leaves the files stream, dump and stderr.
decode() {
    run 0 prof-decode "$@"
    mv stdout stream
    prof-dump stream >dump
}

# truth_jq FILTER [JQ_ARGUMENT]...
truth_jq() {
    truth_filter=$1
    shift
    jq -c -L "$ROOT/tests/lib" "include \"truth\"; $truth_filter" "$@"
}

# assert_true_to TRUTH: the dump has every task, iteration, collective and mark as it happened, and no other.
assert_true_to() {
    # shellcheck disable=SC2016
    truth_jq '($truth | true_events) as $true | decoded_events as $decoded |
              if $true == [] then "the truth is empty"
              elif $true == $decoded then empty
              else {counts: [$true, $decoded] | map(length), missing: ($true - $decoded)[:3],
                    extra: ($decoded - $true)[:3]}
              end' -s --slurpfile truth "$1" dump >differences
    assert_empty differences
}

# assert_decodes_truly [OPTION]...: generates `capture`, which must decode to its truth without a warning.
assert_decodes_truly() {
    rm -rf capture
    generate capture "$@"
    decode --strict capture
    assert_empty stderr
    assert_true_to capture.truth
}

# assert_no_false_rows: of the captures in the dump, the first is clean and the others say nothing that it does not.
assert_no_false_rows() {
    truth_jq 'limit(5; false_rows)' -n dump >false_rows
    assert_empty false_rows
}

# assert_rows TYPE FILTER EXPECTED: FILTER takes the array of the dump's records of that type.
assert_rows() {
    assert_jq dump "map(select(.type == \"$1\")) | $2" "$3" -s
}

# assert_report REPORT <<EOF: the rows that prof-summary makes of the stream, without the tabs that follow times.
assert_report() {
    prof-summary "$1" <stream >report
    tail -n +2 report | tr -d '\t' >rows
    assert_file rows
}

# shorten FILE BYTES: keeps that many, and leaves the .done file as it is.
shorten() {
    head -c "$2" "$1" >shorter
    mv shorter "$1"
}

# overwrite FILE OFFSET: with standard input.
overwrite() {
    dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# edit FILE SED_SCRIPT: changes a text file of a capture, and drops its .done file.
edit() {
    sed -e "$2" "$1" >"$1.new"
    mv "$1.new" "$1"
    rm -f "$1.done"
}
