#!/bin/sh
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"

set_up() {
    prof-generate sample
    prof-generate --ranks 4 --slow-rank 1 job
}

sections() {
    sed -n 's,^<h2>\(.*\)</h2>$,\1,p' "$1" | tr '\n' ';'
}

test_the_page_opens_with_the_verdict_of_overview() {
    run 0 prof-report "$SHARED/sample"
    assert_empty stderr
    verdict=$(prof-summary overview --format table "$SHARED/sample" | grep '^The run is device-bound')
    assert_contains stdout "<h1>$verdict</h1>"
    assert_equal "$(sections stdout)" 'Where the time goes;By step;Device activity over time;Top operators;Idle time by cause;Memory over time;Health of the capture;'
    assert_contains stdout 'No loss and no damage was found.'
}

test_shapes_are_as_long_as_their_times() {
    pack in <<'END'
op("a"; 1000; 3000), op("b"; 8000; 1000)
END
    run 0 prof-report in
    # The axis ends at the span of 8 us, and has 10000 units.
    assert_contains stdout '<path class=compute d="M0 0H5000V10000H0z"><title>Computing: 4.00 us</title>'
    assert_contains stdout '<span>0</span><span>2.00 us</span><span>4.00 us</span><span>6.00 us</span><span>8.00 us</span>'
    assert_contains stdout '<tr><td>a<td class=n>3.00 us<td class=n>75.0%'
}

test_every_pipeline_that_it_names_runs() {
    prof-report "$SHARED/job" | sed -n 's,^<p class=source>From <code>prof-decode DIR | \(.*\)</code></p>$,\1,p' >commands
    assert test "$(wc -l <commands)" -ge 10
    prof-decode "$SHARED/job" >in
    while read -r command; do
        # shellcheck disable=SC2086 # a command and its options
        run 0 $command in
    done <commands
}

test_a_job_names_its_slow_rank_and_draws_its_links() {
    run 0 prof-report -o job.html "$SHARED/job"
    assert_empty stdout
    assert_contains job.html 'The likeliest straggler is <b>rank 1</b>: it arrived last in 16 of 16 collectives'
    assert_contains job.html 'These are of rank 1, the likeliest straggler.'
    # The four links of the ring are equally fast.
    assert_equal "$(grep -o '<path class=pale d="M[0-9]\.04 [0-9]' job.html | sed 's/.*M//; s/\.04//' | tr '\n' ';')" '1 0;2 1;3 2;0 3;'
}

test_it_needs_nothing_else() {
    run 0 prof-report "$SHARED/job"
    refute grep -E '<script|<link|<img|src=|href=|url\(|@import|https?:' stdout
}

test_names_are_text() {
    pack in 'directory: "</title><i>d", host_name: "<i>h"' <<'END'
op("<i>a & \"b\" 'c'"; 1000; 3000), op("<i>\u001b" + "x" * 900000; 8000; 1000)
END
    run 0 prof-report in
    assert_lacks stdout '<i>'
    assert_lacks stdout "$(printf '\033')"
    assert_contains stdout '&#60;i&#62;a &#38; &#34;b&#34; &#39;c&#39;'
    assert test "$(wc -c <stdout)" -lt 100000
}

test_a_section_without_data_says_how_to_collect_it() {
    pack in </dev/null
    run 0 prof-report in
    assert_contains stdout '<h1>No task ran on a device.</h1>'
    assert_contains stdout '--task-memory=on'
    assert_equal "$(sections stdout)" 'Memory over time;Health of the capture;'
}

test_damage_is_on_the_page() {
    cp -R "$SHARED/sample" .
    truncate -s -10 sample/*/device_0/data/stars_soc.data.0.slice_0
    run 0 prof-report sample
    assert_contains stdout 'device_0/data/stars_soc.data'
    assert_lacks stdout 'No loss and no damage'
}

test_only_what_is_unusual_is_a_finding() {
    echo 'op("a"; 1000; 1000), task("PLACE_HOLDER_SQE"; 3000; 0) + {launched: false}' | pack usual
    run 0 prof-report usual
    assert_contains stdout 'No loss and no damage was found.'

    echo 'task("b"; 3000; 1000) + {launched: false, device_type: "AI_CORE"}' | pack unreported
    prof-dump usual | jq -c 'if .type == "device" then . + {clock_launches: 1, clock_conflict_ns: 5000} else . end' |
        prof-pack >conflict
    for pair in 'unreported:tasks without a launch' 'conflict:clock conflict'; do
        prof-report "${pair%:*}" | sed -n '/<h2>Health/,/<details>/p' >findings
        assert_contains findings "${pair#*:}"
    done
}

test_many_ranks_and_steps_stay_small() {
    records >kernels <<'END'
op("a"; 1000; 3000), op("b"; 8000; 1000)
END
    capture | jq -c --slurpfile kernels kernels -s 'range(1100) as $rank | .[0] + {$rank}, .[1], $kernels[]' >lines
    echo '{"type":"end"}' | cat lines - | prof-pack >ranks
    run 0 prof-report ranks
    assert_contains stdout 'Of 1100 rows, the longest in every 2 is drawn.'
    assert_contains stdout 'Only the first 8 charts are drawn.'
    assert test "$(wc -c <stdout)" -lt 1000000

    pack steps <<'END'
(range(2000) | {type: "iteration", start_ns: (. * 1000), duration_ns: 900, device: 0, number: (. + 1)}), (range(2000) | op("a"; . * 1000 + 100; 500) + {step: (. + 1)})
END
    run 0 prof-report steps
    assert_contains stdout 'Of 2000 rows, the longest in every 5 is drawn.'
    assert test "$(wc -c <stdout)" -lt 1000000
}

test_one_slow_step_among_many_is_drawn() {
    pack steps <<'END'
def start: . * 1000 + if . > 1002 then 1000000 else 0 end;
(range(2000) | {type: "iteration", start_ns: start, duration_ns: (((. + 1) | start) - start), device: 0, number: (. + 1)})
(range(2000) | op("a"; start + 100; 500))
END
    run 0 prof-report steps
    # The axis reaches the millisecond of step 1003, where each other step takes a microsecond.
    sed -n '/<h2>By step/,/<h2>Device/p' stdout >section
    assert grep -q '[0-9] ms</span>' section
}

test_a_failure_leaves_the_earlier_page() {
    echo earlier >page.html
    prof-decode "$SHARED/sample" | head -c 9000 >cut.prof
    run 1 prof-report -o page.html cut.prof
    assert_contains stderr truncated
    assert_equal "$(cat page.html)" earlier
    run 2 prof-report -o '' cut.prof
}

run_cases "$@"
