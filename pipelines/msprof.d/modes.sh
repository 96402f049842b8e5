# shellcheck shell=sh
# What each mode does with the directory in `capture`: MODE_make leaves the results in `staging`, and
# MODE_publish puts them in place. The parts of export and analyze can also share one decode; see msprof-cluster.

# shellcheck source=database.sh
. "$msprof_root/share/msprof/database.sh"
# shellcheck source=output_readme.sh
. "$msprof_root/share/msprof/output_readme.sh"

use_default_settings() {
    type=text format=csv reports='' only='' rule='' clear=off strict='' model='' iteration='' iteration_count=1
}

export_make() {
    export_prepare || return
    exports timeline || exports summary || $with_database || $with_sqlite || return 0
    open_staging && open_pipes 3 && export_start_writers && feed_writers
}

# exports timeline|summary|db: whether --type and --only ask for that part.
exports() {
    [ "$type" = text ] || [ "$1" = db ] || return
    case ,${only:-$1}, in *,"$1",*) ;; *) return 1 ;; esac
}

export_prepare() {
    exported=$capture/mindstudio_profiler_output
    with_database=false with_sqlite=false
    if exports db; then
        # The database of a selection would pass for that of the whole run, and keep it from being written.
        [ -n "$model" ] || keeps_database || with_database=true
        [ "$clear" = on ] || with_sqlite=true
        # msprof.py exports in two calls. The one for the summaries follows one that has written all databases.
        if [ "$only:$model:$with_database" = summary,db::false ] && has_intermediates; then with_sqlite=false; fi
        ! $with_sqlite || may_replace_sqlite export || with_sqlite=false
    fi
    # A new database is recorded as made of the raw files as they are now, so it cannot come from an earlier stream.
    ! $with_database || kept_stream=
    ! { exports timeline || exports summary; } || check_destination "$exported"
}

# Starts up to three writers.
export_start_writers() {
    case $with_database:$with_sqlite in
    true:true) start_writer prof-db --sqlite "$staging/parts" "$staging/msprof_$stamp.db" ;;
    true:false) start_writer prof-db "$staging/msprof_$stamp.db" ;;
    false:true) start_writer prof-db --sqlite-only "$staging/parts" ;;
    esac
    texts=$staging/${exported##*/}
    ! exports timeline || start_writer prof-timeline ${reports:+--reports "$reports"} -o "$texts" --stamp "$stamp"
    if exports summary; then
        old_column=
        ! is_for_torch_npu || old_column=--block-dim
        start_writer prof-summary --format "$format" ${old_column:+"$old_column"} -o "$texts" --stamp "$stamp"
    fi
}

# Whether PyTorch's profiler made the capture. No glob is used, because the parent may hold thousands of captures.
is_for_torch_npu() {
    case $capture in /*) whole_path=$capture ;; *) whole_path=$PWD/$capture ;; esac
    case $whole_path in *_ascend_pt/*) return 0 ;; esac
    any_exists "$capture/../FRAMEWORK" "$capture/../profiler_info.json" "$capture/../profiler_metadata.json"
}

export_publish() {
    [ -n "$staging" ] || return 0
    database_is_first=false new_sqlite=
    publish_export_files && return
    withdraw_databases
    rm -f -- "$exported"/*_"$stamp".*
    return 1
}

publish_export_files() {
    if $with_database; then
        { flock 8 2>/dev/null; publish_database; } 8<"$capture" || return
    fi
    # An incomplete stream is not kept: a later step that read it would not learn of the loss, and could not report it.
    $incomplete || publish "$capture/." "$staging/.stream" || return
    publish_intermediates || return
    ! { exports timeline || exports summary; } || publish_texts
}

# No CSV file appears before the others, because torch_npu takes the first to mean that everything else is there.
publish_texts() {
    [ -d "$texts" ] || mkdir -- "$texts" || return
    any_exists "$exported/README.txt" || print_output_readme >"$texts/README.txt" || return
    publish_as_new "$texts" "$capture/." || publish "$exported" "$texts"/*.json "$texts"/*.txt "$texts"/*.csv
}

# wait_for_torch_npu PID: PID is the process that started msprof.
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
    may_replace_sqlite parse && open_staging && open_pipes 2 || return
    start_writer prof-db --parts "$staging" --sqlite "$staging/parts"
    start_writer prof-summary query >"$staging/query" || return
    feed_writers
}

parse_publish() {
    new_sqlite=
    publish_intermediates || return
    for database in "$staging"/*.db; do
        part=${database##*/}
        part=$capture/${part%.db}
        [ -d "$part" ] || continue
        write_sources "$staging/.sources" && publish_sqlite "$part" "$database" "$staging/.sources" || return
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
    record_types=comm_task,sample # all that prof-comm -o reads
    analyze_prepare && open_staging && open_pipes 1 && analyze_start_writer && feed_writers
}

analyze_prepare() {
    check_destination "$capture/analyze" && with_analysis may_replace "$capture/analyze"
}

# with_analysis COMMAND...: runs it with the paths that an earlier analysis may have as further arguments.
with_analysis() {
    for part in "$capture/analyze" "$capture"/analyze/device_*; do
        set -- "$@" "$part/communication.json" "$part/communication_matrix.json" "$part/communication_analyzer.db"
    done
    "$@"
}

analyze_start_writer() {
    start_writer prof-comm -o "$staging/analyze" --type "$type" ${rule:+--rule "$rule"}
}

analyze_publish() {
    any_exists "$staging"/analyze/* || return 0
    with_analysis back_up_unlisted "$capture/analyze" "$staging/analyze" || return
    write_sources "$staging/.sources" || return
    publish "$capture/analyze" "$staging"/analyze/* "$staging/.sources" || return
    for part in "$staging"/analyze/*/; do
        part=${part%/}
        [ -d "$part" ] || continue
        publish "$capture/analyze/${part##*/}" "$part"/* || return
    done
}

clear_if_asked() {
    sources_of= # raw data may have gone during the export
    [ "$clear" = on ] && may_replace_sqlite clear || return 0
    for part in "$capture/." "$capture"/host "$capture"/device_*; do
        any_exists "$part/sqlite" || continue
        if [ -L "$part" ] || [ -L "$part/sqlite" ]; then
            say "$part/sqlite: is reached through a symbolic link, and is not cleared"
        else
            rm -rf -- "$part/sqlite" || return
        fi
    done
}
