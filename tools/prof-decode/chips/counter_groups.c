/* What the core counters mean, group by group, in op_summary's column order. */
#include "tools/prof-decode/chips/counter_groups.h"

/* clang-format off */
#define PIPE(name, sides, events) {name, FORMULA_PIPE_TIME, sides, events, 0, NULL, NULL}
#define RATIO(name, sides, events) {name, FORMULA_RATIO, sides, events, 0, NULL, NULL}
#define QUOTIENT(name, sides, events, divisor) {name, FORMULA_QUOTIENT, sides, events, 0, divisor, NULL}
#define COUNT(name, sides, events) {name, FORMULA_COUNT, sides, events, 0, NULL, NULL}
/* An event moves so many bits, and a GB is 2^30 bytes. */
#define BANDWIDTH(name, sides, events, bits) {name, FORMULA_BANDWIDTH, sides, events, (bits) / 0x1p33, NULL, NULL}
#define KILOBYTES(name, events, per_event) {name, FORMULA_SUM, ON_BOTH, events, per_event, NULL, NULL}
#define MEMORY_BOUND(transfer, vector, cube) {"memory_bound", FORMULA_QUOTIENT, DERIVED, transfer, 0, vector, cube}
#define FORMULAS(...) (const struct counter_formula[]){__VA_ARGS__, {0}}

#define ARITHMETIC(vector_operations) FORMULAS( \
    RATIO("mac_fp16_ratio", ON_CUBE, "49"), \
    RATIO("mac_int8_ratio", ON_CUBE, "4a"), \
    RATIO("vec_fp32_ratio", ON_VECTOR, "4b"), \
    RATIO("vec_fp16_ratio", ON_VECTOR, "4c 4d"), \
    RATIO("vec_int32_ratio", ON_VECTOR, "4e"), \
    RATIO("vec_misc_ratio", ON_VECTOR, "4f"), \
    COUNT("cube_fops", ON_CUBE, "49*8192 4a*16384"), \
    COUNT("vector_fops", ON_VECTOR, vector_operations))

#define UNIFIED_BUFFER(vector_reads) FORMULAS( \
    BANDWIDTH("ub_read_bw_vector", ON_VECTOR, vector_reads, 256), \
    BANDWIDTH("ub_write_bw_vector", ON_VECTOR, "44", 256), \
    BANDWIDTH("ub_read_bw_scalar", ON_BOTH, "37", 128), \
    BANDWIDTH("ub_write_bw_scalar", ON_BOTH, "38", 128))

const struct counter_group common_counter_groups[] = {
    {"PipeUtilizationExct", true, FORMULAS(
        PIPE("mac", ON_CUBE, "416 417"),
        PIPE("scalar", ON_BOTH, "9"),
        PIPE("mte1", ON_CUBE, "302"),
        PIPE("mte2", ON_BOTH, "c"),
        PIPE("fixpipe", ON_CUBE, "303"),
        QUOTIENT("icache_miss_rate", ON_BOTH, "55", "54"))},
    {"PipeUtilization", true, FORMULAS(
        PIPE("vec", ON_VECTOR, "8"),
        PIPE("mac", ON_CUBE, "a"),
        PIPE("scalar", ON_BOTH, "9"),
        PIPE("mte1", ON_CUBE, "b"),
        PIPE("mte2", ON_BOTH, "c"),
        PIPE("mte3", ON_BOTH, "d"),
        QUOTIENT("icache_miss_rate", ON_BOTH, "55", "54"),
        MEMORY_BOUND("c", "8", "a"))},
    {"ArithmeticUtilization", false, ARITHMETIC("4c*128 4d*64 4b*64 4e*64 4f*32")},
    {"Memory", false, FORMULAS(
        BANDWIDTH("ub_read_bw", ON_VECTOR, "15", 1024),
        BANDWIDTH("ub_write_bw", ON_VECTOR, "16", 1024),
        BANDWIDTH("l1_read_bw", ON_CUBE, "31", 4096),
        BANDWIDTH("l1_write_bw", ON_CUBE, "32", 1024),
        BANDWIDTH("main_mem_read_bw", ON_BOTH, "12", 64),
        BANDWIDTH("main_mem_write_bw", ON_BOTH, "13", 64),
        BANDWIDTH("l2_read_bw", ON_BOTH, "f", 2048),
        BANDWIDTH("l2_write_bw", ON_BOTH, "10", 2048))},
    {"MemoryL0", false, FORMULAS(
        BANDWIDTH("l0a_read_bw", ON_CUBE, "1b", 4096),
        BANDWIDTH("l0a_write_bw", ON_CUBE, "1c", 4096),
        BANDWIDTH("l0b_read_bw", ON_CUBE, "21", 4096),
        BANDWIDTH("l0b_write_bw", ON_CUBE, "22", 2048),
        BANDWIDTH("l0c_read_bw", ON_VECTOR, "27", 2048),
        BANDWIDTH("l0c_write_bw", ON_VECTOR, "29", 2048),
        BANDWIDTH("l0c_read_bw_cube", ON_CUBE, "28", 8192),
        BANDWIDTH("l0c_write_bw_cube", ON_CUBE, "2a", 8192))},
    {"MemoryUB", false, UNIFIED_BUFFER("43")},
    {"ResourceConflictRatio", false, FORMULAS(
        RATIO("vec_bankgroup_cflt_ratio", ON_VECTOR, "64"),
        RATIO("vec_bank_cflt_ratio", ON_VECTOR, "65"),
        RATIO("vec_resc_cflt_ratio", ON_VECTOR, "66"))},
    {"L2Cache", false, FORMULAS(
        COUNT("write_cache_hit", ON_BOTH, "500"),
        COUNT("write_cache_miss_allocate", ON_BOTH, "502"),
        COUNT("r0_read_cache_hit", ON_BOTH, "504"),
        COUNT("r0_read_cache_miss_allocate", ON_BOTH, "506"),
        COUNT("r1_read_cache_hit", ON_BOTH, "508"),
        COUNT("r1_read_cache_miss_allocate", ON_BOTH, "50a"))},
    {"MemoryAccess", false, FORMULAS(
        KILOBYTES("read_main_memory_datas", "50d 50e", 0.125),
        KILOBYTES("write_main_memory_datas", "50c", 0.125),
        KILOBYTES("GM_to_L1_datas", "32 206*-1", 0.25),
        KILOBYTES("L0C_to_L1_datas", "206", 0.125),
        KILOBYTES("L0C_to_GM_datas", "20c 206*-1", 0.125),
        KILOBYTES("GM_to_UB_datas", "3e", 0.125),
        KILOBYTES("UB_to_GM_datas", "3d", 0.125))},
    {0},
};

const struct counter_group counter_groups_310p[] = {
    {"ArithmeticUtilization", false, ARITHMETIC("4c*128 4d*64 4b*64 4e*16 4f*16")},
    {0},
};

const struct counter_group counter_groups_310b[] = {
    {"PipelineExecuteUtilization", false, FORMULAS(
        PIPE("vec_exe", ON_BOTH, "12c"),
        PIPE("mac_exe", ON_BOTH, "49 4a"),
        PIPE("scalar_exe", ON_BOTH, "9"),
        PIPE("mte1_exe", ON_BOTH, "302"),
        PIPE("mte2_exe", ON_BOTH, "c"),
        PIPE("mte3_exe", ON_BOTH, "d"),
        PIPE("fixpipe_exe", ON_BOTH, "303"),
        MEMORY_BOUND("c", "12c", "49 4a"))},
    {"MemoryUB", false, UNIFIED_BUFFER("43 17f 180")},
    {0},
};

const struct counter_group counter_groups_950[] = {
    {"PipeUtilization", true, FORMULAS(
        PIPE("vec", ON_VECTOR, "501"),
        PIPE("mac", ON_CUBE, "301"),
        PIPE("scalar", ON_BOTH, "1"),
        PIPE("mte1", ON_CUBE, "701"),
        PIPE("mte2", ON_BOTH, "202"),
        PIPE("mte3", ON_BOTH, "203"),
        PIPE("fixpipe", ON_CUBE, "714"),
        QUOTIENT("icache_miss_rate", ON_BOTH, "35", "34"))},
    {"ArithmeticUtilization", false, FORMULAS(
        RATIO("mac_fp16_ratio", ON_CUBE, "323"),
        RATIO("mac_int8_ratio", ON_CUBE, "324"),
        COUNT("cube_fops", ON_CUBE, "323*8192 324*16384"))},
    /* Newer collectors count main memory with 422 and 423. */
    {"Memory", false, FORMULAS(
        BANDWIDTH("ub_read_bw", ON_VECTOR, "56f*4 571", 256),
        BANDWIDTH("ub_write_bw", ON_VECTOR, "570*4 572", 256),
        BANDWIDTH("l1_read_bw", ON_CUBE, "707", 4096),
        BANDWIDTH("l1_write_bw", ON_CUBE, "709", 2048),
        BANDWIDTH("main_mem_read_bw", ON_BOTH, "400 422", 64),
        BANDWIDTH("main_mem_write_bw", ON_BOTH, "401 423", 64))},
    {"MemoryL0", false, FORMULAS(
        BANDWIDTH("l0a_read_bw", ON_CUBE, "304", 4096),
        BANDWIDTH("l0a_write_bw", ON_CUBE, "703", 4096),
        BANDWIDTH("l0b_read_bw", ON_CUBE, "306", 2048),
        BANDWIDTH("l0b_write_bw", ON_CUBE, "705", 2048),
        BANDWIDTH("l0c_read_bw", ON_VECTOR, "712", 2048),
        BANDWIDTH("l0c_read_bw_cube", ON_CUBE, "30a", 2048),
        BANDWIDTH("l0c_write_bw_cube", ON_CUBE, "308", 2048))},
    {"MemoryUB", false, FORMULAS(
        BANDWIDTH("ub_read_bw_vector", ON_VECTOR, "571", 256),
        BANDWIDTH("ub_write_bw_vector", ON_VECTOR, "572", 256),
        BANDWIDTH("ub_read_bw_scalar", ON_BOTH, "3", 128),
        BANDWIDTH("ub_write_bw_scalar", ON_BOTH, "5", 128),
        BANDWIDTH("fixp2ub_write_bw", ON_BOTH, "70c", 2048))},
    {"ResourceConflictRatio", false, FORMULAS(
        RATIO("vec_bank_cflt_ratio", ON_VECTOR, "540 556"),
        QUOTIENT("vec_resc_cflt_ratio", ON_VECTOR, "528", "502"))},
    {"L2Cache", false, FORMULAS(
        COUNT("read_local_l2_hit", ON_BOTH, "424"),
        COUNT("read_local_l2_miss", ON_BOTH, "425"),
        COUNT("read_local_l2_victim", ON_BOTH, "426"),
        COUNT("write_local_l2_hit", ON_BOTH, "42a"),
        COUNT("write_local_l2_miss", ON_BOTH, "42b"),
        COUNT("write_local_l2_victim", ON_BOTH, "42c"))},
    {0},
};
/* clang-format on */
