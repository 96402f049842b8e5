#!/bin/sh
# make install, uninstall and dist.
. "$(dirname "$0")/../lib/harness.sh"

# What is built stays as it is, whatever flags it was built with.
project_make() {
    MAKEFLAGS='' make -s -C "$ROOT" -o all -o libprofctl BUILD="$BUILD" "$@"
}

test_the_installed_tree_has_the_vendors_layout_and_can_be_moved() {
    project_make install DESTDIR="$PWD/stage" PREFIX=/opt/prof
    mv stage/opt/prof 'moved tree'
    prefix=$(readlink -f 'moved tree')
    assert_equal "$(readlink -f "$prefix/bin/msprof")" "$prefix/tools/profiler/bin/msprof"
    analysis=$prefix/tools/profiler/profiler_tool/analysis
    for file in msprof/msprof.py interface/get_msprof_info.py msconfig/reports_sample_config.json; do
        assert test -f "$analysis/$file"
    done
    for program in "$prefix"/bin/*; do
        assert test -f "$prefix/share/man/man1/${program##*/}.1"
        assert test -f "$prefix/share/bash-completion/completions/${program##*/}"
    done
    assert test -f "$prefix/share/man/man5/prof-stream.5"

    PATH=${PATH#"$BUILD/bin:"}
    "$prefix/bin/prof-generate" sample
    "$prefix/bin/msprof" --export=on --output=sample
    assert test -s sample/*/mindstudio_profiler_output/op_summary_*.csv
    "$prefix/bin/prof-generate" --ranks 2 job
    "$prefix/bin/msprof-cluster" --output=job
    assert test -s job/cluster/ranks.csv
    run 0 python3 "$analysis/msprof/msprof.py" query -dir sample
    assert_contains stdout 'Job Info'
}

test_everyone_can_use_what_is_installed_under_a_strict_umask() {
    umask 077
    project_make install PREFIX="$PWD/prefix"
    assert_equal "$(find prefix ! -type l ! -perm -444)" ''
}

test_uninstall_removes_what_two_installs_made_and_no_more() {
    mkdir -p 'a prefix/bin'
    touch 'a prefix/bin/other'
    project_make install PREFIX="$PWD/a prefix"
    project_make install PREFIX="$PWD/a prefix"
    project_make uninstall PREFIX="$PWD/a prefix"
    assert_equal "$(find 'a prefix' ! -type d)" 'a prefix/bin/other'
    refute test -e 'a prefix/tools'
}

test_the_vendors_files_are_spared() {
    for place in bin/msprof tools/profiler/bin/msprof tools/profiler/profiler_tool/analysis/msprof/msprof.py; do
        rm -rf cann
        mkdir -p "cann/${place%/*}"
        echo vendor >"cann/$place"
        for target in install uninstall; do
            run 2 project_make -k $target PREFIX="$PWD/cann"
            assert_contains stderr "cann/$place is another program"
            assert_equal "$(find cann ! -type d -exec cat {} +)" vendor
        done
    done
}

test_the_archive_has_everything_that_make_needs() {
    project_make dist BUILD="$PWD/out"
    tar -xzf out/msprof-*.tar.gz
    refute test -e msprof-*/build
    goals='-n BUILD=/nowhere deps demo check install lint dist'
    # shellcheck disable=SC2086 # a list of words
    for source in "$ROOT" msprof-*; do
        MAKEFLAGS='' make --no-print-directory -C "$source" $goals >"plan-${source##*/}"
    done
    assert_same plan-*
}

run_cases "$@"
