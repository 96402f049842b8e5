# shellcheck shell=sh
# The steps of msprof-cluster: work_on exports a capture and leaves its digest (see prof-comm --digest), and reduce
# makes the job's tables of all digests.
#
# All steps run in PARENT and meet only in its files, so an engine needs to do no more than start them:
#
#     cluster/all, pending, failed     the captures, those that this run works on, and those it leaves undone
#     cluster/captures/PATH/           a capture's digest.zst, the .sources of that, its log, and "done" once
#                                      nothing failed
#     cluster/reduce/                  the log of the reduce, its words on the straggler, and its "done"
#     cluster/torch                    is there if the captures are done as with --torch
#     cluster/force                    is there if this run has --force
#     cluster/jobs                     the Slurm jobs that may still be queued

# One decode feeds the digest, the analysis and the export.
digest_and_export_make() {
    analyze_prepare && export_prepare && open_staging && open_pipes 5 &&
        digest_start_writer && analyze_start_writer && export_start_writers && feed_writers
}

# The export is published last. After a failure the whole capture is done again, which replaces the digest and the
# analysis, but would add a second export, since the names of its files have the time in them.
digest_and_export_publish() {
    digest_publish && analyze_publish && export_publish
}

digest_and_torch_make() {
    torch_prepare && open_pipes 5 && digest_start_writer && torch_start_writers && feed_writers
}

digest_and_torch_publish() {
    digest_publish && torch_publish
}

digest_make() {
    open_pipes 1 && digest_start_writer && feed_writers
}

digest_start_writer() {
    start_writer prof-comm --digest >"$state/digest.zst.part"
}

digest_publish() {
    mv -f -- "$state/.sources.part" "$state/.sources" && mv -f -- "$state/digest.zst.part" "$state/digest.zst"
}

is_done_as_torch() {
    [ -f cluster/torch ] && is_torch_directory "${capture%/*}"
}

# If a device had to be left out (status 3), the results of the others are published. The capture is not marked as
# done, so the next run tries it again.
process_capture() {
    read_sources
    write_sources "$state/.sources.part" || return
    if is_done_as_torch; then
        capture=${capture%/*} torch_type=''
        make_and_publish digest_and_torch_make digest_and_torch_publish
    else
        make_and_publish digest_and_export_make digest_and_export_publish
    fi
    case $? in
    0) true >"$state/done" && return ;;
    3) ;;
    # A capture that cannot be exported, such as a read-only one, still belongs in the job's tables.
    *) [ -f "$state/digest.zst" ] || make_and_publish digest_make digest_publish ;;
    esac
    rm -f -- "$state/digest.zst.part" "$state/.sources.part"
    return 1
}

# work_on CAPTURE: Slurm starts a requeued task from its beginning, so the capture may be done already.
work_on() {
    capture=$1 state=cluster/captures/$1
    [ ! -f "$state/done" ] || return 0
    use_default_settings
    [ ! -f cluster/force ] || force=on
    catch_signals
    mkdir -p -- "$state" && process_capture </dev/null >"$state/log" 2>&1
}

# work_on_share FIRST STRIDE: every STRIDE-th pending capture, counting from 0.
work_on_share() {
    share=$(awk -v first="$1" -v stride="$2" '(NR - 1) % stride == first' cluster/pending) && [ -n "$share" ] || return
    status=0
    while IFS= read -r capture; do
        work_on "$capture" || status=1
    done <<END
$share
END
    return "$status"
}

list_digests() {
    while IFS= read -r capture; do
        [ ! -f "cluster/captures/$capture/digest.zst" ] || printf 'cluster/captures/%s/digest.zst\0' "$capture"
    done <cluster/all
}

reduce() {
    list_digests | xargs -0 -r cat -- >cluster/reduce/digest.zst || return
    [ -s cluster/reduce/digest.zst ] || die "no capture could be read, so there are no tables"
    for table in ranks links; do
        "$bin/prof-comm" --table "$table" cluster/reduce/digest.zst >"cluster/reduce/$table.csv" || return
    done
    "$bin/prof-comm" --straggler cluster/reduce/digest.zst >cluster/reduce/straggler || return
    "$bin/prof-path" --by rank,kind cluster/reduce/digest.zst >cluster/reduce/path.csv || return
    mv -f cluster/reduce/digest.zst cluster/reduce/*.csv cluster &&
        true >cluster/reduce/done
}
