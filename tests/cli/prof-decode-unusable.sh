#!/bin/sh
# What cannot be used is refused at once, with the reason.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

set_up() {
    generate capture --scenario counters
    prof-decode capture >stream
    prof-decode -z capture >stream.zst
}

# assert_refused TEXT: decoding fails with that in its message, and its output does not pass for a stream.
assert_refused() {
    run 1 timeout 60 prof-decode capture
    assert_contains stderr "$1"
    mv stdout output
    run 1 prof-dump output
}

# edit_both NAME SED_SCRIPT: the host's file and the device's.
edit_both() {
    edit "capture/host/$1" "$2"
    edit "capture/device_0/$1.0" "$2"
}

test_no_capture_there() {
    assert_refused 'capture: '
    mkdir -p capture/some/where
    assert_refused 'capture: '
    rm -r capture
    echo text >capture
    assert_refused 'capture: '
    run 2 prof-decode
}

test_no_info_json() {
    fresh_copy
    rm capture/*/info.json*
    assert_refused info.json
}

test_a_broken_info_json() {
    for script in 's/,"devices.*//' 's/.*//' 's/.*/[1,2]/' 's/"platform_version":"5",//'; do
        fresh_copy
        edit_both info.json "$script"
        assert_refused info.json
    done
}

test_a_host_clock_that_cannot_be() {
    for frequency in 0 0.000000 -100 fast nan 1e-300 1e999; do
        fresh_copy
        edit_both info.json "s/\"Frequency\":\"100.000000\"/\"Frequency\":\"$frequency\"/"
        assert_refused requency
    done
}

test_a_device_without_a_clock_is_left_out() {
    for script in 's/"50.000000"/"0"/' 's/"50.000000"/""/' 's/"hwts_frequency":"50.000000",//'; do
        fresh_copy
        edit capture/device_0/info.json.0 "$script"
        run 3 prof-decode capture
        assert_contains stderr hwts_frequency
    done
}

test_no_start_of_the_window() {
    fresh_copy
    rm capture/*/start_info*
    assert_refused start_info
}

test_a_fifo_or_a_device_in_place_of_metadata() {
    fresh_copy
    rm capture/*/info.json*
    mkfifo capture/host/info.json capture/device_0/info.json.0
    assert_refused info.json
    rm capture/*/info.json*
    ln -s /dev/zero capture/host/info.json
    ln -s /dev/zero capture/device_0/info.json.0
    assert_refused info.json
}

test_a_fifo_or_a_device_in_place_of_a_slice() {
    for slice in host/data/aging.api_event.data.slice_0 device_0/data/stars_soc.data.0.slice_0; do
        for make in mkfifo 'ln -s /dev/zero'; do
            fresh_copy
            rm "capture/$slice"
            $make "capture/$slice"
            status=0
            timeout 60 prof-decode capture >stream 2>stderr || status=$?
            assert test "$status" -eq 1 -o "$status" -eq 3
            assert_contains stderr "$slice"
        done
    done
}

test_a_fifo_in_place_of_a_done_file_is_not_waited_for() {
    fresh_copy
    rm capture/host/data/aging.api_event.data.slice_0.done
    mkfifo capture/host/data/aging.api_event.data.slice_0.done
    run 0 timeout 60 prof-decode capture
    assert_same stdout "$SHARED/stream"
}

test_json_beyond_the_limits() {
    fresh_copy
    dd if=/dev/null of=capture/host/info.json bs=1048576 seek=4096 status=none
    assert_refused limit
    awk 'BEGIN { for (i = 0; i < 5000; i++) printf "["; for (i = 0; i < 5000; i++) printf "]" }' >capture/host/info.json
    assert_refused info.json
}

test_a_bad_device_does_not_stop_the_other() {
    generate capture --scenario devices
    echo '{' >capture/device_0/info.json.0
    run 3 prof-decode capture
    assert_contains stderr device_0/info.json.0
    prof-dump stdout >dump
    grep '"device":1' capture.truth >second.truth
    assert_true_to second.truth
}

test_a_bad_rank_does_not_stop_the_others() {
    prof-generate --ranks 3 --scenario counters job
    rm job/*01GENERATE/*/info.json*
    run 3 prof-decode job
    assert_contains stderr 01GENERATE
    prof-dump stdout >dump
    assert_rows capture 'map(.rank)' '[0,2]'
}

# assert_every_reader_refuses FILE TEXT
assert_every_reader_refuses() {
    for reader in prof-dump prof-timeline 'prof-summary op_statistic' prof-comm 'prof-db out.db' \
        'prof-iter --list' 'prof-range --time 0s..' "prof-diff - $SHARED/stream"; do
        # shellcheck disable=SC2086 # a command and its arguments
        run 1 $reader <"$1"
        assert_contains stderr "$2"
    done
    assert test ! -e out.db
}

test_a_truncated_stream() {
    for stream in stream stream.zst; do
        head -c $(($(wc -c <"$SHARED/$stream") - 1)) "$SHARED/$stream" >short
        assert_every_reader_refuses short truncated
    done
    : >short
    assert_every_reader_refuses short empty
}

test_a_corrupt_stream() {
    for stream in stream stream.zst; do
        cp "$SHARED/$stream" corrupt
        printf 'XX' | overwrite corrupt 900
        assert_every_reader_refuses corrupt 'is corrupt'
    done
}

test_a_stream_of_a_newer_version() {
    cp "$SHARED/stream" newer
    printf '\143' | overwrite newer 8
    assert_every_reader_refuses newer 'version 99'
}

test_a_stream_beyond_the_limits() {
    cp "$SHARED/stream" huge_block
    printf '\377\377\377\177' | overwrite huge_block 12
    assert_every_reader_refuses huge_block limit
    # The head of a zstd frame that asks for a window of 1 GB.
    printf '\050\265\057\375\000\240\001\000\000' >huge_window
    assert_every_reader_refuses huge_window window
}

run_cases "$@"
