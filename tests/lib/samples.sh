# shellcheck shell=sh
# Writes the files of sampled metrics into a generated capture, with round numbers. Source it after truth.sh.
#
# The device's clocks were paired 50 us into the capture. At that moment its monotonic clock read 80000 s, and its
# 50 MHz counter PAIRED_TICK. The host's monotonic clock read HOST_START_NS when the capture began.
PAIRED_TICK=4000000000000 TICKS_A_SECOND=50000000 HOST_START_NS=86400000000000 SECOND=1000000000

# bytes SIZE NUMBER...: little-endian.
bytes() {
    bytes_size=$1 bytes_escapes=
    shift
    for bytes_number; do
        bytes_left=$bytes_size
        while [ $((bytes_left -= 1)) -ge 0 ]; do
            bytes_escapes=$bytes_escapes\\0$((bytes_number >> 6 & 3))$((bytes_number >> 3 & 7))$((bytes_number & 7))
            bytes_number=$((bytes_number >> 8))
        done
    done
    printf '%b' "$bytes_escapes"
}

# raw_record SIZE FIELD...: a record that is zero outside its fields, which come in the order of their offsets.
# A field is OFFSET:WIDTH:NUMBER[,NUMBER]... or OFFSET:text:TEXT.
raw_record() {
    raw_size=$1 raw_end=0
    shift
    for raw_field; do
        raw_offset=${raw_field%%:*} raw_field=${raw_field#*:}
        raw_width=${raw_field%%:*} raw_values=${raw_field#*:}
        bytes $((raw_offset - raw_end)) 0
        raw_end=$raw_offset
        if [ "$raw_width" = text ]; then
            printf '%s' "$raw_values"
            raw_end=$((raw_end + ${#raw_values}))
            continue
        fi
        raw_values=$raw_values,
        while [ -n "$raw_values" ]; do
            bytes "$raw_width" $((${raw_values%%,*}))
            raw_end=$((raw_end + raw_width)) raw_values=${raw_values#*,}
        done
    done
    bytes $((raw_size - raw_end)) 0
}

# additional_record LEVEL TYPE TIME FIELD...: 256 bytes, with the head that the host and the AI CPUs write.
additional_record() {
    additional_head="0:2:0x5A5A,$1" additional_type="4:4:$2" additional_time="16:8:$3"
    shift 3
    raw_record 256 "$additional_head" "$additional_type" "$additional_time" "$@"
}

# assert_samples METRIC FILTER <<EOF: FILTER gives one of the lines for each sample of the metric in the dump.
assert_samples() {
    jq -c "select(.metric == \"$1\") | $2" dump >samples
    assert_file samples
}

# on_device STEM [SLICE], on_host STEM: standard input becomes that file of `capture`.
on_device() {
    cat >"capture/device_0/data/$1.0.slice_${2:-0}"
}

on_host() {
    cat >"capture/host/data/$1.slice_0"
}

# set_keys FILE JQ_FILTER
set_keys() {
    jq -c "$2" "$1" >"$1.new"
    mv "$1.new" "$1"
    rm -f "$1.done"
}

tick_at() {
    echo $((PAIRED_TICK + $1 * TICKS_A_SECOND))
}

# tick_at_us MICROSECONDS [MHZ]: the device's counter at that time from the capture's start.
tick_at_us() {
    echo $((PAIRED_TICK + ($1 - 50) * ${2:-50}))
}

# count_record SECONDS COUNT EVENT UNIT: of hbm.data or llc.data.
count_record() {
    bytes 8 $(($1 * 1000000)) "$2"
    bytes 4 "$3" "$4"
}

# Two stacks. 32768 transfers are 1 MB. Stack 0 reads 8192 MB a second; stack 1 writes 6 and never reads.
write_hbm() {
    for second in 1 2 3; do
        count_record $second $((8192 * 32768)) 0 0
        count_record $second $((3 * 32768)) 1 0
        count_record $second 0 0 1
        count_record $second $((6 * 32768)) 1 1
    done | on_device hbm.data
}

# 512 accesses of 4096 bytes a second, and 30 hits in 40 requests.
write_llc() {
    for second in 1 2; do
        for event in 0:500 1:12 2:10 19:10 32:30 34:5 52:10 54:5; do
            count_record $second "${event#*:}" "${event%:*}" 0
        done
    done | on_device llc.data
}

# Two controllers, each reading 65536 units a second.
write_ddr() {
    for second in 1 2; do
        bytes 4 $((second * 1000000)) 65536 0 0 4294967295 $((second * 1000000)) 65536 0 1 4294967295
        bytes 4 $((second * 1000000)) 999 0 0 7
    done | on_device ddr.data
}

write_memory_in_use() {
    { bytes 4 1000000 0 && bytes 8 0 2048 $((6 << 30)); } | on_device npu_mem.app
    { bytes 4 1000000 1 && bytes 8 0 0 $((7 << 30)); } | on_device npu_mem.data
    { bytes 4 3 0 && bytes 8 8650100005000 $((5 << 30)); } | on_device npu_module_mem.data
}

write_qos() {
    set_keys capture/device_0/sample.json '.qosEvents = "AIC_DAT,SDMA"'
    { bytes 8 0 0 "$(tick_at 1)" && bytes 4 8192 3 9 9 9 9 9 9 9 9; } | on_device qos.data
}

# soc_record TYPE SECONDS UNIT FOUR_NUMBERS...
soc_record() {
    bytes 2 "$1" 27603 0 0
    bytes 8 "$(tick_at "$2")"
    bytes 2 0 "$3" 0 0 0 0 0 0
    shift 3
    bytes 8 "$@"
}

write_soc() {
    {
        soc_record 26 1 0 1 2 3 4
        soc_record $((26 | 1 << 6)) 1 1 4 3 2 1
        soc_record $((28 | 2 << 6)) 1 0 $((5 | 9 << 3)) 0 0 0
        soc_record $((25 | 3 << 6)) 1 0 0 0 0 0
        soc_record $((25 | 4 << 6)) 3 0 $((4 << 20)) 0 0 0
        soc_record $((27 | 5 << 6 | 34 << 10)) 3 2 70 80 0 0
    } | on_device stars_soc_profile.data
}

# die_record TYPE DIE SECONDS FIELD...: of stars_soc_profile.data on platform 15, whose counter has 1000 MHz.
die_record() {
    die_head="0:2:$(($1 | $2 << 10)),0x6BD3" die_tick="8:8:$((PAIRED_TICK + $3 * SECOND))"
    shift 3
    raw_record 64 "$die_head" "$die_tick" "$@"
}

write_die_samples() {
    set_keys capture/device_0/sample.json '.qosEvents = "AIC_DAT,SDMA"'
    {
        die_record 0x1D 0 1 44:2:7,1650 && die_record 0x1D 1 1 44:2:7,800 && die_record 0x1D 2 1 44:2:7,400
        die_record 0x18 0 1 24:4:9,9,8192,3,9 && die_record 0x18 1 1 24:4:9,9,5,6,9
        die_record 0x1B 0 1 16:8:70,80 && die_record 0x1B 1 1 16:8:70,-1
        die_record 0x1A 0 1 18:2:4 32:8:1,2,3,4
        for die in 0 3; do die_record 0x19 $die 1; done
        for die in 0 3; do
            die_record 0x19 $die 3 "24:4:9,$((2 << 20)),0,0,$((4 << 20)),9,$(((die + 6) << 20))"
        done
    } | on_device stars_soc_profile.data
}

# trace_stamp TICK BLOCK, trace_word CYCLES KIND DATA: of instr.biu_perf_*.
trace_stamp() {
    bytes 2 "$1" $((0xE000 | $2 & 255)) $(($1 >> 16)) $((0xE000 | $2 >> 8)) $(($1 >> 32)) 57344 $(($1 >> 48)) 57344
}

trace_word() {
    bytes 2 "$1" $(($2 << 12 | $3))
}

# vector_monitor TICK SIX_TOTALS...: of instr.group_*_aiv*.
vector_monitor() {
    bytes 32 0
    bytes 3 $(($2 | $3 << 12)) $(($4 | $5 << 12)) $(($6 | $7 << 12))
    bytes 6 $((($1 & 0xFFFFFF) << 12)) 0
    bytes 3 $(($1 >> 24)) 0 0
    bytes 2 $(($1 >> 48))
}

# cube_monitor TICK CUBE_TOTAL MTE3_TOTAL: of instr.group_*_aic. Its flows are 70000, 20, 30 and 40.
cube_monitor() {
    raw_record 96 36:3:70000 39:1:20 40:3:77,"$2" 46:2:$(($3 << 12)) 50:3:30,40 56:1:$(($3 >> 4)) 70:2:"$1" \
        80:6:$(($1 >> 16))
}

# Posted writes at 8192 bytes a microsecond.
write_pcie() {
    { bytes 8 80001000000000 && bytes 4 0 4096 16384 8192 1 1 1 1 1 1 500 2500 1500 1 1 1 1 1 1 1 1 1; } |
        on_device pcie.data
}

# It sends 1, 2 and at last 8192 MB a second, and the totals are reset before the last interval.
write_hccs() {
    printf '%s\n' 'timestamp tx rx' '80001:000000000 0 0' '80002:000000000 1048576 0' | on_device hccs.data
    printf '%s\n' '80003:000000000 3145728 0' '80003:000000000 3145728 0' '80004:000000000 0 0' \
        '80005:000000000 8589934592 4194304' | on_device hccs.data 1
}

# write_port STEM. In 4 s it receives 4000 packets with 40 errors, and a quarter of what 1000 Mbit/s can carry.
write_port() {
    printf '%s\n' 'time bandwidth rxPacket/s' \
        '80001:000000000 1000 1000 32768000 8000 8000000000 0 0 10 10 100 100 0 0 0' | on_device "$1"
    echo '80005:000000000 1000 1000 32768000 12000 8131072000 40 20 10 10 140 140 0 0 0' | on_device "$1" 1
}

# The byte totals pass 2^32, and are then reset.
write_netdev() {
    for line in 1:0 3:10000000000 3:10000000000 5:7; do
        echo "$((HOST_START_NS + ${line%:*} * SECOND)) 0 0 ${line#*:} 0 0 0 0 0 0 0 0 0 0 0 0"
    done | on_device netdev_stats.data
}

# stat_line ID NAME USER_TICKS CPU
stat_line() {
    echo "$1 ($2) S 1 1 1 0 -1 0 0 0 0 0 $3 0 0 0 20 0 1 0 1 1 1 1 0 0 0 0 0 0 0 0 0 0 0 0 17 $4 0 0 0 0 0"
}

write_host_usage() {
    set_keys capture/host/info.json '.netCard = [{netCardName: "eth0", speed: 1000}]'
    set_keys capture/host/sample.json '.host_disk_freq = 1'
    for second in 1 2; do
        printf 'time %s\n%s.00 0.00\n' $((HOST_START_NS + second * SECOND)) $((86400 + second))
        stat_line 4100 'train loop) 2' $((second * 40)) 3
    done | on_host host_cpu.data
    for second in 1 2; do
        echo "$((HOST_START_NS + second * SECOND)) 9999999 4194304 0 0 0 0 0"
    done | on_host host_mem.data
    for second in 1 2; do
        echo "time $((HOST_START_NS + second * SECOND))"
        echo "  eth0: $((second * 10000000)) 0 0 0 0 0 0 0 $((second * 2500000)) 0 0 0 0 0 0 0"
    done | on_host host_network.data
    printf '%s\n' "start_time $((HOST_START_NS + SECOND))" \
        '00:00:01 4100 be/4 root 2.00 M/s 8.00 K/s 0.00 % 12.50 % train' | on_host host_disk.data
}

write_os_calls() {
    printf '%s\n' '1000.000 ( 0.001 ms): train/4100 getpid() = 4100' \
        '1002.000 ( 0.030 ms): train/4100 sched_yield() = 0' | on_host host_syscall.data
    printf '%s\n' '[pid 4101] 1767225600.250123 libc.so->pthread_once(0x1) = 0 <0.000005>' \
        '[pid 4101] 1767225600.258734 libc.so->pthread_create(0x1, 0) = 0 <0.000090>' | on_host host_pthreadcall.data
}

# proc_frame LINE...
proc_frame() {
    printf '%s\n' TimeStamp:80001000000000 Index:0 DataLen:100 "$@" ''
}

write_proc() {
    set_keys capture/device_0/info.json.0 '.DeviceInfo[0] += {ctrl_cpu: "0", ai_cpu: "1"}'
    proc_frame 'cpu0 50 0 25 25 0 0 0 0 0 0' 'cpu1 10 0 0 90 0 0 0 0 0 0' | on_device SystemCpuUsage.data
    proc_frame 'MemTotal: 1000 kB' 'MemFree: 400 kB' | on_device Memory.data
    proc_frame "$(stat_line 77 'a b' 20 0)" 'ProcessName:a b' 'cpu 100 0 0 100 0 0 0 0 0 0' | on_device 77-CpuUsage.data
    proc_frame '30 20 10 0 0 0 0' 'ProcessName:a b' | on_device 77-Memory.data
}

write_processors() {
    printf '%s\n' 'worker 9/9 [001] 80001.000000: 300 r11:' '    ffff10 spin+0x4 (/lib/a.so)' '' \
        'worker 9/9 [001] 80001.100000: 100 r11:' '    ffff20 copy+0x8 (/lib/a.so)' '' | on_device ai_ctrl_cpu.data
    set_keys capture/device_0/sample.json '.ts_cpu_profiling_events = "0x11,0x8"'
    {
        bytes 4 2880154539 0
        bytes 8 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 4096 "$(tick_at 1)" 17 1000 8 900 0 0 0 0 0 0 0 0 0 0
    } | on_device tscpu.data
    printf '%s\n' 'timestamp dvpp engine_type' '80001:000000000 0 4 0 100 10 5% 100 10 5% 0 0' | on_device dvpp.data
    echo '80002:000000000 0 4 0 400 40 9% 300 30 9% 0 0' | on_device dvpp.data 1
}

# The first kernel of the eager scenario is task 0 of stream 2. A quarter of its 200 requests are victims.
write_task_caches() {
    set_keys capture/device_0/sample.json \
        '. + {l2CacheTaskProfilingEvents: "0xfb,0xfc,0x9c", npuEvents: "SMMU:0x8a,0x8c,0x8d,0x2"}'
    { bytes 2 0 2 0 0 && bytes 8 150 50 50 0 0 0 0 0; } | on_device l2_cache.data
    { bytes 2 0 0 0 0 0 2 0 2 && bytes 8 100 60 30 10 0 0 0 0; } | on_device socpmu.data
}

# core_record SECONDS CORE CYCLES EIGHT_COUNTERS...
core_record() {
    core_time=$(((80000 + $1) * SECOND)) core=$2 core_cycles=$3
    shift 3
    bytes 8 1 "$@" "$core_cycles" "$core_time" $((8 | core << 8))
}

# It replaces the counters of tasks. Each core is busy for half of the second at 1800 MHz.
write_sampled_cores() {
    set_keys capture/device_0/sample.json '.ai_core_profiling_mode = "sample-based" | .aiv_profiling_mode = "sample-based"'
    rm -f capture/device_0/data/ffts_profile*
    for second in 1 2; do
        core_record $second 0 900000000 450000000 0 0 0 0 0 10 1
        core_record $second 30 900000000 450000000 90000000 0 0 225000000 0 10 1
    done | on_device ffts_profile.data
}

# All that platform 5 can have at once.
write_all_samples() {
    write_hbm && write_llc && write_memory_in_use && write_qos && write_soc && write_pcie && write_hccs &&
        write_port nic.data && write_port roce.data && write_netdev && write_host_usage && write_os_calls &&
        write_proc && write_processors && write_task_caches
}
