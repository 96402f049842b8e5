#!/bin/sh
# Every filter takes a capture's directory in place of a stream.
. "$(dirname "$0")/../lib/harness.sh"

filters='prof-dump
prof-grep MatMul
prof-iter --list
prof-range --mark backward
prof-summary --ranks top
prof-timeline
prof-report
prof-path
prof-comm --ranks'

set_up() {
    prof-generate --ranks 2 job
    prof-generate sample
}

# shellcheck disable=SC2016 # the name must reach the decoder as it is
test_a_directory_is_decoded() {
    prof-decode "$SHARED/sample" >in
    cp -R "$SHARED/sample" './-a $(b); c'
    echo "$filters" | while read -r filter; do
        # shellcheck disable=SC2086 # a command and its options
        $filter in >expected 2>/dev/null && run 0 $filter -- '-a $(b); c'
        assert_same stdout expected
    done
    prof-db from-stream.db in
    prof-db from-directory.db "$SHARED/sample"
    assert_same from-directory.db from-stream.db
    prof-diff in in >expected
    prof-diff "$SHARED/sample" "$SHARED/sample" | assert_file expected
}

test_directories_and_streams_mix() {
    prof-decode "$SHARED/job" >job.prof
    prof-decode "$SHARED/sample" "$SHARED/job" "$SHARED/sample" | prof-dump >expected
    prof-dump "$SHARED/sample" job.prof "$SHARED/sample" | assert_file expected
}

test_the_decoder_gives_its_warnings_and_status() {
    cp -R "$SHARED/sample" "$SHARED/job" .
    set -- job/PROF_*
    echo junk >"$1/host/info.json"
    printf '%s\n' "$filters" 'prof-db -o databases' 'prof-diff sample' | while read -r filter; do
        # shellcheck disable=SC2086 # a command and its options
        case $filter in prof-diff*) run 3 $filter job ;; *) run 3 $filter job sample ;; esac
        assert_contains stderr 'prof-decode: '
        assert_contains stderr 'info.json'
    done
}

test_a_directory_without_a_capture_fails_once() {
    mkdir empty
    run 1 prof-summary -o out empty
    assert_equal "$(cut -d : -f 1 stderr)" prof-decode
    refute test -e out
}

test_an_archive_is_to_be_unpacked() {
    tar -cf a.tar -C "$SHARED" sample
    gzip -c a.tar >a.tgz
    zstd -q a.tar
    printf 'PK\003\004 and so on' >a.zip
    for archive in a.tar a.tgz a.tar.zst a.zip; do
        run 1 prof-summary top "$archive"
        assert_contains stderr 'unpack it'
        run 1 prof-decode "$archive"
        assert_contains stderr 'unpack it'
    done
}

test_a_wrong_option_is_named_whatever_precedes_it() {
    run 2 prof-range --list -xz
    assert_contains stderr 'unknown option -x'
    run 2 prof-decode --compress=1
    assert_contains stderr '--compress=1 takes no value'
    run 2 prof-decode -z --nonsense
    assert_contains stderr 'unknown option --nonsense'
}

test_a_closed_pipe_is_quiet() {
    prof-dump "$SHARED/job" 2>stderr | head -n 1 >first
    assert_jq first .type '"capture"'
    assert_empty stderr
}

run_cases "$@"
