#!/bin/sh
# System metrics, from raw files to tables and tracks. tests/lib/samples.sh has the numbers that go in.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"
. "$ROOT/tests/lib/samples.sh"

tab=$(printf '\t')

fresh() {
    generate capture --scenario eager --kernels 2 "$@"
}

set_up() {
    fresh
    write_all_samples
    decode --strict capture
    assert_empty stderr
    prof-db all.db <stream
    prof-timeline <stream >all.json
}

# assert_table REPORT ROW...: of the stream here, or else of the one that has everything.
assert_table() {
    if [ -e stream ]; then prof-summary "$1" <stream; else prof-summary "$1" <"$SHARED/stream"; fi >report
    shift
    tail -n +2 report >rows
    printf '%s\n' "$@" | assert_file rows
}

# assert_query SQL RESULT
assert_query() {
    assert_equal "$(sqlite3 "$SHARED/all.db" "$1" | paste -sd ' ' -)" "$2"
}

# assert_track NAME ARGS_AS_JSON_ARRAY
assert_track() {
    assert_jq "$SHARED/all.json" "map(select(.name == \"$1\").args)" "$2"
}

# The first tick has no interval and counts as 0, so the means are two thirds of the rates.
test_two_hbm_stacks_each_have_their_own_interval() {
    assert_table hbm 0,Average,2730.667,3 0,0,5461.333,2 0,1,0,4
    assert_track 'HBM 1/Write' '[{"Write(MB/s)":0},{"Write(MB/s)":6},{"Write(MB/s)":6}]'
    assert_query 'SELECT max(bandwidth), min(timestampNs) FROM HBM' '8589934592|1767225601250050000'
}

test_the_second_layout_of_hbm_has_wall_clock_times() {
    fresh
    set_keys capture/device_0/info.json.0 '.version = "2.0"'
    for second in 1 3; do
        bytes 4 0 0 0 5
        bytes 8 $((10 * 32768)) $(((1767225600 + second) * SECOND))
    done | on_device hbm.data
    decode --strict capture
    assert_rows sample 'map(select(.metric == "hbm") | [.start_ns, .values[]])' \
        '[[750000000,5,"read",0,327680],[2750000000,5,"read",5,327680]]'
}

test_files_may_have_the_names_that_old_collectors_gave_them() {
    fresh --platform 1
    write_hbm
    proc_frame 'MemTotal: 1000 kB' | on_device Memory.data.host.profiler_default_tag
    (
        cd capture/device_0/data || exit
        rm hwts.data*.done
        mv hbm.data.0.slice_0 hbm.data.43.dev.profiler_default_tag.0.slice_0
        mv hwts.data.0.slice_0 hwts.log.data.45.dev.profiler_default_tag.0.slice_0
    )
    decode --strict capture
    assert_empty stderr
    assert_table hbm 0,Average,2730.667,3 0,0,5461.333,2 0,1,0,4
}

test_llc() {
    assert_table llc_read_write 0,read,Average,75,1 0,read,0,75,1
    assert_track 'LLC 0 Read/Hit Rate' '[{"Hit Rate(%)":0.75},{"Hit Rate(%)":0.75}]'
}

test_ddr_sums_its_controllers_by_the_width_of_the_chip() {
    for case in 4:4 7:2; do
        rm -rf capture
        fresh --platform "${case%:*}"
        write_ddr
        decode --strict capture
        assert_table ddr "0,Average,${case#*:},0"
    done
}

test_memory_in_use_passes_32_bits() {
    assert_query 'SELECT ddr, hbm FROM NPU_MEM ORDER BY hbm' '2048|6442450944 0|7516192768'
    assert_track APP/Memory '[{"KB":6291458}]'
    assert_table npu_module_mem "0,HCCL,1767225601250050.000$tab,5242880,NPU:0"
}

test_qos_and_pcie_rates_pass_32_bits() {
    assert_query 'SELECT value, bandwidth FROM QOS JOIN STRING_IDS ON id = eventName ORDER BY 1' \
        'QoS AIC_DAT|8589934592 QoS SDMA|3145728'
    assert_query 'SELECT txPostMin, txPostMax, txPostAvg, txNonpostLatencyAvg FROM PCIE' \
        '4096000000|16384000000|8192000000|1500'
    assert_jq "$SHARED/all.json" 'map(select(.name == "PCIe_post").args.Tx)' '[7812.5]'
}

test_soc_samples() {
    assert_track read_bandwidth '[{"value":3}]'
    assert_track 'Mata Bw Level' '[{"Mata Bw Level":9}]'
    assert_track req_rx '[{"die 0":2}]'
    assert_track 'PCIE Read Bandwidth' '[{"PCIE Read Bandwidth":80,"PCIE ID":2}]'
}

test_qos_may_come_among_the_soc_samples() {
    fresh --platform 7
    set_keys capture/device_0/sample.json '.qosEvents = "AIC_DAT,,SDMA"'
    raw_record 64 0:2:0x18,0x6BD3 "8:8:$(tick_at 1)" 24:4:11,12,13,14 | on_device stars_soc_profile.data
    decode --strict capture
    assert_samples qos '[.values[]]' <<'END'
["AIC_DAT",11]
["SDMA",13]
END
}

test_marks_may_come_from_the_scheduler_of_vector_cores() {
    fresh --platform 4
    for tag in 0 1; do
        raw_record 40 0:1:1,10 2:2:40 "8:8:$((PAIRED_TICK + 3840 * (tag + 1)))" 16:8:1,77 36:2:$tag
    done | on_device ts_track.aiv_data
    decode --strict capture
    assert_rows iteration 'map([.model, .number, .start_ns, .duration_ns])' '[[77,1,150000,100000]]'
}

test_hccs_keeps_its_last_interval_and_skips_a_reset_and_a_zero_interval() {
    assert_track Tx '[{"Tx(MB/s)":1},{"Tx(MB/s)":2},{"Tx(MB/s)":8192}]'
    assert_query 'SELECT max(txThroughput), max(timestampNs) FROM HCCS' '8589934592|1767225605250050000'
    assert_table hccs '0,Tx (MB/s),8192,1,2731.667' '0,Rx (MB/s),4,0,1.333'
}

test_nic_and_roce_rates_are_per_second_over_all_slices() {
    for port in nic roce; do
        assert_table $port "0,1767225601250050.000$tab,1000,25,1000,1,0.5,0,10,0,0,0"
        assert_query "SELECT rxBytes FROM $port" '8000000000 8131072000'
    done
}

test_network_totals_that_are_reset_or_read_twice_give_0() {
    assert_query 'SELECT macTxByte, macTxBandwidth FROM NETDEV_STATS' '10000000000|5000000000 0|0 0|0'
}

test_a_zero_interval_gives_0() {
    fresh
    for count in 5 7; do count_record 1 $count 0 0; done | on_device hbm.data
    decode capture
    assert_table hbm 0,Average,0,0 0,0,0,0
}

test_host_usage() {
    assert_track 'CPU 3' '[{"Usage(%)":40}]'
    assert_track 'CPU Avg' '[{"Usage(%)":5}]'
    assert_track 'Memory Usage' '[{"Usage(%)":25}]'
    assert_query 'SELECT usage, speed FROM HOST_NETWORK_USAGE' '10|12500000'
    assert_query 'SELECT readRate, writeRate, usage FROM HOST_DISK_USAGE' '2097152|8192|12.5'
    assert_table host_cpu_usage host,8,1,1
}

# Each tracer's first line is at the capture's start, exactly.
test_os_calls() {
    assert_query 'SELECT value, startNs - 1767225600250000000, endNs - startNs FROM OSRT_API
                  JOIN STRING_IDS ON id = name ORDER BY 2' 'sched_yield|2000000|30000 pthread_create|8611000|90000'
}

test_proc_files() {
    assert_table cpu_usage 0,aicpu,10,0,0,0,0,90 0,ctrlcpu,50,25,0,0,0,25
    assert_table process_cpu_usage '0,77,a b,10'
    assert_table process_mem '0,77,a b,30,20,10'
}

test_device_processors() {
    assert_table ai_cpu_top_function 0,spin,/lib/a.so,300,75 0,copy,/lib/a.so,100,25
    assert_table ts_cpu_pmu_events 0,0x11,Cpu_cycles,1000 0,0x8,Inst_retired,900
    assert_table dvpp 0,0,VPC,0,300,30,9
}

test_counters_of_caches_find_their_kernel() {
    name=$(jq -r 'select(.type == "task" and .stream == 2 and .id == 0).name' "$SHARED/capture.truth")
    assert_table l2_cache "0,2,0,N/A,0.25,$name"
    assert_table soc_pmu "0,2,0,0.9,0.1,$name"
}

test_sampled_cores_have_all_metrics_of_their_group() {
    fresh
    write_sampled_cores
    decode --strict capture
    assert_table ai_vector_core_utilization 0,Core30,0.5,0.1,0,0,0.25,0,0.1,0.5 \
        0,Average,0.5,0.1,0,0,0.25,0,0.1,0.5
    assert_rows sample 'map(select(.metric == "cube_core").values["utilization(%)"])' '[null,50]'
}

test_a_malformed_line_is_skipped_and_counted() {
    fresh
    printf '%s\n' '80001:000000000 0 0' '80002:000000000 many 0' 'x' '80003:000000000 4194304 0' | on_device hccs.data
    decode capture
    assert_contains stderr 'hccs.data: 2 malformed lines skipped'
    assert_table hccs '0,Tx (MB/s),2,2,2' '0,Rx (MB/s),0,0,0'
}

test_a_record_may_straddle_slices_and_the_front_may_have_aged_out() {
    fresh
    write_hbm
    mv capture/device_0/data/hbm.data.0.slice_0 whole
    head -c 100 whole | tail -c +11 | on_device hbm.data 1
    tail -c +101 whole | on_device hbm.data 2
    decode capture
    assert_contains stderr 'hbm.data: slice_0 is missing'
    assert_rows sample 'map(select(.values.stack == 1 and .values.direction == "write").values["bandwidth(MB/s)"])[-2:]' '[6,6]'
}

test_garbage_is_known_by_its_time() {
    fresh
    write_pcie
    write_qos
    for stem in pcie.data:96 qos.data:64; do
        yes garbage | head -c "${stem#*:}" | on_device "${stem%:*}" 1
    done
    decode capture
    assert_contains stderr 'pcie.data: 1 malformed record skipped'
    assert_contains stderr 'qos.data: 1 malformed record skipped'
    assert_rows sample 'map(select(.metric == "pcie" or .metric == "qos").start_ns) | unique' '[1000050000]'
}

test_a_capture_of_samples_alone_exports() {
    fresh
    rm capture/*/data/*
    write_hbm
    run 0 msprof --export=on --output=capture
    assert grep -q 5461.333 capture/mindstudio_profiler_output/hbm_*.csv
    assert grep -q 'HBM 0/Read' capture/mindstudio_profiler_output/msprof_*.json
}

process_names() {
    jq -r '.[] | select(.name == "process_name").args.name' | sort -u
}

test_each_switch_turns_off_its_own_process() {
    process_names <"$SHARED/all.json" >all
    for case in hbm:HBM llc:LLC 'npu_mem:NPU MEM' qos:QoS 'acc_pmu:Acc PMU' 'stars_soc:Stars Soc Info' sio:SIO \
        'stars_chip_trans:Stars Chip Trans' pcie:PCIe hccs:HCCS nic:NIC roce:RoCE 'freq:AI Core Freq' \
        'cpu_usage:CPU Usage' 'memory_usage:Memory Usage' 'network_usage:Network Usage' 'disk_usage:Disk Usage' \
        'os_runtime_api:OS Runtime API'; do
        jq ".json_process |= map_values(true) | .json_process.${case%:*} = false" \
            "$ROOT/pipelines/vendor-entry/reports_sample_config.json" >reports.json
        prof-timeline --reports reports.json <"$SHARED/stream" | process_names >left
        assert_equal "$(comm -3 all left)" "${case#*:}"
    done
}

test_samples_pass_through_json_lines_unchanged() {
    jq -c . "$SHARED/dump" | prof-pack | prof-timeline >again.json
    assert_same again.json "$SHARED/all.json"
}

test_the_last_two_memory_modules_have_the_names_that_the_driver_gives_them() {
    generate own --scenario eager --kernels 1
    for module in 75 76 77; do
        bytes 4 "$module" 0 && bytes 8 8650100005000 1024
    done >own/device_0/data/npu_module_mem.data.0.slice_0
    decode own
    assert_rows sample 'map(select(.metric == "npu_module_mem") | [.values[]][1])' '["MBUFF","CUSTOM","UNKNOWN"]'
}

run_cases "$@"
