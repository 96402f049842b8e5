#!/bin/sh
# Whenever op_summary is absent, short or blank, a message says why, even if only other files show the loss.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

set_up() {
    generate capture --scenario eager --kernels 40
}

size_of() {
    wc -c <"$1"
}

# rewrite_shorter FILE BYTES: likewise, but the .done file agrees.
rewrite_shorter() {
    shorten "$@"
    echo "filesize:$2" >"$1.done"
}

# zero_end FILE BYTES
zero_end() {
    head -c "$2" /dev/zero | overwrite "$1" $(($(size_of "$1") - $2))
}

# assert_damage TEXT: decoding goes on with that in a warning, and --strict fails.
assert_damage() {
    run 1 prof-decode --strict capture
    decode capture
    assert_contains stderr "$1"
}

# shift_device_clock SECONDS: moves the kernels by that much.
shift_device_clock() {
    clock=capture/device_0/dev_start.log.0
    ticks=$(sed -n 's/^cntvct: *//p' "$clock")
    edit "$clock" "s/^cntvct:.*/cntvct: $((ticks - $1 * 50000000))/"
}

test_each_raw_file_removed_emptied_or_halved_on_each_scheduler() {
    for platform in 1 5 15; do
        generate "clean$platform" --scenario eager --kernels 40 --platform "$platform"
        prof-decode "clean$platform" | prof-summary op_summary >clean.csv
        changed=0
        for file in $(cd "clean$platform" && echo ./*/data/*.slice_0); do
            # Records of every size end at a multiple of 1280 bytes.
            half=$(($(size_of "clean$platform/$file") / 2))
            for kept in none 0 $((half - half % 1280)); do
                rm -rf capture
                cp -Rl "clean$platform" capture
                rm "capture/$file.done"
                if [ "$kept" = none ]; then rm "capture/$file"; else rewrite_shorter "capture/$file" "$kept"; fi
                prof-decode capture 2>stderr | prof-summary op_summary >own.csv
                cmp -s clean.csv own.csv && continue
                changed=$((changed + 1))
                [ -s stderr ] || fail "no message on platform $platform with $kept bytes of $file"
            done
        done
        assert test "$changed" -ge 18
    done
}

test_a_missing_kind_of_file_is_named() {
    for kind in task_track api_event node_basic_info tensor_info context_id_info stars_soc ffts_profile; do
        fresh_copy
        rm capture/*/data/*"$kind"*
        run 1 prof-decode --strict capture
        assert grep -q "${kind}[.a-z]*: missing; no " stderr
    done
}

test_missing_launches_where_the_log_has_no_types_and_no_counters() {
    for platform in 1 4; do
        rm -rf capture
        generate capture --scenario eager --kernels 1 --platform "$platform" --metrics '' --events ''
        rm capture/host/data/*task_track*
        assert_damage 'task_track: missing; no launch of '
    done
}

test_an_empty_slice_among_others_is_named() {
    generate capture --scenario eager --kernels 40 --slice-size 1024
    rewrite_shorter capture/host/data/aging.additional.tensor_info.slice_1 0
    assert_damage 'tensor_info: slice_1 is empty'
}

test_an_empty_file_is_named() {
    fresh_copy
    rewrite_shorter capture/device_0/data/ffts_profile.data.0.slice_0 0
    assert_damage 'ffts_profile.data: empty; no counters for '
    assert_rows task 'map(select(.listed)) | length' 40
}

test_a_missing_device() {
    generate capture --scenario devices
    rm -r capture/device_1
    run 1 prof-decode --strict capture
    run 3 prof-decode capture
    assert_contains stderr 'capture/device_1: the directory is missing; no run of the '
}

test_a_missing_host() {
    fresh_copy
    rm -r capture/host
    assert_damage 'capture/host: the directory is missing; no launch of 40 kernels'
}

test_a_missing_log_under_a_graph() {
    generate capture --scenario replay --metrics '' --events ''
    rm capture/device_0/data/stars_soc*
    assert_damage 'stars_soc.data: missing'
}

test_missing_calls_at_level_0() {
    generate capture --scenario eager --level 0
    rm capture/host/data/*api_event*
    assert_damage 'api_event.data: missing; no call for the last '
}

test_kernels_queued_before_the_collection_are_no_damage() {
    generate capture --scenario counters --metrics '' --events ''
    tracks=capture/host/data/aging.compact.task_track.slice_0
    tail -c +65 "$tracks" >later
    mv later "$tracks"
    rm "$tracks.done"
    decode --strict capture
    assert_contains stderr 'op_summary lacks the first 1 kernel, which the host had queued before'
}

test_a_cut_or_zeroed_clock_file_gives_no_wrong_times() {
    clock=capture/device_0/dev_start.log.0
    fresh_copy
    shorten "$clock" $(($(size_of "$clock") - 4))
    run 3 prof-decode capture
    assert_contains stderr 'dev_start.log.0: its end is cut off'
    fresh_copy
    zero_end "$clock" 4
    run 3 prof-decode capture
    assert_contains stderr 'dev_start.log.0: its end is cut off'
}

test_a_clock_file_without_its_last_newline_is_whole() {
    fresh_copy
    clock=capture/device_0/dev_start.log.0
    shorten "$clock" $(($(size_of "$clock") - 1))
    decode --strict capture
    assert_true_to "$SHARED/capture.truth"
}

test_a_device_clock_that_is_a_minute_off() {
    fresh_copy
    shift_device_clock -60
    assert_damage 'dev_start.log.0: all kernels (40) end 59.'
    fresh_copy
    shift_device_clock 60
    assert_damage 'dev_start.log.0: a clock is wrong: the first kernel starts'
}

test_zeros_in_a_last_record() {
    for damage in ffts_profile:54 stars_soc:54 node_basic_info:28 node_basic_info:20 tensor_info:220; do
        fresh_copy
        zero_end capture/*/data/*"${damage%:*}"*.slice_0 "${damage#*:}"
        assert_damage "${damage%:*}"
        { prof-decode "$SHARED/capture" && cat stream; } | prof-dump >dump
        assert_no_false_rows
    done
}

test_files_that_no_output_needs_draw_no_warning() {
    fresh_copy
    for file in host/data/aging.compact.memset_info host/data/aging.compact.memmng_info \
        host/data/unaging.additional.diagnostic device_0/data/dvpp.vpc.0; do
        echo content >"capture/$file.slice_0"
    done
    decode --strict capture
    assert_empty stderr
    assert_rows source 'map(select(.unused)) | length' 4
    echo content >capture/host/data/aging.compact.novel.slice_0
    decode --strict capture
    assert_contains stderr 'aging.compact.novel: not decoded'
}

test_a_stripped_capture_says_what_it_lacks() {
    fresh_copy
    rm -r capture/host capture/device_0/data capture/device_0/sample.json capture/device_0/*_start.log*
    run 1 prof-decode capture
    assert_contains stderr 'host_start.log.0'
}

test_a_rank_that_cannot_be_reached_is_named() {
    for rank in r1_ascend_pt rank1; do
        rm -rf job
        mkdir -p job/rank0
        ln -s "$SHARED/capture" job/rank0/capture
        ln -s unmounted "job/$rank"
        run 3 prof-decode job
        assert_contains stderr "job/$rank: "
    done
}

test_an_emptied_capture_among_others_is_named() {
    mkdir -p job/PROF_2
    ln -s "$SHARED/capture" job/PROF_1
    decode job
    assert_contains stderr 'job/PROF_2: it has no files'
}

test_names_beyond_the_memory_of_the_dictionary() {
    fresh_copy
    names=capture/host/data/unaging.additional.hash_dic.slice_0
    sed 's/:.*/:superseded/' "$names" >stale
    { cat stale && seq 100000 | sed 's/$/:filler/' && cat stale "$names"; } >many
    mv many "$names"
    decode --strict capture
    assert_true_to "$SHARED/capture.truth"
}

run_cases "$@"
