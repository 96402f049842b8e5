# shellcheck shell=sh
# The Slurm engine of msprof-cluster. It runs in PARENT.
# shellcheck disable=SC2154 # msprof-cluster sets self, pending, jobs and array_tasks

# submit SBATCH_OPTION... /dev/stdin COMMAND...: prints the job's id. Slurm runs a copy of the script that it
# is given, and a copy of this one would not find the programs. So Slurm gets a script that only runs COMMAND.
submit() {
    exec sbatch --parsable --job-name=msprof-cluster "$@" 7>&- <<'END'
#!/bin/sh
exec "$@"
END
}

# A large job has more ranks than an array may have tasks. That limit is 1001, unless the site sets another as
# MaxArraySize or max_array_tasks. It is 0 where arrays are forbidden.
count_array_tasks() {
    scontrol show config 2>/dev/null | awk -v pending="$pending" -v asked="${array_tasks:-$pending}" '
        function least(a, b) { return a + 0 < b + 0 ? a : b }
        BEGIN { size = 1001; tasks = pending }
        $1 == "MaxArraySize" && $3 ~ /^[0-9]+$/ { size = $3 }
        $1 == "SchedulerParameters" && sub(/.*max_array_tasks=/, "") { tasks = $0 + 0 }
        END { print least(least(pending, asked), least(size, tasks)) }'
}

# submit_captures SBATCH_OPTION...: prints the job's id. A single task needs no array.
submit_captures() {
    tasks=$(count_array_tasks) || return
    [ "$tasks" -gt 1 ] || submit "$@" --output="$(slurm_log %j)" /dev/stdin "$self" --step=alone
    submit "$@" --array="0-$((tasks - 1))${jobs:+%$jobs}" --output="$(slurm_log %A_%a)" \
        /dev/stdin "$self" --step=array "$tasks"
}

# slurm_log PATTERN: Slurm reads the whole path as a pattern, in which a backslash cannot be spelled.
slurm_log() {
    case $PWD in
    *\\*) echo /dev/null ;;
    *) printf '%s/cluster/slurm/%s.log\n' "$(pwd | sed 's/%/%%/g')" "$1" ;;
    esac
}

recorded_jobs() {
    [ ! -f cluster/jobs ] || sed -n 's/^\([0-9][0-9]*\).*/\1/p' cluster/jobs
}

cancel_jobs() {
    trap '' HUP INT TERM
    # The reduce goes first, or the end of the array would start it.
    recorded_jobs | sort -rn | xargs -r scancel && rm -f cluster/jobs
    [ -z "${!:-}" ] || kill "$!" 2>/dev/null
    trap - "$1"
    kill -s "$1" $$
}

run_slurm() {
    trap 'cancel_jobs INT' INT
    trap 'cancel_jobs TERM' TERM
    mkdir -p cluster/slurm || exit 1
    set -- "$@" --chdir="$PWD"
    if [ "$pending" -gt 0 ]; then
        (submit_captures "$@") >cluster/jobs
        array=$(recorded_jobs)
        [ -n "$array" ] || die "sbatch did not take the job array; if it has too many tasks, give --array-tasks"
        set -- "$@" --dependency="afterany:$array"
    fi
    # In the background, since a shell runs no trap while it waits for a command in the foreground.
    submit "$@" --wait --output="$(slurm_log %j)" /dev/stdin "$self" --step=reduce >>cluster/jobs &
    wait $!
    trap - INT TERM
    queued=$(queued_jobs)
    [ -z "$queued" ] || die "the reduce did not run, and Slurm still has job $queued; run again when it has ended"
    rm -f cluster/jobs
}

# Jobs outlive a run that was killed or logged out, and hold no lock.
queued_jobs() {
    recorded_jobs | while read -r job; do
        squeue --noheader --jobs="$job" --states=PENDING,RUNNING,SUSPENDED --format=%F 2>/dev/null
    done | sort -u | paste -s -d ' ' -
}
