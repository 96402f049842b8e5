#!/bin/sh
# prof-decode gives each collective its own tasks, however they were launched.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/truth.sh"

# The scenario launches these in turn, twice: FFTS+, AI CPU, plain, RDMA, AI CPU, a vector kernel, and MC2.
# Each moves 1 MB. All but RDMA and the kernel take these steps, in us: a record (2), a copy on the chip (5),
# a wait (10), a reduce (50), a wait (2) and a copy (40).
set_up() {
    generate capture --scenario collectives
    decode --strict capture
}

# steps_of NAME FIELDS: those fields of the operator's tasks, a line each, in the file `steps`.
steps_of() {
    jq -c --arg name "$1" "select(.type == \"comm_task\" and .op_name == \$name) | [$2]" "$SHARED/dump" >steps
}

test_names_and_times_are_as_they_happened() {
    cp "$SHARED/dump" .
    assert_empty "$SHARED/stderr"
    assert_true_to "$SHARED/capture.truth"
    assert_rows group 'map([.name, .size, .local_rank]) | sort' '[["tensor",4,0],["world",4,0]]'
    assert_rows comm_op 'map(select(.fused | not) | [.op_type, .count, .data_type, .algorithm, .rank_size]) | unique' \
        '[["hcom_allReduce_",500000,"FP16","MESH-RING",4]]'
}

test_interleaved_kinds_keep_their_own_tasks() {
    cp "$SHARED/dump" .
    assert_rows comm_task 'group_by(.op_start_ns) | map(length)' '[6,9,6,6,9,1,7,6,9,6,6,9,1,7]'
    assert_rows comm_task 'map(.op_start_ns <= .start_ns and .start_ns + .duration_ns <= .op_end_ns) | unique' '[true]'
}

test_ffts_sub_tasks() {
    steps_of hcom_allReduce__238_0_1 '.name, .duration_ns, .context, .plane, .master, .bytes, .link, .bandwidth'
    assert_file steps <<'EOF'
["Notify_Record",2000,0,1,true,0,"INVALID_TYPE",0]
["Memcpy",5000,1,0,true,1000000,"ON_CHIP",200]
["Notify_Wait",10000,2,1,true,0,"INVALID_TYPE",0]
["Reduce_Inline",50000,3,1,true,1000000,"HCCS",20]
["Notify_Wait",2000,4,1,true,0,"INVALID_TYPE",0]
["Memcpy",40000,5,1,true,1000000,"HCCS",25]
EOF
}

test_plain_tasks() {
    steps_of hcom_allReduce__238_2_1 '.name, .stream, .plane, .master, .remote_rank, .transport'
    assert_file steps <<'EOF'
["Notify_Record",2,0,true,1,"SDMA"]
["Memcpy",10,1,null,0,"SDMA"]
["Notify_Wait",2,0,true,1,"LOCAL"]
["Reduce_Inline",2,0,true,1,"SDMA"]
["Notify_Wait",2,0,true,1,"LOCAL"]
["Memcpy",2,0,true,1,"SDMA"]
EOF
}

test_tasks_of_a_worker_thread_belong_to_the_collective_of_its_caller() {
    for level in 0 1; do
        assert_decodes_truly --scenario rings --level $level
        assert_rows comm_task 'group_by(.op_start_ns) | map(length)' '[6,6,6,6]'
        assert_rows task 'map(select(.stream == 10) | [.thread, .comm_op > 0])' \
            '[[4100,true],[4100,true],[4101,true],[4101,true]]'
    done
    assert_rows comm_task 'map(select(.plane == 1) | [.name, .bytes, .master]) | unique' '[["Memcpy",1000000,null]]'
}

test_a_worker_is_named_once_and_for_all() {
    generate capture --scenario rings --kernels 2
    workers=capture/host/data/aging.additional.Multi_Thread.slice_0
    rm $workers.done
    truncate -s 256 $workers
    decode --strict capture
    assert_rows comm_task 'group_by(.op_start_ns) | map(length)' '[6,6]'
    printf '\032' | overwrite $workers 24
    decode capture
    assert_contains stderr 'Multi_Thread: 1 malformed record'
    assert_rows comm_task 'group_by(.op_start_ns) | map(length)' '[5,5]'
}

# The payload only rings a doorbell. The transfer ends with the fourth task after it: 1 MB in 108 us.
test_an_rdma_payload_has_the_bandwidth_of_its_transfer() {
    steps_of hcom_allReduce__238_3_1 'select(.rdma_type == "RDMA_SEND_PAYLOAD") | .duration_ns, (.bandwidth * 1000 | round)'
    assert_equal "$(grep -v '^\[\]$' steps)" '[2000,9259]'
}

test_tasks_that_the_ai_cpu_issues() {
    steps_of hcom_allReduce__238_4_1 '.name, .duration_ns, .stream, .plane, .master, .device_side'
    assert_file steps <<'EOF'
["Notify_Record",2000,2,0,true,null]
["Notify_Wait",117000,2,0,true,null]
["Notify_Wait",2000,12,1,null,true]
["Notify_Record",2000,12,1,true,true]
["Memcpy",5000,12,1,true,true]
["Notify_Wait",10000,12,1,true,true]
["Reduce_Inline",50000,12,1,true,true]
["Notify_Wait",2000,12,1,true,true]
["Memcpy",40000,12,1,true,true]
EOF
}

test_a_fused_operator_is_one_of_its_own() {
    cp "$SHARED/dump" .
    assert_rows comm_op 'map(select(.fused) | [.name, .group_name])' \
        '[["MatmulAllReduceAicpuKernel_397_0_1","tensor Aicpu"],["MatmulAllReduceAicpuKernel_397_1_1","tensor Aicpu"]]'
    steps_of MatmulAllReduceAicpuKernel_397_1_1 '.stream, .plane, .master, .device_side'
    assert_equal "$(uniq steps)" '[22,0,true,true]'
}

test_kernels_that_serve_collectives_do_not_count_as_computing() {
    cp "$SHARED/dump" .
    assert_rows task 'map(select(.listed) | [.name, .computing]) | unique' \
        '[["AllReduceAivKernel",null],["MatMul",true],["MatmulAllReduce",true],["MatmulAllReduceAicpuKernel",null],["allreduceAicpuKernel",null]]'
}

test_the_analysis_of_each_kind() {
    prof-comm -o . <"$SHARED/stream"
    jq -r 'to_entries | map(.value["Communication Time Info"]) | .[:-1] | sort_by(.["Start Timestamp(us)"])[:7][] |
           [.["Elapse Time(ms)", "Transit Time(ms)", "Wait Time(ms)", "Synchronization Time(ms)"] * 1000 | round] |
           join(" ")' communication.json >times.txt
    assert_file times.txt <<'EOF'
109 90 12 10
119 90 12 10
109 90 12 10
118 108 10 10
119 90 12 10
50 0 0 0
111 90 14 12
EOF
}

test_level_0_has_operators_without_details() {
    assert_decodes_truly --scenario all-reduce --kernels 3 --level 0
    assert_rows comm_task 'map([.name, .plane]) | [length, unique]' '[18,[[null,null]]]'
}

test_the_other_ranks_wait_for_the_slow_one() {
    prof-generate --scenario all-reduce --kernels 5 --ranks 3 --slow-rank 2 job
    decode job
    # Every rank leaves each collective at the same time.
    assert_rows comm_op 'group_by(.name) | map(map(.start_ns + .duration_ns) | [length, (unique | length)]) | unique' '[[3,1]]'
    prof-comm --table ranks <stream >ranks.csv
    assert_equal "$(sed -n 2p ranks.csv | cut -d , -f 1)" 2
}

test_the_vector_kernel_of_a_collective_is_in_op_summary_but_not_in_op_statistic() {
    generate own --scenario collectives
    decode own
    prof-summary op_summary stream >summary.csv
    prof-summary op_statistic stream >statistic.csv
    assert_contains summary.csv AivKernel
    assert_lacks statistic.csv COMMUNICATION
}

run_cases "$@"
