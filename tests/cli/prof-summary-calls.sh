#!/bin/sh
# What device time belongs to: top by call, owner and binary, top --host, and stacks.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

test_level_0_has_its_types_in_the_names() {
    pack s <<'EOF'
op("aclnnMatmul_Common_MatMulV2", "net/dense/MatMulV2-op12", "my_kernel", "aclnnOdd_"; 1; 1000) + {op_type: ""}
op("allreduceAivKernel"; 2; 9000) + {computing: false, core: ""}
EOF
    answers 1,4 top --by type s <<'EOF'
MatMulV2,2
aclnnOdd_,1
my_kernel,1
EOF
}

test_kernels_are_told_apart_by_binary() {
    echo 'op("Add"; 1; 1000) + {kernel: ("Add_fp16", "Add_fp32", "Add_fp32")}' | pack s
    answers 1-3 top --by kernel s <<'EOF'
Add_fp32,Add,2.000
Add_fp16,Add,1.000
EOF
}

test_a_call_counts_its_overlapping_kernels_once() {
    pack s <<'EOF'
call("aclnnCat"; 1000; 3000), call("launch"; 2000, 3000; 500)
op("x"; 5000; 4000) + asked(2100), op("y"; 7000; 4000) + asked(3100) + {stream: 1}
call("aclnnCatGetWorkspaceSize"; 12000; 100), call("aclnnCat", "aclnnView"; 13000; 0), call("aclrtFree"; 15000; 100)
EOF
    answers 1- top --by call s <<'EOF'
aclnnCat,6.000,100.000,2,0.000,6.000,2,1,4.000
aclnnView,0.000,0.000,1,0.000,0.000,0,1,N/A
EOF
}

test_bare_launches_that_overlap_are_one_call() {
    pack s <<'EOF'
(10000, 20000) as $t | call("launch"; $t, $t + 100; 50), op("k"; $t + 1000; 3000) + asked($t + 10), op("k"; $t + 2000; 3000) + asked($t + 110) + {stream: 1}
EOF
    answers 1- top --by call s <<'EOF'
k,8.000,100.000,2,4.000,4.000,4,0,1.000
EOF
}

test_a_replay_belongs_to_the_call_that_replayed_it() {
    prof-generate --scenario replay capture
    answers 1,4,7 top --by call capture <<'EOF'
aclmdlRIExecuteAsync,5,10
EOF
    pack s <<'EOF'
call("replay"; 1000; 1000) + {thread: 2}, task("run"; 3000; 10) + {task_type: "MODEL_EXECUTE", launch_ns: 1500, thread: 2}
op("k"; 4000; 70) + asked(1500)
EOF
    run 0 prof-summary stacks s
    assert_equal "$(cat stdout)" 'replay;k 70'
}

test_host_calls_have_total_and_self_time() {
    pack s <<'EOF'
call("inner"; 1000; 2000), call("outer"; 1000; 6000), call("elsewhere"; 2000; 4000) + {thread: 2}, call("inner"; 4000; 1000)
EOF
    answers 1-4,7 top --host s <<'EOF'
outer,6.000,60.000,1,3.000
elsewhere,4.000,40.000,1,4.000
inner,3.000,30.000,2,3.000
EOF
    run 2 prof-summary top --host --by type s
    run 2 prof-summary gaps --host s
}

test_time_belongs_to_operators_and_modules() {
    pack s <<'EOF'
op("a"; 1; 1000) + {torch_op: "aten::add", module: "Linear_0"}, op("b"; 2; 4000) + {torch_op: "aten::mm", module: "Linear_0"}
op("c"; 3; 3000)
EOF
    answers 1-3 top --by operator s <<'EOF'
aten::mm,4.000,50.000
N/A,3.000,37.500
aten::add,1.000,12.500
EOF
    answers 1,2 top --by module s <<'EOF'
Linear_0,5.000
N/A,3.000
EOF
}

test_stacks_join_the_python_thread_and_the_queue() {
    pack s 'rank: 3' <<'EOF'
def owned($time): {owner_id: 1, owner: "aclnnAdd", callers: "forward;aten::linear;aten::add", modules: "Net_0", owner_thread: 7, asked_ns: $time};
timed("mark"; 100; 9000) + {message: "a;b\nc", thread: 7}
timed("python_call"; 200; 1000) + {name: "main", thread: 7}
timed("torch_op"; 250; 1500) + {name: "forward", scope: 7, thread: 7}
timed("python_call"; 300; 800) + {name: "nn.Module: Net_0", module: 0, thread: 7}
call("aclnnAdd"; 2000; 3000), call("launch"; 2100; 100)
op("traced"; 6000; 10) + asked(2150) + owned(400)
op("recorded"; 7000; 20) + asked(4000) + owned(1500) + {stack: "inner.py;outer.py"}
op("alone"; 8000; 30)
EOF
    run 0 prof-summary --ranks stacks s
    assert_file stdout <<'EOF'
rank 3;a,b c;forward;outer.py;inner.py;nn.Module: Net_0;aten::linear;aten::add;aclnnAdd;recorded 20
rank 3;a,b c;main;forward;nn.Module: Net_0;aten::linear;aten::add;aclnnAdd;traced 10
rank 3;alone 30
EOF
}

test_stacks_add_up_to_top() {
    for scenario in training collectives replay marks; do
        prof-generate --scenario "$scenario" "$scenario"
        run 0 prof-summary stacks "$scenario"
        total=$(awk '{ sum += $NF } END { print sum }' stdout)
        run 0 prof-summary top -n 0 --format json "$scenario"
        assert_jq stdout 'map(."Total Time(us)" * 1000 | round) | add' "$total"
    done
}

test_the_host_has_pytorchs_operators_apart_from_calls_of_their_name() {
    pack s <<'EOF'
def torch($name; $start; $duration): timed("torch_op"; $start; $duration) + {$name, thread: 1};
torch("ProfilerStep#1"; 1; 99000) + {is_step: true}, torch("aten::add"; 1000; 10000), torch("aclnnAdd"; 2000; 4000)
call("aclnnAdd"; 3000; 1000)
EOF
    answers 1-4,7- top --host s <<'EOF'
aten::add,10.000,100.000,1,6.000,PyTorch
aclnnAdd,4.000,40.000,1,3.000,PyTorch
aclnnAdd,1.000,10.000,1,1.000,CANN
EOF
}

test_stacks_that_differ_in_one_frame_or_in_order_stay_apart() {
    pack s <<'EOF'
def python($name; $start; $duration): timed("python_call"; $start; $duration) + {$name, thread: 1};
def kernel($at; $stack): op("k"; $at; 10) + {asked_ns: $at, owner_thread: 1, $stack};
python("a"; 100; 90), python("b"; 110; 50), kernel(120, 130; ""), kernel(170; "")
python("b"; 200; 90), python("a"; 210; 500), kernel(220; "ignored"), kernel(300; "")
kernel(800; "b;a"), kernel(810; "c;a"), kernel(820; "c;a")
EOF
    run 0 prof-summary stacks s
    assert_file stdout <<'EOF'
a;b;k 30
a;c;k 20
a;k 20
b;a;k 10
EOF
}

test_stacks_are_summed_beyond_those_that_are_remembered() {
    echo 'range(140000) | op("k\(. % 135000)"; . + 1; 1) + {stack: "f\(. % 2)"}' | pack s
    prof-summary stacks s >folded
    assert_equal "$(awk '{ sum += $2 } END { print NR, sum }' folded)" '135000 140000'
    assert_equal "$(grep -e ';k1 ' -e ';k134998 ' folded | tr '\n' ,)" 'f0;k134998 1,f1;k1 2,'
}

run_cases "$@"
