#!/bin/sh
# shellcheck disable=SC2016 # The $ in single quotes are jq's.
. "$(dirname "$0")/../lib/harness.sh"

# stream PROGRAM: the records that the jq program makes, sorted, as a capture in the file `in`.
stream() {
    jq -nc '{type: "capture", origin_ns: "1700000000000000000", start_ns: 0, pid: 100},
            (['"$1"'] | sort_by(.type != "iteration", .start_ns)[]), {type: "end"}' | prof-pack >in
}

# fit BYTES OPTION...: fits the file `in` into `fitted`, and checks that against the plain trace.
fit() {
    bytes=$1
    shift
    prof-timeline "$@" in >plain
    run 0 prof-timeline --fit "$bytes" "$@" in
    mv stdout fitted
    assert_contains stderr "to fit $(wc -c <plain) bytes into $bytes, merged"
    assert test "$(wc -c <fitted)" -le "$bytes"
    assert_jq fitted "$(cat "$ROOT/tests/lib/fitted.jq")" '[]' --slurpfile plain plain
}

# fill BYTES OPTION...: the same, and the result is near that size.
fill() {
    fit "$@"
    assert test "$(wc -c <fitted)" -ge $(($1 * 95 / 100 - 400))
}

test_a_job_fits_any_size() {
    prof-generate --ranks 2 --kernels 100 job
    prof-decode job >in
    whole=$(prof-timeline --relative in | wc -c)
    for bytes in 40000 $((whole / 3)) $((whole - 1)); do
        fill "$bytes" --relative
    done
    assert_jq fitted 'any(.ph == "f")' true
    fill 50000
}

test_pytorch_fits_and_so_does_a_part() {
    prof-generate --scenario torch --kernels 100 sample
    prof-decode sample >whole
    cp whole in
    fill 60000 --torch
    fill 30000 --relative --no-python
    prof-range --mark 'ProfilerStep#2' whole >in
    fill 20000 --relative
    prof-iter --step 2 whole >in
    fill 20000 --relative
}

# From this many events on, the search starts on a sample.
test_a_long_run_fills_small_and_large_sizes() {
    prof-generate --scenario eager --kernels 25000 capture
    prof-decode capture >in
    for bytes in 200000 2000000 20000000; do
        run 0 prof-timeline --fit $bytes in
        assert test "$(wc -c <stdout)" -le $bytes
        assert test "$(wc -c <stdout)" -ge $((bytes * 98 / 100 - 400))
    done
    prof-timeline --fit 200000 in >fitted 2>stderr
    assert_jq fitted '.[0].args["cell(us)"] != null' true
    assert_jq fitted 'map(select(.ph == "X") | if .cat == "merged" then .args.count else 1 end) | add' \
        "$(prof-timeline in | grep -c '"ph":"X"')"
}

# The draft is discarded in steps of megabytes, so only a long run shows whether too much of it goes.
# That is too long for fitted.jq, so the copies are compared as lines.
test_a_long_run_keeps_the_text_of_its_events() {
    prof-generate --scenario eager --kernels 25000 capture
    prof-decode capture >in
    prof-timeline in >plain
    assert test "$(wc -c <plain)" -gt 25000000
    run 0 prof-timeline --fit 1G in
    assert cmp stdout plain
    run 0 prof-timeline --fit $(($(wc -c <plain) * 9 / 10)) in
    sed '/"cat":"merged"/d; /^{"name":"fit"/d; s/,$//' stdout | sort >copied
    assert test "$(wc -c <copied)" -gt $(($(wc -c <plain) / 2))
    sed 's/,$//' plain | sort | comm -13 - copied >foreign
    assert test ! -s foreign
}

test_a_trace_that_fits_is_the_plain_one() {
    prof-generate --kernels 100 sample
    prof-decode sample >in
    prof-timeline in >plain
    run 0 prof-timeline --fit "$(wc -c <plain)" in
    assert_same stdout plain
    assert_empty stderr
    stream empty
    run 0 prof-timeline --fit 4K --relative in
    assert_jq stdout . '[]'
}

test_merged_slices_nest_and_count_enclosed_time_once() {
    stream 'def call($name; $start; $length):
                {type: "python_call", name: $name, start_ns: $start, duration_ns: $length, pid: 1, thread: 1};
            call("outer"; 10000; 10000),
            (range(1500) | call("child"; 20 + . * 20; 9), call("parent"; 20 + . * 20; 10))'
    fill 4096 --relative
    assert_jq fitted 'map(select(.ph == "X" and .cat != "merged").name)' '["outer"]'
    assert_jq fitted 'map(select(.cat == "merged") | [.name == "parent +\(.args.count - 1)",
                          (.args["busy(us)"] * 1000 | round) / .args.count]) | unique' '[[true,5]]'
}

test_the_chief_is_the_name_with_most_time() {
    # Each burst has one long kernel, and three shorter ones that together take longer.
    stream 'range(200) as $burst | range(4) | {type: "task", device: 0, stream: 1, start_ns: ($burst * 1048576 + . * 100 + 1),
            name: (if . == 0 then "long" else "\"often\"" * 30 end), duration_ns: (if . == 0 then 50 else 20 end)}'
    fill 8000 --relative
    assert_jq fitted 'map(select(.cat == "merged" and .tid == 1 and .args.count > 8)
                          | .name == "\"often\"" * 30 + " +\(.args.count - 1)") | unique' '[true]'
    assert_jq fitted 'map(select(.name | test("long|often")) | (.args["busy(us)"] // .dur) * 1000 | round) | add' 22000
}

test_one_name_after_different_prefixes_stays_apart() {
    stream 'range(900) | {type: "api", name: "launch", thread: (1 + . % 2), level: [20000, 10000][. % 2],
            start_ns: (1 + . * 100), duration_ns: 10}'
    fill 8000 --relative
    assert_jq fitted 'map(select(.cat == "merged") | [.tid, (.name | split(" ")[0])]) | unique' \
        '[[1,"AscendCL@launch"],[2,"Node@launch"]]'
}

test_equal_and_crossing_slices_fill_the_size() {
    stream 'range(600) | {type: "task", device: 0, name: "Add", start_ns: (1 + . * 1000), duration_ns: 1000}'
    for bytes in 5000 30000 110000; do
        fill $bytes --relative
    done
    stream 'range(600) | {type: "task", device: 0, name: "Add", start_ns: (1 + . * 100), duration_ns: (. * 7919 % 450)}'
    prof-timeline --relative in >plain
    run 0 prof-timeline --relative --fit 30000 in
    assert_jq stdout "$(cat "$ROOT/tests/lib/fitted.jq")"' - ["lanes stay covered"]' '[]' --slurpfile plain plain
}

test_counters_keep_their_peaks() {
    stream 'range(2000) | {type: "sample", metric: "core_frequency", device: 0, start_ns: (1 + . * 1000),
            values: {frequency: ({"333": 1900, "1500": 1850, "777": 100}["\(.)"] // 1000 + . * 7919 % 50)}}'
    fill 8000 --relative
    assert_jq fitted 'map(select(.ph == "C") | [.ts, .args.MHz] | select(.[1] < 1000 or .[1] > 1100))' \
        '[[333.001,1900],[777.001,100],[1500.001,1850]]'
    assert_jq fitted 'map(select(.ph == "C")) | last.ts' 1999.001
}

test_arrows_between_iterations_keep_both_ends() {
    stream 'range(100) | (1000 + . * 10000) as $start | {type: "iteration", device: 0, model: 1, number: (. + 1),
            start_ns: $start, duration_ns: (6000 + . * 7919 % 3000), forward_ns: ($start + 10), backward_ns: ($start + 2000)}'
    fill 70000 --relative
    assert_jq fitted 'map(select(.id)) | group_by(.name) | map(map(.ph)) | unique' '[["s","t"]]'
}

test_a_size_that_cannot_hold_the_names_is_an_error() {
    stream 'range(100) | {type: "task", device: 0, name: "Add", stream: (. % 50), start_ns: (1 + .), duration_ns: 1}'
    run 1 prof-timeline --fit 4K in
    assert_contains stderr "4096 bytes cannot hold the tracks' names"
    assert_empty stdout
    fit $(($(sed 's/.*give --fit \([0-9]*\)K.*/\1/' stderr) * 1024))
    run 1 prof-timeline --fit 4K -o out in
    assert_equal "$(ls -A out)" ''
    run 2 prof-timeline --fit 1K in
    run 2 prof-timeline --fit 1M --split 1M -o out in
}

test_each_file_of_a_directory_fits() {
    stream 'range(300) | {type: "mark", message: "m", event: "start/end", id: "\(.)", start_ns: (1 + . * 90), duration_ns: 9}'
    run 0 prof-timeline --fit 8K -o out in
    for file in out/msprof.json out/msprof_tx.json; do
        assert test "$(wc -c <$file)" -le 8192
        assert_contains stderr "$file: to fit"
        assert_jq $file 'map(select(.ph == "X") | .args.count // 1) | add' 300
    done
}

run_cases "$@"
