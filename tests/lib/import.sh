# shellcheck shell=sh
# Results without their raw data, for the tests of prof-import. Source it after harness.sh.

# exported NAME [OPTION]...: a generated capture as NAME.prof, and its database as NAME.db.
exported() {
    exported_name=$1
    shift
    prof-generate "$@" "$exported_name.raw"
    prof-decode "$exported_name.raw" >"$exported_name.prof" 2>"$exported_name.warnings"
    prof-db "$exported_name.db" "$exported_name.prof"
}

# same_report OLD NEW COLUMNS COMMAND...: the command prints the same for both, in those columns as cut -f takes them.
same_report() {
    report_old=$1 report_new=$2 report_columns=$3
    shift 3
    "$@" "$report_old" >report 2>/dev/null || fail "failed: $* $report_old"
    cut -d , -f "$report_columns" report >report.old
    run 0 "$@" "$report_new"
    cut -d , -f "$report_columns" stdout >report.new
    assert_same report.new report.old
}

# refused FILE TEXT: prof-import fails with one line, which names the file and has the text.
refused() {
    run 1 prof-import "$1"
    assert_contains stderr "$1: "
    assert_contains stderr "$2"
    assert_equal "$(wc -l <stderr)" 1
}
