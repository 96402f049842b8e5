# shellcheck shell=sh
# What each mode does with the directory in `capture`: MODE_make leaves the results in `staging`, and
# MODE_publish puts them in place. The parts of export and analyze can also share one decode; see msprof-cluster.

use_default_settings() {
    type=text format=csv reports='' only='' rule='' clear=off strict='' model='' iteration='' iteration_count=1
}

export_make() {
    export_prepare || return
    [ "$type" = text ] || $with_database || return 0
    open_staging && open_pipes 3 && export_start_writers && feed_writers
}

export_prepare() {
    exported=$capture/mindstudio_profiler_output
    # The database of a selection would pass for that of the whole run, and keep it from being written.
    with_database=false
    [ -n "$model$only" ] || keeps_database || with_database=true
    [ "$type" = db ] || check_destination "$exported"
}

# Starts up to three.
export_start_writers() {
    if $with_database; then
        start_writer prof-db "$staging/msprof_$stamp.db"
    fi
    [ "$type" = text ] || return 0
    [ "$only" = summary ] || start_writer prof-timeline ${reports:+--reports "$reports"} -o "$staging" --stamp "$stamp"
    [ "$only" = timeline ] || start_writer prof-summary --format "$format" -o "$staging" --stamp "$stamp"
    any_exists "$exported/README.txt" || cat -- "$msprof_root/share/msprof/output-README.txt" >"$staging/README.txt"
}

keeps_database() {
    for database in "$capture"/msprof_*.db; do
        if [ -f "$database" ] && [ -s "$database" ]; then
            say "$database: exists and is kept; remove it to get a new one"
            return 0
        fi
    done
    return 1
}

# The CSV files go last, because torch_npu takes the first of them to mean that everything else is there.
export_publish() {
    if $with_database; then
        # Another export may have been quicker.
        { flock 8 2>/dev/null; keeps_database || publish "$capture/." "$staging"/*.db; } 8<"$capture" || return
    fi
    [ "$type" = db ] || publish "$exported" "$staging"/*.json "$staging"/*.txt "$staging"/*.csv && return
    rm -f -- "$capture/msprof_$stamp.db" "$exported"/*_"$stamp".*
    return 1
}

# wait_for_torch_npu PID: that is the process that started msprof.
# torch_npu looks for the results ten times a second, in a thread that it abandons, with all its views, once its
# other work is done. So an export that it started must not end before it has looked once more.
wait_for_torch_npu() {
    views=$capture/../ASCEND_PROFILER_OUTPUT
    if any_exists "$capture"/../logs/profiler_*_"$1"_CANNExportParser.log ||
        { [ -d "$views" ] && [ ! -e "$views/analyse.done" ]; }; then
        sleep 0.3
    fi
}

parse_make() {
    for part in "$capture"/host "$capture"/device_*; do
        [ ! -d "$part" ] || check_destination "$part" "$part/sqlite" || return
    done
    open_staging && open_pipes 2 || return
    start_writer prof-db --parts "$staging"
    start_writer prof-summary query >"$staging/query" || return
    feed_writers
}

parse_publish() {
    for database in "$staging"/*.db; do
        part=${database##*/}
        part=$capture/${part%.db}
        [ -d "$part" ] || continue
        # SQLite would play a journal that a crash has left into the new file.
        replaced=$part/sqlite/${database##*/}
        rm -f -- "$replaced-journal" "$replaced-wal" "$replaced-shm" && publish "$part/sqlite" "$database" || return
    done
    # The parse has succeeded even if its reader, such as head, closes the pipe early.
    cat -- "$staging/query" || [ $? -eq 141 ]
}

query_make() {
    open_pipes 1 || return
    start_writer prof-summary query
    feed_writers
}

query_publish() {
    return 0
}

analyze_make() {
    analyze_prepare && open_staging && open_pipes 1 && analyze_start_writer && feed_writers
}

analyze_prepare() {
    check_destination "$capture/analyze"
}

analyze_start_writer() {
    start_writer prof-comm -o "$staging/analyze" --type "$type" ${rule:+--rule "$rule"}
}

analyze_publish() {
    publish "$capture/analyze" "$staging"/analyze/* || return
    for part in "$staging"/analyze/*/; do
        part=${part%/}
        [ -d "$part" ] || continue
        check_destination "$capture/analyze" && publish "$capture/analyze/${part##*/}" "$part"/* || return
    done
}

clear_if_asked() {
    [ "$clear" = on ] || return 0
    for part in "$capture/." "$capture"/host "$capture"/device_*; do
        any_exists "$part/sqlite" || continue
        if [ -L "$part" ] || [ -L "$part/sqlite" ]; then
            say "$part/sqlite: is reached through a symbolic link, and is not cleared"
        else
            rm -rf -- "$part/sqlite" || return
        fi
    done
}
