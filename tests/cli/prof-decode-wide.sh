#!/bin/sh
# What only platforms 15 and 16 have: 32-bit ids in aicpu.data, fused tasks, samples of dies, UB ports and DPUs.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/samples.sh"
. "$ROOT/tests/lib/raw_tasks.sh"

# assert_events FILTER <<EOF: FILTER takes each event of the timeline.
assert_events() {
    prof-timeline stream | jq -c ".[] | $1" >events
    assert_file events
}

# assert_table QUERY <<EOF
assert_table() {
    prof-db out.db <stream
    sqlite3 out.db "$1" >rows </dev/null
    assert_file rows
}

from_aicpu() {
    aicpu_type=$1 aicpu_tick=$(tick "$2")
    shift 2
    additional_record 6000 "$aicpu_type" "$aicpu_tick" "$@" | to_device aicpu.data
}

# issued US ID NAME: a task of 1000 bytes on hardware queue 77, which the AI CPU describes and the device runs.
issued() {
    from_aicpu 13 0 "24:8:$3,0,9" 48:4:0,1,2 "72:8:$(tick $(($1 - 5)))" 104:8:1000 "112:4:$2" 120:2:77 125:1:3,7,3
    ran "$1" "$2" 10 11
}

# collective KFC_STREAM: kernel 0x50004 on stream 2 issues three tasks.
collective() {
    blank_capture 15
    additional_record 10000 12 0 24:8:9 "32:4:2,0,0,$1,1,77" | on_host unaging.additional.mc2_comm_info
    track 100 2 4 5 1 1
    log_event 110 0 0x50004 1
    from_aicpu 12 112 24:4:0x50004,0x9001004D 32:2:0
    from_aicpu 12 113 24:4:0x50004,0x9003004D 32:2:1
    from_aicpu 10 114 34:8:500,9 50:4:2 54:2:999 56:4:0x50004
    log_event 115 1 0x50004 1
    issued 120 0x9001004D 2 && issued 140 0x9002004D 3 && issued 160 0x9003004D 4
}

assert_collective() {
    decode capture
    assert_rows comm_op 'map([.start_ns, .duration_ns, .count, .fused])' '[[140000,30000,500,null]]'
    assert_rows comm_task 'map([.name, .stream, .master, .transport])' \
        '[["b",77,null,"UB"],["c",77,true,"UB"],["d",77,true,"UB"]]'
    assert_rows comm_task 'map(.rdma_type) | unique' '["RESERVED"]'
}

test_the_ai_cpu_names_its_kernel_by_a_wide_id() {
    collective 2
    assert_collective
}

test_a_kfc_stream_may_be_given_by_its_queue() {
    collective 31
    compact_record 5000 807 90 28:4:2 32:2:31 | on_host unaging.compact.stream_sq_info
    assert_collective
}

test_a_kfc_stream_is_not_mistaken_for_another_stream_s_queue() {
    collective 2
    compact_record 5000 807 90 28:4:6 32:2:2 | on_host unaging.compact.stream_sq_info
    track 300 6 5 5 1 5
    assert_collective
}

test_a_turn_is_on_the_stream_of_its_kernel() {
    blank_capture 15
    track 100 6 4 5 1 1
    from_aicpu 5 200 "24:8:$(tick 110),$(tick 120),$(tick 130)" 60:4:0x50004
    decode capture
    assert_samples mc2_turn '.values | [.phase, .stream, .task]' <<'END'
["WaitCompute",6,327684]
["Compute",6,327684]
END
}

test_parts_of_a_fused_task_that_overlap_keep_their_ends() {
    blank_capture 15
    log_event 100 0x16 70000 2 16:2:4,11
    log_event 110 0x16 70000 2 "16:2:$((16 | 3 << 5)),12"
    log_event 120 0x17 70000 2 "16:2:$((16 | 3 << 5)),12"
    log_event 150 0x17 70000 2 16:2:4,11
    log_event 160 0x16 70001 2 16:2:2,11
    decode capture
    assert_events 'select(.ph == "X") | [.name, .tid, .dur, .args]' <<'END'
["Fusion AICORE",0,50,{"Task Id":70000,"Acc Id":11,"Task Type":"FUSION","Fusion Task Type":"AICORE"}]
["Fusion CCU",0,10,{"Task Id":70000,"Acc Id":12,"Task Type":"FUSION","Fusion Task Type":"CCU","Mission Id":3,"Ccu Die Id":1}]
END
}

test_samples_of_each_die() {
    blank_capture 15
    write_die_samples
    decode capture
    assert_lacks stderr stars_soc_profile
    assert_events 'select(.ph == "C" and (.name | test("Freq|QoS|PCIE|^req|dat_rx|read_b"))) | [.name, .args]' <<'END'
["AI Core Freq Die 0",{"MHz":1650}]
["AI Core Freq Die 1",{"MHz":800}]
["PCIE Write Bandwidth",{"U-Die0":70}]
["PCIE Read Bandwidth",{"U-Die0":80}]
["QoS AIC_DAT",{"die 0":8192,"die 1":5}]
["QoS SDMA",{"die 0":3,"die 1":6}]
["read_bandwidth",{"value":2}]
["req_rx",{"D-DIE0":1,"U-DIE1":1}]
["dat_rx",{"D-DIE0":2,"U-DIE1":2}]
["req_tx",{"D-DIE0":3,"U-DIE1":4.5}]
END
    assert_table 'SELECT * FROM AICORE_FREQ;
                  SELECT value, bandwidth, dieId FROM QOS JOIN STRING_IDS ON id = eventName ORDER BY 3, 1;
                  SELECT value, rxReq, rxDat, txReq FROM SIO JOIN STRING_IDS ON id = name ORDER BY 1' <<'END'
0|1767225601250050000|1650|0
0|1767225601250050000|800|1
QoS AIC_DAT|8589934592|0
QoS SDMA|3145728|0
QoS AIC_DAT|5242880|1
QoS SDMA|6291456|1
D-DIE0|1048576|2097152|3145728
U-DIE1|1048576|2097152|4718592
END
}

test_a_cut_sample_of_a_die_is_a_loss() {
    blank_capture 15
    { die_record 0x1D 0 1 46:2:1650 && die_record 0x1D 0 2 46:2:900 | head -c 50; } | on_device stars_soc_profile.data
    decode capture
    assert_contains stderr 'stars_soc_profile.data: 50 unreadable bytes skipped, at least 1 record'
    assert_samples die_frequency '[.values[]]' <<'END'
[0,1650]
END
}

# Tasks 5 and 7 are on stream 2, so the record of stream 6 is that of a task whose id only ends in 7.
test_l2_counts_have_half_an_id_and_so_need_their_stream() {
    blank_capture 15
    set_keys capture/device_0/sample.json '.l2CacheTaskProfilingEvents = "0x00,0x81,0x82,0x83,0x74,0x75"'
    for id in 5 7; do launch $((id * 20)) $id 0 1 && ran $((id * 20 + 5)) $id; done
    { raw_record 72 2:2:2,5 8:8:200,1,1,1,30,20 && raw_record 72 2:2:6,7 8:8:100,1,1,1,5,5; } | on_device l2_cache.data
    decode capture
    prof-summary l2_cache stream >l2.csv
    assert_file l2.csv <<'END'
Device_id,Stream Id,Task Id,Hit Rate,Victim Rate,Op Name
0,6,7,N/A,0.1,N/A
0,2,5,N/A,0.25,a
END
}

test_ub_ports() {
    blank_capture 15
    { raw_record 128 4:2:7 8:8:1000,120,340 && raw_record 128 4:2:17 8:8:1000,5,6; } | on_device ub.data
    decode capture
    assert_lacks stderr ub.data
    assert_events 'select(.ph == "C" and (.name | startswith("UB"))) | [.name, .args]' <<'END'
["UB Port007",{"bandwidth_rx(MB/s)":120,"bandwidth_tx(MB/s)":340}]
["UB Port017",{"bandwidth_rx(MB/s)":5,"bandwidth_tx(MB/s)":6}]
END
    prof-summary ub stream | tr -d '\t' >ub.csv
    assert_file ub.csv <<'END'
Device_id,PortId,TimeStamp,UBRxPortBandWidth(MB/s),UBTxPortBandWidth(MB/s)
0,7,1767225600251050.000,120,340
0,17,1767225600251050.000,5,6
END
    assert_table 'SELECT * FROM UB' <<'END'
0|7|1767225600251050000|120|340
0|17|1767225600251050000|5|6
END
}

# DPU 3 runs two kernels, of which the host named one, and a comm task of 4000 bytes.
test_dpu_tasks() {
    blank_capture 15
    compact_record 5000 802 90 24:2:0x1003,8 28:4:70000 32:8:1,1 | on_host aging.compact.task_track
    for id in 70000 70001; do
        compact_record 5000 806 $((id - 69880)) 24:2:0x1003,8 "28:4:$id" "40:8:$(stamp 100)"
    done | on_host aging.compact.dpu_track
    additional_record 5500 0 "$(stamp 202)" 24:8:2,0,9 48:4:0,1,2 "64:8:-1,$(stamp 200),0x3FF8000000000000" 104:8:4000 \
        112:4:5,6 120:2:8,1,0,0x1003 128:1:0,3,3,4,255 | on_host aging.additional.dpu_hccl_info
    decode capture
    assert_lacks stderr dpu
    assert_events 'select(.ph == "X") | [.name, .pid % 1024, .tid, .dur, .args]' <<'END'
["a",259,8,20,{"Thread Id":7,"Physic Stream Id":8,"Task Id":70000,"Task Type":"AI_CPU"}]
["N/A",259,8,21,{"Thread Id":7,"Physic Stream Id":8,"Task Id":70001,"Task Type":"AI_CPU"}]
["b",259,8,2,{"Thread Id":0,"Physic Stream Id":8,"Task Id":5,"OP Type":"SUM","AI CPU Device Id":0,"AI CPU Task Id":6,"Group Name":"i(9)","Plane Id":1,"Notify Id":"18446744073709551615","Duration Estimated(us)":1.5,"Rank Size":2,"Src Rank":0,"Dst Rank":1,"Transport Type":"ROCE","Size(Byte)":4000,"Bandwidth(GB/s)":2,"Data Type":"FP16","Link Type":"ROCE","Rdma Type":"RESERVED"}]
END
    assert_events 'select(.pid % 1024 == 259 and (.name | IN("process_name", "process_labels"))).args[]' <<'END'
"CANN"
"DPU 3"
END
    assert_table 'SELECT dpuDeviceId, endNs - startNs, taskId, n.value, json_array_length(a.value) FROM DPU_TASK
                  JOIN STRING_IDS n ON n.id = opName JOIN STRING_IDS a ON a.id = args ORDER BY endNs' <<'END'
3|20000|70000|a|8
3|21000|70001|N/A|8
3|2000|5|b|38
END
}

test_the_export_has_them_and_each_has_its_switch() {
    blank_capture 15
    log_event 100 0x16 70000 2 16:2:4,11 && log_event 150 0x17 70000 2 16:2:4,11
    raw_record 128 4:2:7 8:8:1000,120,340 | on_device ub.data
    compact_record 5000 806 120 24:2:0x1003,8 "40:8:$(stamp 100)" | on_host aging.compact.dpu_track
    for pair in ub:Ub 'fusion_task:Fusion Task' dpu:CANN; do
        rm -rf capture/mindstudio_profiler_output
        echo "{\"json_process\": {\"${pair%:*}\": true}}" >reports.json
        run 0 msprof --export=on --reports=reports.json --output=capture
        assert_jq capture/mindstudio_profiler_output/msprof_[0-9]*.json \
            'map(select(.name == "process_name").args.name)' "[\"${pair#*:}\"]"
    done
    assert test -s capture/mindstudio_profiler_output/ub_[0-9]*.csv
}

run_cases "$@"
