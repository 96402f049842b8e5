#!/bin/sh
# msprof's command line: wrong usage, the hand-over to the collector, and completion.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

test_help_has_the_words_that_torch_npu_looks_for() {
    own_msprof
    run 0 msprof --help
    assert_contains stdout '--type'
    assert_contains stdout 'text(which will also export the database)'
    assert_empty stderr
}

test_version_is_that_of_the_makefile() {
    own_msprof
    assert_equal "$(msprof --version)" "msprof $(sed -n 's/^VERSION = //p' "$ROOT/Makefile")"
}

test_wrong_usage_exits_255_with_the_reason() {
    own_msprof
    while IFS='|' read -r arguments reason; do
        # shellcheck disable=SC2086 # a list of words
        run 255 msprof $arguments </dev/null
        assert_contains stderr "$reason"
        assert_empty stdout
    done <<'END'
|give one of --export=on
--export=off --output=.|give one of --export=on
--export=on|--export needs --output
--export=on --output|--output needs a value
--export=on --output=|--output needs a value
--export=on --output=nowhere|nowhere: no such directory
--export=on .|'.' is not an option
--export=yes --output=.|--export is on or off, not 'yes'
--export=on --query=on --output=.|--export and --query cannot both be on
--parse on --analyze on --output .|--parse and --analyze cannot both be on
--export=on --output=. --colour=on|--colour is not an option
--export=on --output=. --type=xml|--type is text or db
--export=on --output=. --summary-format=xml|--summary-format is csv or json
--export=on --output=. --clear=1|--clear is on or off
--export=on --output=. --rule=communication|--rule does not go with --export
--query=on --output=. --clear=on|--clear does not go with --query
--parse=on --output=. --type=db|--type does not go with --parse
--analyze=on --output=. --summary-format=csv|--summary-format does not go with --analyze
--analyze=on --output=. --rule=communication,speed|not 'speed'
--analyze=on --output=. --rule=communication,|not ''
--export=on --output=. --type=db --clear=on|--clear does not go with --type=db
--export=on --output=. --summary-format=json --type=db|--summary-format does not go with --type=db
--export=on --output=. --type=db --model-id=1 --iteration-id=1|--model-id does not go with --type=db
--export=on --output=. --model-id=1|give both --model-id and --iteration-id
--export=on --output=. --iteration-id=1|give both --model-id and --iteration-id
--export=on --output=. --iteration-count=2|give both --model-id and --iteration-id
--export=on --output=. --model-id=-1 --iteration-id=1|--model-id is a number
--export=on --output=. --model-id=4294967296 --iteration-id=1|--model-id is a number
--export=on --output=. --model-id=1 --iteration-id=99999999999999999999|--iteration-id is a number
--export=on --output=. --model-id=1 --iteration-id=1 --iteration-count=0|--iteration-count is a number from 1
--export=on --output=. --reports=missing.json|missing.json: --reports needs a file
--export=on --output=. --reports=.|--reports needs a file
END
}

test_a_message_passes_no_escape_sequence() {
    own_msprof
    run 255 msprof --query=on --output="$(printf 'a\033[2Jb')"
    assert_contains stderr 'a?[2Jb: no such directory'
}

# Makes vendor/msprof, which prints its arguments and exits 42, and a PATH without any msprof.
make_vendor() {
    own_msprof
    mkdir vendor plain
    ln -s "$(command -v readlink)" "$(command -v tr)" plain
    cat >vendor/msprof <<'END'
#!/bin/sh
printf '[%s]' "$@"
echo " ${mode:-} ${bin:-} $(umask) $LC_ALL"
exit 42
END
    chmod +x vendor/msprof
}

# on_path PATH STATUS ARGUMENT...
on_path() {
    search=$1 wanted=$2
    shift 2
    run "$wanted" env PATH="$search:$PWD/plain" "$tree/bin/msprof" "$@"
}

test_collection_goes_to_the_next_msprof_on_path() {
    make_vendor
    on_path "$tree/bin:$PWD/vendor" 42 --output=. --application='./train --fast'
    assert_contains stdout '[--output=.][--application=./train --fast]'
    on_path "$tree/bin:$PWD/vendor" 42 --type=db --sys-devices 0 --sys-period=5
    assert_contains stdout '[--type=db][--sys-devices][0][--sys-period=5]'
    on_path "$tree/bin:$PWD/vendor" 42 --output out python3 train.py --export=on --help ''
    assert_contains stdout '[--output][out][python3][train.py][--export=on][--help][]'
}

test_the_profiled_program_keeps_its_environment() {
    make_vendor
    umask 002
    export mode=train bin=7 LC_ALL=POSIX
    on_path "$PWD/vendor" 42 ./train
    assert_equal "$(cat stdout)" '[./train] train 7 0002 POSIX'
}

test_collection_never_loops_between_copies() {
    make_vendor
    cp -R tree second
    mkdir shim
    printf '#!/bin/sh\n"%s" "$@"\n' "$tree/bin/msprof" >shim/msprof
    chmod +x shim/msprof
    copies=$tree/bin:$PWD/second/bin:$PWD/shim:$tree/bin
    on_path "$copies:$PWD/vendor" 42 ./train
    on_path "$copies" 255 ./train
    assert_contains stderr "the vendor's msprof is needed"
}

test_msprof_collector_comes_before_path() {
    make_vendor
    export MSPROF_COLLECTOR="$PWD/vendor/msprof"
    on_path "$tree/bin" 42 ./train
    for MSPROF_COLLECTOR in "$tree/bin/msprof" "$PWD/missing"; do
        on_path "$PWD/vendor" 255 ./train
        assert_contains stderr "$MSPROF_COLLECTOR is not the vendor's msprof"
    done
}

# completions WORD...
completions() {
    # shellcheck disable=SC2016 # for bash
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _msprof "$1"; echo "${COMPREPLY[*]}"' \
        "$BUILD/share/bash-completion/completions/msprof" "$@"
}

test_completion_offers_options_and_their_values() {
    assert_equal "$(completions msprof --it)" '--iteration-count= --iteration-id='
    assert_equal "$(completions msprof --export =)" 'on off'
    assert_equal "$(completions msprof --export = on --type = d)" db
    assert_equal "$(completions msprof --summary-format j)" json
    assert_equal "$(completions prof-timeline --rel)" --relative
    assert_equal "$(completions prof-summary op_su)" op_summary
    assert_equal "$(completions prof-generate --slow)" --slow-rank
    assert_equal "$(completions prof-generate --scenario all-r)" all-reduce
}

run_cases "$@"
