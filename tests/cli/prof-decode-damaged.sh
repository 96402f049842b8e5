#!/bin/sh
# Of a damaged capture everything readable comes out, with a warning that names the file.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

# 40 kernels on two streams, in slices of 1280 bytes: 20 records of the task log, or of task_track.
set_up() {
    generate capture --scenario eager --kernels 40 --slice-size 1280
    prof-decode capture | prof-dump >dump
}

log=device_0/data/stars_soc.data.0
tracks=host/data/aging.compact.task_track

# assert_survives NAME: a warning has the name, --strict fails, and no row is false. Leaves the capture's dump.
assert_survives() {
    run 1 prof-decode --strict capture
    assert_contains stderr "$1"
    decode capture
    assert_contains stderr "$1"
    mv dump own
    cat "$SHARED/dump" own >dump
    assert_no_false_rows
    mv own dump
}

# assert_operators COUNT
assert_operators() {
    assert_rows task 'map(select(.listed)) | length' "$1"
}

# assert_loss_is_on_record NAME
assert_loss_is_on_record() {
    assert_rows source 'map(select(.damage).file)' "[\"$1\"]"
}

# The times of the tasks that have both their records in the log that is left, from the log itself.
whole_in() {
    cat "$@" | od -An -v -tu2 -w64 | awk '
        { kind = $1 % 64; task = $3 " " $4 }
        kind == 0 { started[task] = 1 }
        kind == 1 && task in started { whole++ }
        END { print whole + 0 }'
}

# assert_tasks_of FILE...: exactly the tasks whose start and end are in these pieces of the log come out.
assert_tasks_of() {
    assert_rows task 'map(select(.context == null)) | length' "$(whole_in "$@")"
}

test_no_end_info() {
    fresh_copy
    rm capture/*/end_info*
    assert_survives end_info
    assert_true_to "$SHARED/capture.truth"
    assert_jq dump '.[0].unfinished and .[0].end_ns >= (map(select(.type == "task") | .start_ns + .duration_ns) | max)' true -s
}

test_no_sample_json() {
    fresh_copy
    rm capture/host/sample.json
    shorten capture/device_0/sample.json 20
    assert_survives device_0/sample.json
    assert_true_to "$SHARED/capture.truth"
    prof-summary op_summary stream | head -n 1 | cut -d , -f 22- >headings
    echo 'aicore_time(us),aic_total_cycles,aiv_time(us),aiv_total_cycles' | assert_file headings
}

test_an_end_info_cut_short() {
    fresh_copy
    shorten capture/host/end_info 20
    assert_survives end_info
    assert_true_to "$SHARED/capture.truth"
}

test_a_device_slice_cut_short() {
    fresh_copy
    shorten "capture/$log.slice_1" 700
    assert_survives stars_soc.data
    head -c 640 "capture/$log.slice_1" >whole_records
    assert_tasks_of "capture/$log.slice_0" whole_records "capture/$log".slice_[2-9]
    assert_loss_is_on_record device_0/data/stars_soc.data
}

test_a_host_slice_cut_short() {
    fresh_copy
    shorten "capture/$tracks.slice_0" $((18 * 64 + 30))
    assert_survives task_track
    assert_operators 38
    assert_rows task 'map(select(.context == null and (.launched | not))) | length' 2
}

test_an_empty_slice() {
    fresh_copy
    : >"capture/$log.slice_2"
    assert_survives stars_soc.data
    assert_tasks_of "capture/$log".slice_?
}

test_slices_that_aged_out() {
    fresh_copy
    rm "capture/$log".slice_0*
    assert_survives stars_soc.data
    assert_tasks_of "capture/$log".slice_?
}

test_slices_that_aged_out_inside_a_record() {
    generate capture --scenario eager --kernels 40 --slice-size 1000
    rm "capture/$log".slice_0*
    assert_survives stars_soc.data
    cat "capture/$log".slice_? | tail -c +25 >whole_records
    assert_tasks_of whole_records
}

test_a_slice_missing_in_the_middle() {
    fresh_copy
    rm "capture/$log".slice_2*
    assert_survives stars_soc.data
    assert_tasks_of "capture/$log".slice_?
}

test_a_last_slice_of_which_only_the_done_file_is_left() {
    fresh_copy
    rm "capture/$tracks.slice_1"
    assert_survives task_track
    assert_operators 20
}

test_a_zeroed_block() {
    fresh_copy
    head -c 192 /dev/zero | overwrite "capture/$tracks.slice_0" 128
    assert_survives task_track
    assert_operators 37
    assert_rows source 'map(select(.damage).skipped_bytes)' '[192]'
}

test_garbage_that_shifts_the_records() {
    fresh_copy
    slice=capture/$log.slice_1
    { head -c 320 "$slice" && printf '%037d' 7 && tail -c +321 "$slice"; } >shifted
    mv shifted "$slice"
    assert_survives stars_soc.data
    assert_true_to "$SHARED/capture.truth"
}

test_a_size_that_disagrees_with_the_done_file() {
    fresh_copy
    echo filesize:4096 >"capture/$tracks.slice_1.done"
    assert_survives task_track
    assert_true_to "$SHARED/capture.truth"
}

test_records_that_the_driver_dropped() {
    fresh_copy
    slice=capture/$log.slice_1
    { head -c 320 "$slice" && tail -c +513 "$slice"; } >fewer
    mv fewer "$slice"
    rm "$slice.done"
    assert_survives stars_soc.data
    assert_tasks_of "capture/$log".slice_?
    assert_rows source 'map(select(.damage).lost_records)' '[3]'
}

test_a_mixed_kernel_survives_the_loss_of_its_context_record() {
    fresh_copy
    shorten capture/host/data/aging.additional.context_id_info.slice_0 100
    assert_survives context_id_info
    assert_true_to "$SHARED/capture.truth"
}

# One operator in this scenario has more tensors than a record holds. Each record is lost in turn.
test_a_part_of_a_list_of_tensors_is_not_shown() {
    tensors=host/data/aging.additional.tensor_info.slice_0
    generate clean --kernels 24
    assert test "$(od -An -v -tu4 -w256 "clean/$tensors" | awk '$9 == 5' | wc -l)" -gt 0
    for record in $(seq 0 $(($(wc -c <"clean/$tensors") / 256 - 1))); do
        cp -Rl clean "zeroed$record"
        cp --remove-destination "clean/$tensors" "zeroed$record/$tensors"
        head -c 256 /dev/zero | overwrite "zeroed$record/$tensors" $((record * 256))
        cp -Rl clean "cut$record"
        shorten "cut$record/$tensors" $((record * 256))
    done
    decode clean zeroed* cut*
    assert_no_false_rows
}

test_the_remains_of_the_record_on_stream_ids_are_enough() {
    generate capture --scenario eager --kernels 12 --expanded
    head -c 60 /dev/zero | overwrite capture/host/data/*expand_stream_spec.slice_0 4
    decode capture
    assert_contains stderr expand_stream_spec
    assert_true_to capture.truth
}

# A zeroed header would make a start of an end.
test_zeros_that_end_inside_a_header() {
    for record in 3 4 5 6 7 8 9 10; do
        cp -R "$SHARED/capture" "zeroed$record"
        head -c 130 /dev/zero | overwrite "zeroed$record/$log.slice_0" $((record * 64))
    done
    decode "$SHARED/capture" zeroed*
    assert_no_false_rows
}

test_garbage_that_begins_inside_a_name() {
    generate capture --scenario eager --kernels 40
    names=capture/host/data/unaging.additional.hash_dic.slice_0
    printf '\377\376\n\375\374' | overwrite "$names" $(($(grep -b -m 1 :aclnn "$names" | cut -d : -f 1) + 28))
    assert_survives hash_dic
}

test_no_dictionary_of_names() {
    fresh_copy
    rm capture/host/data/*hash_dic*
    assert_survives hash_dic
    assert_operators 40
}

test_no_dictionary_of_types() {
    fresh_copy
    rm capture/host/data/*type_info_dic*
    run 1 prof-decode --strict capture
    decode capture
    assert_contains stderr type_info_dic
    assert_true_to "$SHARED/capture.truth"
}

test_a_dictionary_cut_inside_a_name() {
    generate capture --scenario eager --kernels 40
    names=capture/host/data/unaging.additional.hash_dic.slice_0
    shorten "$names" $(($(grep -b -m 1 :aclnn "$names" | cut -d : -f 1) + 28))
    assert_survives hash_dic
}

test_a_start_without_an_end_and_a_launch_without_a_task() {
    generate capture --scenario stuck --kernels 10
    run 1 prof-decode --strict capture
    decode capture
    assert grep -q 'device_0' stderr
    assert_true_to capture.truth
    prof-summary health <stream >health.csv
    assert grep -q 'MatMul,1' health.csv
    assert grep -q 'Add,1' health.csv
}

test_no_host_records() {
    fresh_copy
    rm capture/host/data/*
    decode capture
    assert_rows task 'map(select(.context == null)) | [length, (map(.launched) | unique)]' '[40,[null]]'
}

# The graph's kernels have the same ids in every replay, and their counter records have no time.
test_lost_counter_records_do_not_shift_the_others() {
    generate clean --scenario replay --platform 1 --kernels 40 --slice-size 512
    for lost in 0 4 9; do
        cp -R clean "lost$lost"
        rm "lost$lost/device_0/data/aicore.data.0.slice_$lost"*
    done
    for lost in 0 4; do
        cp -R clean "lost_runs$lost"
        rm "lost_runs$lost/device_0/data/hwts.data.0.slice_$lost"*
    done
    decode clean lost*
    assert_no_false_rows
}

test_a_zeroed_last_flip_is_damage() {
    generate capture --scenario wrap
    flips=capture/device_0/data/ts_track.data.0.slice_0
    head -c 36 /dev/zero | overwrite "$flips" $(($(wc -c <"$flips") - 36))
    decode capture
    assert_contains stderr ts_track
}

# Taken for another wrap, it would part all later tasks from their launches.
test_a_stray_id_just_after_a_wrap_costs_one_task() {
    generate capture --scenario wrap
    decode capture
    all=$(jq -s 'map(select(.listed)) | length' dump)
    start=$(od -An -v -tu2 -w64 "capture/$log.slice_0" | awk '$1 % 64 == 0 && $3 == 2 && $4 == 1 { print NR - 1; exit }')
    printf '\376\377' | overwrite "capture/$log.slice_0" $((start * 64 + 6))
    rm capture/device_0/data/*.done
    decode capture
    assert_rows task "map(select(.listed)) | length >= $all - 1" true
}

# Both sides number a stream's lives from what they have seen, which is no longer the same.
test_a_lost_end_of_a_stream_does_not_mix_its_lives() {
    generate clean --scenario reuse --slice-size 640
    cp -R clean no_flips
    rm no_flips/device_0/data/ts_track*
    cp -R clean no_host_front
    rm no_host_front/$tracks.slice_[01]*
    cp -R clean no_device_front
    rm no_device_front/$log.slice_[012]* no_device_front/device_0/data/ts_track*
    decode clean no_*
    assert_no_false_rows
}

run_cases "$@"
