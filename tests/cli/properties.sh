#!/bin/sh
# Properties that hold for any seed. Try others with: SEED=7 make check TESTS=properties
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

SEED=${SEED:-1}

# numbers COUNT LIMIT: from 0 to LIMIT - 1, the same for the same seed with any awk.
numbers() {
    awk -v x="$SEED" -v count="$1" -v limit="$2" 'BEGIN {
        for (i = -3; i < count; i++) {
            x = (x * 48271 + limit) % 2147483647
            if (i >= 0) print x % limit
        }
    }'
}

test_any_slicing_gives_the_same_stream() {
    for platform in 1 5 15; do
        generate capture --seed "$SEED" --platform "$platform" --kernels 48
        prof-decode capture >whole
        rm -r capture
        for size in $(numbers 3 $((5000 + platform))); do
            generate capture --seed "$SEED" --platform "$platform" --kernels 48 --slice-size $((size + 300))
            prof-decode --strict capture >sliced
            assert_same sliced whole
            rm -r capture
        done
    done
}

cut_at() {
    head -c "$2" "$1"
}

# Whole records go, as when a disk block is lost: 1280 bytes hold a whole number of records of any size.
lose_a_block_at() {
    head -c $(($2 / 1280 * 1280)) "$1"
    head -c 1280 /dev/zero
    tail -c +$(($2 / 1280 * 1280 + 1281)) "$1"
}

drop_all_before() {
    tail -c +$(($2 + 1)) "$1"
}

# check_damage FILTER [GENERATOR_OPTION]...: each raw file in turn passes through `FILTER FILE OFFSET`.
check_damage() {
    filter=$1
    shift
    rm -rf clean damaged
    mkdir damaged
    generate clean --seed "$SEED" "$@"
    for file in clean/*/data/*slice_0; do
        offset=$(numbers 1 "$(wc -c <"$file")")
        copy=damaged/${file##*/}.$offset
        cp -Rl clean "$copy"
        rm "$copy/${file#clean/}"
        "$filter" "$file" "$offset" >"$copy/${file#clean/}"
    done
    decode clean damaged
    assert_no_false_rows
}

test_truncation_at_any_byte_gives_a_subset_of_the_rows() {
    check_damage cut_at --scenario eager --kernels 12
    check_damage cut_at --scenario replay --platform 1
    check_damage cut_at --scenario eager --kernels 8 --platform 15
    check_damage cut_at --scenario collectives --kernels 2
}

test_a_lost_block_gives_a_subset_of_the_rows() {
    check_damage lose_a_block_at --scenario reuse --kernels 24
    check_damage lose_a_block_at --scenario replay --kernels 24 --platform 4
}

test_a_lost_front_gives_a_subset_of_the_rows() {
    check_damage drop_all_before --scenario reuse --kernels 12
    check_damage drop_all_before --scenario replay --platform 15
}

test_a_stream_cut_at_any_byte_is_refused() {
    generate capture --seed "$SEED" --scenario eager --kernels 20
    prof-decode capture >plain
    prof-decode -z capture >compressed
    for stream in plain compressed; do
        for size in $(numbers 15 "$(wc -c <"$stream")"); do
            head -c "$size" "$stream" >short
            run 1 prof-dump short
        done
    done
}

assert_every_writer_takes() {
    rm -rf out
    mkdir out
    prof-timeline -o out <"$1"
    assert_jq out/msprof.json type '"array"'
    prof-summary -o out <"$1"
    prof-comm -o out <"$1"
    prof-db out/msprof.db <"$1"
    assert_equal "$(sqlite3 out/msprof.db 'PRAGMA integrity_check')" ok
}

# assert_is_part_of_whole STREAM [SED-SCRIPT]: a filter's output is a stream, adds no task, and keeps every
# value of those that stay, but for what the script deletes.
assert_is_part_of_whole() {
    assert_every_writer_takes "$1"
    sed -e "${2-}" -e '/^{"type":"task"/!d' dump >tasks
    prof-dump "$1" | sed -e "${2-}" -e '/^{"type":"task"/!d' >kept
    assert_equal "$(grep -cvxF -f tasks kept)" 0
}

test_filters_keep_streams_valid() {
    generate capture --seed "$SEED" --kernels 96
    decode capture
    for number in $(numbers 3 9000); do
        prof-range --time "${number}us..$((number + 3000))us" <stream >by_time
        assert_is_part_of_whole by_time
        prof-iter --model-id 4294967295 --iteration-id $((number % 2 + 1)) <stream | prof-range --mark backward >by_step
        assert_is_part_of_whole by_step
        awk -v x="$number" '/"type":"(capture|device|end)"/ || (x = (x * 48271 + 1) % 2147483647) % 3' dump |
            prof-pack >by_chance
        # A task does not store its metrics: prof-dump computes them from the columns, and some of those are gone.
        assert_is_part_of_whole by_chance 's/,"metrics":{[^}]*}//'
    done
}

run_cases "$@"
