#!/bin/sh
# Loads pages of prof-report in Chromium, from local files, at a phone's width and printed on A4.
. "$(dirname "$0")/../lib/harness.sh"

browse() {
    timeout 120 python3 "$ROOT/tests/browser/chromium.py" "$@"
}

# Between them the pages have every section, the widest tables, doubts, and names without a place to break.
set_up() {
    prof-generate --ranks 4 job
    prof-generate --scenario torch torch
    prof-decode torch | prof-dump |
        jq -c 'def long: . + "_" + "VeryLongName" * 12;
            if .type == "task" and .op_type then .name |= long | .op_type |= long
            elif .type == "api" then .name |= long else . end' | prof-pack >names
    for input in job torch names; do
        prof-report -o "$input.html" "$input"
        { cat "$input.html" && echo '<style>' && cat "$ROOT/tests/browser/marks.css" && echo '</style>'; } >marked.html
        browse print marked.html >"$input.pdf"
        # A line for each mark: its page, its kind, its name, and its box in points.
        pdftotext -bbox "$input.pdf" - | awk -F '["<>]' '
            /<page / { page++ }
            /<word / && sub(/^@/, "", $11) && sub(/-/, " ", $11) { print page, $11, $3, $5, $7, $9 }' >"$input.marks"
    done
}

# count PATTERN FILE
count() {
    grep -Eo "$1" "$2" | wc -l
}

test_on_a_phone_the_first_column_stays_in_view() {
    for input in job torch names; do
        browse phone "$SHARED/$input.html" "$ROOT/tests/browser/phone.js" >measured
        echo '390 px, some tables scroll' | assert_file measured
    done
}

test_on_paper_no_table_loses_a_column() {
    for input in job torch names; do
        # The margin is at 562 points. A browser also makes room by shrinking all, and then a mark is less than 3.3 high.
        awk '$2 == "edge" && $6 < 563 && $7 - $5 >= 3.3 { print $3 }' "$SHARED/$input.marks" | sort -nu >whole
        assert test "$(wc -l <whole)" -ge 10
        seq "$(count '<table' "$SHARED/$input.html")" | assert_file whole
    done
}

test_on_paper_no_chart_is_split_or_parted_from_its_legend() {
    for input in job torch names; do
        awk '$2 == "top" { print $3, $1 }' "$SHARED/$input.marks" | sort -n >tops
        awk '$2 == "bottom" { print $3, $1 }' "$SHARED/$input.marks" | sort -n >bottoms
        assert_equal "$(wc -l <tops)" "$(count '<div class="?(bars|plot)' "$SHARED/$input.html")"
        assert_same tops bottoms
        awk '$2 == "legend" { print $3 + 1, $1 }' "$SHARED/$input.marks" | sort -u >legends
        assert_equal "$(wc -l <legends)" "$(count 'class=legend' "$SHARED/$input.html")"
        refute grep -vxFf tops legends
    done
}

test_on_paper_legends_keep_their_colours() {
    awk '$2 == "key" && $3 != "none" { printf "%d %s %d %d\n", $1, $3, $4 + 4, $5 - 4 }' "$SHARED/job.marks" >keys
    assert_equal "$(wc -l <keys)" "$(($(count '<li><i class=' "$SHARED/job.html") - 1))"
    sort -u -k 2,2 keys | while read -r page class x y; do
        printed=$(pdftoppm -r 72 -f "$page" -l "$page" -x "$x" -y "$y" -W 1 -H 1 "$SHARED/job.pdf" | tail -c 3 | od -An -tx1)
        assert_equal "--$class:#$(echo "$printed" | tr -d ' ')" "$(grep -o -e "--$class:#[0-9a-f]*" "$SHARED/job.html" | head -n 1)"
    done
}

run_cases "$@"
