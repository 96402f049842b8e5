#!/bin/sh
# The rules of prof-advise other than its formulas, each on both sides of its limit.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/advice.sh"

test_a_repeated_sequence_is_reported_whole() {
    loop_gives 'sequence 60 2400' 60 'Blur Tint Fold Trim'
    assert_jq stdout '.[0].Finding' 'A sequence of short kernels repeats: Blur, Tint, Fold, Trim' -r
    loop_gives 'sequence 20 1400' 20 'Blur Tint Blur Cast Blur Fold Tint'
    loop_gives 'sequence 20 8000' 20 "$(seq -f 'K%gx' -s ' ' 40)"
    loop_gives 'sequence 20 1000, sequence 20 600' 20 'Blur Tint Fold Trim Warp Mm:MatMulV2/200 Crop Tint Fold'
}

test_a_part_that_also_occurs_alone_does_not_hide_the_whole() {
    loop_gives 'sequence 20 1000, sequence 20 600' 20 'Blur Tint Fold Trim Warp Mm:MatMulV2/200 Tint Fold Trim'
    loop_gives 'sequence 40 1600' 20 'Crop Blur Tint Fold Trim Mm:MatMulV2/200 Warp Blur Tint Fold Trim'
}

test_kernels_that_are_fused_already_make_no_sequence() {
    loop_gives '' 20 '=rms_norm_kernel =rope_kernel =flash_attn_fwd'
    loop_gives '' 20 '=triton_poi_fused_add_0 =triton_red_fused_mean_1 =triton_poi_fused_mul_2'
    loop_gives '' 20 'DynamicQuant MoeGatingTopKSoftmax MoeInitRouting'
}

test_a_sequence_is_found_among_changing_neighbours_and_back_to_back() {
    program s <<'EOF'
in_turn(range(3000) | kernels("Before\(. * 7 % 1009)x Blur Tint Fold Trim After\(. % 997)x Mm:MatMulV2"))
EOF
    finds 'sequence 3000 120000' s
    echo 'in_turn(repeated(2000; "Blur Tint Fold"))' | program s
    finds 'sequence 2000 60000' s
}

test_the_limits_of_a_sequence() {
    loop_gives 'sequence 5 150' 5 'Blur Tint Fold'
    loop_gives '' 4 'Blur Tint Fold'
    loop_gives '' 20 'Blur Tint'
    loop_gives 'sequence 20 3000' 20 'Blur/50 Tint/50 Fold/50'
    loop_gives '' 20 'Blur/50 Tint/51 Fold/50'
    loop_gives '' 20 'Blur/0.6 Tint/0.6 Fold/0.6'
    loop_gives '' 20 'Blur Conv2D Tint RmsNorm Fold'
    program s <<'EOF'
in_turn(range(20) | kernels("Mm:MatMulV2 Blur Tint/\(if . == 7 then 90 else 10 end) Fold"))
EOF
    finds 'sequence 20 680' s
}

test_benchmarks_and_chance_make_no_sequence() {
    for words in Blur 'Blur Tint' Transpose; do
        echo "in_turn(repeated(200; \"$words\"))" | program s
        finds '' s
    done
    program s <<'EOF'
in_turn(foreach range(3000) as $i (1; . * 16807 % 2147483647) | kernel(["Blur", "Tint", "Fold", "Trim"][. / 64 | floor % 4]))
EOF
    finds '' s
}

test_moves_are_counted_by_their_kind() {
    loop_gives 'format-conversions 6 240, transposes 3 90, copies 6 60, casts 3 30' 3 \
        '=trans_TransData_12/40 Cast Mul:Transpose/30 Cat:Slice InplaceCopy:TensorMove Mm:TransData/40'
    loop_gives '' 2 'Cast TransData Transpose Slice'
    loop_gives '' 20 'Cast/2'
    loop_gives 'sequence 20 600, casts 20 200' 20 'Blur Cast Tint Mm:MatMulV2 Cast'
}

# with_kernel WORD MEMBERS: ten layers, each with that kernel.
with_kernel() {
    echo "loop(10; \"$1\") | if .name | test(\"MatMul\") then . else . + {$2} end" | program s
}

test_an_operator_on_the_ai_cpu() {
    with_kernel Sort/500 'core: "AI_CPU"'
    finds 'ai-cpu 10 5000' s
    assert_jq stdout '.[0].Finding' 'An operator runs on the AI CPU: Sort' -r
    with_kernel Cast/500 'task_type: "KERNEL_AICPU"'
    finds 'ai-cpu 10 5000' s
    with_kernel Sort/500 'core: "AI_VECTOR_CORE"'
    finds '' s
    with_kernel GetNext/500 'core: "AI_CPU"'
    finds 'input-queue 10 5000' s
}

test_an_ai_cpu_kernel_beside_the_cores_costs_nothing() {
    program s <<'EOF'
loop(10; ""), kernel("=Resident/2100") + {start_ns: 950000, stream: 2, core: "AI_CPU"} + asked(1000)
EOF
    finds '' s
}

test_too_few_blocks() {
    with_kernel Scan/50 'core: "AI_VECTOR_CORE", blocks: 19'
    finds 'few-blocks 10 500' s
    with_kernel Scan/50 'core: "AI_CORE", blocks: 9'
    finds 'few-blocks 10 500' s
    for members in 'core: "AI_VECTOR_CORE", blocks: 20' 'core: "AI_CORE", blocks: 10' 'core: "AI_CORE"'; do
        with_kernel Scan/50 "$members"
        finds '' s
    done
    with_kernel Scan/49 'core: "AI_VECTOR_CORE", blocks: 1'
    finds '' s
}

# at_frequency MHZ FROM TO: the frequency is lower between these microseconds, in a run from 1000 to 3200.
at_frequency() {
    program s <<EOF
def mhz(\$value; \$at): timed("sample"; \$at | us; 0) + {device: 0, metric: "core_frequency", values: {"frequency(MHz)": \$value}};
loop(10; "Silu Mul"), mhz(1800; 1), mhz($1; $2), mhz(1800; $3)
EOF
}

test_a_frequency_that_drops_under_load_overlaps_other_rows() {
    at_frequency 1700 2099 4000
    finds 'frequency 15 1100, swiglu 10 200' s
    assert_contains stdout 'At most 6% of the time can be saved.'
    assert_jq stdout 'map(.Overlaps)' '["overlaps row 2","overlaps row 1"]'
    at_frequency 1720 2099 4000
    finds 'swiglu 10 200' s
    assert_jq stdout 'map(.Overlaps)' '["N/A"]'
    at_frequency 800 2 999
    finds 'swiglu 10 200' s
}

# pauses COUNT US [RECORDS]: so many pauses between 200 us of kernels. RECORDS get the start of each pause.
pauses() {
    program s <<EOF
in_turn(range($1 + 1) | kernel("Mm:MatMulV2/40") | . + {pause: ($2 | us)}, ., ., ., .)
range($1) | (1000 + (. + 1) * (200 + $2) | us) | ${3:-empty}
EOF
}

test_a_synchronization_has_the_idle_time_that_follows_it() {
    waiting='call("aclrtSynchronizeStream"; . - 150000; 160000)'
    pauses 3 300 "$waiting"
    finds 'synchronization 3 900' s
    assert_jq stdout '.[0].Finding' 'The device is idle after a synchronization: aclrtSynchronizeStream' -r
    pauses 2 300 "$waiting"
    finds 'host-pauses 2 600' s
    pauses 3 300 'call("aclrtMemcpy"; . - 150000; 160000)'
    finds 'blocking-copy 3 900' s
    pauses 3 20000 "$waiting"
    finds 'host-pauses 3 59970' s
}

test_a_synchronization_that_did_not_drain_the_device_has_only_its_own_time() {
    pauses 30 300 'call("aclrtSynchronizeStream"; . + 100000; 20000)'
    finds 'small-launches 30 8400, synchronization 30 600' s
    pauses 30 300 'call("aclrtSynchronizeEvent"; . - 150000; 100000)'
    finds 'small-launches 30 9000' s
    pauses 30 300 'call("aclrtSynchronizeEvent"; . - 150000; 100000000) + {thread: 2}'
    finds 'small-launches 30 9000' s
    pauses 30 300 'call("aclrtMemcpyAsync"; . - 150000; 160000)'
    finds 'small-launches 30 9000' s
}

test_the_prediction_for_a_site_saves_only_its_part_of_the_idle_time() {
    pauses 12 300 'select(. < 3000000) | call("aclrtSynchronizeStream"; . - 150000; 160000)'
    finds 'host-pauses 9 2700, synchronization 3 900' s
    assert_jq stdout 'map(.Prediction)' '["prof-path --host-scale=0.25 s","prof-path --host-scale=0.75 s"]'
}

test_a_synchronization_is_traced_to_its_line() {
    stack='/lib/torch/_tensor.py(9): __bool__;train.py(42): forward;train.py(7): main'
    item='timed("torch_op"; . - 160000; 180000) + {name: "aten::item", thread: 1, modules: "Net_0;Gate_\(.)"}'
    pauses 3 300 "call(\"aclrtSynchronizeStream\"; . - 150000; 160000), $item + {stack: \"$stack\"}"
    finds 'synchronization 3 900' s
    assert_jq stdout '.[0].Where' 'Gate, aten::item, train.py(42): forward (100%)' -r
}

test_compilation_and_the_slow_launches_of_aclop() {
    pauses 1 5000 'call("aclopCompileAndExecute"; .; 5000000)'
    finds 'compilation 1 5000' s
    pauses 3 4999 'call("aclopCompileAndExecute"; .; 4999000)'
    finds 'aclop 3 14997' s
    pauses 2 4999 'call("aclopCompileAndExecute"; .; 4999000)'
    finds 'host-pauses 2 9998' s
}

test_garbage_collection_counts_only_while_the_device_is_idle() {
    pauses 2 5000 'timed("python_gc"; . - 100000; 5100000)'
    finds 'garbage-collection 2 10000' s
    pauses 2 5 'timed("python_gc"; . - 150000; 140000)'
    finds '' s
}

test_the_data_loader_by_any_of_its_records() {
    for record in 'timed("torch_op"; .; 5000000) + {name: "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"}' \
        'timed("python_call"; .; 5000000) + {name: "torch/utils/data/dataloader.py(625): __next__"}' \
        'timed("mark"; .; 5000000) + {message: "dataloader"}'; do
        pauses 2 5000 "$record"
        finds 'data-loader 2 10000' s
    done
    pauses 2 5000 'timed("mark"; .; 5000000) + {message: "dataloader"}, timed("python_gc"; . + 1000; 1000000)'
    finds 'data-loader 2 8000, garbage-collection 2 2000' s
    pauses 2 5 'timed("mark"; . - 150000; 140000) + {message: "dataloader"}'
    finds '' s
}

test_allocation_in_the_loop() {
    pauses 3 300 'call("aclrtFree"; .; 100000), call("aclrtMalloc"; . + 100000; 200000)'
    finds 'allocation 3 900' s
    pauses 2 300 'call("aclrtMalloc"; .; 300000)'
    finds 'host-pauses 2 600' s
}

test_many_small_launches_ask_for_a_graph() {
    pauses 20 2000
    finds 'small-launches 20 40000' s
    assert_contains stdout NPUGraph
    pauses 19 1000
    finds 'host-pauses 19 19000' s
    pauses 20 2001
    finds 'host-pauses 20 40020' s
    pauses 100 11
    finds 'small-launches 100 1100' s
    pauses 100 10
    finds '' s
}

test_no_graph_is_proposed_for_a_graph_or_for_queued_kernels() {
    echo 'in_turn(range(31) | kernel("Mm:MatMulV2") + {pause: 100000, model: 3})' | program s
    finds 'host-pauses 30 3000' s
    echo 'in_turn(range(31) | kernel("Mm:MatMulV2") + {pause: 3000}) + asked(1)' | program s
    finds '' s
}

test_idle_time_that_the_host_does_not_cause() {
    echo 'in_turn(range(6) | kernel("Mm:MatMulV2/200") + {pause: 520000}) + asked(1)' | program s
    finds 'device-waits 5 2500' s
    echo 'in_turn(range(6) | kernel("Mm:MatMulV2/200") + {pause: 30000}) + asked(1)' | program s
    finds '' s
    copy='task("MEMCPY_ASYNC"; .; 300000) + {stream: 1, is_copy: true, spanning: true} + asked(1)'
    pauses 3 300 "$copy"
    finds 'stream-copies 3 900' s
    pauses 2 300 "$copy"
    finds '' s
}

test_a_source_without_calls_never_blames_the_host() {
    echo 'in_turn(range(31) | kernel("Mm:MatMulV2") + {pause: 100000}) | del(.launch_ns)' |
        program s 'made_from: "table", lacks_calls: true'
    finds 'unexplained-idle 30 3000' s
    assert_lacks stdout host-scale
    assert_contains stderr "give the run's database or raw capture"
}

test_the_gaps_of_a_few_kernels_are_no_pattern() {
    echo 'in_turn(range(5) | kernel("Add") + {pause: 2000000})' | program s
    finds 'host-pauses 4 8000' s
    echo 'in_turn(range(4) | kernel("Add") + {pause: 2000000})' | program s
    finds '' s
}

test_the_gaps_of_lost_kernels_are_no_idle_time() {
    pauses 30 300 'timed("launch"; ., . + 1; 0) + {name: "Lost", device: 0, is_operator: true}'
    finds '' s
    assert_contains stderr 'The log is too incomplete'
    assert_lacks stderr 'Nothing stands out'
}

# reduces COUNT US ELEMENTS [OFFSET]: so many products of 200 us, with a collective from OFFSET us after each starts.
reduces() {
    program s <<EOF
range($1) | (1000 + . * ([200, ${4:-200} + $2] | max) | us) | kernel("Mm:MatMulV2/200") + {start_ns: .} + asked(1), collective("hcom_allReduce_"; . + (${4:-200} | us); $2 | us) + {count: $3} + asked(1)
EOF
}

test_exposed_communication() {
    reduces 10 150 1000000 100
    finds 'exposed-communication 10 500' s
    assert_contains stderr 'give all ranks'
    reduces 10 150 1000000 50
    finds '' s
}

test_a_long_first_collective_is_doubted() {
    for case in 1001:true 999:false; do
        program s <<EOF
in_turn((${case%:*}, 500, 500) as \$us | kernel("Mm:MatMulV2"), collective("hcom_allReduce_"; 0; \$us | us))
EOF
        run 0 prof-advise --format json s
        assert_jq stdout 'map(.Doubt | test("first collective"))' "[${case#*:}]"
    done
}

test_many_tiny_collectives() {
    reduces 20 100 65536
    finds 'exposed-communication 20 2000, tiny-collectives 20 2000' s
    assert_jq stdout 'map(.Overlaps)' '["overlaps row 2","overlaps row 1"]'
    reduces 20 50 4294967295
    finds 'exposed-communication 20 1000, tiny-collectives 20 1000' s
    reduces 19 100 8
    finds 'exposed-communication 19 1900' s
    reduces 20 100 65537
    finds 'exposed-communication 20 2000' s
    reduces 20 1001 8
    finds 'exposed-communication 20 20020' s
    reduces 20 100 8 50
    finds '' s
}

test_the_straggler_is_the_one_that_prof_comm_blames() {
    prof-generate --ranks 4 --slow-rank 1 job
    run 0 prof-comm --table ranks --format json job
    expected=$(jq -c '.[0] | [.arrived_last, ."caused_idle(us)"]' stdout)
    run 0 prof-advise -n 0 --format json job
    jq 'map(select(.Rule == "straggler"))' stdout >rows
    assert_jq rows 'map(.Finding)' '["The other ranks wait for a straggler: rank 1"]'
    assert_jq rows 'map(.Count, ."Time(us)")' "$expected"
    assert_jq rows 'map((.Overlaps | test("overlaps row")), (.Where | test("hcom_")))' '[true,true]'
    assert_jq rows 'map(.Prediction | test("--scale=.0.[78].*:rank = 1 and computing"))' '[true]'
}

# two_ranks KERNEL PAUSE: before each of ten collectives rank 0 computes for 1000 us, and rank 1 pauses and computes.
two_ranks() {
    for rank in 0 1; do
        program "$rank.prof" "rank: $rank" <<EOF
def own: if $rank == 0 then [0, 1000] else [$2, $1] end;
{type: "group", id: "7", device: 0, size: 2, local_rank: $rank}
range(10) as \$i | (1000 + \$i * ($1 + $2 + 100) | us) as \$start | (own | add | us) as \$ready | kernel("Mm:MatMulV2/\(own[1])") + {start_ns: (\$start + (own[0] | us))} + asked(\$start + (own[0] | us)), collective("hcom_allReduce__7_\(\$i)_1"; \$start + \$ready; ($1 + $2 + 100 | us) - \$ready) + {id: (\$i + 1), group: "7", op_type: "hcom_allReduce_"} + asked(1)
EOF
    done
    run 0 prof-advise -n 0 --format json 0.prof 1.prof
    jq -r '.[] | select(.Rule == "straggler") | "\(."Time(us)") \(.Prediction)"' stdout >straggler
}

test_a_straggler_is_slow_on_its_device_or_on_its_host() {
    two_ranks 1250 0
    assert_equal "$(cat straggler)" "2500 prof-path --scale='0.8:rank = 1 and computing' 0.prof 1.prof"
    assert_contains stdout 'Start with the straggler, rank 1: 56% of this time is the wait for it.'
    two_ranks 1000 250
    assert_equal "$(cat straggler)" '2500 prof-path --host-scale=0 0.prof 1.prof'
    two_ranks 1020 0
    assert_empty straggler
    assert_lacks stdout 'Start with'
}

run_cases "$@"
