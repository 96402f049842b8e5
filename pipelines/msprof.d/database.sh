# shellcheck shell=sh
# The databases of the directory in `capture`: msprof_STAMP.db, and those in host/sqlite and device_N/sqlite.
#
# A capture has one msprof_STAMP.db, which later exports keep. Beside it, .sources-STAMP lists the raw files as
# they were just before it was made. If the capture has grown since, the database is replaced after all.

# Prints the size and the name of each raw file. Times would not do, because a copy has other ones.
list_sources() (
    case $capture in /*) cd -P -- "$capture" ;; *) cd -P -- "./$capture" ;; esac 2>/dev/null &&
        exec stat -L -c '%s %n' -- host/data/* host/*info* host/*.log* host/sample.json* \
            device_*/data/* device_*/*info* device_*/*.log* device_*/sample.json* 2>/dev/null
)

# capture_has_grown LIST: whether a raw file is new or longer. A capture that has only lost files has not grown,
# since the earlier results hold more than new ones would. The vendor's parser adds *.complete, which is no data.
capture_has_grown() {
    list_sources | recorded=$1 awk '
        function name() { return substr($0, length($1) + 2) }
        BEGIN { while ((getline <ENVIRON["recorded"]) > 0) size[name()] = $1 + 0 }
        !/\.complete$/ && (!(name() in size) || $1 + 0 > size[name()]) { grown = 1 }
        END { exit !grown }'
}

# Whether the capture has a database that stays. One without a .sources-STAMP is another program's, and always stays.
keeps_database() {
    for database in "$capture"/msprof_*.db; do
        if [ ! -f "$database" ] || [ ! -s "$database" ]; then continue; fi
        sources=$capture/.sources-${database##*/msprof_}
        sources=${sources%.db}
        if [ -f "$sources" ] && capture_has_grown "$sources"; then continue; fi
        # With --only, an export is made in several calls, and finding the database of an earlier one is no news.
        [ -n "$only" ] || say "$database: exists and is kept; remove it to get a new one"
        return 0
    done
    return 1
}

# Call this before the decoder starts.
record_sources() {
    # stat fails whenever one of its patterns matches nothing.
    { list_sources || true; } >"$staging/.sources-$stamp"
}

# Sets database_is_first if the capture had none.
publish_database() {
    # Another export may have been quicker.
    ! keeps_database || return 0
    set -- "$capture"/.sources-[0-9]*
    database_is_first=true
    publish "$capture/." "$staging/.sources-$stamp" "$staging/msprof_$stamp.db" || return
    for sources; do
        if [ ! -f "$sources" ] || [ "${sources##*-}" = "$stamp" ]; then continue; fi
        database=$capture/msprof_${sources##*-}.db
        if [ -e "$database" ]; then
            say "$database: was made before the capture was complete, and is replaced"
            database_is_first=false
        fi
        remove_journals "$database" && rm -f -- "$database" "$sources" || return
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
    for database; do
        shift
        case ${database##*/} in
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
        if [ -e "$part/data/all_file.complete" ] && { [ -L "$part/data" ] || [ ! -w "$part/data" ]; }; then
            say "$part/sqlite: is not written, because data/all_file.complete would mislead the vendor's parser"
        elif [ ! -e "$part/data/all_file.complete" ] && publish_as_new "$staged" "$part"; then
            new_sqlite="$new_sqlite $part_name"
        else
            publish_sqlite "$part" "$staged"/*.db || return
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
