# shellcheck shell=sh
# What the tests in tests/packages share. Source it after harness.sh.
. "$ROOT/tests/lib/msprof.sh"

# No command of the usual build may stand in for one that a package lacks.
PATH=${PATH#"$BUILD/bin:"}
# shellcheck disable=SC2034 # for the tests
version=$("$BUILD/bin/prof-decode" --version | cut -d ' ' -f 2)

# For set_up.
run_usual_workload() {
    mkdir usual
    (cd usual && PATH=$BUILD/bin:$PATH "$ROOT/tests/packages/workload" >output 2>&1) || fail "$(cat usual/output)"
    assert_contains usual/output 'Größe算'
    assert test -s usual/sample/*/mindstudio_profiler_output/op_summary_*.csv
    assert test -s usual/result/rank0_*/ASCEND_PROFILER_OUTPUT/kernel_details.csv
    results usual >usual.results
}

# assert_usual_results DIR COMMAND...: the command runs the workload in DIR, which it finds empty.
assert_usual_results() {
    directory=$1
    shift
    mkdir -m 777 "$directory"
    (cd "$directory" && "$@" >output 2>&1) || fail "$(cat "$directory/output")"
    assert_same "$SHARED/usual/output" "$directory/output"
    results "$directory" | assert_file "$SHARED/usual.results"
}

# assert_works PREFIX
assert_works() {
    assert_usual_results work env PATH="$1/bin:$PATH" "$ROOT/tests/packages/workload"
}

# emulate PREFIX: puts a script that starts qemu in the place of each program there.
emulate() {
    for program in "$1"/bin/prof-*; do
        mv "$program" "$program.elf"
        # shellcheck disable=SC2016 # for the script
        printf '#!/bin/sh\nexec qemu-aarch64 "$0.elf" "$@"\n' >"$program"
        chmod 755 "$program"
    done
}

# assert_complete PREFIX: it has every file that make install gives it.
assert_complete() {
    MAKEFLAGS='' make -s -C "$ROOT" -o all BUILD="$BUILD" install PREFIX="$PWD/installed" >/dev/null
    (cd installed && find . ! -type d) | while IFS= read -r file; do
        assert test -s "$1/$file"
        [ ! -x "installed/$file" ] || assert test -x "$1/$file"
    done
}
