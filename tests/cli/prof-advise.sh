#!/bin/sh
# What prof-advise prints, and that the commands in it work.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/advice.sh"

NORM='PowTensorScalar:Pows Mean:ReduceMean Adds:Add Rsqrt Mul'

set_up() {
    echo "loop(20; \"$NORM Mm:MatMulV2/200 Mul/30 Mm:MatMulV2/200 Cast/20\")" | program model.prof
    echo 'loop(20; "Relu")' | program tidy.prof
}

# cell RULE COLUMN, of the table in stdout.
cell() {
    jq -r --arg rule "$1" --arg column "$2" '.[] | select(.Rule == $rule)[$column]' stdout
}

# Runs each command of the table in stdout, and wants rows from it and no complaint from the shell or a filter.
run_commands() {
    jq -r '.[] | .Evidence, .Prediction | select(. != "N/A")' stdout >commands
    assert test -s commands
    while IFS= read -r command; do
        sh -ec "$command" >result 2>complaints </dev/null || fail "failed: $command" "$(cat complaints)"
        [ "$(wc -l <result)" -ge 2 ] || fail "no rows: $command" "$(cat complaints)"
        if grep -E 'match|not found|--help' complaints; then fail "complaints: $command"; fi
    done <commands
}

test_the_table_has_the_greatest_finding_first() {
    run 0 prof-advise "$SHARED/model.prof"
    assert_equal "$(head -n 1 stdout)" \
        'Finding,Count,Time(us),Share(%),Advice,Where,Evidence,Prediction,Overlaps,Kernels,Ranks,Rule,Doubt'
    sed 1d stdout | cut -d, -f1-4 >rows
    assert_file rows <<'EOF'
RMSNorm is spelled out,20,1000.000,7.14
Casts between data types,20,400.000,2.86
EOF
    assert_contains stderr 'prof-advise: The run is device-bound'
    run 0 prof-advise -n 1 --format json <"$SHARED/model.prof"
    assert_jq stdout 'map(.Rule)' '["rms-norm"]'
    assert_contains stderr 'With -n 0 all 2 findings are shown.'
}

test_a_terminal_gets_the_verdict_the_step_and_a_paragraph_for_each() {
    cp "$SHARED/model.prof" .
    run 0 prof-advise --format table model.prof
    assert_empty stderr
    sed -n '2,8p' stdout >lines
    assert_file lines <<'EOF'
A step takes 700 us, the median of 20 repeats of the same kernels; the longest takes 700 us.
The work takes 14.0 ms, from the first kernel to the last.

 1. RMSNorm is spelled out
    1.00 ms, 7.1% of the work, 20 times
    Use torch_npu.npu_rms_norm, or npu_add_rms_norm after a residual addition.
    Kernels: Pows of aclnnPowTensorScalar (20%), ReduceMean of aclnnMean (20%), Add of aclnnAdds
EOF
    assert_contains stdout 'The run is device-bound'
    assert_contains stdout "    At best: prof-path --scale=\"0:name in ('aclnnCast_CastAiCore_Cast')\" model.prof"
    assert_contains stdout 'The prof-path commands predict the best case, so expect less.'
}

test_markdown_has_the_sentences_and_whole_commands() {
    run 0 prof-advise --format markdown "$SHARED/model.prof"
    assert_empty stderr
    assert_contains stdout 'The run is device-bound'
    assert_contains stdout '| RMSNorm is spelled out'
    tr -d '\134' <stdout >plain
    assert_contains plain "'aclnnMean_ReduceMeanAiCore_ReduceMean', 'aclnnAdds_AddAiCore_Add', 'aclnnRsqrt_RsqrtAiCore_Rsqrt'"
}

test_nothing_stands_out_is_said_in_every_format() {
    for format in table markdown csv json; do
        run 0 prof-advise --format "$format" "$SHARED/tidy.prof"
        cat stdout stderr >all
        assert_contains all 'Nothing stands out'
    done
    assert_jq stdout . '[]'
    echo 'call("aclrtMalloc"; 1; 5)' | program idle.prof
    run 0 prof-advise --format table idle.prof
    assert_contains stdout 'There is nothing to advise on'
    assert_lacks stdout 'Nothing stands out'
}

test_the_switches_that_would_allow_more_are_named() {
    run 0 prof-advise "$SHARED/tidy.prof"
    assert_contains stderr '--task-time=l1'
    assert_contains stderr '--ascendcl=on'
    echo '(loop(20; "Relu") | .blocks = 40), call("aclnnMm"; 1; 5)' | program s
    run 0 prof-advise s
    assert_lacks stderr '--task-time=l1'
    assert_lacks stderr '--ascendcl=on'
    assert_contains stderr 'with_stack=True and gc_detect_threshold'
}

test_marked_steps_are_preferred_to_found_ones() {
    program s <<'EOF'
loop(20; "Relu"), ([1, 1000], [2, 1200], [3, 2000] | timed("iteration"; .[0] * 2000000; .[1] | us) + {device: 0, number: .[0]})
EOF
    run 0 prof-advise s
    assert_contains stderr 'A step takes 1.20 ms, the median of 3 marked steps; the longest takes 2.00 ms.'
}

test_a_doubt_stands_in_every_row() {
    program s <<EOF
loop(20; "$NORM"), timed("launch"; 2000000; 0) + {name: "Lost", device: 0, is_operator: true}
EOF
    run 0 prof-advise --format json s
    assert_jq stdout 'map(.Doubt | test("1 of 121 kernels"))' '[true]'
}

test_the_place_is_the_module_the_operator_and_the_users_line() {
    program s <<'EOF'
loop(20; "Cast") + {torch_op: "aten::to"} | .modules = "Net_0;Block_\(.start_ns)" | .stack = "<built-in method to>;/x/torch_npu/utils.py(3): wrap;\(if .start_ns < 4100000 then "a" else "/usr/lib/site-packages/mytorch/b" end).py(5): forward;main.py(1): run"
EOF
    run 0 prof-advise --format json s
    assert_equal "$(cell casts Where)" \
        'Block, aten::to, a.py(5): forward (70%); Block, aten::to, mytorch/b.py(5): forward (30%)'
}

test_a_list_joins_what_reads_alike_and_omits_what_is_below_one_percent() {
    program s <<'EOF'
in_turn(range(300) | kernel("Mm:MatMulV2"), kernel("=layer\(.)/Cast") + if . == 0 then {torch_op: "aten::to"} else {} end)
EOF
    run 0 prof-advise --format json s
    assert_jq stdout 'map(.Kernels, .Where)' '["Cast (100%)","N/A"]'
}

test_ranks_share_a_row_that_names_them() {
    for rank in 0 1 2 5; do
        echo "loop(20; \"$NORM\")" | program "$rank.prof" "rank: $rank"
    done
    echo 'loop(20; "Relu")' | program 3.prof 'rank: 3'
    finds 'rms-norm 80 4000' 5.prof 0.prof 1.prof 2.prof 3.prof
    assert_jq stdout 'map(.Ranks, ."Share(%)")' '["0 to 2, 5",20]'
    sh -c "$(cell rms-norm Evidence)" >result
    assert_equal "$(grep -c aclnn result)" 5
}

test_the_evidence_of_a_sequence_is_one_occurrence() {
    run 0 prof-advise --format json "$SHARED/model.prof"
    sh -c "$(cell rms-norm Evidence)" | grep -o 'aclnn[A-Za-z]*' | tr '\n' ' ' >calls
    assert_equal "$(cat calls)" 'aclnnPowTensorScalar aclnnMean aclnnAdds aclnnRsqrt aclnnMul '
}

test_the_prediction_saves_the_findings_time_and_not_that_of_its_namesakes() {
    run 0 prof-advise --format json "$SHARED/model.prof"
    sh -c "$(cell rms-norm Prediction) --format json" >prediction
    assert_jq prediction 'map(."Span(us)" - ."Predicted(us)" | round)' '[1000]'
}

test_behind_a_late_host_the_prediction_saves_launches_too() {
    echo "in_turn(repeated(20; \"$NORM Relu Relu Relu Relu Relu\") + {pause: 90000})" | program s
    run 0 prof-advise --format json s
    cell rms-norm Prediction >printed
    assert_contains printed ' --host-scale=0.500 s'
    sh -c "$(cat printed) --format json" >prediction
    assert_jq prediction 'map(."Change(%)" | round)' '[-50]'
}

test_every_command_works_on_generated_captures() {
    prof-generate --scenario stalls stalls
    prof-generate --ranks 4 job
    prof-generate --ranks 2 --level 0 level0
    for input in stalls job level0; do
        run 0 prof-advise -n 0 --format json "$input"
        run_commands
    done
}

test_every_command_works_for_each_kind_of_rule() {
    program s <<'EOF'
def mhz($value; $at): timed("sample"; $at | us; 0) + {device: 0, metric: "core_frequency", values: {"frequency(MHz)": $value}};
def layer: kernels("Mm:MatMulV2 Silu/50 Mul/50 Mm:MatMulV2 Blur/40 Tint/40 Fold/40 =trans_TransData_7/90"), kernel("Sort/90") + {core: "AI_CPU"}, kernel("Scan/90") + {core: "AI_CORE", blocks: 1};
def reduce_: collective("hcom_allReduce_"; 0; 40000) + {count: 8};
in_turn(range(30) | layer, reduce_, kernel("=node_\(.)/90") + {op_type: "Transpose", pause: 200000}), mhz(1800; 1), mhz(900; 9000)
EOF
    run 0 prof-advise -n 0 --format json s
    assert_jq stdout 'map(.Rule) | sort | join(" ")' \
        'ai-cpu exposed-communication few-blocks format-conversions frequency sequence small-launches swiglu tiny-collectives transposes' -r
    run_commands
}

test_names_and_paths_stay_text() {
    cat >name <<'EOF'
=it's "$(touch made)" `touch made` \ ! %s,x
EOF
    printf '%s\n' "loop(10; \"\") | .name = $(jq -R . name) | .core = \"AI_CPU\"" | program s
    for path in "a b'\$(touch made).prof" -dash.prof; do
        cp s "./$path"
        run 0 prof-advise --format json -- "$path"
        assert_equal "$(cell ai-cpu Finding)" "An operator runs on the AI CPU: $(cat name)"
        run_commands
        assert test ! -e made
    done
    printf '%s\n' 'loop(10; "") | .name = "\u001b[2Jwipe" | .core = "AI_CPU"' | program s
    run 0 prof-advise --format table s
    assert_lacks stdout "$(printf '\033')"
}

test_bad_input_and_wrong_usage() {
    head -c 400 "$SHARED/model.prof" >cut.prof
    run 1 prof-advise cut.prof
    assert_empty stdout
    assert_contains stderr cut.prof
    run 2 prof-advise -n many "$SHARED/model.prof"
    run 2 prof-advise --format xml "$SHARED/model.prof"
}

run_cases "$@"
