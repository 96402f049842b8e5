#!/bin/sh
# The scripts on machines with limits, without locks, or with busybox.
# shellcheck disable=SC2016 # scripts for other shells
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

set_up() {
    generate_captures
}

# run_everything DIR SHELL...: on a new copy of the job.
run_everything() {
    parent=$1
    shift
    cp -R job "$parent"
    for mode in export parse analyze query export; do "$@" "$tree/bin/msprof" --$mode=on --output="$parent"; done
    "$@" "$BUILD/bin/msprof-cluster" --output="$parent"
    "$@" "$BUILD/bin/msprof-cluster" --output="$parent"
    # The logs name the stamps.
    rm "$parent"/cluster/captures/*/log
}

# assert_same_as_usual SHELL...
assert_same_as_usual() {
    run_everything odd "$@" >odd.out 2>odd.err
    run_everything usual env >usual.out 2>usual.err
    for stream in out err; do
        for parent in odd usual; do sed -E "s/[0-9]{14}\././; s/$parent//" $parent.$stream | sort >$parent.lines; done
        assert_same odd.lines usual.lines
    done
    results usual >expected
    results odd | assert_file expected
}

test_busybox_can_be_the_shell_and_every_utility() {
    command -v busybox >/dev/null || skip 'needs busybox'
    [ "$(head -c 2 "$BUILD/bin/prof-decode")" != '#!' ] || skip 'the emulator is not on that PATH'
    own_job
    mkdir small
    busybox --install -s small
    sed -i "1s|.*|#!$PWD/small/sh|" "$tree/tools/profiler/bin/msprof"
    assert_same_as_usual env PATH="$PWD/small" sh
    run 255 env PATH="$PWD/small" "$tree/bin/msprof" --query=on --output="$(printf 'a\033\002\177b')"
    assert_contains stderr 'a???b: no such directory'
}

test_a_file_system_without_locks_will_do() {
    own_job
    mkdir refusing
    printf '#!/bin/sh\necho "flock: No locks available" >&2\nexit 1\n' >refusing/flock
    chmod +x refusing/flock
    assert_same_as_usual env PATH="$PWD/refusing:$PATH"
}

test_a_path_of_thousands_of_bytes_will_do() {
    own_job
    far=$(printf '%0250d/' 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
    mkdir -p "$far"
    run_everything "${far}job" env >/dev/null
    run_everything near env >/dev/null
    results near >expected
    results "${far}job" | assert_file expected
}

# as_stranger LIMIT COMMAND...: as a user who has no other process, and may have that many.
as_stranger() {
    limit=$1
    shift
    setpriv --reuid="$stranger" --regid="$stranger" --clear-groups prlimit --nproc="$limit" "$@"
}

need_stranger() {
    stranger=$((3000000 + $$ % 1000000))
    # The directories above are closed to the stranger.
    export TMPDIR=.
    chmod go+x .. .
    chown -hR $stranger . 2>/dev/null || skip 'needs root'
    as_stranger 100 msprof --version >/dev/null 2>&1 || skip 'another user cannot run the programs'
}

test_a_limit_on_processes_gives_an_export_or_a_clean_failure() {
    case ${TEST_SHELL:-$(readlink -f /bin/sh)} in *bash*) skip 'bash would take minutes over it' ;; esac
    own_capture
    need_stranger
    snapshot capture >before
    limit=1
    until as_stranger $limit msprof --export=on --output=capture 2>stderr; do
        assert_equal $? 1
        assert test -s stderr
        snapshot capture | assert_file before
        refute grep -qs "^Uid:.$stranger" /proc/[0-9]*/status
        assert test $((limit += 1)) -le 32
    done
    assert test "$limit" -gt 3
    assert test -s "$exported"/op_summary_*.csv
}

# Bash tries to fork for a quarter of a minute, so it gets one limit, which it meets among the writers.
test_bash_gives_up_cleanly_too() {
    [ -n "${TEST_SHELL:-}" ] || skip 'is for make check-bash'
    own_capture
    need_stranger
    snapshot capture >before
    run 1 as_stranger 3 bash --posix "$BUILD/bin/msprof" --export=on --output=capture
    assert_contains stderr 'raise the limit on processes'
    snapshot capture | assert_file before
}

test_an_unreadable_rank_is_named_and_the_others_are_done() {
    own_job
    for rank in 0 1 2 3; do
        mkdir job/${rank}_ascend_pt
        mv job/rank$rank job/${rank}_ascend_pt
    done
    need_stranger
    chmod 0 job/2_ascend_pt
    for command in 'msprof --export=on' 'msprof --query=on' msprof-cluster; do
        # shellcheck disable=SC2086 # a list of words
        run 3 as_stranger 500 $command --output=job
        assert_contains stderr 2_ascend_pt
    done
    assert_equal "$(count job/*/*/msprof_*.db) $(grep -c '^[013],' job/cluster/ranks.csv)" '3 3'
}

test_jobs_bounds_the_captures_at_work() {
    own_job
    echo 'echo 4' | replace_program nproc
    replace_program prof-db <<'END'
mkdir busy && "$real" "$@" && sleep 0.1 && rmdir busy
END
    run 0 msprof --export=on --type=db --jobs=1 --output=job
    assert_equal "$(count job/*/msprof_*.db)" 4
}

test_the_default_for_jobs_obeys_quotas_and_limits() {
    own_msprof
    echo 'echo 64' | replace_program nproc
    while IFS='|' read -r expected group file content; do
        rm -rf root
        mkdir -p root/proc/self root/sys/fs/cgroup/cpu "root/$(dirname "$file")"
        echo 100000 >root/sys/fs/cgroup/cpu/cpu.cfs_period_us
        echo "$group" >root/proc/self/cgroup
        echo "$content" >"root/$file"
        run 0 sh -uc '. "$0" && count_cores_under root' "$BUILD/share/msprof/common.sh"
        assert_equal "$(cat stdout stderr)" "$expected"
    done <<'END'
64|0::/|sys/fs/cgroup/cpu.max|max 100000
3|0::/|sys/fs/cgroup/cpu.max|250000 100000
1|0::/pod/box|sys/fs/cgroup/pod/cpu.max|10000 100000
64|0::/pod/box|sys/fs/cgroup/pod/box/cpu.max|9900000 100000
64|0::/pod/box|sys/fs/cgroup/other/cpu.max|100000 100000
2|3:cpu,cpuacct:/docker/1|sys/fs/cgroup/cpu/cpu.cfs_quota_us|200000
64|3:cpu,cpuacct:/|sys/fs/cgroup/cpu/cpu.cfs_quota_us|-1
4|0::/box|sys/fs/cgroup/box/pids.max|128
8|0::/|proc/self/limits|Max processes 256 4096 processes
64|0::/|proc/self/limits|Max processes unlimited unlimited processes
END
}

run_cases "$@"
