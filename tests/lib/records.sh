# shellcheck shell=sh
# Small streams for the tests of prof-summary and prof-diff. Times count from 1700000000 s after 1970.

# capture [MEMBERS]: the description of a capture with device 0. MEMBERS are in jq's syntax.
capture() {
    jq -nc "{type: \"capture\", origin_ns: \"1700000000000000000\", start_ns: 0, directory: \"PROF_a\"} + {${1:-}}"
    echo '{"type":"device","id":0,"directory":"device_0"}'
}

# records: each line of standard input is a jq expression for records, which may use these functions.
# Lines that start with "def" add more of them, for the lines below.
records() {
    {
        cat <<'END'
def timed($kind; $start; $duration): {type: $kind, start_ns: $start, duration_ns: $duration};
def task($name; $start; $duration): timed("task"; $start; $duration) + {$name, device: 0, launched: true};
def op($name; $start; $duration): task($name; $start; $duration) +
    {op_type: $name, core: "AI_CORE", is_operator: true, listed: true, computing: true};
def collective($name; $start; $duration): timed("comm_op"; $start; $duration) + {$name, op_type: $name, device: 0};
def call($name; $start; $duration): timed("api"; $start; $duration) + {$name, thread: 1, level: 20000};
def asked($time): {launch_ns: $time, thread: 1};
def us: . * 1000;
END
        sed '/^def /!s/.*/(&),/'
        echo empty
    } >records.jq
    jq -nc -f records.jq
}

# pack FILE [MEMBERS]: writes the stream of a capture whose records are on standard input.
pack() {
    { capture "${2:-}" && records && echo '{"type":"end"}'; } >records.jsonl
    prof-pack <records.jsonl >"$1"
}

# answers COLUMNS ARGUMENT... <<EOF: prof-summary succeeds, and these are its rows, cut to COLUMNS as by cut -f.
answers() {
    answer_columns=$1
    shift
    run 0 prof-summary "$@" </dev/null
    sed 1d stdout | tr -d '\t' | cut -d, -f"$answer_columns" >rows
    assert_file rows
}
