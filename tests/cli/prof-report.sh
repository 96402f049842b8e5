#!/bin/sh
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/records.sh"
. "$ROOT/tests/lib/samples.sh"

set_up() {
    prof-generate sample
    prof-generate --scenario torch torch
    prof-generate --ranks 4 --slow-rank 1 job
}

# report STATUS ARGUMENT...: leaves the page in stdout, its words in text, and those before the first section in top.
report() {
    report_status=$1
    shift
    run "$report_status" prof-report "$@"
    sed '/^<style>/,/^<\/style>/d; s,<h2>,## ,; s,<t[dh]\( [^>]*\)\?>,|,g; s,<[^>]*>,,g; s,&#39;,'\'',g' stdout >text
    sed '/^## /,$d' text >top
}

# section TITLE: its words are left in the file section.
section() {
    sed -n "/^## $1/,/^## /p" text >section
    assert test -s section
}

# edit INPUT FILTER: writes its stream, with each record passed through jq.
edit() {
    prof-decode "$1" | prof-dump | jq -c "$2" | prof-pack
}

sections() {
    sed -n 's,^<h2>\(.*\)</h2>$,\1,p' "$1" | tr '\n' ';'
}

test_the_page_opens_with_the_verdict_of_overview() {
    report 0 "$SHARED/sample"
    assert_empty stderr
    verdict=$(prof-summary overview --format table "$SHARED/sample" | grep '^The run is device-bound')
    assert_contains stdout "<h1>$verdict</h1>"
    assert_contains top 'from raw data'
    assert_equal "$(sections stdout)" 'Where the time goes;By step;Device activity over time;Top operators;Idle time;The host;Memory;System metrics;How it was collected;Health of the capture;'
    assert_contains text 'Operators are grouped by type.'
    assert_contains text 'The gaps leave out start-up'
}

test_a_doubt_stands_beside_the_verdict_and_once() {
    pack in <<'END'
(range(10) | op("a"; . * 1000 + if . > 4 then 1000000 else 0 end; 1000) + asked(. * 1000 + if . > 4 then 1000000 else 0 end))
END
    report 0 in
    assert_contains top 'The run is host-bound'
    assert_equal "$(grep -c '^Doubt: one gap is 99% of the time and the rest is device-bound.$' top)" 1
    section 'Where the time goes'
    assert_contains section '|one gap is 99% of the time'
}

test_one_kernel_gets_no_verdict_and_no_causes_of_idle_time() {
    echo 'task("copy"; 1000; 10), op("a"; 9000000; 20000)' | pack in
    report 0 in
    assert_contains stdout '<h1>The run has too little work to tell what limits it.</h1>'
    assert_contains top 'Reason: only 1 kernel ran.'
    assert_lacks top 'Nothing stands out'
    assert_lacks text '## Idle time'
}

test_the_findings_of_prof_advise_stand_under_the_headline() {
    report 0 "$SHARED/job"
    prof-advise --format json "$SHARED/job" 2>/dev/null | jq -r '.[].Finding' >findings
    assert test "$(wc -l <findings)" -ge 3
    grep -Fxf findings top | assert_file findings
    assert_contains top '64 times, 23.8 ms in all: 20.5% of the work of ranks 0 to 3; its time overlaps finding 2.'
    assert_contains top 'not a promised saving'

    echo '(range(10) | op("MatMul"; . * 1000000; 1000000))' | pack busy
    report 0 busy
    assert_contains top 'Nothing stands out'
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

test_a_short_stretch_late_in_the_collection_has_labels_that_differ() {
    echo 'op("a"; 900000000; 3000), op("b"; 900007000; 1000)' | pack in
    report 0 in
    section 'Device activity over time'
    assert_contains section '02.00 us4.00 us6.00 us8.00 ustime since the collection began, less 900 ms'
}

test_time_without_any_kernel_is_not_drawn() {
    echo 'task("profiler"; 1000, 9000; 10) + {spanning: true}' | pack in
    report 0 in
    assert_contains stdout '<h1>No kernel and no collective ran.</h1>'
    assert_equal "$(sections stdout)" 'How it was collected;Health of the capture;'
}

test_the_top_says_what_the_verdict_leaves_out() {
    echo 'task("profiler"; 1000; 0) + {spanning: true}, op("a"; 91000 + range(10) * 1000; 1000)' | pack busy
    echo 'op("a"; 1000; 10000)' | pack lone 'directory: "PROF_b"'
    report 0 busy lone
    assert_contains top 'The run is device-bound'
    assert_contains top '1 of the 2 devices has a different verdict.'
    assert_contains top '82% of the time in the charts lies before the first kernel or after the last.'
}

test_it_names_no_command() {
    cp -R "$SHARED/job" .
    truncate -s 3000 job/*2GENERATE/device_2/data/stars_soc.data.*slice_0
    for input in job "$SHARED/sample" "$SHARED/job" "$SHARED/torch"; do
        report 0 "$input"
        assert_equal "$(grep -o 'prof-[a-z]*\|`\|a prediction' text)" prof-report
    done
}

test_a_job_is_headed_by_its_straggler() {
    report 0 "$SHARED/job"
    assert_contains stdout '<h1>Rank 1 holds the job back.</h1>'
    assert_contains top 'The run is communication-bound'
    assert_contains top '1 of the 4 devices has a different verdict.'
    assert_contains top 'The straggler is rank 1: for its own work it needs 5.33 ms more'
    assert_contains top '27.6 ms of their waits began there, and for 10.9 ms of that they stood idle.'
    assert_contains top 'The worst wait took 781 us, in step 4, at the collective hcom_allReduce__536_9_1 of group data_parallel.'
    section 'Top operators'
    assert_contains section 'These are of rank 1, the straggler.'
    assert_contains section '|FlashAttentionScoreGrad|7.60 ms|'
}

test_a_balanced_job_has_no_straggler() {
    prof-decode "$SHARED"/job/*0GENERATE "$SHARED"/job/*[23]GENERATE >others
    report 0 others
    assert_lacks top 'holds the job back'
    assert_contains top 'Rank 1 is missing'
    assert_contains top 'while they waited for rank 1, which is missing.'
    assert_lacks text 'No loss'

    # Each rank is a copy of the straggler, which waits for nobody.
    for rank in 0 1 2 3; do
        edit "$SHARED"/job/*1GENERATE "if .type == \"capture\" then .rank = $rank
            elif .type == \"group\" then .local_rank = $rank else . end"
    done >balanced
    report 0 balanced
    assert_contains top 'No rank holds the others back.'
    assert_lacks text ', the straggler'
}

test_a_rank_that_cannot_be_read_is_named_at_the_top() {
    cp -R "$SHARED/job" .
    for file in job/*2GENERATE/*/info.json*; do : >"$file"; done
    report 3 job
    assert_contains top 'A capture or a device could not be read'
    assert_contains top 'Rank 2 is missing'
    assert_lacks text 'No loss'
}

test_a_missing_rank_is_named_after_a_message_on_each_other() {
    prof-generate --ranks 48 --level 0 --scenario all-reduce --kernels 4 job
    rm -r job/*00000007GENERATE
    report 0 job
    assert_contains top 'Rank 7 is missing'
    assert_lacks top 'communication details'
}

test_the_path_is_shown_by_rank_and_kind() {
    report 0 "$SHARED/job"
    section 'The critical path'
    assert_contains section '|rank 1|computing|25.9 ms|87.7%'
    # Each kind that prof-path prints has a colour, or the bar would be too short.
    prof-path --by kind --format json "$SHARED/job" | jq -r '.[].Kind' >kinds
    while read -r kind; do
        assert grep -qi "<title>$kind: " stdout
    done <kinds
}

test_links_are_drawn_and_a_tiny_one_is_not_judged() {
    report 0 -o job.html "$SHARED/job"
    assert_empty stdout
    # The four links of the ring are equally fast.
    assert_equal "$(grep -o '<path class=pale d="M[0-9]\.04 [0-9]' job.html | sed 's/.*M//; s/\.04//' | tr '\n' ';')" '1 0;2 1;3 2;0 3;'

    edit "$SHARED/job" 'if .type == "comm_task" and .device == 0 and .bytes > 0 then .bytes = 3 else . end' >tiny
    report 0 tiny
    assert_contains stdout '<path class=unknown d="M1.04 0.04'
    section Links
    assert_contains section '|1|2|HCCS|'
    assert_lacks section '|0|1|HCCS|'
}

test_each_device_has_its_steps_and_its_slowest() {
    pack in <<'END'
{type: "device", id: 1, directory: "device_1"}
def step($device; $number; $start; $length): {type: "iteration", start_ns: $start, duration_ns: $length, $device, $number};
step(0; 1; 1000; 2000), step(1; 1; 1000; 1000), step(1; 2; 2000; 7000), step(0; 2; 3000; 1000), step(0; 3; 4000; 4000), step(1; 3; 9000; 3000)
op("a"; 1000; 7000), op("a"; 1000; 11000) + {device: 1}
END
    report 0 in
    assert_equal "$(grep -A 2 '^Slowest step' top | tr '\n' ';')" 'Slowest step;7.00 us;step 2 on device 1;'
    section 'By step'
    assert_contains section 'The slowest is step 2 on device 1, which takes 7.00 us. The median of the 3 there is 3.00 us.'
    assert_contains section '|device 0|3|2.00 us|3|4.00 us|'
    assert_contains section '|device 1|3|3.00 us|2|7.00 us|'
    assert_equal "$(grep -c '^device [01], step [123]$' section)" 6
}

test_a_device_without_steps_is_named() {
    pack in <<'END'
{type: "device", id: 1, directory: "device_1"}, {type: "iteration", start_ns: 1000, duration_ns: 2000, device: 0, number: 1}
op("a"; 1000; 2000), op("a"; 1000; 2000) + {device: 1}
END
    report 0 in
    assert_contains text 'There is work but no step on device 1.'
}

test_steps_are_found_where_none_are_marked() {
    pack in <<'END'
def start: . * 10000 + if . > 3 then 5000 else 0 end;
(range(8) | op("a"; start + 1000; 1000), op("b"; start + 3000; 1000), op("c"; start + 5000; 1000))
END
    report 0 in
    section 'By step'
    assert_contains section 'These were found as repeats'
    assert_contains section 'The slowest is step 4, which takes 15.0 us. The median of the 8 is 10.0 us.'

    echo '(range(8) | op("k\(.)"; . * 1000; 1000))' | pack once
    report 0 once
    assert_contains text 'No steps are marked, and no repeating sequence of kernels was found.'
}

test_the_peak_of_memory_is_written_and_explained() {
    report 0 "$SHARED/torch"
    assert_equal "$(grep -A 2 '^Peak memory' top | tr '\n' ';')" "Peak memory;48.0 MiB;of PyTorch's tensors, on device 0;"
    assert_contains text "PTA: the tensors in PyTorch's caching allocator. The peak is 48.0 MiB allocated"
    assert_contains text '|device 0|PTA|48.0 MiB|1.00 GiB'
    assert_lacks text 'profile_memory'

    report 0 "$SHARED/sample"
    assert_contains text "GE: what CANN's graph engine allocates for its operators. The peak is 48.0 MiB allocated"
}

test_the_host_has_its_calls_and_the_operators_of_pytorch() {
    report 0 "$SHARED/torch"
    section 'The host'
    assert_equal "$(grep -A 2 "^PyTorch's operators" section | tail -n 1 | cut -d '|' -f 1-4)" '|Operator|Total Time|Self Time'
    assert_contains section '|aten::linear|'
    assert_contains section '|aclrtSynchronizeStream|6.82 ms|6.82 ms|3|'
}

test_each_system_metric_has_its_table() {
    prof-generate --scenario eager made
    mv made/PROF_* capture
    write_all_samples
    report 0 capture
    assert_contains text 'APP: all that the process holds on the device'
    section 'System metrics'
    assert_contains section '|device 0|0|5461|2'
    assert_contains section '|the host|64.0 GiB|16.0 GiB'
    assert_contains section '|aclnnMatmul_MatMulV2|1|25.0%'
    # A misspelt heading would leave a title without its table.
    sed -n '/<h2>System metrics/,/<h2>/p' stdout >markup
    assert_equal "$(grep -c '<h3>' markup) $(grep -c '<table>' markup)" '19 19'

    write_sampled_cores
    report 0 capture
    assert_contains text '|vec_ratio|device 0|0.50'
}

test_advice_fits_the_collector() {
    prof-generate --level 0 --scenario eager bare
    report 0 bare
    assert_contains text "The shapes of tensors: With msprof, use --task-time=l1. In torch_npu's profiler, use profiler_level=ProfilerLevel.Level1."
    assert_contains text '--task-memory=on'

    edit "$SHARED/torch" 'select(.type | IN("memory", "torch_memory", "torch_op") | not)' >torch
    report 0 torch
    assert_contains text "Device memory: In torch_npu's profiler, use profile_memory=True."
    assert_contains text "PyTorch's operators: In torch_npu's profiler, use ProfilerActivity.CPU"
    assert_lacks text 'msprof'
}

test_a_table_is_named_as_the_source_and_its_idle_time_has_no_cause() {
    prof-summary kernel_details "$SHARED/torch" >kernel_details.csv
    report 0 kernel_details.csv
    assert_contains top 'The records come from kernel_details.csv, an exported table of kernels, and not from raw data.'
    assert_contains top 'What the host did is unknown'
    assert_contains stdout '<title>Idle: cause unknown: '
    assert_contains text 'Why the device was idle is unknown'
    assert_contains text 'Ask for the database or the raw capture.'
    for claim in 'host late' 'Host Late' 'No loss' 'With msprof' '· from raw data'; do
        assert_lacks text "$claim"
    done
}

test_a_database_is_named_as_the_source() {
    prof-db -o results "$SHARED/sample"
    mv "$(find results -name 'msprof_*.db')" msprof_1.db
    report 0 msprof_1.db
    assert_contains top 'The records come from msprof_1.db, an exported database, and not from raw data.'
    assert_contains top 'The time of each launch is estimated from its call.'
    assert_lacks text 'cause unknown'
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

test_without_tasks_nothing_is_claimed_of_them() {
    pack in </dev/null
    report 0 in
    assert_contains stdout '<h1>The records hold no task of a device, so they cannot tell what limits the run.</h1>'
    assert_contains text 'The tasks of the devices: With msprof, use --task-time=l1.'
    assert_equal "$(sections stdout)" 'How it was collected;Health of the capture;'

    echo '(range(10) | op("a"; . * 1000; 1000))' | pack busy 'directory: "PROF_b"'
    report 0 in busy
    assert_contains top 'No kernel is recorded in 1 of the 2 captures: PROF_a.'
    assert_contains text 'These are of PROF_b alone.'
}

test_damage_stands_beside_the_headline() {
    cp -R "$SHARED/sample" .
    truncate -s -10 sample/*/device_0/data/stars_soc.data.0.slice_0
    report 0 sample
    assert_contains top 'Data may be lost: 1 file is incomplete, damaged or missing, namely device_0/data/stars_soc.data.'
    assert_lacks text 'No loss'

    rm sample/*/*/end_info*
    report 0 sample
    assert_contains top 'The collection was cut off'
}

test_lost_tasks_get_no_verdict_and_are_not_said_never_to_have_run() {
    prof-generate --scenario eager cut
    truncate -s 1000 cut/*/device_0/data/stars_soc.data.0.slice_0
    report 0 cut
    assert_contains stdout '<h1>The log is too incomplete to tell what limits the run.</h1>'
    assert_contains text 'launched, but not in the log: lost, or did not run'
    assert_contains text 'the log is too incomplete to find any'
    assert_lacks text 'never ran'

    rm -r cut/*/device_0/data
    report 0 cut
    assert_contains stdout '<h1>The log is too incomplete to tell what limits the run.</h1>'
    assert_contains text 'The tasks of the devices: Lost with a damaged file.'
    assert_equal "$(sections stdout)" 'The host;How it was collected;Health of the capture;'
}

test_only_what_is_unusual_is_a_flaw() {
    echo 'op("a"; 1000; 1000), task("PLACE_HOLDER_SQE"; 3000; 0) + {launched: false}' | pack usual
    report 0 usual
    assert_contains text 'No loss and no damage was found.'

    echo 'task("b"; 3000; 1000) + {launched: false, device_type: "AI_CORE"}' | pack unreported
    prof-dump usual | jq -c 'if .type == "device" then . + {clock_launches: 1, clock_conflict_ns: 5000} else . end' |
        prof-pack >conflict
    for pair in 'unreported:|b|1|ran, but its launch is not recorded' "conflict:conflicts with the host's by 5.00 us"; do
        report 0 "${pair%:*}"
        section Health
        assert_contains section "${pair#*:}"
    done
}

test_many_ranks_and_steps_stay_small() {
    records >kernels <<'END'
op("a"; 1000; 3000), op("b"; 8000; 1000)
END
    capture | jq -c --slurpfile kernels kernels -s 'range(1100) as $rank | .[0] + {$rank}, .[1], $kernels[]' >lines
    echo '{"type":"end"}' | cat lines - | prof-pack >ranks
    run 0 prof-report ranks
    assert_contains stdout 'Of 1100 devices, the longest in every 2 is drawn.'
    assert_contains stdout 'Only the first 8 charts are drawn.'
    assert test "$(wc -c <stdout)" -lt 1000000

    pack steps <<'END'
(range(2000) | {type: "iteration", start_ns: (. * 1000), duration_ns: 900, device: 0, number: (. + 1)}), (range(2000) | op("a"; . * 1000 + 100; 500) + {step: (. + 1)})
END
    run 0 prof-report steps
    assert_contains stdout 'A column shows the longest of up to 5 steps.'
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
    assert_contains section 'The slowest is step 1003, which takes 1.00 ms.'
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
