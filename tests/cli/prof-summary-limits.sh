#!/bin/sh
# What limits kernels, and who holds memory: bound, peak_memory and memory_over_time.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

# on_chip FILE: as pack, for 20 cube and 40 vector cores at 1000 MHz, with a counter for each of four pipes.
on_chip() {
    {
        cat <<'EOF'
("aic_mac", "aic_mte2", "aiv_scalar", "aiv_mte3") as $pipe | {type: "column", heading: "\($pipe)_ratio", formula: "ratio", vector: ($pipe | startswith("aiv")), weights: (if $pipe | test("mte") then [0, 1] else [1] end)}
EOF
        cat
    } | pack bare
    prof-dump bare | jq -c 'if .type == "device" then . + {core_mhz: 1000, cube_cores: 20, vector_cores: 40} else . end' |
        prof-pack >"$1"
}

test_the_busiest_pipe_is_the_limit_unless_cores_are_unused() {
    on_chip s <<'EOF'
def cube($counts): {has_counters: true, blocks: 64, cube_cycles: 100, cube_time_ps: 40000000, cube_counters: $counts};
def vector($counts): {has_counters: true, vector_cycles: 100, vector_time_ps: 20000000, vector_counters: $counts};
op("weighted"; 1; 9000) + cube([90, 10]), op("weighted"; 1; 1000) + cube([10, 90]), op("loads"; 2; 8000) + cube([20, 70])
op("half"; 3; 7000) + vector([96, 5]) + {core: "AI_VECTOR_CORE", blocks: 20}
op("few"; 4; 6000) + cube([99, 0]) + {blocks: 9}, op("stores"; 5; 5000) + vector([5, 60])
op("mixed"; 6; 4000) + cube([60, 0]) + vector([90, 0]), op("unclear"; 7; 3000) + cube([30, 20])
op("cpu"; 8; 2000) + {core: "AI_CPU"}, op("uncounted"; 9; 1000)
EOF
    answers 1,5-8,10-12 bound s <<'EOF'
weighted,cube,20.0,20,82.0,0.0,18.0,0.0
loads,memory in,20.0,20,20.0,0.0,70.0,0.0
half,scalar,20.0,40,0.0,96.0,0.0,5.0
few,too few blocks,9.0,20,99.0,0.0,0.0,0.0
stores,memory out,N/A,N/A,0.0,5.0,0.0,60.0
mixed,cube,20.0,20,60.0,45.0,0.0,0.0
unclear,no single limit,20.0,20,30.0,0.0,20.0,0.0
cpu,AI CPU,N/A,N/A,N/A,N/A,N/A,N/A
uncounted,not collected,N/A,N/A,N/A,N/A,N/A,N/A
EOF
}

test_a_pipe_is_the_limit_from_half_of_the_time_on() {
    on_chip s <<'EOF'
def cube($busy): {has_counters: true, cube_cycles: 10000, cube_time_ps: 40000000, cube_counters: [$busy, 0]};
op("half"; 1; 2000) + cube(5000), op("less"; 2; 1000) + cube(4999)
EOF
    answers 1,5 bound s <<'EOF'
half,cube
less,no single limit
EOF
}

test_a_kernel_may_be_too_short_to_tell() {
    on_chip s <<'EOF'
def ran($ns; $counts): {has_counters: true, core: "AI_VECTOR_CORE", blocks: 40, vector_cycles: 100, vector_time_ps: ($ns * 1000), vector_counters: $counts};
op("stores"; 1; 90000) + ran(5000; [0, 70]), op("short stores"; 2; 80000) + ran(4999; [0, 70])
op("scalar"; 3; 70000) + ran(10000; [60, 0]), op("short scalar"; 4; 60000) + ran(9999; [60, 0])
op("very scalar"; 4; 59000) + ran(6000; [72, 0]), op("behind stores"; 4; 58000) + ran(6000; [72, 31])
op("one block"; 5; 50000) + ran(4999; [0, 70]) + {blocks: 1}
op("untimed"; 6; 5000) + ran(0; [0, 70]), op("short untimed"; 7; 4999) + ran(0; [0, 70]), op("uncounted"; 8; 4000)
EOF
    answers 1,5 bound s <<'EOF'
stores,memory out
short stores,too short to tell
scalar,scalar
short scalar,too short to tell
very scalar,scalar
behind stores,too short to tell
one block,too short to tell
untimed,memory out
short untimed,too short to tell
uncounted,not collected
EOF
    answers 17 bound -n 5 s <<'EOF'

the cores run for only 5.0 us with their set-up
the kernel's set-up may be what makes that pipe the limit
the cores run for only 10.0 us with their set-up

EOF
}

test_a_limit_has_its_doubt_beside_it() {
    on_chip s <<'EOF'
def cube($counts): {has_counters: true, blocks: 20, cube_cycles: 1000, cube_counters: $counts};
op("clear"; 1; 90000) + cube([800, 769]), op("close"; 2; 80000) + cube([800, 771])
op("low"; 3; 70000) + cube([469, 0]), op("almost"; 4; 60000) + cube([471, 0])
op("half"; 5; 50000) + {has_counters: true, cube_cycles: 500000, cube_counters: [500000, 0]}
op("less"; 6; 40000) + {has_counters: true, cube_cycles: 392000, cube_counters: [392000, 0]}
op("both"; 7; 15000) + {core: "AI_CPU"}, op("both"; 8; 15000) + cube([800, 0])
op("mostly cores"; 9; 9999) + {core: "AI_CPU"}, op("mostly cores"; 10; 10100) + cube([800, 0])
op("ten blocks"; 11; 9000) + cube([800, 0]) + {blocks: 10}, op("eleven blocks"; 12; 8000) + cube([800, 0]) + {blocks: 11}
EOF
    answers 1,5,17 bound s <<'EOF'
clear,cube,
close,cube,nearly memory in: that pipe is busy for 77%
low,no single limit,
almost,no single limit,nearly cube: that pipe is busy for 47%
half,cube,
less,cube,its blocks are unknown and may be too few: it takes 49% of the cores' cycles
both,AI CPU,50% of its time is in kernels on the cores
mostly cores,cube,
ten blocks,cube,nearly too few blocks: it uses 10 of 20 cores
eleven blocks,cube,
EOF
}

test_blocks_are_too_few_below_half_of_the_cores() {
    on_chip s <<'EOF'
op("half"; 1; 20000) + {blocks: 10}, op("less"; 2; 9000) + {blocks: 10}, op("less"; 3; 1000) + {blocks: 9}
EOF
    answers 1,5,6 bound s <<'EOF'
half,not collected,10.0
less,too few blocks,9.9
EOF
}

test_a_figure_needs_the_runs_of_half_of_the_time() {
    on_chip s <<'EOF'
op("half"; 1; 2000) + {blocks: 20}, op("half"; 2; 2000), op("less"; 3; 999) + {blocks: 20}, op("less"; 4; 1000)
EOF
    answers 1,6 bound s <<'EOF'
half,20.0
less,N/A
EOF
}

# rates TYPE INPUTS INPUT_TYPES OUTPUTS OUTPUT_TYPES [INPUT_FORMATS]: GB/s, TFLOPS and Cube Peak of a run of 1 ms.
rates() {
    echo "op(\"$1\"; 1; 1000000) + {input_shapes: \"$2\", input_types: \"$3\", output_shapes: \"$4\"," \
        "output_types: \"$5\", input_formats: \"${6:-}\"}" | on_chip s
    run 0 prof-summary bound s
    sed 1d stdout | cut -d, -f14-16
}

test_products_have_rates_if_their_shapes_agree() {
    # 2 x 1000 x 2000 x 4000 operations in 1 ms are 16 TFLOPS, of 20 x 8192 x 1 GHz = 163.84.
    assert_equal "$(rates MatMulV2 '1000,2000;2000,4000' 'FLOAT16;FLOAT16' 1000,4000 FLOAT16)" 28.0,16.0,9.77
    assert_equal "$(rates MatMulV3 '2000,1000;4000,2000;' 'DT_BF16;DT_BF16;UNDEFINED' 1000,4000 DT_BF16)" 28.0,16.0,9.77
    assert_equal "$(rates MatMulV2 '1000,2000;250,125,16,16' 'INT8;INT8' 1000,4000 INT32 'ND;FRACTAL_NZ')" 26.0,16.0,4.88
    assert_equal "$(rates BatchMatMul '10,100,2000;2000,4000' 'FLOAT;FLOAT' 10,100,4000 FLOAT)" 56.0,16.0,N/A
    assert_equal "$(rates MatMulV2 '1000,2000;3000,4000' 'INT8;INT8' 1000,4000 INT8)" 18.0,N/A,N/A
}

test_attention_has_rates_if_its_layout_is_certain() {
    three='FLOAT16;FLOAT16;FLOAT16'
    # 4 x (2 x 8 x 1000 x 125) x 1000 operations are 8 TFLOPS.
    for q in 2,8,1000,125 2,1000,8,125 2,1000,1000 1000,2,1000; do
        assert_equal "$(rates FlashAttentionScore "$q;$q;$q" "$three" "2,8,1000,8;$q" 'FLOAT;FLOAT16')" 16.512,8.0,4.88
    done
    q=2,8,1000,125
    assert_equal "$(rates PromptFlashAttention "$q;$q;$q;1000,1000" "$three;BOOL" "$q" FLOAT16)" 17.0,8.0,N/A
    assert_equal "$(rates FlashAttentionScoreGrad "$q;$q;$q" "$three" "$q" FLOAT16)" 16.0,20.0,12.21
    assert_equal "$(rates IncreFlashAttention "$q;$q;$q;2" "$three;INT64" "$q" FLOAT16)" N/A,N/A,N/A
    q=1,10,100,1000
    assert_equal "$(rates PromptFlashAttention "$q;$q;$q" "$three" "$q" FLOAT16)" 8.0,N/A,N/A
}

test_bytes_are_not_guessed() {
    assert_equal "$(rates Mul '1000000;' 'FLOAT;FLOAT' 1000000 FLOAT)" 8.0,N/A,N/A
    assert_equal "$(rates GatherV2 '1000000,8;1' 'FLOAT;INT32' 8 FLOAT)" N/A,N/A,N/A
    assert_equal "$(rates Abs '-1,8' FLOAT 8 FLOAT)" N/A,N/A,N/A
    assert_equal "$(rates Abs 8 STRING 8 FLOAT)" N/A,N/A,N/A
    assert_contains stderr '--aic-metrics=PipeUtilization'
}

test_a_generated_product_has_its_known_rates() {
    # 1024 x 2048 x 4096 in FLOAT16 takes 1 ms, on 24 cores of 1800 MHz.
    prof-generate --scenario stalls capture
    run 0 prof-summary bound --by shape --format json capture
    assert_jq stdout 'map([.Count, ."Cores Used", ."GB/s", .TFLOPS, ."Cube Peak(%)"])' '[[5,24,29.36,17.18,4.85]]'
}

test_the_peak_is_split_among_its_holders() {
    pack s <<'EOF'
def change($time; $name; $kb; $total): timed("memory"; $time; 0) + {$name, device: 0, address: "\($kb | fabs)", bytes: ($kb * 1024), total_allocated: ($total * 1024), total_reserved: 1048576};
def block($time; $name; $kb; $total): timed("torch_block"; $time; 0) + {$name, device: 0, bytes: ($kb * 1024), total_allocated: ($total * 1024)};
change(1000; "gone"; 8; 18), change(2000; "gone"; -8; 10), change(3000; "kept"; 30; 40), change(4000; "big"; 60; 100)
change(5000; "big"; -60; 40), change(6000; "later"; 10; 50)
block(7000; "aten::mm"; 1; 1) + {release_ns: 9000}, block(8000; "aten::mm"; 2; 3) + {release_ns: 9000}
timed("torch_memory"; 8500; 0) + {device: 0, is_workspace: true}, block(8500; "aten::mm"; 5; 5) + {release_ns: 8600}
EOF
    answers 2- peak_memory s <<'EOF'
PTA,at peak,aten::mm,3.0,100.000,2,3.0,1700000000000008.000
WORKSPACE,at peak,aten::mm,5.0,100.000,1,5.0,1700000000000008.500
GE,at peak,big,60.0,60.000,1,100.0,1700000000000004.000
GE,at peak,kept,30.0,30.000,1,100.0,1700000000000004.000
GE,at peak,(allocated earlier),10.0,10.000,N/A,100.0,1700000000000004.000
GE,never freed,kept,30.0,75.000,1,100.0,1700000000000004.000
GE,never freed,later,10.0,25.000,1,100.0,1700000000000004.000
EOF
}

test_a_level_of_memory_holds_until_the_next_reading() {
    pack s <<'EOF'
def level($time; $mb): timed("torch_memory"; $time; 0) + {device: 0, total_allocated: ($mb * 1048576), total_reserved: 9437184};
level(1000; 1), level(1100; 5), level(1200; 2), level(3999; 3)
timed("sample"; 3999; 0) + {device: 0, metric: "npu_mem", values: {user: "APP", "memory(B)": 20971520}}
EOF
    answers 2,4- memory_over_time -n 3 s <<'EOF'
PTA,1.000,1.000,5.0,9.0
PTA,2.000,1.000,2.0,9.0
PTA,3.000,1.000,3.0,9.0
APP,3.000,1.000,N/A,20.0
EOF
}

run_cases "$@"
