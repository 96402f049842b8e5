#!/bin/sh
# msprof's command line: wrong usage, abbreviations, idle options and completion.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

set_up() {
    prof-generate sample
}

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
--parse=on --output=. --rule=communication|--rule does not go with --parse
--export=on --output=. --model=1|--model is the beginning of several options
--export=on --output=. --jobs=0|--jobs is a number from 1
--export=on --output=. --only=timeline,or|--only is timeline, summary or db, not 'or'
--export=on --output=. -x|-x is not an option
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

test_an_option_that_does_not_apply_draws_a_warning_and_changes_nothing() {
    own_capture
    mv capture original
    while read -r mode option value more; do
        rm -rf capture direct
        cp -R original capture
        cp -R original direct
        # shellcheck disable=SC2086 # a list of words
        run 0 msprof "--$mode=on" "$option" "$value" $more --output=capture
        assert_contains stderr "$option does not apply to --$mode"
        msprof "--$mode=on" --output=direct | cut -f 2- >expected
        cut -f 2- stdout | assert_file expected
        assert_equal "$(results capture | grep -v '\.db$')" "$(results direct | grep -v '\.db$')"
    done <<'END'
parse --type db
parse --model-id 1
query --iteration-id 2 --model-id=1
query --reports missing.json
analyze --model-id 1 --iteration-id=2
analyze --summary-format json
export --task-time l1
export --dynamic off --host-sys-pid=1
END
}

test_options_may_be_abbreviated() {
    own_capture
    # --iter is the vendor's --iteration-id, although --iteration-count begins so too.
    run 0 msprof --exp on --out=capture --model-i=1 --iter 2 --iteration-c=2 --on=summary --su=csv --str --j=1
    assert_empty stderr
    assert_equal "$(cut -d , -f 2 "$exported"/step_trace_*.csv | paste -sd , -)" 'Iteration ID,2,3'
    run 0 msprof --he
    assert_contains stdout 'usage: msprof'
}

test_two_dashes_may_end_the_options() {
    prof-generate --ranks 2 job
    run 0 msprof --export=on --type=db --output=job --
    assert_equal "$(find job -name 'msprof_*.db' | wc -l)" 2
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
    assert_equal "$(completions prof-summary --format mark)" markdown
    assert_equal "$(completions prof-summary --format csv overv)" overview
    assert_equal "$(completions prof-summary top --by k)" kernel
    assert_equal "$(completions prof-comm --table r)" ranks
    assert_equal "$(completions msprof-torch --type d) $(completions prof-grep --wh)" 'db --where'
    # Neither a number nor a stream is a report.
    assert_equal "$(completions prof-summary -n '')$(completions prof-summary top to)" ''
}

test_completion_covers_every_program_and_report() {
    # shellcheck disable=SC2016 # for bash
    bash -c '. "$0"; complete -p' "$BUILD/share/bash-completion/completions/msprof" | sed 's/.* //' >covered
    for program in "$BUILD"/bin/*prof*; do
        case $program in *.elf) continue ;; esac
        assert grep -qx "${program##*/}" covered
    done
    assert_equal "$(completions prof-summary '')" "$(prof-summary --list | sed '1d; s/ .*//' | paste -sd ' ' -)"
}

run_cases "$@"
