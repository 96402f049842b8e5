#!/bin/sh
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/selection.sh"

# Unix times in control files are 1000000 more than the offsets here.
capture='{"type":"capture","origin_ns":"1000000","start_ns":0,"end_ns":9000,"pid":42,"directory":"PROF_A"}'

# pack <<EOF: a capture of these records, sorted, as the file stream.
pack() {
    jq -c -s "$capture"', sort_by(.type != "iteration", .start_ns)[], {type: "end"}' | prof-pack >stream
}

# choose OPTION...: leaves the selection as JSON Lines in the file kept.
choose() {
    run 0 prof-range "$@" stream
    prof-dump stdout >kept
}

# refused MESSAGE OPTION...: an error, after which the output is no stream.
refused() {
    message=$1
    shift
    run 1 prof-range "$@" stream
    assert_contains stderr "$message"
    mv stdout broken
    run 1 prof-dump broken
}

# Kernel N is launched at N00 and runs from 5N00 to 5N50.
kernels() {
    jq -nc 'range(1; 10) | {type: "task", name: "k\(.)", device: 0, launch_ns: (. * 100),
        start_ns: (5000 + . * 100), duration_ns: 50}'
}

pack_marked() {
    { kernels && cat; } <<'EOF' | pack
{"type":"mark","message":"fwd","domain":"default","event":"start/end","start_ns":-50,"duration_ns":200,"early":true}
{"type":"mark","message":"fwd","domain":"default","event":"start/end","start_ns":150,"duration_ns":150}
{"type":"mark","message":"fwd","domain":"other","event":"start/end","start_ns":450,"duration_ns":100}
{"type":"mark","message":"fwd","domain":"default","event":"push/pop","start_ns":750,"duration_ns":100}
{"type":"mark","message":"on","domain":"default","start_ns":250}
{"type":"mark","message":"on","domain":"default","start_ns":350}
{"type":"mark","message":"off","domain":"default","start_ns":50}
{"type":"mark","message":"off","domain":"default","start_ns":450}
{"type":"mark","message":"off","domain":"default","start_ns":550}
{"type":"mark","message":"on","domain":"other","start_ns":850}
{"type":"api","name":"sync","start_ns":190,"duration_ns":20}
{"type":"api","name":"sync","start_ns":390,"duration_ns":20}
{"type":"api","name":"sync","start_ns":890,"duration_ns":20}
EOF
}

test_a_mark_selects_by_launch() {
    pack_marked
    choose --mark fwd
    assert_kept task 'k2 k3 k5 k8'
    choose --mark fwd@default
    assert_kept task 'k2 k3 k8'
    choose --mark fwd/2
    assert_kept task k5
    choose -z --mark fwd@default/2
    assert_kept task k8
}

test_a_name_may_look_like_a_number_or_a_domain() {
    { kernels && cat; } <<'EOF' | pack
{"type":"mark","message":"layer","domain":"d","event":"start/end","start_ns":90,"duration_ns":20}
{"type":"mark","message":"layer/1","domain":"d","event":"start/end","start_ns":190,"duration_ns":20}
{"type":"mark","message":"layer/1","domain":"d","event":"start/end","start_ns":290,"duration_ns":20}
{"type":"mark","message":"a@b","domain":"c/d","event":"start/end","start_ns":390,"duration_ns":20}
EOF
    for case in 'layer/1=k2 k3' layer/1/2=k3 layer@d/1=k1 a@b=k4 a@b@c/d/1=k4; do
        choose --mark "${case%=*}"
        assert_kept task "${case#*=}"
    done
}

test_a_name_that_matches_nothing_is_an_error() {
    pack_marked
    refused "PROF_A: no range 'fw'" --mark fw
    refused "no range 'fwd@nowhere'" --mark fwd@nowhere
    refused "no range 'fwd/0'" --mark fwd/0
    refused 'the last is number 3' --mark fwd/4
    refused "'on' is a mark, not a range" --mark on
    refused "no mark or call 'never'" --start never --stop off
    refused "no mark or call 'never'" --start on --stop never
}

test_marks_and_calls_start_and_stop() {
    pack_marked
    choose --start on --stop off
    assert_kept task 'k3 k4 k9'
    choose --start on@default --stop sync
    assert_kept task 'k3 k4'
    choose --start sync --stop sync
    assert_kept task 'k2 k3 k4 k9'
    choose --start on@other
    assert_kept task k9
}

test_a_control_file_is_read_for_the_captures_own_process() {
    kernels | pack
    printf '%s\r\n' 'stop 42 1000050' 'start 7 1000050' 'start 42 1000150' 'start 42 1000250' '' \
        'start 42 1000850' 'stop 42 1000350' 'stop 42 1000450' >control
    choose --control control
    assert_kept task 'k2 k3 k9'
}

test_without_its_own_lines_a_capture_takes_all_windows() {
    kernels | pack
    printf 'start 7 1000150\nstart 8 1000250\nstop 7 1000350\nstop 8 1000450\nstop 9 1000160' >control
    choose --control control
    assert_kept task 'k2 k3 k4'
}

test_a_bad_control_file_is_an_error() {
    kernels | pack
    refused 'nowhere: No such file' --control nowhere
    refused 'Is a directory' --control .
    echo 'stop 42 1000100' >control
    refused 'control has no start line' --control control
    for line in 'begin 42 1' 'start 42' 'start42 1' 'start 42 -1' 'start 42 1 x' 'start 42 99999999999999999999'; do
        printf 'start 42 1\n%s\n' "$line" >control
        refused 'control: line 2: expected' --control control
    done
    head -c 1000 /dev/zero >control
    refused 'control: line 1: expected' --control control
}

test_a_program_selects_exactly_the_kernels_between_its_calls() {
    export PROF_CONTROL=control
    "$BUILD/tests/unit/profctl-launcher/launcher" start other_process >other.jsonl
    "$BUILD/tests/unit/profctl-launcher/launcher" stop a start b start c stop d stop e start f >own.jsonl
    prof-pack own.jsonl >stream
    choose --control control
    assert_kept task 'b c f'
}

test_time_selects_by_overlap() {
    kernels | pack
    for case in '5249ns..5.401us=k2 k3 k4' '5250ns..0.0054ms=k3' '..0.0000052s=k1' '5.86us..=k9' '0..5.2us=k1' \
        '5310ns..5310ns=k3' '5.9us..1min=k9' '0.000005 s..5.20 us=k1' '  5.25 us .. 5400 ns =k3' '5.86 µs.. =k9'; do
        choose --time "${case%=*}"
        assert_kept task "${case#*=}"
        assert_empty stderr
    done
    choose --time ..
    prof-dump stream >whole
    assert_same whole kept
}

test_time_takes_unix_times_as_the_tables_print_them() {
    capture='{"type":"capture","origin_ns":"1700000000123456789","start_ns":0,"end_ns":9000}'
    kernels | pack
    tab=$(printf '\t')
    # k3 runs from ...462089 to ...462139 ns, and k4 from ...462189.
    for case in '1700000000123462.138..1700000000123462.190=k3 k4' '1700000000123462.139..1700000000123462.189=' \
        "1700000000123462.089$tab..1700000000123462.090$tab=k3" '"1700000000123462.089\t".."1700000000123462.1\t"=k3' \
        '1700000000123462138..1700000000123462190=k3 k4' '1700000000.123462138s..1700000000123462.188 us=k3' \
        '..1700000000123462=k1 k2' '5.3us..1700000000123462.1=k3' '1700000000123462.6..1s=k8 k9'; do
        choose --time "${case%=*}"
        assert_kept task "${case#*=}"
        assert_empty stderr
    done
    prof-summary task_time --format csv stream | sed -n 4p >row
    choose --time "$(cut -d , -f 7 row)..$(cut -d , -f 8 row)"
    assert_kept task k3

    refused 'ends before it starts' --time 1700000000123462..1us
    for time in 1700000000123463..1700000000123462 1700000000.. 123.456.. 17000000001234620.. 9700000000123462138..; do
        run 2 prof-range --time "$time" stream
    done
}

test_a_window_that_misses_the_capture_gives_a_warning() {
    kernels | pack
    choose --time 1h..
    assert_kept task ''
    assert_contains stderr 'no window falls in the time of the capture'
}

test_what_comes_before_the_window_in_the_stream_can_belong_to_it() {
    pack <<'EOF'
{"type":"iteration","number":1,"start_ns":50,"duration_ns":45}
{"type":"iteration","number":2,"start_ns":95,"duration_ns":500}
{"type":"api","name":"encloses","start_ns":10,"duration_ns":900}
{"type":"api","name":"touches","start_ns":20,"duration_ns":80}
{"type":"task","name":"drifted","device":0,"start_ns":98,"duration_ns":5,"launch_ns":101}
{"type":"task","name":"unreported","device":0,"start_ns":150}
{"type":"launch","name":"never_ran","start_ns":160}
{"type":"mark","message":"m","event":"start/end","start_ns":100,"duration_ns":100}
{"type":"device_mark","message":"of_another","device":0,"start_ns":110,"host_start_ns":5,"host_end_ns":9}
{"type":"device_mark","message":"m","device":0,"start_ns":700,"host_start_ns":100,"host_end_ns":200}
EOF
    choose --mark m
    assert_kept task drifted
    assert_kept api encloses
    assert_kept launch never_ran
    assert_kept device_mark m
    assert_kept iteration 2
}

test_collectives_stay_whole() {
    op='"device":0,"op":1,"op_start_ns":1000,"op_end_ns":1100,"launch_ns":150'
    pack <<EOF
{"type":"mark","message":"m","event":"start/end","start_ns":100,"duration_ns":100}
{"type":"task","name":"early","device":0,"comm_op":1,"start_ns":900}
{"type":"comm_task","name":"early",$op,"start_ns":900}
{"type":"comm_op","name":"reduce","device":0,"id":1,"launch_ns":150,"start_ns":1000,"duration_ns":100}
{"type":"comm_task","name":"late",$op,"start_ns":1200}
{"type":"task","name":"late","device":0,"comm_op":1,"launch_ns":250,"start_ns":1200}
EOF
    for windows in --mark=m --time=1050ns..1060ns; do
        choose "$windows"
        assert_kept comm_op reduce
        assert_kept comm_task 'early late'
        assert_kept task 'early late'
    done
    choose --time 850ns..950ns
    assert_jq kept 'map(.type)' '["capture","end"]' -s
}

test_samples_cover_the_window_and_its_work() {
    { kernels && cat; } <<'EOF' | pack
{"type":"mark","message":"m","event":"start/end","start_ns":150,"duration_ns":200}
{"type":"sample","metric":"core_frequency","device":0,"start_ns":0,"values":{"f":1800}}
{"type":"sample","metric":"fusion_op","start_ns":1}
{"type":"sample","metric":"hbm","device":0,"start_ns":140}
{"type":"sample","metric":"hbm","device":0,"start_ns":160}
{"type":"sample","metric":"aicpu","device":0,"start_ns":170}
{"type":"sample","metric":"hbm","device":0,"start_ns":5110}
{"type":"sample","metric":"hbm","device":0,"start_ns":5270}
{"type":"sample","metric":"aicpu","device":0,"start_ns":5310}
{"type":"sample","metric":"hbm","device":0,"start_ns":5360}
EOF
    choose --mark m
    assert_jq kept 'map(select(.type == "sample") | "\(.metric)@\(.start_ns)") | join(" ")' \
        'fusion_op@1 core_frequency@150 hbm@160 hbm@5270 aicpu@5310 core_frequency@5350' -s -r
}

test_an_allocation_keeps_its_release() {
    pack <<'EOF'
{"type":"memory","name":"old","address":1,"bytes":8,"start_ns":10}
{"type":"memory","name":"new","address":2,"bytes":8,"start_ns":110}
{"type":"memory","name":"old","address":1,"bytes":-8,"start_ns":300}
{"type":"memory","name":"new","address":2,"bytes":-8,"start_ns":310}
{"type":"memory","name":"new","address":2,"bytes":8,"start_ns":320}
{"type":"memory","name":"new","address":2,"bytes":-8,"start_ns":330}
EOF
    choose --time 100ns..200ns
    assert_jq kept 'map(select(.type == "memory") | .start_ns)' '[110,310]' -s
}

# More windows than stay in memory, asked for in no order: kernel i is launched at 10 (7919 i mod 40000).
test_many_windows() {
    awk 'BEGIN { for (i = 0; i < 20000; i++) printf "start 42 %d\nstop 42 %d\n", 1000000 + 20 * i, 1000005 + 20 * i }' \
        >control
    jq -nc 'range(600) | {type: "task", id: ., start_ns: (500000 + .), launch_ns: (7919 * . % 40000 * 10)}' | pack
    choose --control control
    assert_jq kept 'map(select(.type == "task") | .id) == [range(0; 600; 2)]' true -s
}

test_each_capture_is_selected_on_its_own() {
    kernels | pack
    mv stream unmarked
    pack_marked
    run 3 prof-range --mark fwd/2 stream unmarked stream
    assert_contains stderr "left out: PROF_A: no range 'fwd/2'"
    prof-dump stdout >kept
    assert_kept task 'k5 k5'
    assert_jq kept 'map(select(.type == "capture")) | length' 2 -s
}

test_a_truncated_input_gives_no_valid_output() {
    pack_marked
    { cat stream && head -c 40 stream; } >short
    mv short stream
    refused truncated --mark fwd
    refused truncated --time ..
}

test_the_list_shows_names_or_windows() {
    pack_marked
    run 0 prof-range --list stream
    assert_file stdout <<'EOF'
Kind,Name,Domain,Count,From(us),To(us),Total Time(us),rank
capture,N/A,N/A,1,0.000,9.000,9.000,PROF_A
mark,off,default,3,0.050,0.550,0.000,PROF_A
range,fwd,default,2,0.150,0.850,0.250,PROF_A
mark,on,default,2,0.250,0.350,0.000,PROF_A
range,fwd,other,1,0.450,0.550,0.100,PROF_A
mark,on,other,1,0.850,0.850,0.000,PROF_A
EOF
    run 0 prof-range --list --start on --stop off stream
    assert_file stdout <<'EOF'
From(us),To(us),Duration(us),rank
0.250,0.450,0.200,PROF_A
0.850,9.000,8.150,PROF_A
EOF
}

test_wrong_usage() {
    for time in 1s 1..2 2s..1s -1s.. 1x.. s.. .s.. '1 2s..' '1 m s..' 1.2.3s.. 1s..2s..3s 99999999999h..; do
        run 2 prof-range --time="$time"
    done
    run 2 prof-range
    run 2 prof-range --stop off
    run 2 prof-range --mark a --time ..
    run 2 prof-range --mark a --format csv
    run 2 prof-range --list -z
}

run_cases "$@"
