#!/bin/sh
# Tables of kernels, in each release's columns and as spreadsheets save them.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/import.sh"

set_up() {
    exported training --kernels 60
    prof-summary op_summary training.prof >op_summary.csv
    exported torch --scenario torch --kernels 60
    prof-summary kernel_details torch.prof >kernel_details.csv
    cat >level0.csv <<'EOF'
Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Wait Time(us),Block Dim
7,Cast,N/A,N/A,1736405443881410.321,50.621,0,0
7,hcom_allReduce__068_0_1,N/A,HCCL,1736405443881500.000,1200.5,39.058,0
8,Add,N/A,N/A,1736405443882600.663,206.28,0,0
EOF
}

assert_reads_as_level0() {
    same_report "$SHARED/level0.csv" "$1" 1- prof-summary kernel_details
}

test_a_table_gives_itself_back() {
    prof-summary op_summary "$SHARED/op_summary.csv" | assert_file "$SHARED/op_summary.csv"
    prof-summary kernel_details "$SHARED/kernel_details.csv" | assert_file "$SHARED/kernel_details.csv"
    same_report "$SHARED/training.prof" "$SHARED/op_summary.csv" 1- prof-summary op_statistic
    same_report "$SHARED/training.prof" "$SHARED/op_summary.csv" 3-4 prof-summary overview
}

test_what_a_table_lacks_is_unknown() {
    run 0 prof-summary overview "$SHARED/level0.csv"
    assert_contains stdout '0,1396.622,256.901,1100.663,39.058,N/A,N/A,N/A,N/A,'
    assert_equal "$(prof-summary step_trace_time "$SHARED/level0.csv" | tr -d '\r' | sed 's/.*,//' | xargs)" 'Preparing N/A'
    run 0 prof-summary health "$SHARED/level0.csv"
    assert_contains stdout 'capture,made from,table,level0.csv'
    assert_contains stdout 'capture,devices,N/A'
    assert_contains stdout 'total,host calls,N/A'
    assert_contains stdout 'not in source,streams,unknown'
    assert_lacks stdout '--ascendcl'
    run 0 prof-summary top --by call "$SHARED/level0.csv"
    assert_contains stdout ',1,N/A,N/A'
    assert_contains stderr 'level0.csv has no calls of the host, so each kernel stands for a call'
    run 0 prof-summary peak_memory "$SHARED/level0.csv"
    assert_contains stderr 'an exported result may not record this'
}

test_steps_and_groups() {
    prof-dump "$SHARED/level0.csv" >dump
    assert_jq dump 'map(select(.type == "profiler_step") | [.number, .duration_ns])' '[[7,1290179],[8,206280]]' -s
    assert_jq dump 'select(.type == "comm_op") | [.op_type, .group, .profiler_step]' '["hcom_allReduce_","68",7]'
    assert_equal "$(prof-iter --list "$SHARED/level0.csv" | sed 1d | cut -d , -f 4 | xargs)" '7 8'
}

test_as_spreadsheets_save_it() {
    { printf '\357\273\277sep=;\r\n' && sed 's/,/;/g; s/\./,/g; s/$/\r/' "$SHARED/level0.csv" && printf ';;;;;;;\r\n'; } >german.csv
    assert_reads_as_level0 german.csv
    sed 's/[^,]*/"&"/g; s/1200.5/1,200.5/; s/$/,,/' "$SHARED/level0.csv" | tr '\n' '\r' >quoted.csv
    assert_reads_as_level0 quoted.csv
    { printf '\377\376' && tr , '\t' <"$SHARED/level0.csv" | sed 's/Cast/Cäst😀/' | iconv -f UTF-8 -t UTF-16LE; } >unicode.txt
    assert_equal "$(prof-dump unicode.txt | jq -r 'select(.type == "task").name' | xargs)" 'Cäst😀 Add'
    { echo 'Kernels of rank 0' && sed -n 1p "$SHARED/level0.csv" && sed 1d "$SHARED/level0.csv" | sort -r; } >sorted.csv
    assert_reads_as_level0 sorted.csv
}

test_rounded_times_are_refused_by_column() {
    sed 's/1736405443881500.000/1.73641E+15/' "$SHARED/level0.csv" >exponent.csv
    refused exponent.csv 'line 3: Start Time(us) is "1.73641E+15", which a spreadsheet has rounded'
    sed 's/\(17364054438[0-9]*\)\.[0-9]*/\1/' "$SHARED/level0.csv" >digits.csv
    refused digits.csv 'the times in Start Time(us) have lost their decimals'
    sed 's/\.[0-9]*\t,/,/' "$SHARED/op_summary.csv" >starts.csv
    refused starts.csv 'the times in Task Start Time(us)'
    sed 's/\(\t,[0-9]*\)\.[0-9]*/\1/' "$SHARED/op_summary.csv" >durations.csv
    refused durations.csv 'the times in Task Duration(us)'
}

test_a_comma_that_may_mean_either_is_refused() {
    printf 'Name;Start Time(us);Duration(us)\nAdd;1736405443881410.321;1,200\n' >either.csv
    refused either.csv 'line 2: the comma in Duration(us) may mark thousands or decimals'
}

test_each_column_has_its_own_decimal_mark() {
    printf '%s\n' 'Name;Start Time(us);Duration(us);aiv_time(us);aiv_vec_time(us);aiv_vec_ratio' \
        'Add;1736405443881410.321;1899,980;1887.204;98.456;0,052' >columns.csv
    prof-summary op_summary columns.csv >table
    assert_contains table ',1899.980,'
    assert_contains table ',1887.204,98.456,0.052'
}

test_two_decimal_marks_in_a_column_are_refused() {
    sed 's/,/;/g; s/1200.5/1.200.500/' "$SHARED/level0.csv" >grouped.csv
    refused grouped.csv 'line 4: Duration(us) is "206.28", which has another decimal mark'
    printf '%s\n' 'Name;Start Time(us);Duration(us);aiv_time(us)' 'Add;1736405443881410.321;9.5;8.25' \
        'Add;1736405443882410.321;1899.98;1.887.204' >metric.csv
    refused metric.csv 'line 3: aiv_time(us) is "1.887.204", which has another decimal mark'
}

test_commas_in_names_that_the_vendor_did_not_quote() {
    sed 's/^7,Cast,N.A/7,f<a, b>,f<a, b>/; s/^8,Add/8,g<1,2,3>/' "$SHARED/level0.csv" >commas.csv
    prof-dump commas.csv >dump
    assert_jq dump 'map(select(.type == "task") | [.name, .op_type, .duration_ns])' \
        '[["f<a, b>","f<a, b>",50621],["g<1,2,3>",null,206280]]' -s
}

test_damaged_and_foreign_files() {
    head -c -12 "$SHARED/level0.csv" >cut.csv
    refused cut.csv 'line 4 has 5 cells under 8 headings, so the file is truncated'
    sed '2s/,50.621//' "$SHARED/level0.csv" >short.csv
    refused short.csv 'line 2 has 7 cells under 8 headings, so the file is damaged'
    sed '2s/Cast/"Cast/' "$SHARED/level0.csv" >quote.csv
    refused quote.csv 'inside the quotes of line 2'
    sed '2s/50.621/-3/' "$SHARED/level0.csv" >negative.csv
    refused negative.csv 'line 2: Duration(us) is "-3"'
    head -n 1 "$SHARED/level0.csv" >headings.csv
    refused headings.csv 'no rows'
    prof-summary op_statistic "$SHARED/training.prof" >op_statistic.csv
    refused op_statistic.csv 'no column Name or Op Name'
    sed '1s/Duration/Length/' "$SHARED/level0.csv" >renamed.csv
    refused renamed.csv 'no column Duration(us)'
}

run_cases "$@"
