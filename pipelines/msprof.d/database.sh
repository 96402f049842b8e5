# shellcheck shell=sh
# The databases of the directory in `capture`: msprof_STAMP.db, and those in host/sqlite and device_N/sqlite.
#
# A capture has one msprof_STAMP.db, which later exports keep. Beside it, .sources-STAMP lists the raw files as
# they were just before it was made. If the capture has grown since, the database is replaced after all.

# Whether the capture has a database that stays. One without a .sources-STAMP is another program's, and stays too.
keeps_database() {
    [ -z "$force" ] || return
    for database in "$capture"/msprof_*.db; do
        if [ ! -f "$database" ] || [ ! -s "$database" ]; then continue; fi
        list=$capture/.sources-${database##*/msprof_}
        compare_sources "${list%.db}"
        case $change:$only in
        grown:*) continue ;;
        lost:*) say_kept "$database" ;;
        # With --only, an export is made in several calls, and finding the database of an earlier one is no news.
        *:) say "$database: exists and is kept; --force replaces it" ;;
        esac
        return 0
    done
    return 1
}

# Sets database_is_first if the capture had none.
publish_database() {
    # Another export may have been quicker.
    ! keeps_database || return 0
    set -- "$capture"/msprof_*.db "$capture"/.sources-*
    database_is_first=true
    write_sources "$staging/.sources-$stamp" &&
        publish "$capture/." "$staging/.sources-$stamp" "$staging/msprof_$stamp.db" || return
    for outdated; do
        old_stamp=${outdated##*/}
        case $old_stamp in msprof_*) old_stamp=${old_stamp%.db} ;; esac
        old_stamp=${old_stamp#*[_-]}
        if ! is_number "$old_stamp" || [ "$old_stamp" = "$stamp" ] || [ ! -f "$outdated" ]; then continue; fi
        case $outdated in
        *.db)
            database_is_first=false
            [ -n "$force" ] || [ ! -s "$outdated" ] ||
                say "$outdated: was made before the capture was complete, and is replaced"
            ;;
        esac
        remove_journals "$outdated" && rm -f -- "$outdated" || return
    done
}

# may_replace_sqlite export|parse|clear: whether that may be done to the sqlite/ directories. An export or a parse
# replaces no file of the vendor's parser; see publish_sqlite.
may_replace_sqlite() {
    for part in "$capture"/host "$capture"/device_*; do
        if [ "$1" = clear ] || [ ! -e "$part/data/all_file.complete" ]; then
            may_replace "$part/sqlite" "$part"/sqlite/*.db || return
        elif [ "$1" = parse ]; then
            may_replace "$part/sqlite" "$part/sqlite/${part##*/}.db" || return
        fi
    done
}

has_intermediates() {
    any_exists "$capture/host/sqlite/api_event.db" "$capture"/device_*/sqlite/ascend_task.db
}

# publish_sqlite PART FILE...: into the sqlite/ of that directory of the capture.
publish_sqlite() {
    sqlite=$1/sqlite
    # The vendor's parser writes this marker after a parse, and from then on trusts any sqlite/ that is not empty.
    # So its databases are not replaced while the marker is there. If they are gone, the marker is removed, or that
    # parser would take our files for its own.
    marker=$1/data/all_file.complete
    shift
    if [ -e "$marker" ] && ! any_exists "$sqlite"/*; then
        rm -f -- "$marker" || return
    fi
    [ -e "$marker" ] || back_up_unlisted "$sqlite" "${1%/*}" "$sqlite"/*.db || return
    for database; do
        shift
        case ${database##*/} in
        .sources) [ ! -e "$marker" ] || continue ;;
        host.db | device_*.db) ;;
        *) if [ -e "$marker" ] && [ -s "$sqlite/${database##*/}" ]; then continue; fi ;;
        esac
        set -- "$@" "$database"
    done
    publish "$sqlite" "$@"
}

# Publishes what `prof-db --sqlite "$staging/parts"` has written, and lists in new_sqlite the parts that had no
# sqlite/. Few callers want these files, so a part that cannot take them draws only a warning.
publish_intermediates() {
    for staged in "$staging"/parts/*/sqlite; do
        part_name=${staged%/sqlite}
        part_name=${part_name##*/}
        part=$capture/$part_name
        if [ ! -d "$staged" ] || [ ! -d "$part" ]; then continue; fi
        check_destination "$part" "$part/sqlite" || continue
        write_sources "$staged/.sources" || return
        if [ -e "$part/data/all_file.complete" ] && { [ -L "$part/data" ] || [ ! -w "$part/data" ]; }; then
            say "$part/sqlite: is not written, because data/all_file.complete would mislead the vendor's parser"
        elif [ ! -e "$part/data/all_file.complete" ] && publish_as_new "$staged" "$part"; then
            new_sqlite="$new_sqlite $part_name"
        else
            publish_sqlite "$part" "$staged"/*.db "$staged/.sources" || return
        fi
    done
}

# Takes back those databases of a failed export that did not replace others.
withdraw_databases() {
    ! $database_is_first || rm -f -- "$capture/msprof_$stamp.db" "$capture/.sources-$stamp"
    for part_name in $new_sqlite; do
        rm -rf -- "$capture/$part_name/sqlite"
    done
}
