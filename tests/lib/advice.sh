# shellcheck shell=sh
# Small programs for the tests of prof-advise.
. "$ROOT/tests/lib/records.sh"

# program FILE [MEMBERS]: as pack, but the records may come in any order, and there are more functions.
#
# kernel("Mul"), kernel("Muls:Mul") and kernel("=any name") are as Level0 records them, and "Mul/40" takes
# 40 us in place of 10. loop(N; "KERNELS") runs them N times without a gap, each time after a product of 200 us.
program() {
    {
        cat <<'END'
def aclnn: split(":") | "aclnn\(.[0])_\(.[-1])AiCore_\(.[-1])";
def length_of: (capture("/(?<us>[0-9.]+)$").us // 10 | tonumber) * 1000 | round;
def kernel($word): ($word | sub("/[0-9.]+$"; "") | if startswith("=") then .[1:] else aclnn end) as $name | task($name; 0; $word | length_of) + {stream: 1, is_operator: true, listed: true, computing: true};
def in_turn(all): foreach all as $next ({start_ns: 1000000, duration_ns: 0}; $next + {start_ns: (.start_ns + .duration_ns + ($next.pause // 0))}; del(.pause) + asked(if $next.pause then .start_ns else 1000 end));
def kernels($words): $words | split(" ")[] | select(length > 0) | kernel(.);
def repeated($count; $words): [kernels($words)] as $list | range($count) | $list[];
def loop($count; $words): in_turn(repeated($count; "Mm:MatMulV2/200 " + $words));
END
        cat
    } | records >unsorted.jsonl
    {
        capture "${2:-}" | jq -c 'if .type == "device" then . + {core_mhz: 1800, cube_cores: 20, vector_cores: 40} else . end'
        jq -sc 'sort_by(.type != "iteration", .start_ns)[]' unsorted.jsonl
        echo '{"type":"end"}'
    } | prof-pack >"$1"
}

# finds ROWS INPUT...: prof-advise finds just these, each "RULE COUNT MICROSECONDS", with ", " between them.
finds() {
    finds_expected=$1
    shift
    run 0 prof-advise -n 0 --format json "$@"
    assert_jq stdout 'map("\(.Rule) \(.Count) \(."Time(us)" | round)") | join(", ")' "$finds_expected" -r
}

# loop_gives ROWS COUNT KERNELS
loop_gives() {
    echo "loop($2; \"$3\")" | program loop.prof
    finds "$1" loop.prof || fail "$3"
}
