# shellcheck shell=sh
# Small jobs, written by hand, for the tests of prof-path and of the straggler.

# rank NUMBER [CLOCK_ERROR [MEMBERS]] <SCRIPT: prints the stream of a capture. Each line of the script is a jq
# expression for records, in any order, with times in microseconds. The host's wall clock is off by CLOCK_ERROR
# microseconds, and MEMBERS are further fields of the capture.
#
#     group(ID; SIZE; LOCAL_RANK)                    describes a group
#     kernel(NAME; STREAM; START; END)               add "| at(TIME)" for its launch, or "| step(N)"
#     record(STREAM; TIME), wait(STREAM; START; END)
#     sync(START; END)
#     call(GROUP; TYPE; NUMBER; START; END; LEGS)    a collective on stream 1, with Level1's tasks
#     bare(GROUP; TYPE; NUMBER; START; END)          a collective without tasks
#
# LEGS is a list of [PEER, START, END] for the waits of the call.
rank() {
    {
        cat <<'END'
def ns: . * 1000 + 1000000;
def timed($type; $start; $stop): {$type, start_ns: ($start | ns), duration_ns: (($stop - $start) * 1000), device: 0};
def task($kind; $stream; $start; $stop): timed("task"; $start; $stop) +
    {name: $kind, task_type: $kind, $stream, spanning: true};
def kernel($name; $stream; $start; $stop): task("KERNEL"; $stream; $start; $stop) +
    {$name, op_type: ($name | ascii_upcase), computing: true};
def record($stream; $time): task("EVENT_RECORD"; $stream; $time; $time);
def wait($stream; $start; $stop): task("EVENT_WAIT"; $stream; $start; $stop);
def sync($start; $stop): timed("api"; $start; $stop) + {name: "aclrtSynchronizeStream", level: 20000, device: null};
def at($time): .launch_ns = ($time | ns);
def step($number): if .type == "group" then . else .step = $number end;
def group($id; $size; $local): {type: "group", id: "\($id)", name: "g\($id)", $size, local_rank: $local, device: 0};
def bare($group; $type; $number; $start; $stop): timed("comm_op"; $start; $stop) +
    {name: "hcom_\($type)__00\($group)_\($number)_1", op_type: "hcom_\($type)_", group: "\($group)",
     id: (100 * $group + $number), last_task_ns: ($stop | ns)};
def call($group; $type; $number; $start; $stop; $legs): bare($group; $type; $number; $start; $stop) as $op |
    {op: $op.id, op_name: $op.name, op_type: $op.op_type, group: $op.group, last_task_ns: $op.last_task_ns,
     master: true, plane: 0, local_rank: 99} as $of |
    $op, task("SDMA"; 1; $start; $stop) + {comm_op: $op.id},
    timed("comm_task"; $start; $stop) + $of + {name: "Memcpy"},
    ($legs[] | timed("comm_task"; .[1]; .[2]) + $of + {name: "Notify_Wait", remote_rank: .[0]});
[
END
        sed 's/.*/(&),/'
        echo "empty] | {type: \"capture\", origin_ns: \"$((1700000000000000000 + ${2:-0} * 1000))\", start_ns: 0,
            rank: $1, directory: \"PROF_$1\"} + {${3:-}}, {type: \"device\", id: 0}, sort_by(.start_ns)[], {type: \"end\"}"
    } >rank.jq
    jq -nc -f rank.jq | prof-pack
}

# rows COMMAND...: the command succeeds, and this prints its rows without the header, on one line.
rows() {
    run 0 "$@"
    sed 1d stdout | paste -s -d ' '
}

# Three stages pass two batches on. Each computes for 1000 us, but the middle one for SLOW. A transfer takes 100 us,
# and both ends wait for each other. Inner and outer stages make different numbers of calls in one group.
# pipeline SLOW TYPE_OF_SEND TYPE_OF_RECEIVE: writes the files stage0 to stage2.
pipeline() {
    sent=$((1100 + $1)) again=$((1200 + $1)) last=$((1300 + 2 * $1))
    rank 0 <<END >stage0
group(1; 3; 0), kernel("a"; 1; 0; 1000), call(1; "$2"; 0; 1000; 1100; [[1, 1000, 1000]])
kernel("a"; 1; 1100; 2100), call(1; "$2"; 1; 2100; $again + 100; [[1, 2100, $again]])
call(1; "allReduce"; 2; $again + 100; $last + 1200; [])
END
    rank 1 70000 <<END >stage1
group(1; 3; 1), call(1; "$3"; 0; 0; 1100; [[0, 0, 1000]]), kernel("b"; 1; 1100; $sent)
call(1; "$2"; 1; $sent; $again; [[2, $sent, $sent]]), call(1; "$3"; 2; $again; $again + 100; [[0, $again, $again]])
kernel("b"; 1; $again + 100; $last), call(1; "$2"; 3; $last; $last + 100; [[2, $last, $last]])
call(1; "allReduce"; 4; $last + 100; $last + 1200; [])
END
    rank 2 -30000 <<END >stage2
group(1; 3; 2), call(1; "$3"; 0; 0; $again; [[1, 0, $sent]])
kernel("c"; 1; $again; $again + 1000), call(1; "$3"; 1; $again + 1000; $last + 100; [[1, $again + 1000, $last]])
kernel("c"; 1; $last + 100; $last + 1100), call(1; "allReduce"; 2; $last + 1100; $last + 1200; [])
END
}

# replica NUMBER COMPUTE SLOWEST [SIZE]: twice it computes, and then all-reduces for 100 us after the slowest has.
replica() {
    rank "$1" $(($1 * 20000)) <<END
group(1; ${4:-3}; $1), kernel("k"; 1; 0; $2), call(1; "allReduce"; 0; $2; $3 + 100; [[98, $2, $3]])
kernel("k"; 1; $3 + 100; $3 + 100 + $2), call(1; "allReduce"; 1; $3 + 100 + $2; 2 * $3 + 200; [[98, $3 + 100 + $2, 2 * $3 + 100]])
END
}
