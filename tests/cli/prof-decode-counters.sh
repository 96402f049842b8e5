#!/bin/sh
# Core counters, from raw records to op_summary, against values derived from the formats.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

# In the scenario `counters`, Attention takes 200 us at 1800 MHz. Its 12 cube blocks count 3,888,000 cycles and
# its 24 vector blocks 4,320,000. The counters, in the order of the events, are these shares of the cycles:
#
#     cube    .61  .02   .15  .33   .72  .11  .05  .001  .08
#     vector  .54  .007  .13  .011  .47  .29  .04  .002  .06
#
# So a bandwidth with the weight k is share * k * 1.8e9 / 2^33.

# metrics OPERATOR [GENERATOR_OPTION]...: leaves the operator's counter columns in the file `metrics`.
metrics() {
    operator=$1
    shift
    rm -rf capture
    generate capture --scenario counters "$@"
    decode --strict capture
    prof-summary --format json op_summary <stream >op_summary.json
    metrics_of "$operator"
}

metrics_of() {
    jq -r --arg name "$1" '.[] | select(.["Op Name"] == $name) | to_entries |
        .[map(.key) | index("aicore_time(us)"):][] | "\(.key) \(.value | tonumber? // .)"' op_summary.json >metrics
}

# assert_group GROUP EVENTS <<EOF: the columns of Attention, but for the times and cycles of its two sides.
assert_group() {
    metrics Attention --metrics "$1" --events "$2"
    assert_equal "$(grep -e '_time(us)' -e total_cycles metrics | xargs)" \
        'aicore_time(us) 180 aic_total_cycles 3888000 aiv_time(us) 100 aiv_total_cycles 4320000'
    grep -v -e '_time(us)' -e total_cycles metrics >group
    assert_file group
}

test_pipe_utilization() {
    metrics Attention
    assert_file metrics <<'EOF'
aicore_time(us) 180
aic_total_cycles 3888000
aic_mac_time(us) 113.4
aic_mac_ratio 0.63
aic_scalar_time(us) 27
aic_scalar_ratio 0.15
aic_mte1_time(us) 59.4
aic_mte1_ratio 0.33
aic_mte2_time(us) 129.6
aic_mte2_ratio 0.72
aic_fixpipe_time(us) 19.8
aic_fixpipe_ratio 0.11
aic_icache_miss_rate 0.02
aiv_time(us) 100
aiv_total_cycles 4320000
aiv_vec_time(us) 54
aiv_vec_ratio 0.54
aiv_scalar_time(us) 13
aiv_scalar_ratio 0.13
aiv_mte2_time(us) 47
aiv_mte2_ratio 0.47
aiv_mte3_time(us) 29
aiv_mte3_ratio 0.29
aiv_icache_miss_rate 0.05
cube_utilization(%) 45
EOF
}

# sides OPERATOR: cube time and cycles, then vector time and cycles.
sides() {
    metrics_of "$1"
    grep -e '^aicore_time' -e '^aiv_time' -e total_cycles metrics | cut -d ' ' -f 2 | xargs
}

test_each_kind_of_kernel_fills_its_own_side() {
    for platform in 5 15; do
        metrics MatMul --platform "$platform"
        assert_equal "$(sides MatMul)" '90 3888000 0 0'
        assert_equal "$(sides Add)" '0 0 45 3888000' # 96 blocks take two waves
        assert_equal "$(sides Norm)" '10 144000 18 129600'
        assert_equal "$(sides Unique)" 'N/A N/A N/A N/A'
    done
}

test_the_database_has_times_in_ns() {
    metrics Attention
    prof-db out.db <stream
    sqlite3 out.db "SELECT metric.value, round(pmu.value, 6) FROM TASK_PMU_INFO pmu
        JOIN COMPUTE_TASK_INFO task USING (globalTaskId) JOIN STRING_IDS op ON op.id = task.name
        JOIN STRING_IDS metric ON metric.id = pmu.name
        WHERE op.value = 'Attention' AND metric.value IN ('aic_total_time', 'aic_mac_time', 'aiv_mac_ratio')
        ORDER BY 1" >rows
    assert_file rows <<'EOF'
aic_mac_time|113400.0
aic_total_time|180000.0
aiv_mac_ratio|0.007
EOF
}

test_time_follows_the_frequency_in_force() {
    generate capture --scenario throttle
    decode capture
    # 162,000 cycles a block, at 2000 and at 1620 MHz.
    assert_rows task 'map(.cube_time_ps)' '[81000000,100000000]'
}

test_arithmetic_utilization() {
    assert_group ArithmeticUtilization 0x49,0x4a,0x4b,0x4c,0x4d,0x4e,0x4f <<'EOF'
aic_mac_fp16_ratio 0.61
aic_mac_int8_ratio 0.02
aic_cube_fops 20702822400
aiv_vec_fp32_ratio 0.13
aiv_vec_fp16_ratio 0.481
aiv_vec_int32_ratio 0.29
aiv_vec_misc_ratio 0.04
aiv_vector_fops 257679360
EOF
}

test_memory() {
    assert_group Memory 0x15,0x16,0x31,0x32,0xf,0x10,0x12,0x13 <<'EOF'
aic_l1_read_bw(GB/s) 128.746
aic_l1_write_bw(GB/s) 70.81
aic_main_mem_read_bw(GB/s) 0.671
aic_main_mem_write_bw(GB/s) 0.013
aic_l2_read_bw(GB/s) 308.99
aic_l2_write_bw(GB/s) 47.207
aiv_ub_read_bw(GB/s) 115.871
aiv_ub_write_bw(GB/s) 1.502
aiv_main_mem_read_bw(GB/s) 0.536
aiv_main_mem_write_bw(GB/s) 0.027
aiv_l2_read_bw(GB/s) 201.702
aiv_l2_write_bw(GB/s) 124.454
EOF
}

test_memory_l0() {
    assert_group MemoryL0 0x1b,0x1c,0x21,0x22,0x27,0x28,0x29,0x2a <<'EOF'
aic_l0a_read_bw(GB/s) 523.567
aic_l0a_write_bw(GB/s) 17.166
aic_l0b_read_bw(GB/s) 128.746
aic_l0b_write_bw(GB/s) 141.621
aic_l0c_read_bw_cube(GB/s) 188.828
aic_l0c_write_bw_cube(GB/s) 1.717
aiv_l0c_read_bw(GB/s) 201.702
aiv_l0c_write_bw(GB/s) 17.166
EOF
}

test_memory_ub() {
    assert_group MemoryUB 0x10,0x13,0x37,0x38,0x3d,0x3e,0x43,0x44 <<'EOF'
aic_ub_read_bw_scalar(GB/s) 4.023
aic_ub_write_bw_scalar(GB/s) 8.851
aiv_ub_read_bw_vector(GB/s) 2.146
aiv_ub_write_bw_vector(GB/s) 0.107
aiv_ub_read_bw_scalar(GB/s) 3.487
aiv_ub_write_bw_scalar(GB/s) 0.295
EOF
}

# The vector unit's share has the weight 256, and the rest 1024.
test_the_unified_buffer_of_platform_15() {
    metrics Attention --platform 15 --metrics Memory --events 0x400,0x401,0x56f,0x571,0x570,0x572,0x707,0x709
    assert_equal "$(grep _ub_ metrics | xargs)" 'aiv_ub_read_bw(GB/s) 28.485 aiv_ub_write_bw(GB/s) 116.408'
    metrics Attention --platform 15 --metrics MemoryUB --events 0x3,0x5,0x70c,0x206,0x204,0x571,0x572
    assert_equal "$(grep -e _vector -e _mte metrics | xargs)" \
        'aiv_ub_read_bw_vector(GB/s) 15.557 aiv_ub_write_bw_vector(GB/s) 2.146'
}

test_resource_conflicts() {
    assert_group ResourceConflictRatio 0x64,0x65,0x66 <<'EOF'
aiv_vec_bankgroup_cflt_ratio 0.54
aiv_vec_bank_cflt_ratio 0.007
aiv_vec_resc_cflt_ratio 0.13
EOF
}

test_l2_cache() {
    assert_group L2Cache 0x500,0x502,0x504,0x506,0x508,0x50a <<'EOF'
aic_write_cache_hit 2371680
aic_write_cache_miss_allocate 77760
aic_r0_read_cache_hit 583200
aic_r0_read_cache_miss_allocate 1283040
aic_r1_read_cache_hit 2799360
aic_r1_read_cache_miss_allocate 427680
aiv_write_cache_hit 2332800
aiv_write_cache_miss_allocate 30240
aiv_r0_read_cache_hit 561600
aiv_r0_read_cache_miss_allocate 47520
aiv_r1_read_cache_hit 2030400
aiv_r1_read_cache_miss_allocate 1252800
EOF
}

test_memory_access() {
    assert_group MemoryAccess 0x32,0x3d,0x3e,0x206,0x20c,0x50c,0x50d,0x50e <<'EOF'
aic_read_main_memory_datas(KB) 24786
aic_write_main_memory_datas(KB) 53460
aic_GM_to_L1_datas(KB) 272160
aic_L0C_to_L1_datas(KB) 160380
aic_L0C_to_GM_datas(KB) 189540
aic_GM_to_UB_datas(KB) 72900
aic_UB_to_GM_datas(KB) 9720
aiv_read_main_memory_datas(KB) 22680
aiv_write_main_memory_datas(KB) 156600
aiv_GM_to_L1_datas(KB) 571320
aiv_L0C_to_L1_datas(KB) 5940
aiv_L0C_to_GM_datas(KB) 247860
aiv_GM_to_UB_datas(KB) 70200
aiv_UB_to_GM_datas(KB) 3780
EOF
}

test_custom_events() {
    assert_group Custom:0x4a,0x9 0x4a,0x9 <<'EOF'
aic_r4a 2371680
aic_r9 77760
aiv_r4a 2332800
aiv_r9 30240
EOF
}

test_counters_follow_the_order_of_the_event_list() {
    assert_group ResourceConflictRatio 0x66,0x64,0x65 <<'EOF'
aiv_vec_bankgroup_cflt_ratio 0.007
aiv_vec_bank_cflt_ratio 0.13
aiv_vec_resc_cflt_ratio 0.54
EOF
}

# MatMul's 24 blocks of 90,000 cycles, in 100 us on 32 cores at 1000 MHz.
test_one_set_of_columns_on_platform_1() {
    metrics MatMul --platform 1
    assert_file metrics <<'EOF'
aicore_time(us) 90
total_cycles 2160000
vec_time(us) 54.9
vec_ratio 0.61
mac_time(us) 1.8
mac_ratio 0.02
scalar_time(us) 13.5
scalar_ratio 0.15
mte1_time(us) 29.7
mte1_ratio 0.33
mte2_time(us) 64.8
mte2_ratio 0.72
mte3_time(us) 9.9
mte3_ratio 0.11
icache_miss_rate 0.02
memory_bound 1.18
cube_utilization(%) 67.5
EOF
}

# Three waves of 30,000 cycles on 8 cores. Here an int32 or misc instruction counts as 16 operations.
test_arithmetic_on_platform_4() {
    metrics MatMul --platform 4 --metrics ArithmeticUtilization --events 0x49,0x4a,0x4b,0x4c,0x4d,0x4e,0x4f
    assert_file metrics <<'EOF'
aicore_time(us) 90
total_cycles 720000
mac_fp16_ratio 0.61
mac_int8_ratio 0.02
vec_fp32_ratio 0.15
vec_fp16_ratio 1.05
vec_int32_ratio 0.11
vec_misc_ratio 0.05
cube_fops 3833856000
vector_fops 72345600
EOF
}

# 24 waves of 4687 cycles on one core at 1250 MHz. A block counts 2859, 93, 703, 1546, 3374, 515, 234 and 4.
test_pipeline_execution_on_platform_7() {
    metrics MatMul --platform 7
    assert_file metrics <<'EOF'
aicore_time(us) 89.99
total_cycles 112488
vec_exe_time(us) 54.893
vec_exe_ratio 0.61
mac_exe_time(us) 15.283
mac_exe_ratio 0.17
scalar_exe_time(us) 29.683
scalar_exe_ratio 0.33
mte1_exe_time(us) 64.781
mte1_exe_ratio 0.72
mte2_exe_time(us) 9.888
mte2_exe_ratio 0.11
mte3_exe_time(us) 4.493
mte3_exe_ratio 0.05
fixpipe_exe_time(us) 0.077
fixpipe_exe_ratio 0.001
memory_bound 0.18
EOF
}

test_pipe_utilization_on_platforms_15_and_16() {
    for platform in 15 16; do
        metrics Attention --platform "$platform"
        grep -v '_mte._time' metrics >most
        assert_file most <<'EOF'
aicore_time(us) 180
aic_total_cycles 3888000
aic_mac_time(us) 3.6
aic_mac_ratio 0.02
aic_scalar_time(us) 27
aic_scalar_ratio 0.15
aic_mte1_ratio 0.33
aic_mte2_ratio 0.72
aic_mte3_ratio 0.11
aic_fixpipe_time(us) 14.4
aic_fixpipe_ratio 0.08
aic_icache_miss_rate 0.02
aiv_time(us) 100
aiv_total_cycles 4320000
aiv_vec_time(us) 54
aiv_vec_ratio 0.54
aiv_scalar_time(us) 13
aiv_scalar_ratio 0.13
aiv_mte2_ratio 0.47
aiv_mte3_ratio 0.29
aiv_icache_miss_rate 0.05
cube_utilization(%) 38.571
EOF
    done
}

test_a_record_that_overflowed_is_dropped() {
    generate five --scenario counters
    generate fifteen --scenario counters --platform 15
    # Bit 10 of the word at 16 on the one, and bit 2 of the byte at 17 on the other, beside the main core's bit.
    printf '\004' | overwrite five/device_0/data/ffts_profile.data.0.slice_0 17
    printf '\005' | overwrite fifteen/device_0/data/ffts_profile.data.0.slice_0 17
    decode five fifteen
    assert_rows task 'map(select(.name == "MatMul" or .name == "Add").has_counters)' '[null,true,null,true]'
}

run_cases "$@"
