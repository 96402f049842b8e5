#!/bin/sh
# What happens to captures on their way to the user, and must change nothing.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

set_up() {
    generate capture --kernels 48
    prof-decode capture >stream
}

# assert_unchanged [DIR]: the same bytes as from the clean capture, and no complaint.
assert_unchanged() {
    run 0 prof-decode --strict -- "${1:-capture}"
    assert_empty stderr
    assert_same stdout "$SHARED/stream"
}

text_files() {
    find capture -type f ! -name '*.done' \( ! -path '*/data/*' -o -name '*_dic.slice_*' \)
}

# rewrite FILE COMMAND...: passes the file through a filter. Its .done file keeps the old size, as it would.
rewrite() {
    rewritten=$1
    shift
    "$@" <"$rewritten" >new
    mv new "$rewritten"
}

with_byte_order_mark() {
    printf '\357\273\277'
    cat
}

test_every_spelling_of_compress_gives_the_same_stream() {
    prof-decode -z "$SHARED/capture" >short
    [ "$(wc -c <short)" -lt "$(wc -c <"$SHARED/stream")" ] || fail "-z did not compress"
    for option in --compress --zstd; do
        run 0 prof-decode "$option" "$SHARED/capture"
        assert_same stdout short
    done
}

test_crlf() {
    fresh_copy
    for file in $(text_files) $(find capture -name '*.done'); do
        # shellcheck disable=SC2016
        rewrite "$file" awk '{ printf "%s\r\n", $0 }'
    done
    assert_unchanged_but_for_sizes
}

test_a_byte_order_mark() {
    fresh_copy
    for file in $(text_files); do
        rewrite "$file" with_byte_order_mark
    done
    assert_unchanged_but_for_sizes
}

# The health report tells the sizes that the files have now.
assert_unchanged_but_for_sizes() {
    decode --strict capture
    assert_empty stderr
    prof-dump "$SHARED/stream" | sed '/"type":"source"/s/"bytes":[0-9]*//' >clean
    sed '/"type":"source"/s/"bytes":[0-9]*//' dump >changed
    assert_same changed clean
}

test_json_that_is_indented_and_sorted() {
    fresh_copy
    for file in $(text_files | grep -v -e '\.log' -e /data/); do
        rewrite "$file" jq --sort-keys --tab .
    done
    assert_unchanged
}

test_numbers_in_place_of_strings() {
    fresh_copy
    for file in capture/host/info.json capture/device_0/info.json.0; do
        rewrite "$file" jq '(.pid, .platform_version, .CPU[].Frequency, .DeviceInfo[].hwts_frequency) |= tonumber'
    done
    assert_unchanged
}

test_no_done_files() {
    fresh_copy
    find capture -name '*.done' -exec rm {} +
    assert_unchanged
}

test_older_output_markers_and_litter() {
    fresh_copy
    mkdir capture/mindstudio_profiler_output capture/mindstudio_profiler_log capture/analyze \
        capture/host/sqlite capture/device_0/sqlite
    for file in .DS_Store ._host ._device_0 msprof_20250101000000.db mindstudio_profiler_output/op_summary_1.csv \
        host/.DS_Store host/._info.json host/sqlite/host.db host/incompatible_features.json \
        host/data/.DS_Store host/data/._aging.api_event.data.slice_0 host/data/all_file.complete \
        device_0/data/._stars_soc.data.0.slice_0 device_0/data/stars_soc.data.0.slice_0.complete \
        device_0/data/all_file.complete; do
        echo litter >"capture/$file"
    done
    assert_unchanged
}

test_a_renamed_directory() {
    cp -R "$SHARED/capture" 'run 7 (copy)'
    decode 'run 7 (copy)'
    prof-dump "$SHARED/stream" | sed 's/"directory":"capture"/"directory":"run 7 (copy)"/' >expected
    assert_same dump expected
}

test_awkward_paths() {
    # shellcheck disable=SC2016
    for parent in 'with space' '性能数据' "it's \"quoted\"" '$(touch evaluated);`touch evaluated`' -dash '%s%n' 'a*[b]'; do
        mkdir -- "$parent"
        ln -s "$SHARED/capture" "./$parent/capture"
        assert_unchanged "$parent"
        assert_unchanged "$parent/capture/"
    done
    assert test ! -e evaluated
}

test_relative_paths() {
    fresh_copy
    assert_unchanged ./capture/host/..
    (cd capture && prof-decode .) >from_inside
    assert_same from_inside "$SHARED/stream"
}

test_a_capture_made_of_links() {
    cp -Rs "$SHARED/capture" .
    assert_unchanged
}

test_any_locale_and_time_zone() {
    prof-summary op_summary "$SHARED/stream" >clean.csv
    prof-timeline "$SHARED/stream" >clean.json
    for locale in C.UTF-8 de_DE.UTF-8 zh_CN.GBK; do
        env LC_ALL="$locale" TZ=CST-8 prof-decode "$SHARED/capture" >stream
        env LC_ALL="$locale" TZ=CST-8 prof-summary op_summary stream >other.csv
        env LC_ALL="$locale" TZ=CST-8 prof-timeline stream >other.json
        assert_same stream "$SHARED/stream"
        assert_same other.csv clean.csv
        assert_same other.json clean.json
    done
}

test_more_than_ten_slices_that_cut_records() {
    generate capture --kernels 48 --slice-size 1001
    assert test -f capture/device_0/data/stars_soc.data.0.slice_11
    assert_unchanged
}

test_a_capture_is_only_read() {
    fresh_copy
    chmod -R a-w capture
    assert_unchanged
    assert diff -r capture "$SHARED/capture"
}

run_cases "$@"
