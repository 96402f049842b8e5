#!/bin/sh
# The reports of an export, and how prof-summary delivers them.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

# prints ARGUMENT... <<EOF: prof-summary succeeds with these rows. A tab is written as ~.
prints() {
    run 0 prof-summary "$@" </dev/null
    sed 1d stdout | tr '\t' '~' >rows
    assert_file rows
}

test_op_summary_is_by_device_with_waits_from_the_previous_row() {
    pack s <<'EOF'
op("before"; 0; 10) + {early: true}
op("other"; 500; 100) + {device: 1}
op("a,b"; 1000; 2000) + {id: 7, stream: 3, state: "static", blocks: 8, mix_blocks: 16, hf32: "NO", context: 0, input_shapes: "1,2;3", input_types: "FLOAT;INT8", input_formats: "ND;ND", output_types: "BOOL", output_formats: "ND"}
task("copy"; 1500; 9000)
op("=inside"; 2000; 100) + {model: 2}
collective("fused"; 2200; 100) + {fused: true}
collective("allReduce"; 2350; 1000)
op("other"; 9000; 100) + {device: 1}
EOF
    prints op_summary s <<'EOF'
0,4294967295,7,3,"a,b","a,b",static,AI_CORE,1700000000000001.000~,2.000,0.000,8,16,NO,"""1,2;3""",FLOAT;INT8,ND;ND,"""""",BOOL,ND,0
0,2,0,0,'=inside,'=inside,N/A,AI_CORE,1700000000000002.000~,0.100,0.000,0,0,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A
0,4294967295,N/A,N/A,allReduce,allReduce,N/A,COMMUNICATION,1700000000000002.350~,1.000,0.250,0,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A
1,4294967295,0,0,other,other,N/A,AI_CORE,1700000000000000.500~,0.100,0.000,0,0,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A
1,4294967295,0,0,other,other,N/A,AI_CORE,1700000000000009.000~,0.100,8.400,0,0,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A
EOF
}

test_op_summary_evaluates_the_printed_counter_columns() {
    pack s <<'EOF'
{type: "column", heading: "time(us)", formula: "time"}
{type: "column", name: "stored only", formula: "cycles"}
{type: "column", heading: "cycles", formula: "cycles"}
{type: "column", heading: "ratio", formula: "ratio", weights: [0, 1]}
{type: "column", heading: "pipe(us)", formula: "pipe_time", weights: [1]}
op("a"; 1000; 9000) + {has_counters: true, cube_cycles: 3000, cube_time_ps: 8000000, cube_counters: [750, 1000]}
op("b"; 20000; 1000)
EOF
    prof-summary op_summary s | cut -d, -f22- >counters
    assert_file counters <<'EOF'
time(us),cycles,ratio,pipe(us)
8.0,3000,0.333,2.0
N/A,N/A,N/A,N/A
EOF
}

test_only_a_selection_of_a_model_adds_columns() {
    pack model <<'EOF'
{type: "selection", model: 4, model_name: "net", first: 2, last: 2}
op("a"; 1000; 1000) + {model: 4, iteration: 2, id: 9, stream: 5}
EOF
    prof-summary op_summary model | cut -d, -f1-7 >left
    prof-summary op_statistic model | cut -d, -f1-3 >>left
    echo '{type: "selection", first: 2, last: 2}, op("a"; 1000; 1000)' | pack step
    prof-summary op_statistic step | cut -d, -f1-3 >>left
    assert_file left <<'EOF'
Device_id,Model Name,Model ID,Task ID,Stream ID,Infer ID,Op Name
0,net,4,9,5,2,a
Device_id,Model Name,OP Type
0,net,a
Device_id,OP Type,Core Type
0,a,AI_CORE
EOF
}

test_op_statistic_counts_hidden_groups_in_the_device_total() {
    pack s <<'EOF'
op("Add"; 1; 1000), op("Add"; 2; 2001), op("Add"; 3; 999) + {core: "AI_CPU"}
op("Untyped"; 4; 2000) + {op_type: ""}, op("Back"; 5; 4000) + {core: "WRITE_BACK"}
task("copy"; 6; 50000), op("Add"; 7; 2000) + {device: 1}
EOF
    prints op_statistic s <<'EOF'
0,Add,AI_CORE,2,3.001,1.000,1.501,2.001,30.010
1,Add,AI_CORE,1,2.000,2.000,2.000,2.000,100.000
0,Add,AI_CPU,1,0.999,0.999,0.999,0.999,9.990
EOF
}

test_communication_statistic_leaves_out_fused_operators_and_level_0() {
    set -- 'collective("gather"; 1; 1000), collective("reduce"; 2; 1000), collective("reduce"; 3; 2000)' \
        'collective("mc2"; 4; 9000) + {fused: true}'
    printf '%s\n' "$@" | pack s 'level: 1'
    prints communication_statistic s <<'EOF'
0,reduce,2,3.000,1.000,1.500,2.000,75.000
0,gather,1,1.000,1.000,1.000,1.000,25.000
EOF
    printf '%s\n' "$@" | pack s 'level: 0'
    prints communication_statistic s </dev/null
}

test_op_statistic_at_level_0_has_the_types_that_were_collected() {
    echo 'op("typed"; 1; 1000), op("bare"; 2; 1000) + {op_type: ""}' | pack s 'level: 0'
    answers 2,4 op_statistic s <<'EOF'
typed,1
EOF
}

test_api_statistic_is_by_name_then_level() {
    pack s <<'EOF'
timed("api"; 1; 1000) + {name: "launch", level: 10000}
timed("api"; 2; 2000) + {name: "launch", level: 10000}
timed("api"; 3; 6000) + {name: "launch", level: 10000}
timed("api"; 4; 500) + {name: "launch", level: 5000}
timed("api"; 5; 700) + {name: "Zero", level: 30000}
EOF
    # The distances from 3 us are 2, 1 and 3: 14 / 3.
    prints api_statistic s <<'EOF'
host,,Zero,0.700,1,0.700,0.700,0.700,0.0
host,runtime,launch,0.500,1,0.500,0.500,0.500,0.0
host,node,launch,9.000,3,3.000,1.000,6.000,4.667
EOF
}

test_task_time_shows_context_0_for_a_task_with_contexts() {
    pack s <<'EOF'
task("outer"; 1000; 900) + {has_contexts: true}
op("mix"; 1100; 500) + {context: 0, kernel: "mix_bin", core: "MIX_AIC", stream: 2, id: 3}
op("mix"; 1200; 500) + {context: 1}
task("copy"; 3000; 1) + {task_type: "MEMCPY_ASYNC"}
EOF
    prints task_time s <<'EOF'
0,mix_bin,MIX_AIC,2,3,0.500,1700000000000001.100~,1700000000000001.600~
0,N/A,MEMCPY_ASYNC,0,0,0.001,1700000000000003.000~,1700000000000003.001~
EOF
}

test_msprof_tx_shows_a_mark_on_its_devices_or_else_on_the_host() {
    pack s <<'EOF'
timed("mark"; 1000; 1000) + {message: "both", id: "1", on_device: true, domain: "d", event: "start/end"}
timed("mark"; 3000; 0) + {message: "stamp", is_stamp: true, category: 8, payload_type: 3, payload: "9", message_type: 5, pid: 6, thread: 7}
timed("mark"; 4000; 0) + {message: "device side dropped", id: "2", on_device: true, domain: "d"}
timed("device_mark"; 5000; 1000) + {message: "both", id: "1", device: 0, domain: "d", event: "start/end", host_start_ns: 1000, host_end_ns: 2000}
EOF
    prints msprof_tx s <<'EOF'
0,0,0,N/A,start/end,N/A,N/A,1700000000000001.000~,1700000000000002.000~,N/A,both,d,1700000000000005.000~,1700000000000006.000~
host,6,7,8,marker,3,9,1700000000000003.000~,1700000000000003.000~,5,stamp,N/A,N/A,N/A
host,0,0,N/A,marker,N/A,N/A,1700000000000004.000~,1700000000000004.000~,N/A,device side dropped,d,N/A,N/A
EOF
}

test_operator_memory_pairs_by_operator_and_address() {
    pack s <<'EOF'
timed("memory"; 1000; 0) + {device: 0, name: "kept", address: "1", bytes: 512, total_allocated: 512, total_reserved: 8192}
timed("memory"; 2000; 0) + {device: 0, name: "a", address: "2", bytes: 1024, total_allocated: 1536}
timed("memory"; 3000; 0) + {device: 0, name: "a", address: "3", bytes: 2048, total_allocated: 3584}
timed("memory"; 4000; 0) + {device: 0, name: "stranger", address: "1", bytes: -512}
timed("memory"; 5000; 0) + {device: 0, name: "a", address: "3", bytes: -2048, total_allocated: 1536, total_reserved: 4096}
timed("memory"; 9000; 0) + {device: 0, name: "a", address: "2", bytes: -1024, total_allocated: 512}
EOF
    prints operator_memory s <<'EOF'
0,a,2.0,1700000000000003.000~,2.000,3.5,0.0,1.5,4.0,NPU:0
0,a,1.0,1700000000000002.000~,7.000,1.5,0.0,0.5,0.0,NPU:0
0,kept,0.5,1700000000000001.000~,0.000,0.5,8.0,0.0,0.0,NPU:0
EOF
    run 0 prof-summary --format json memory_record s
    assert_jq stdout '[length, .[0][]]' '[6,0,"GE","1700000000000001.000\t",0.5,8,"NPU:0"]'
}

test_step_trace_has_columns_for_its_longest_row() {
    pack s <<'EOF'
timed("iteration"; 1000; 1000) + {number: 1}
timed("iteration"; 3000; 6000) + {number: 2, model: 1, data_ready_ns: 2000, forward_ns: 3500, backward_ns: 7000, reduces: [4000, 4100, 5000, null]}
EOF
    prints step_trace s <<'EOF'
0,1,N/A,N/A,1700000000000002.000~,1.000,N/A,N/A,N/A,4294967295,N/A,N/A,N/A,N/A
0,2,1700000000000003.500~,1700000000000007.000~,1700000000000009.000~,6.000,3.500,2.000,1.500,1,1700000000000004.000~,0.100,1700000000000005.000~,N/A
EOF
    assert_contains stdout 'Model ID,Reduce Start(us),Reduce Duration(us),Reduce Start(us),Reduce Duration(us)'
}

test_query_names_the_five_longest_iterations_and_their_ties() {
    pack s 'has_host: true, job: "NA", date: "today", recorded_rank: -1' <<'EOF'
{type: "model", id: 1, name: "net"}
[10, 50, 20, 20, 40, 30, 60] | to_entries[] | timed("iteration"; .key * 100 + 1; .value) + {model: 1, number: (.key + 1)}
timed("iteration"; 800; 10) + {model: 2, number: 1}, timed("iteration"; 900; 10) + {number: 41}
EOF
    prints query s <<'EOF'
        ~0        ~device_0~               ~1         ~7               ~7,2,5,6,3,4       ~0      ~
        ~0        ~device_0~               ~4294967295~41              ~41                ~0      ~
NA      ~         ~host    ~today          ~N/A       ~N/A             ~N/A               ~-1     ~
EOF
}

test_an_export_has_the_tables_with_rows() {
    echo 'timed("iteration"; 1; 9), op("a"; 10; 10), op("b"; 30; 10)' | pack s
    run 0 prof-summary -o out --stamp 7 s
    assert_equal "$(ls -A out)" "$(printf '%s_7.csv\n' op_statistic op_summary step_trace task_time)"
    for report in op_statistic op_summary step_trace task_time; do
        run 0 prof-summary "$report" s
        assert_same stdout "out/${report}_7.csv"
    done
    run 0 prof-summary -o json --format json s
    assert_equal "$(ls -A json)" "$(printf '%s.json\n' op_statistic op_summary step_trace_summary task_time)"
    assert_jq json/op_statistic.json '.[0] | [.Count, ."Total Time(us)"]' '["1",0.01]'
}

test_a_long_table_is_sliced_and_a_full_one_is_not() {
    printf '%s\n' 'range(2) | op("a"; 1; 1) + {id: .}' 'range(2; 5) | task("t"; 1; 1) + {id: .}' | pack s
    run 0 prof-summary -o out --stamp 7 --slice 2 s
    assert_equal "$(ls -A out)" "$(printf '%s_7.csv\n' op_statistic op_summary task_time_slice_0 task_time_slice_1 task_time_slice_2)"
    assert_equal "$(cut -d, -f5 out/task_time* | tr '\n' ' ')" 'task_id 0 1 task_id 2 3 task_id 4 '
}

test_a_cut_stream_publishes_nothing() {
    echo 'range(9) | op("a"; 1; 1)' | pack s
    head -c "$(($(wc -c <s) - 2))" s >short
    mkdir out
    echo earlier >out/op_summary.csv
    run 1 prof-summary -o out short
    assert_equal "$(ls -A out) $(cat out/op_summary.csv)" 'op_summary.csv earlier'
}

test_a_write_error_is_a_failure() {
    echo 'op("a"; 1; 1)' | pack s
    refute prof-summary op_summary s >/dev/full 2>stderr
    assert_contains stderr 'No space left'
}

test_an_export_of_several_captures_needs_ranks() {
    echo 'op("a"; 1; 1000)' | pack one 'rank: 3'
    echo 'op("a"; 1; 2000)' | pack two
    run 1 prof-summary -o out one two
    assert_contains stderr '--ranks'
    assert_equal "$(ls -A out)" ''
    prints --ranks op_statistic one two <<'EOF'
3,0,a,AI_CORE,1,1.000,1.000,1.000,1.000,100.000,N/A
PROF_a,0,a,AI_CORE,1,2.000,2.000,2.000,2.000,100.000,two
EOF
    assert_contains stdout 'rank,Device_id,OP Type'
}

test_several_captures_imply_ranks_in_their_order() {
    for rank in 10 2; do
        echo "op(\"k$rank\"; 1; 1000)" | pack "s$rank" "rank: $rank"
    done
    echo 'op("other"; 1; 1000)' | pack none
    cat none s10 s2 >all
    answers 1,2 top all <<'EOF'
2,k2
10,k10
PROF_a,other
EOF
    cat s10 s2 >job
    for report in top op_summary; do
        for format in csv json table markdown; do
            prof-summary --ranks --format "$format" "$report" s2 s10 >expected
            run 0 prof-summary --format "$format" "$report" job
            assert_same stdout expected
        done
    done
    run 0 prof-summary top --format json job
    assert_jq stdout 'map([.rank, ."Op Name"])' '[[2,"k2"],[10,"k10"]]'
    run 0 prof-summary stacks job
    assert_file stdout <<'EOF'
rank 2;k2 1000
rank 10;k10 1000
EOF
}

test_one_capture_has_no_column_for_its_rank() {
    echo 'op("a"; 1; 1000)' | pack ranked 'rank: 3'
    echo 'op("a"; 1; 1000)' | pack none
    for report in top op_summary stacks; do
        for format in csv json table markdown; do
            run 0 prof-summary --format "$format" "$report" none
            assert_lacks stdout rank
            assert_lacks stdout folder
            prof-summary --format "$format" "$report" ranked | assert_file stdout
        done
    done
}

test_a_table_that_has_begun_cannot_take_a_second_capture() {
    echo 'op("a"; 1; 1000)' | pack none
    cat none none >both
    run 1 prof-summary op_summary both
    assert_contains stderr 'give --ranks'
    run 0 prof-summary op_summary none none
    assert_contains stdout 'rank,Device_id'
}

test_ranks_with_other_counters_keep_their_own_columns() {
    for rank in 1 2; do
        pack "s$rank" "rank: $rank" <<EOF
{type: "column", heading: "metric$rank", formula: "cycles"}
op("a"; 1; 1) + {has_counters: true, cube_cycles: ${rank}00}
EOF
    done
    cat s1 s2 | prof-summary --ranks op_summary | cut -d, -f1,23- >counters
    assert_file counters <<'EOF'
rank,metric1,metric2
1,100,N/A
2,N/A,200
EOF
}

test_reports_are_valid_on_awkward_text() {
    printf '%s\n' '"=\"a\",\n\u001b[31m\u009b" | op(.; 1; 1), op(.; 5; 1), timed("api", "memory", "launch"; 6; 0) + {name: .}, timed("mark"; 7; 0) + {message: .}' | pack s
    prof-summary --list --format csv | sed '1d; s/,.*//' >reports
    assert_contains reports operator_memory
    while read -r report; do
        run 0 prof-summary --format json "$report" s
        assert_jq stdout type '"array"'
        run 0 prof-summary --format table "$report" s
        assert_lacks stdout "$(printf '\033')"
        assert_lacks stdout "$(printf '\302\233')"
    done <reports
}

test_junk_input_leaves_no_directory() {
    echo junk >junk
    run 1 prof-summary -o out junk
    [ ! -e out ] || fail 'the directory was made'
}

test_list_names_each_report_once() {
    prof-summary --list --format csv | sed '1d; s/,.*//' >reports
    assert_equal "$(head -n 4 reports | tr '\n' ' ')" 'overview top gaps bound '
    assert_equal "$(sort reports | uniq -d)" ''
    prof-summary --list | sed '1d; s/ .*//' | assert_file reports
}

test_list_has_the_answers_before_the_tables() {
    run 0 prof-summary --list --format json
    assert_jq stdout '[(map(.Kind) | . == sort), (.[] | select(.Report | IN("health", "query", "kernel_details", "hbm")) | .Kind)]' \
        '[true,"answer","table","table","table"]'
    run 0 prof-summary --list
    assert_lacks stdout ...
}

test_wrong_usage_is_named() {
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086 # the words are the arguments
        run 2 prof-summary $arguments </dev/null
        assert_contains stderr "$message"
    done <<'EOF'
|name a report
nonsense|no report 'nonsense'
top --format xml|csv, json, table or markdown
top --by size|one of name,type,shape,kernel
top -n x|-n
activity --by type|does not take --by
op_summary -n 3|does not take -n
top --stamp 1|stamp needs -o
top --slice 1|slice needs -o
-o out --format table|csv or json
-o out --stamp ../1|slash
EOF
}

run_cases "$@"
