#!/bin/sh
# shellcheck disable=SC2016 # The $ in single quotes are jq's.
# prof-summary: the CSV files of torch_npu's ASCEND_PROFILER_OUTPUT.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

# profile FILE MEMBERS: packs the records on standard input, after a framework record with those members.
profile() {
    { echo "{type: \"framework\", has_capture: true, $2}" && cat; } | pack "$1"
}

# step ID START END: its device span, in nanoseconds. It begins 500 earlier on the host.
step() {
    echo "{type: \"profiler_step\", id: \"$1\", number: $1, start_ns: ($2 - 500), device_start_ns: $2, device_end_ns: $3}"
}

# Shows tabs as ~ and carriage returns as ^, and shortens the times.
shown() {
    tr '\t\r' '~^' <"$1" | sed 's/17000000000000/T/g' >visible
    assert_file visible
}

test_operator_details() {
    profile in 'level: "Level1"' <<'EOF'
timed("torch_op"; 500; 9000) + {name: "ProfilerStep#1", is_step: true}
timed("torch_op"; 1000; 5000) + {name: "aten::add", input_shapes: "2,3;", stack: "a.py(1): f;b.py(2): g", self_ns: 3000, device_total_ns: 700, ai_core_total_ns: 200}
timed("torch_op"; 2000; 2000) + {name: "=range \"x\"", self_ns: 2000, device_self_ns: 700, device_total_ns: 700, ai_core_self_ns: 200, ai_core_total_ns: 200}
EOF
    run 0 prof-summary operator_details in
    shown stdout <<'EOF'
Name,Input Shapes,Call Stack,Host Self Duration(us),Host Total Duration(us),Device Self Duration(us),Device Total Duration(us),Device Self Duration With AICore(us),Device Total Duration With AICore(us)
aten::add,"2,3;^
","a.py(1): f;^
b.py(2): g",3.000,5.000,0.000,0.700,0.000,0.200
"'=range ""x""",,,2.000,2.000,0.700,0.700,0.200,0.200
EOF
}

kernels() {
    cat <<'EOF'
op("Early"; 500; 100)
op("Add"; 1000; 1000) + {blocks: 8, input_shapes: "2,3", input_types: "FLOAT", input_formats: "ND", state: "dynamic"}
collective("hcom_allReduce_"; 3000; 1000)
op("Mul"; 3001; 10)
EOF
}

test_kernel_details_is_op_summary_with_the_step() {
    { step 7 1000 3000 && step 8 2500 4000 && kernels; } | profile in 'level: "Level1"'
    run 0 prof-summary kernel_details in
    assert_equal "$(cut -d , -f 1 stdout | paste -s -d /)" 'Step Id//7/7/8'
    assert_contains stdout 'Stream ID,Name,Type,OP State,Accelerator Core,Start Time(us),Duration(us),Wait Time(us),Block Num,Mix'
    assert_equal "$(sed 1d stdout | cut -d , -f 2-)" "$(prof-summary op_summary in | sed 1d)"
}

test_kernel_details_is_brief_at_level_0() {
    kernels | profile in 'level: "Level0"'
    run 0 prof-summary kernel_details in
    shown stdout <<'EOF'
Device_id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Wait Time(us),Block Num,Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,Output Formats
0,Early,Early,AI_CORE,T00.500~,0.100,0.000,0,N/A,N/A,N/A,N/A,N/A,N/A
0,Add,Add,AI_CORE,T01.000~,1.000,0.400,8,"""2,3""",FLOAT,ND,N/A,N/A,N/A
0,hcom_allReduce_,hcom_allReduce_,COMMUNICATION,T03.000~,1.000,1.000,0,N/A,N/A,N/A,N/A,N/A,N/A
0,Mul,Mul,AI_CORE,T03.001~,0.010,0.000,0,N/A,N/A,N/A,N/A,N/A,N/A
EOF
}

work() {
    cat <<'EOF'
op("A"; 1000; 2000)
op("other device"; 1500; 100) + {device: 1}
collective("hcom_allReduce_"; 2000; 3000)
collective("hcom_receive_"; 6000; 1000)
op("B"; 20000; 1000)
op("in no step"; 30000; 1000)
EOF
}

test_an_interval_counts_whole_for_the_step_that_it_starts_in() {
    { step 10 1000 8000 && step 9 20000 21000 && work; } | profile in 'level: "Level0"'
    run 0 prof-summary step_trace_time in
    shown stdout <<'EOF'
Device_id,Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble,Communication(Not Overlapped and Exclude Receive),Preparing
0,9,1.000,0.000,0.000,0.000,0.000,1.000,0.000,0.000,0.500
0,10,2.000,3.000,1.000,4.000,14.000,18.000,1.000,2.000,0.500
1,10,0.100,0.000,0.000,0.000,0.000,0.100,0.000,0.000,1.000
EOF
}

test_without_steps_the_capture_is_one() {
    work | profile in 'level: "Level0", first_operator_ns: 300'
    assert_equal "$(prof-summary step_trace_time in | sed -n 2p)" 0,,4.000,3.000,1.000,4.000,23.000,29.000,1.000,2.000,0.700
    work | pack plain
    assert_equal "$(prof-summary step_trace_time plain | sed -n 2p | cut -d , -f 11)" 0.000
}

memory() {
    profile in 'level: "Level1"' <<'EOF'
timed("torch_memory"; 1000; 0) + {device: 0, stream: "5", total_allocated: 1048576, total_reserved: 2097152, total_active: 1048576}
timed("torch_block"; 1000; 0) + {device: 0, name: "aten::mm", bytes: 1536, stream: "5", release_ns: 4000, recycle_ns: 1000, total_allocated: 512, total_reserved: 2097152, total_active: 1048576, release_reserved: 3145728}
timed("torch_memory"; 1500; 0) + {total_allocated: 99}
timed("memory"; 2000; 0) + {device: 0, name: "Conv", address: "8", bytes: 2048, total_allocated: 524288, total_reserved: 1048576}
timed("torch_memory"; 2500; 0) + {device: 0, is_workspace: true, stream: "6", total_allocated: 4194304}
timed("torch_block"; 2600; 0) + {device: 0, bytes: 1024, total_active: -1}
timed("torch_memory"; 3000; 0) + {device: 0, total_reserved: 2097152, total_active: -1}
timed("memory"; 3500; 0) + {device: 0, name: "Conv", address: "8", bytes: -2048}
timed("sample"; 5000; 0) + {device: 0, metric: "npu_mem", values: {user: "Device", "memory(B)": 9}}
timed("sample"; 5000; 0) + {device: 0, metric: "npu_mem", values: {user: "APP", "memory(B)": 7340032}}
timed("sample"; 5000; 0) + {device: 0, metric: "npu_module_mem", values: {module: 7, component: "RUNTIME", "reserved(B)": 1310720}}
timed("sample"; 6000; 0) + {device: 0, metric: "npu_module_mem", values: {module: 3, component: "HCCL", "reserved(B)": 1024}}
EOF
    prof-summary --torch -o out in
}

test_operator_memory_has_the_blocks_and_then_those_of_cann() {
    memory
    sed 1d out/operator_memory.csv >rows
    shown rows <<'EOF'
aten::mm,1.5,T01.000~,T04.000~,T01.000~,3.000~,0.000~,0.00048828125,2,1,0,3,0,5,NPU:0
,1,T02.600~,,,,,0,0,,,,,0,NPU:0
cann::Conv,2.0,T02.000~,T03.500~,,1.500,,0.5,1,,0,0,,,NPU:0
EOF
}

test_memory_record_adds_up_pta_and_ge() {
    memory
    shown out/memory_record.csv <<'EOF'
Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Total Active(MB),Stream Ptr,Device Type
APP,T05.000~,,7,,,NPU:0
PTA,T01.000~,1,2,1,5,NPU:0
PTA+GE,T01.000~,1,2,1,5,NPU:0
GE,T02.000~,0.5,1,,,NPU:0
PTA+GE,T02.000~,1.5,3,1,5,NPU:0
WORKSPACE,T02.500~,4,0,0,6,NPU:0
PTA,T03.000~,0,2,,0,NPU:0
PTA+GE,T03.000~,0.5,3,,,NPU:0
GE,T03.500~,0,0,,,NPU:0
PTA+GE,T03.500~,0,2,,0,NPU:0
EOF
    shown out/npu_module_mem.csv <<'EOF'
Device_id,Component,Timestamp(us),Total Reserved(MB),Device
0,HCCL,T06.000~,0.0009765625,NPU:0
0,RUNTIME,T05.000~,1.25,NPU:0
EOF
}

test_the_level_and_the_switches_choose_the_files() {
    while IFS='|' read -r members files; do
        profile in "$members" <<'EOF'
timed("torch_op"; 500; 10) + {name: "aten::add"}
timed("api"; 600; 10) + {name: "launch"}
op("Add"; 1000; 10)
("aicpu", "l2_cache", "soc_pmu", "nic", "roce", "pcie", "hccs") as $metric | timed("sample"; 2000; 10) + {device: 0, $metric, values: {busy: 1}}
EOF
        rm -rf out all
        prof-summary --torch -o out in
        assert_equal "$(cd out && echo * | sed 's/\.csv//g')" "$files"
    done <<'EOF'
level: "Level_none"|operator_details
level: "Level0"|kernel_details operator_details step_trace_time task_time
level: "Level1"|api_statistic kernel_details op_statistic operator_details step_trace_time task_time
level: "Level_none", l2_cache: true|l2_cache operator_details soc_pmu
level: "Level_none", sys_io: true|nic operator_details roce
level: "Level_none", sys_interconnection: true|hccs operator_details pcie
level: "Level2"|api_statistic data_preprocess kernel_details op_statistic operator_details step_trace_time task_time
EOF
    prof-summary -o all in
    assert_same out/data_preprocess.csv all/aicpu.csv
    assert_same out/task_time.csv all/task_time.csv
    refute test -e all/kernel_details.csv
}

test_torch_needs_its_records_and_a_directory() {
    kernels | pack in
    run 1 prof-summary --torch -o out in
    assert_contains stderr '*_ascend_pt'
    refute test -e out
    run 2 prof-summary --torch top in
    assert_contains stderr '--torch needs -o'
}

test_the_columns_of_step_trace_time_differ_as_a_table() {
    echo 'op("a"; 1; 1000)' | pack s
    run 0 prof-summary step_trace_time --format table s
    assert_contains stdout 'Communication(Not Overlapped)  '
    assert_contains stdout 'Communication(Not Overlapped and Exclude Receive)'
}

run_cases "$@"
