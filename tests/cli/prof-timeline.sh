#!/bin/sh
# shellcheck disable=SC2016 # The $ in single quotes are jq's.
. "$(dirname "$0")/../lib/harness.sh"

# stream [MEMBERS]: the records on standard input as a capture of process 100 that starts at 1700000000 s.
stream() {
    {
        jq -nc '{type: "capture", origin_ns: "1700000000000000000", start_ns: 0, end_ns: 9000000,
                 directory: "PROF_1", host_name: "node", pid: 100, process_name: "app"} + {'"${1:-}"'}'
        jq -c .
        echo '{"type":"end"}'
    } | prof-pack
}

# A call and its kernel, a collective, an annotation on both sides, and an iteration.
everything() {
    stream "$@" <<'EOF'
{"type":"iteration","start_ns":500,"duration_ns":9000,"device":0,"model":1,"number":1,
 "forward_ns":1000,"backward_ns":8000}
{"type":"api","start_ns":1000,"duration_ns":500,"name":"launch","level":10000,"thread":7,"connection":1}
{"type":"mark","start_ns":1200,"duration_ns":100,"message":"step","event":"start/end","thread":7,"id":"5"}
{"type":"task","start_ns":2001,"duration_ns":1999,"device":0,"name":"Add","stream":3,"connection":1,
 "has_flow":true,"computing":true}
{"type":"device_mark","start_ns":2500,"duration_ns":10,"device":0,"message":"step","id":"5","stream":3}
{"type":"comm_op","start_ns":3000,"duration_ns":4000,"device":0,"name":"allReduce","group_name":"g"}
EOF
}

# assert_events FILE FILTER EXPECTED: the filter gets each event with the names of its `process` and `thread`.
assert_events() {
    assert_jq "$1" '(map(select(.name == "process_name") | {key: "\(.pid)", value: .args.name}) +
                     map(select(.name == "thread_name") | {key: "\(.pid) \(.tid)", value: .args.name})
                     | from_entries) as $names
                    | map(. + {process: $names["\(.pid)"], thread: $names["\(.pid) \(.tid)"]} | '"$2"')' "$3"
}

test_a_call_its_task_and_the_arrow_between() {
    stream >in <<'EOF'
{"type":"api","start_ns":1001,"duration_ns":2500,"name":"launch","level":10000,"thread":7,"connection":3,
 "mode":"launch","item":"Add"}
{"type":"task","start_ns":5000,"duration_ns":20,"device":2,"name":"Add","task_type":"KERNEL_AIVEC",
 "core":"AI_VECTOR_CORE","stream":4,"id":9,"batch":1,"connection":3,"has_flow":true}
EOF
    run 0 prof-timeline in
    # 102655 = 100 << 10 | 7 << 5 | 31; 102850 = 100 << 10 | 14 << 5 | 2; 12884901888 = 3 << 32
    jq -cS '.[]' stdout | sort >events
    sort <<'EOF' | assert_file events
{"args":{"Mode":"launch","Thread Id":7,"connection_id":3,"id":"0","item_id":"Add","level":"node"},"dur":2.5,"name":"Node@launch","ph":"X","pid":102655,"tid":7,"ts":"1700000000000001.001"}
{"cat":"HostToDevice","id":"12884901888","name":"HostToDevice12884901888","ph":"s","pid":102655,"tid":7,"ts":"1700000000000001.001"}
{"args":{"Batch Id":1,"Model Id":4294967295,"Physic Stream Id":4,"Subtask Id":4294967295,"Task Id":9,"Task Type":"AI_VECTOR_CORE","connection_id":3},"dur":0.02,"name":"Add","ph":"X","pid":102850,"tid":4,"ts":"1700000000000005.000"}
{"bp":"e","cat":"HostToDevice","id":"12884901888","name":"HostToDevice12884901888","ph":"f","pid":102850,"tid":4,"ts":"1700000000000005.000"}
{"args":{"name":"CANN"},"name":"process_name","ph":"M","pid":102655,"tid":0}
{"args":{"labels":"CPU"},"name":"process_labels","ph":"M","pid":102655,"tid":0}
{"args":{"sort_index":7},"name":"process_sort_index","ph":"M","pid":102655,"tid":0}
{"args":{"name":"Thread 7"},"name":"thread_name","ph":"M","pid":102655,"tid":7}
{"args":{"sort_index":7},"name":"thread_sort_index","ph":"M","pid":102655,"tid":7}
{"args":{"name":"Ascend Hardware"},"name":"process_name","ph":"M","pid":102850,"tid":0}
{"args":{"labels":"NPU 2"},"name":"process_labels","ph":"M","pid":102850,"tid":0}
{"args":{"sort_index":14},"name":"process_sort_index","ph":"M","pid":102850,"tid":0}
{"args":{"name":"Stream 4"},"name":"thread_name","ph":"M","pid":102850,"tid":4}
{"args":{"sort_index":4},"name":"thread_sort_index","ph":"M","pid":102850,"tid":4}
EOF
}

test_early_and_enclosing_tasks_are_left_out_and_logical_streams_are_used() {
    stream >in <<'EOF'
{"type":"task","start_ns":-900,"duration_ns":10,"device":0,"name":"early","early":true,"computing":true}
{"type":"task","start_ns":100,"duration_ns":50,"device":0,"name":"outer","stream":1,"has_contexts":true}
{"type":"task","start_ns":110,"duration_ns":30,"device":0,"name":"inner","stream":1,"logical_stream":8}
EOF
    run 0 prof-timeline in
    assert_events stdout 'select(.ph == "X") | [.name, .thread, .args["Physic Stream Id"], .args.connection_id]' \
        '[["inner","Stream 8",1,-1]]'
}

test_a_copy_gets_one_arrow_whichever_side_comes_first() {
    stream 'has_copy_sizes: true' >in <<'EOF'
{"type":"api","start_ns":1000,"name":"aclrtMemcpyAsync","level":20000,"thread":7,"connection":2}
{"type":"api","start_ns":1500,"name":"aclrtFree","level":20000,"thread":7,"connection":3}
{"type":"task","start_ns":2000,"duration_ns":400,"device":0,"task_type":"MEMCPY_ASYNC","device_type":"SDMA_SQE",
 "is_copy":true,"has_flow":true,"copy_bytes":1000,"copy_direction":"host to device",
 "connection":2,"thread":7,"call_ns":1000}
{"type":"task","start_ns":3000,"device":0,"task_type":"MEMCPY_ASYNC","is_copy":true,"has_flow":true,
 "connection":2,"thread":7,"call_ns":1000}
{"type":"task","start_ns":4000,"device":0,"is_copy":true,"has_flow":true,"connection":4,"thread":7,"call_ns":5000}
{"type":"api","start_ns":5000,"name":"aclrtMemcpyAsync","level":20000,"thread":7,"connection":4}
{"type":"task","start_ns":6000,"device":0,"is_copy":true,"has_flow":true,"connection":1,"thread":9,"call_ns":10}
EOF
    run 0 prof-timeline --relative in
    assert_events stdout 'select(.ph == "s") | [.thread, .ts]' '[["Thread 7",1],["Thread 7",5]]'
    assert_events stdout 'select(.args.connection_id == 2 and .process != "CANN") | .args
        | [.["Task Type"], .["size(B)"], .["bandwidth(GB/s)"], .operation]' \
        '[["SDMA_SQE",1000,2.5,"host to device"],["MEMCPY_ASYNC",0,0,"other"]]'
}

test_overlap_analysis() {
    stream >in <<'EOF'
{"type":"task","start_ns":1000,"duration_ns":500,"device":0,"spanning":true}
{"type":"task","start_ns":2000,"duration_ns":2000,"device":0,"computing":true}
{"type":"comm_op","start_ns":3000,"duration_ns":5000,"device":0}
{"type":"task","start_ns":4000,"duration_ns":1000,"device":0,"computing":true}
{"type":"task","start_ns":7000,"duration_ns":4000,"device":0,"spanning":true}
{"type":"task","start_ns":20000,"duration_ns":1000,"device":0}
EOF
    run 0 prof-timeline --relative in
    jq -c 'map(select(.pid == 103392 and .ph == "X") | [.tid, .name, .ts, .dur]) | sort[]' stdout >intervals
    assert_file intervals <<'EOF'
[0,"Computing",2,3]
[1,"Communication",3,5]
[2,"Communication(Not Overlapped)",5,3]
[3,"Free",1,1]
[3,"Free",8,3]
EOF
}

test_planes_follow_their_group() {
    stream >in <<'EOF'
{"type":"comm_op","start_ns":1000,"duration_ns":900,"device":0,"name":"a","group_name":"tp","rank_size":4,
 "count":5000000000,"data_type":"FP16","algorithm":"RING","relay":true}
{"type":"comm_op","start_ns":1100,"duration_ns":900,"device":0,"name":"b","group_name":"dp"}
{"type":"comm_task","start_ns":1200,"device":0,"name":"Memcpy","plane":2,"group_name":"tp",
 "notify_id":"18446744073709551615","bandwidth":12.5}
{"type":"comm_task","start_ns":1300,"device":0,"group_name":"dp"}
{"type":"comm_task","start_ns":1400,"device":0,"name":"Memcpy","plane":4000000000,"group_name":"tp"}
EOF
    run 0 prof-timeline in
    assert_jq stdout 'map(select(.pid == 102912 and .name == "thread_name")) | sort_by(.tid) | map(.args.name)' \
        '["Group tp Communication","Plane 2","Group dp Communication","Plane 0","Group tp Communication","Plane 4000000000"]'
    assert_events stdout 'select(.name == "a") | .args | del(.connection_id)' \
        '[{"rank_size":4,"model id":4294967295,"data_type":"FP16","alg_type":"RING","count":5000000000,"relay":"yes","retry":"no"}]'
    assert_events stdout 'select(.ph == "X" and (.thread | startswith("Plane"))) | .args | [.notify_id, .["bandwidth(GB/s)"]]' \
        '[["18446744073709551615",12.5],["0",0]]'
}

test_step_trace() {
    stream >in <<'EOF'
{"type":"iteration","start_ns":10000,"duration_ns":9000,"device":0,"model":2,"number":5,"forward_ns":12000,
 "backward_ns":16000,"data_ready_ns":9000,"reduces":[13000,14000,15000,null],"get_nexts":[10500,11000]}
{"type":"iteration","start_ns":1000,"duration_ns":20000,"device":0,"number":1}
EOF
    run 0 prof-timeline --relative -o . in
    jq -c '.[] | select(.ph != "M") | [.tid, .ph, .name, .ts, .dur, .args]' step_trace.json >events
    assert_file events <<'EOF'
[69999,"X","Iteration 1",1,20,{"Iteration ID":1,"FP Start":"N/A","BP End":"N/A","Iteration End":21,"Iteration Time(us)":20}]
[70002,"X","Iteration 5",10,9,{"Iteration ID":5,"FP Start":12,"BP End":16,"Iteration End":19,"Iteration Time(us)":9}]
[70002,"X","FP_BP Time 5",12,4,{"Iteration ID":5,"FP Start":12,"BP End":16,"FP_BP Time(us)":4}]
[70002,"X","Iteration Refresh 5",16,3,{"Iteration ID":5,"BP End":16,"Iteration End":19,"Iteration Refresh(us)":3}]
[70002,"t","Data_aug Bound 4",12,null,{"Iteration ID":5}]
[70002,"s","Data_aug Bound 5",17.5,null,{"Data_aug Bound(us)":3}]
[70002,"X","Reduce_5_0",13,1,{"Iteration ID":5,"Reduce Start 0":13,"Reduce End 0":14}]
[70002,"X","GetNext",10.5,0.5,{"GetNext Start":10.5,"GetNext End":11,"GetNext Time(us)":0.5}]
EOF
    assert_same step_trace.json msprof.json
}

test_annotations_are_also_written_alone() {
    everything >in
    run 0 prof-timeline -o out --stamp 20260101000000 in
    assert_equal "$(cd out && echo .[!.]* *)" \
        '.[!.]* msprof_20260101000000.json msprof_tx_20260101000000.json step_trace_20260101000000.json'
    assert_events out/msprof_tx_20260101000000.json 'select(.ph != "M") | [.process, .thread, .ph, .name]' \
        '[["app","Thread 7","X","step"],["app","Thread 7","s","MsTx_4000000006"],["Ascend Hardware","Stream 3","X","step"],["Ascend Hardware","Stream 3","f","MsTx_4000000006"]]'
    run 0 prof-timeline in
    assert_same stdout out/msprof_20260101000000.json
}

test_a_capture_without_events_gives_an_empty_trace() {
    stream </dev/null >in
    run 0 prof-timeline -o out in
    assert_equal "$(ls out)" msprof.json
    assert_jq out/msprof.json . '[]'
}

test_text_stays_text() {
    stream 'process_name: "a\"\n"' >in <<'EOF'
{"type":"mark","start_ns":1,"message":"\"\\\n\u0001中","domain":"\t"}
{"type":"comm_op","start_ns":2,"device":0,"name":"\"","group_name":"%s\""}
EOF
    run 0 prof-timeline in
    assert_events stdout 'select(.ph == "X") | [.process, .thread, .name, .args.domain]' \
        '[["a\"\n","Thread 0","\"\\\n\u0001中","\t"],["Communication","Group %s\" Communication","\"",null]]'
}

# assert_drawn SWITCHES EXPECTED: the slices that remain, without those of the overlap analysis's other lanes.
assert_drawn() {
    echo "{\"json_process\": {$1}}" >reports.json
    run 0 prof-timeline --reports reports.json in
    assert_empty stderr
    assert_events stdout 'select(.ph == "X" and (.name | test("^(Comm|FP|Iteration R)") | not)) | .thread + " " + .name' "$2"
}

test_each_switch_selects_its_own_tracks() {
    everything >in
    assert_drawn '"cann": true' '["Thread 7 Node@launch"]'
    assert_drawn '"msproftx": true, "cann": false' '["Thread 7 step"]'
    assert_drawn '"ascend": true' '["Stream 3 Add"]'
    assert_drawn '"device_tx": true' '["Stream 3 step"]'
    assert_drawn '"step_trace": true' '["Step Trace(Model ID:1) Iteration 1"]'
    assert_drawn '"communication": true' '["Group g Communication allReduce"]'
    assert_drawn '"overlap_analyse": true' '["Computing Computing"]'
    assert_drawn "$(printf '"%s": true, ' acc_pmu ddr stars_chip_trans hbm hccs os_runtime_api network_usage \
        disk_usage memory_usage cpu_usage npu_mem pcie sio stars_soc freq llc nic roce qos ccu biu_perf ub \
        block_detail dpu fusion_task)"'"cann": false' '[]'
}

# assert_ignored CONTENT WARNING
assert_ignored() {
    printf '%s' "$1" >reports.json
    run 0 prof-timeline --reports reports.json in
    assert_contains stderr 'reports.json: '
    assert_contains stderr "$2"
    assert_same stdout whole
}

test_bad_reports_warn_and_export_everything() {
    everything >in
    prof-timeline in >whole
    assert_ignored '{"json_process": {"cann": true, "cnan": true}}' '"cnan" is not one of'
    assert_ignored '{"json_process": {"cann": "true"}}' '"cann" must be true or false'
    assert_ignored '{"json_process": {"cann": {"cann": true}}}' '"cann" must be true or false'
    assert_ignored '{"json_process": {}}' '"json_process"'
    assert_ignored '[true]' '"json_process"'
    assert_ignored '{"json_process": {"cann": true,, "hbm": true}}' 'line 1'
}

test_reports_that_cannot_be_read_are_an_error() {
    everything >in
    dd if=/dev/null of=huge bs=1 seek=67108865 2>/dev/null
    mkfifo fifo
    for reports in missing huge fifo; do
        run 1 prof-timeline --reports $reports -o out in
        assert_contains stderr "$reports: "
        refute test -e out
    done
}

test_ranks_are_kept_apart_and_share_the_earliest_origin() {
    everything 'rank: 1' >in
    # It shares no collective with the others, so it keeps its host's clock.
    everything 'rank: 0, origin_ns: "1699999999999000000"' | prof-dump |
        jq -c 'if .type == "comm_op" then .group = "8" else . end' | prof-pack >>in
    everything 'directory: "PROF_3"' >>in
    run 0 prof-timeline --relative in
    assert_events stdout 'select(.name == "Add") | [.process, .ts]' \
        '[["Rank 1 Ascend Hardware",1002.001],["Rank 0 Ascend Hardware",2.001],["node:PROF_3 Ascend Hardware",1002.001]]'
    assert_events stdout 'select(.name == "process_sort_index" and (.process | endswith("CANN"))) | .args.sort_index' \
        '[71,7,135]'
    assert_jq stdout 'map(select(.id) | .id | type == "number" and . < pow(2; 53)) | unique' '[true]'

    for relative in --relative --; do
        run 0 prof-timeline $relative in
        assert_jq stdout 'map(select(.name == "process_name").pid) | [length, (unique | length)]' '[15,15]'
        assert_jq stdout 'map(select(.id)) | group_by(.id) | map(length) | [length, unique]' '[9,[2]]'
        assert_jq stdout 'map(select(.name == "Add").args.connection_id) | unique | length' 3
    done
}

# member RANK ORIGIN START...: a rank whose collectives start at these times, and end at 1, 2, ... ms.
member() {
    rank=$1 origin=$2
    shift 2
    printf '%s\n' "$@" | jq -sc --argjson rank "$rank" '
        {type: "group", id: "7", device: 0, size: 2, local_rank: $rank},
        (to_entries[] | {type: "comm_op", device: 0, id: (.key + 1), group: "7", name: "hcom_allReduce__7_\(.key)_1",
                         start_ns: .value, duration_ns: ((.key + 1) * 1000000 - .value)})' |
        stream "rank: $rank, origin_ns: \"$origin\""
}

test_relative_ranks_are_put_on_one_clock_by_their_collectives() {
    member 0 1700000000000000000 100000 1100000 2100000 >in
    member 1 1699999997000000123 900000 1900000 2900000 >>in
    everything 'origin_ns: "1700000000005000000"' >>in
    run 0 prof-timeline --relative in
    assert_events stdout 'select(.name | startswith("hcom")) | [.ts, .ts + .dur]' \
        '[[100,1000],[1100,2000],[2100,3000],[900,1000],[1900,2000],[2900,3000]]'
    assert_events stdout 'select(.name == "Add").ts' '[5002.001]'
    assert_contains stderr 'moved the ranks by up to 3000.000 ms'
    assert_lacks stderr 'may be wrong'
    run 0 prof-timeline in
    assert_contains stdout '"ts":"1699999997000900.123"'

    member 0 1700000000000000000 100000 1100000 >in
    member 1 1699999997000000123 900000 >>in
    run 0 prof-timeline --relative in
    assert_contains stderr 'that may be wrong: rank 1 has fewer collectives'
}

test_captures_of_one_rank_are_told_apart() {
    everything 'rank: 0' >in
    everything 'rank: 0, host_name: "other"' >>in
    run 0 prof-timeline in
    assert_events stdout 'select(.name == "Add") | .process' \
        '["Rank 0 node:PROF_1 Ascend Hardware","Rank 0 other:PROF_1 Ascend Hardware"]'
}

test_slices_open_alone_and_lose_nothing() {
    for rank in 0 1; do
        jq -nc 'range(1; 200) | {type: "api", start_ns: (. * 100), level: 10000, thread: (. % 3), connection: .},
            {type: "task", start_ns: (. * 100 + 10), duration_ns: 20, device: 0, name: ("k" * .), stream: (. % 5),
             connection: ., has_flow: true, computing: true}' | stream "rank: $rank"
    done >in
    prof-timeline in | jq -cS 'map(select(.ph != "M")) | sort' >whole
    run 0 prof-timeline --split 64K -o out --stamp 7 in
    assert test -f out/msprof_slice_0_7.json -a -f out/msprof_slice_4_7.json
    assert_equal "$(find out -type f -size +65536c)" ''
    cat out/* >slices
    jq -csS 'add | map(select(.ph != "M")) | sort' slices >joined
    assert_same joined whole
    assert_jq slices 'map((map(select(.ph != "M") | [.pid, .tid]) - map(select(.name == "thread_name") | [.pid, .tid]))
        + (map(.pid) - map(select(.name == "process_name" and (.args.name | startswith("Rank "))).pid))
        + (map(select(.ph == "f").ts) - map(select(.ph == "X").ts))) | add' '[]' -s
}

test_a_truncated_stream_publishes_nothing() {
    everything >in
    head -c $(($(wc -c <in) - 1)) in >short
    mkdir out
    echo earlier >out/msprof.json
    run 1 prof-timeline -o out short
    assert_equal "$(ls -A out) $(cat out/msprof.json)" 'msprof.json earlier'
    run 1 prof-timeline short
    refute grep -qx ']' stdout
}

test_a_write_error_is_reported() {
    everything >in
    run 1 sh -c 'prof-timeline in >/dev/full'
    assert_contains stderr 'standard output'
}

test_wrong_usage() {
    run 2 prof-timeline --split 1M
    assert_contains stderr '-o DIR'
    run 2 prof-timeline -o out --stamp ../x
    for size in '' 0 100 -5M 1X 5MM 1.5M 99999999999999G; do
        run 2 prof-timeline -o out --split "$size"
    done
}

test_input_that_is_no_stream_leaves_no_directory() {
    echo 'this is not a record stream' >junk
    run 1 prof-timeline -o out junk
    refute test -e out
    run 2 prof-timeline -o '' junk
}

test_relative_times_are_never_negative() {
    stream 'start_ns: 5000' >in <<'EOF'
{"type":"task","start_ns":100,"duration_ns":10,"device":0,"name":"left out","early":true}
{"type":"sample","start_ns":200,"device":0,"metric":"not drawn"}
{"type":"task","start_ns":3000,"duration_ns":4000,"device":0,"name":"running"}
{"type":"api","start_ns":6000,"duration_ns":10,"name":"call"}
EOF
    run 0 prof-timeline --relative in
    assert_events stdout 'select(.ph == "X") | .ts' '[0,3]'
    stream 'start_ns: 5000' >>in <<'EOF'
{"type":"iteration","start_ns":2000,"duration_ns":9000,"device":0,"model":1,"number":1,"get_nexts":[1000,1500]}
EOF
    run 0 prof-timeline --relative in
    assert_events stdout 'select(.ph == "X") | .ts' '[2,5,1,0]'
}

test_relative_times_are_on_the_clock_of_the_host() {
    stream >in <<'EOF'
{"type":"device","id":0,"start_ns":0,"clock_offset_ns":3000,"clock_drift_ppm":1000}
{"type":"device","id":1,"start_ns":0,"clock_offset_ns":-2000}
{"type":"task","start_ns":1000,"duration_ns":10,"device":1,"name":"behind"}
{"type":"task","start_ns":1000000,"duration_ns":1000000,"device":0,"name":"Add","connection":1,"has_flow":true}
{"type":"api","start_ns":1002000,"duration_ns":10,"name":"launch","level":10000,"connection":1}
EOF
    run 0 prof-timeline --relative in
    assert_events stdout 'select(.ts) | [.ph, .ts, .dur]' \
        '[["X",0,0.01],["X",1005,1001],["f",1005,null],["X",1003,0.01],["s",1003,null]]'
    run 0 prof-timeline in
    assert_events stdout 'select(.name == "Add") | [.ts, .dur]' '[["1700000000001000.000",1000]]'
}

test_a_directory_named_like_a_file_draws_a_warning() {
    everything >in
    run 0 prof-timeline -o trace.json in
    assert_contains stderr 'names a directory'
    assert_contains stderr '> trace.json'
    assert test -f trace.json/msprof.json
    run 0 prof-timeline -o trace.json/inner in
    assert_empty stderr
}

# A forward operator whose kernel goes through the queue, and its backward node with a collective.
pytorch() {
    stream "${2:-}" <<EOF
{"type":"framework","level":"$1"}
{"type":"python_call","start_ns":500,"duration_ns":3000,"name":"nn.Module: Net_0","pid":100,"thread":100,"id":2,
 "parent":1,"module":0}
{"type":"torch_op","start_ns":1000,"duration_ns":2000,"name":"aten::\"add","pid":100,"thread":100,"sequence":9,
 "has_flow":true,"has_input_shapes":true,"input_shapes":"2,3;","has_stack":true,"has_hierarchy":true,"hierarchy":"a;b"}
{"type":"enqueue","start_ns":1500,"duration_ns":100,"name":"Add","pid":100,"thread":100,"correlation":9,"paired":true}
{"type":"dequeue","start_ns":2000,"duration_ns":900,"name":"Add","pid":100,"thread":101,"correlation":9,"paired":true}
{"type":"api","start_ns":2100,"duration_ns":500,"name":"launch","level":10000,"thread":101,"connection":1}
{"type":"task","start_ns":3000,"duration_ns":10,"device":0,"name":"Add","stream":3,"connection":1,"has_flow":true,
 "owner_id":1,"owner_ns":1000,"owner_pid":100,"owner_thread":100,"is_kernel":true}
{"type":"task","start_ns":3500,"duration_ns":10,"device":0,"name":"replay","stream":3,"owner_id":1,"owner_ns":1000}
{"type":"torch_op","start_ns":4000,"duration_ns":900,"name":"AddBackward","pid":100,"thread":105,"sequence":9,
 "forward_thread":1,"has_flow":true,"has_stack":true,"stack":"\"é\";b"}
{"type":"enqueue","start_ns":4500,"duration_ns":100,"pid":100,"thread":105,"correlation":10}
{"type":"comm_op","start_ns":5000,"duration_ns":10,"device":0,"name":"allReduce","group_name":"g",
 "owner_id":2,"owner_ns":4000,"owner_pid":100,"owner_thread":105,"is_kernel":true}
{"type":"python_gc","start_ns":6000,"duration_ns":70,"pid":100}
EOF
}

test_the_python_tracks_and_their_arrows() {
    pytorch Level1 >in
    run 0 prof-timeline --relative in
    jq -c '.[] | select(.ph == "X" and .cat) | [.pid, .tid, .cat, .name, .ts, .dur, .args]' stdout >events
    assert_file events <<'EOF'
[100,100,"python_function","nn.Module: Net_0",0.5,3,{"Python id":2,"Python parent id":1,"Python module id":0}]
[100,100,"cpu_op","aten::\"add",1,2,{"Sequence number":9,"Fwd thread id":0,"Input Dims":"2,3;\r\n","Call stack":"","Module Hierarchy":"a;b"}]
[100,100,"enqueue","Enqueue@Add",1.5,0.1,{"correlation_id":9}]
[100,101,"dequeue","Dequeue@Add",2,0.9,{"correlation_id":9}]
[100,105,"cpu_op","AddBackward",4,0.9,{"Sequence number":9,"Fwd thread id":1,"Call stack":"\"é\";\r\nb"}]
[100,105,"enqueue","Enqueue",4.5,0.1,{"correlation_id":10}]
[102432,100,"GC","GC",6,0.07,{}]
EOF
    jq -c 'map(select(.id and .cat != "HostToDevice")) | group_by(.id) | map(sort_by(.ts)) | sort_by(.[0].name, .[0].ts)[]
        | [.[0].cat, .[0].name, (.[] | .ph, .tid, .ts)]' stdout >arrows
    assert_file arrows <<'EOF'
["async_task_queue","enqueue_to_dequeue","s",100,1.5,"f",101,2]
["async_task_queue","enqueue_to_dequeue","s",105,4.5]
["fwdbwd","fwdbwd","s",100,1,"f",105,4]
["async_npu","torch_to_npu","s",100,1,"f",3,3]
["async_npu","torch_to_npu","s",105,4,"f",0,5]
EOF
    assert_events stdout 'select(.name == "thread_sort_index" and .process == "Python") | [.thread, .args.sort_index]' \
        '[["Thread 100",100],["Thread 105",105],["Thread 101",106]]'
}

test_the_python_tracks_can_be_left_out_with_their_arrows() {
    pytorch Level1 >in
    for relative in --relative --; do
        run 0 prof-timeline --no-python $relative in
        assert_jq stdout 'map(select(.name == "process_name").args.name) | sort' \
            '["Ascend Hardware","CANN","Communication","Overlap Analysis"]'
        assert_jq stdout 'map(select(.id) | [.cat, .ph])' '[["HostToDevice","s"],["HostToDevice","f"]]'
    done
}

test_torch_leaves_out_the_calls_only_at_level_0() {
    pytorch Level0 >level0
    pytorch Level1 >level1
    calls='[(map(select(.args.name == "CANN")), map(select(.cat == "HostToDevice")), map(select(.cat == "async_npu"))) | length]'
    run 0 prof-timeline --torch -o out level0
    assert_equal "$(ls out)" trace_view.json
    assert_jq out/trace_view.json "$calls" '[0,0,4]'
    run 0 prof-timeline --torch level1
    assert_jq stdout "$calls" '[1,2,4]'
    run 0 prof-timeline level0
    assert_jq stdout "$calls" '[1,2,4]'
}

test_python_tracks_of_several_ranks_and_in_slices() {
    { pytorch Level1 'rank: 0' && pytorch Level1 'rank: 1'; } >in
    run 0 prof-timeline in
    assert_events stdout 'select(.name == "AddBackward") | .process' '["Rank 0 Python","Rank 1 Python"]'
    assert_jq stdout 'map(select(.id)) | group_by([.cat, .id]) | map(length) | [length, max]' '[12,2]'
    run 0 prof-timeline --split 4K -o slices in
    assert_equal "$(find slices -size +4096c)" ''
    assert_equal "$(jq '.[] | select(.ph != "M")' slices/* | jq -s length)" "$(prof-timeline in | jq 'map(select(.ph != "M")) | length')"
}

run_cases "$@"
