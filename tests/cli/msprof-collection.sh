#!/bin/sh
# The hand-over of a collection, and the export that follows it. The collector is a mock.
# shellcheck disable=SC2016 # scripts for replace_program
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

set_up() {
    prof-generate sample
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
    export mode=train bin=7 LC_ALL=POSIX MSPROF_VENDOR_EXPORT=1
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

test_what_starts_a_collection_outweighs_a_mode() {
    make_vendor
    export MSPROF_VENDOR_EXPORT=1
    while read -r arguments; do
        # shellcheck disable=SC2086 # a list of words
        set -- $arguments
        on_path "$PWD/vendor" 42 "$@"
        assert_equal "$(cut -d ' ' -f 1 stdout)" "$(printf '[%s]' "$@")"
    done <<'END'
--export=on --output=. ./train --epochs 1
--export on --task-time l1 --new-option 1 python3 train.py
--parse=on --app=./train
--export=on --output=. --sys-devices=0
--export=on --output=. --host-sys cpu
--query=on --host-sys-usage=mem
--analyze=on --dyn=on --pid=1
END
}

test_the_collector_gets_our_python_unless_the_user_says_otherwise() {
    make_vendor
    ours="[--python-path=$tree/tools/profiler/bin/msprof-python]"
    on_path "$PWD/vendor" 42 ./train --python-path=its-own
    assert_contains stdout "${ours}[./train][--python-path=its-own] "
    for option in --python-path=/opt/python '--python-path /opt/python' --py=/opt/python; do
        # shellcheck disable=SC2086 # one or two words
        on_path "$PWD/vendor" 42 --application=./train $option
        assert_lacks stdout msprof-python
    done
    cp -R tree second
    on_path "$PWD/second/bin:$PWD/vendor" 42 ./train
    assert_contains stdout "${ours}[./train] "
}

test_the_profiler_of_single_operators_gets_the_arguments_unchanged() {
    make_vendor
    for arguments in 'op --application=./add --output=out' 'op simulator ./add' 'op --help' 'op --export=on' op; do
        # shellcheck disable=SC2086 # a list of words
        set -- $arguments
        on_path "$PWD/vendor" 42 "$@"
        assert_equal "$(cut -d ' ' -f 1 stdout)" "$(printf '[%s]' "$@")"
    done
}

test_a_collector_that_refuses_our_python_does_not_get_it() {
    make_vendor
    cp -R tree second
    # The help of a board lacks the option, and that of an automotive chip has it.
    for help in --output --python-path; do
        cat >vendor/msprof <<END
#!/bin/sh
case \$1 in
--python-path*) echo "\$0: unrecognized option '\$1'" ;;
--help) ;;
*) read -r line && echo "\$* \$line" && exit 42 ;;
esac
echo "Usage: $help"
exit 255
END
        for search in "$PWD/vendor" "$PWD/second/bin:$PWD/vendor"; do
            echo input | on_path "$search" 42 --output=out ./infer
            echo '--output=out ./infer input' | assert_file stdout
            assert_empty stderr
        done
    done
}

# collect STEP...: the mock collector runs each step as the vendor's msprof does after a collection, until one fails.
collect() {
    printf '%s\n' "$@" >steps
    cat >collector <<'END'
#!/bin/sh
[ "$1" != --python-path ] || exit 255
while read -r step; do "${1#--python-path=}" /cann/msprof.py $step -dir="$PWD/capture" </dev/null || exit; done <steps
END
    chmod +x collector
    replace_program prof-decode <<END
[ "\$1" = --list ] || echo >>decodes
exec "$BUILD/bin/prof-decode" "\$@"
END
    MSPROF_COLLECTOR=$PWD/collector msprof ./train
}

test_the_steps_after_a_collection_give_one_export_for_one_decode() {
    own_capture
    mv capture original
    while IFS='|' read -r options first second; do
        rm -rf capture direct decodes
        cp -R original capture
        cp -R original direct
        run 0 collect "$first" ${second:+"$second"} query
        assert_empty stderr
        assert_equal "$(wc -l <decodes)" 1
        msprof --query=on --output=direct | assert_file stdout
        msprof --export=on --output=direct "$options"
        results direct >expected
        results capture | assert_file expected
    done <<'END'
--type=text|export timeline|export summary --format=csv
--summary-format=json|export timeline|export summary --format=json
--clear=on|export timeline|export summary --format=csv --clear
--type=db|export db|
END
}

test_a_kept_stream_does_not_outlive_its_steps() {
    own_capture
    collect 'export timeline'
    assert test -s capture/.stream
    msprof --export=on --output=capture
    refute test -e capture/.stream
    echo 'exit 1' | replace_program prof-summary
    run 1 collect 'export timeline' 'export summary' query
    refute test -e capture/.stream
}

test_ctrl_c_after_a_collection_prints_no_traceback() {
    own_capture
    python=$tree/tools/profiler/bin/msprof-python
    # The signal comes while the script imports a module, and then before Python has started.
    mkdir modules
    echo 'import os; os.kill(os.getpid(), 2); raise SystemExit(7)' >modules/argparse.py
    run 130 env PYTHONPATH=modules PYTHONDONTWRITEBYTECODE=1 "$python" /cann/msprof.py query -dir=capture
    assert_empty stderr
    echo 'kill -s INT $$; exec "$real" "$@"' | replace_program python3
    run 0 "$python" /cann/msprof.py query -dir=capture
    assert_empty stderr
}

test_our_python_runs_any_other_script_as_python_does() {
    run 7 "$BUILD/tools/profiler/bin/msprof-python" -c 'raise SystemExit(7)'
}

run_cases "$@"
