# shellcheck shell=sh
# What the tests of prof-iter and prof-range share.

# assert_kept TYPE NAMES: the records of that type in the file kept, which is JSON Lines, with spaces between them.
assert_kept() {
    assert_jq kept "map(select(.type == \"$1\") | .name // .message // .metric // .number | tostring) | join(\" \")" \
        "$2" -s -r
}
