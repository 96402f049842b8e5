#!/bin/sh
# prof-comm: the tables of a whole job.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/comm.sh"

# waits RANK WAIT... : a rank of three, with a collective for each wait, and 10 us of transit in each.
waits() {
    echo "group 7 3 $1"
    shift
    number=0
    for wait; do
        echo "op hcom_allReduce__007_${number}_1 hcom_allReduce_"
        echo "0 $((number * 1000)) $wait wait"
        echo "0 $((number * 1000 + wait)) 10 copy 1000 HCCS 0"
        number=$((number + 1))
    done
}

# Rank 2 is last once, and holds the others up by 499 + 299. Rank 0 is last twice, by 3 + 8 and 20 + 10.
three_ranks() {
    { waits 0 500 2 0 && echo 'kernel 0 7'; } | capture 0 >rank0
    waits 1 300 5 20 | capture 1 "${1:-}" >rank1
    { waits 2 1 10 10 && printf '%s\n' 'kernel 0 100' 'kernel 20 30' 'kernel 90 20' 'kernel 200 5'; } | capture 2 >rank2
}

test_the_rank_that_caused_most_wait_comes_first() {
    three_ranks
    run 0 prof-comm --table ranks rank0 rank1 rank2
    assert_empty stderr
    assert_file stdout <<EOF
rank,arrived_last,caused_wait(us),wait(us),transit(us),compute(us),collectives,host,device,capture,straggler,caused_idle(us),excess(us),worst_wait(us),worst_step,worst_collective,worst_group,doubt
2,1,798.000,21.000,30.000,115.000,3,host,0,PROF_2,yes,798.000,392.500,499.000,N/A,hcom_allReduce__007_0_1,7,N/A
0,2,41.000,502.000,30.000,7.000,3,host,0,PROF_0,no,41.000,-344.000,20.000,N/A,hcom_allReduce__007_2_1,7,N/A
1,0,0.000,325.000,30.000,0.000,3,host,0,PROF_1,no,0.000,-48.500,N/A,N/A,N/A,N/A,N/A
EOF
}

test_neither_clocks_nor_the_order_of_captures_matter() {
    three_ranks
    prof-comm --table ranks rank0 rank1 rank2 >agreeing
    three_ranks 1700000001000000000
    cat rank2 rank1 rank0 | prof-comm --table ranks >shifted
    assert_same agreeing shifted
}

test_a_digest_gives_the_same_tables() {
    three_ranks
    for rank in rank0 rank1 rank2; do
        prof-comm --digest $rank
    done >digests
    assert zstd -q --test digests
    prof-comm --digest digests | edit 'if .values then .values |= (to_entries | reverse | from_entries) else . end' >again
    for table in ranks links; do
        prof-comm --table $table rank0 rank1 rank2 >direct
        for stream in digests again; do
            prof-comm --table $table $stream >digested
            assert_same direct digested
        done
    done
    run 0 prof-comm --ranks digests
    assert_contains stderr 'a digest has no operators'
    edit 'if .values then .values."wait(ns)" = -1 else . end' <digests >broken
    run 1 prof-comm --table ranks broken
    assert_contains stderr 'no valid "wait(ns)"'
}

test_without_waits_the_shortest_operator_was_last() {
    printf '%s\n' 'group 7 null null' 'op a_007_0_1' '0 0 90 unknown' | capture 0 >rank0
    printf '%s\n' 'group 7 null null' 'op a_007_0_1' '0 0 20 unknown' | capture 1 >rank1
    run 0 prof-comm --table ranks rank0 rank1
    assert_equal "$(columns 1-5 <stdout | xargs)" '1,1,70.000,N/A,N/A 0,0,0.000,N/A,N/A'
    assert_contains stderr Level1
}

test_sends_do_not_shift_the_matching() {
    capture 0 >rank0 <<EOF
group 7 2 0
op hcom_send__007_0_1 hcom_send_
0 0 1 wait
op hcom_send__007_1_1 hcom_send_
0 10 1 wait
op hcom_allReduce__007_2_1 hcom_allReduce_
0 20 50 wait
EOF
    capture 1 >rank1 <<EOF
group 7 2 1
op hcom_send__007_0_1 hcom_send_
0 0 9 wait
op hcom_allReduce__007_1_1 hcom_allReduce_
0 20 4 wait
EOF
    assert_equal "$(prof-comm --table ranks rank0 rank1 | columns 1-4,7 | xargs)" \
        '1,1,46.000,13.000,1 0,0,0.000,52.000,1'
}

test_a_lost_operator_does_not_shift_the_matching() {
    waits 0 500 2 30 | capture 0 | edit 'select(.op != 1)' >rank0
    waits 1 300 5 20 | capture 1 >rank1
    assert_equal "$(prof-comm --table ranks rank0 rank1 | columns 1-3,7 | xargs)" '1,1,10.000,2 0,1,3.000,2'
}

test_collectives_that_may_not_match_draw_a_warning() {
    waits 0 500 2 30 | capture 0 >rank0
    waits 1 300 5 20 | capture 1 >rank1
    waits 2 1 10 10 | capture 2 >whole
    waits 2 10 10 | capture 2 >short
    waits 2 1 10 10 | sed 's/allReduce__007_1/allGather__007_1/' | capture 2 >renamed
    { waits 2 1 10 10 && printf '%s\n' 'op hcom_allReduce__007_2_2' '0 9000 1 wait'; } | capture 2 >rerun
    edit 'if .type == "group" then ., {type: "source", file: "host/data/aging.api_event.data", lost_records: 1}
        else . end' <whole >aged
    while read -r stream sign; do
        cat rank0 rank1 "$stream" | tee job | prof-comm --digest >digest
        for input in job digest; do
            run 0 prof-comm --table ranks $input
            assert_contains stderr "$sign"
            assert_contains stderr 'may not match'
        done
    done <<EOF
short rank 2 has fewer collectives of group 7 than rank 1
renamed rank 0 and rank 2 have different collectives under one number
rerun rank 2 has more runs of a graph's collective
aged rank 2 lost records of its launches
EOF
    { waits 2 1 10 10 && printf '%s\n' 'op hcom_allGather__007_-1_1' '0 0 1 wait'; } | capture 2 >begun_before
    run 0 prof-comm --table ranks rank0 rank1 begun_before
    assert_empty stderr
}

test_groups_and_runs_are_matched_apart() {
    printf '%s\n' 'group 1007 2 0' 'op a_007_0_1' '0 0 9 wait' 'op a_007_0_2' '0 20 1 wait' \
        'group 2007 2 0' 'op a_007_0_1' '0 40 70 wait' | capture 0 >rank0
    printf '%s\n' 'group 1007 2 1' 'op a_007_0_1' '0 0 2 wait' 'op a_007_0_2' '0 20 4 wait' | capture 1 >rank1
    run 0 prof-comm --table ranks rank0 rank1
    assert_equal "$(columns 1-3,7 <stdout | xargs)" '1,1,7.000,2 0,1,3.000,2'
    assert_contains stderr 'only 1 of the 2 in group 2007'
}

test_missing_ranks_are_reported() {
    three_ranks
    for table in ranks links; do
        run 0 prof-comm --table $table rank0 rank1
        assert_contains stderr 'rank 2 is missing'
    done
    printf '%s\n' 'group 7 4000000000 3' 'op a' '0 0 1 wait' | capture 3 >rank3
    run 0 prof-comm --table ranks rank1 rank3
    assert_contains stderr 'ranks 0, 2, 4-3999999999 are missing'
}

test_later_captures_of_the_same_ranks_are_compared_with_each_other() {
    { waits 0 50 | capture 0 && waits 0 1 | capture 0 && waits 1 5 | capture 1 && waits 1 8 | capture 1; } >stream
    run 0 prof-comm --table ranks stream
    assert_equal "$(columns 1-4 <stdout | xargs)" \
        '1,1,45.000,5.000 0,1,7.000,1.000 1,0,0.000,8.000 0,0,0.000,50.000'
    assert_contains stderr 'ranks 0, 1: several captures each'
}

test_each_device_of_a_capture_is_a_rank() {
    printf '%s\n' 'device 4' 'group 9 1 0' 'group 7 2 1' 'op a_007_0_1' '0 0 2 wait' \
        'device 6' 'group 7 2 0' '0 0 8 wait' | capture 0 | prof-comm --table ranks | columns 1-3,9 >rows
    assert_equal "$(xargs <rows)" '1,1,6.000,4 0,0,0.000,6'
}

# Four ranks in group 1. Group 2 has ranks 3 and 1, in that order. HCCS links have 10, 20, 30 and 50 GB/s, the
# last from (60000 + 40000) B in (1 + 1) us over both groups; so their median is 25.
four_ranks() {
    printf '%s\n' 'group 1 4 0' 'op a' '0 0 1 copy 10000 HCCS 1' '0 1 1 copy 9 ON_CHIP 0' | capture 0 >rank0
    printf '%s\n' 'group 1 4 1' 'op a' '0 0 1 copy 60000 HCCS 3' 'group 2 2 1' 'op b' '0 5 1 copy 40000 HCCS 0' |
        capture 1 >rank1
    printf '%s\n' 'group 1 4 2' 'op a' '0 0 1 copy 20000 HCCS 0' '0 1 1 copy 2000 PCIE 3' | capture 2 >rank2
    printf '%s\n' 'group 1 4 3' 'op a' '0 0 1 wait' 'group 2 2 0' 'op b' '0 5 1 copy 30000 HCCS 1' | capture 3 >rank3
}

test_links_are_ranked_against_the_median_of_their_transport() {
    four_ranks
    run 0 prof-comm --table links rank0 rank1 rank2 rank3
    assert_empty stderr
    assert_file stdout <<EOF
src_rank,dst_rank,transport,size(B),transit(us),bandwidth(GB/s),median(GB/s),of_median,packets,host,device,dst_group,dst_group_rank
0,1,HCCS,10000,1.000,10.0000,25.0000,0.4000,1,host,0,N/A,N/A
2,0,HCCS,20000,1.000,20.0000,25.0000,0.8000,1,host,0,N/A,N/A
2,3,PCIE,2000,1.000,2.0000,2.0000,1.0000,1,host,0,N/A,N/A
3,1,HCCS,30000,1.000,30.0000,25.0000,1.2000,1,host,0,N/A,N/A
1,3,HCCS,100000,2.000,50.0000,25.0000,2.0000,2,host,0,N/A,N/A
EOF
}

test_a_link_of_small_packets_is_not_judged() {
    printf '%s\n' 'group 1 4 0' 'op a' '0 0 1 copy 96 HCCS 1' '0 1 2 copy 4000 HCCS 2' '0 5 100 copy 2000000 HCCS 3' |
        capture 0 | prof-comm --table links | columns 2,4,7,8 >rows
    assert_equal "$(xargs <rows)" '3,2000000,20.0000,1.0000 1,96,N/A,N/A 2,4000,N/A,N/A'
}

test_only_the_group_of_all_ranks_names_a_peer_without_a_capture() {
    four_ranks
    prof-comm --table links rank0 rank1 rank2 | grep '^1,' | cut -d , -f 1,2,6,12,13 >rows
    assert_equal "$(xargs <rows)" '1,N/A,40.0000,2,0 1,3,60.0000,N/A,N/A'
}

test_a_terminal_gets_a_heat_map() {
    four_ranks
    cat >expected <<'EOF'
Bandwidth (GB/s) between the job's ranks, against the median of each transport
src\dst 0       1       2       3
      0 ··      ██ 10.0 ··      ··
      1 ··      ··      ··      ░░ 50.0
      2 ▒▒ 20.0 ··      ··      ░░ 2.0
      3 ··      ░░ 30.0 ··      ··
██ under 50%  ▓▓ under 75%  ▒▒ under 90%  ░░ the rest  ·· no traffic
EOF
    for table in links 'matrix --ranks'; do
        script -qec "prof-comm --table $table rank0 rank1 rank2 rank3" /dev/null | tr -d '\r' | tail -n 7 >drawn
        assert_same expected drawn
    done
}

test_markdown_is_a_table_and_nothing_else() {
    four_ranks
    run 0 prof-comm --table links --format markdown rank0 rank1 rank2 rank3
    assert_equal "$(grep -c '^|' stdout) $(wc -l <stdout)" '7 7'
    assert_contains stdout '9.77 KiB'
}

test_a_cell_of_a_large_heat_map_shows_its_slowest_link() {
    # 64 ranks make cells of two by two. Ranks 4 and 5 share one.
    awk 'BEGIN { print "group 1 64 0"; print "op a"
        for (i = 1; i < 64; i++) print 0, i, 1, "copy", i == 5 ? 600 : 1000, "HCCS", i }' | capture 0 >stream
    run 0 prof-comm --table links --format table stream
    assert_contains stdout 'slowest link among 2 by 2 ranks'
    assert_contains stdout '      0 ░░░░▓▓░░░░'
}

run_cases "$@"
