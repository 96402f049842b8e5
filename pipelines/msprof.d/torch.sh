# shellcheck shell=sh
# What msprof-torch does with the directory of PyTorch's profiler in `capture`. torch_make leaves the results in
# `staging`, and torch_publish puts them in place. torch_type is text, db, or empty for the recorded export type.

# is_torch_directory PATH: by prof-decode's rule. MindSpore's directories look alike, and their output must stay.
is_torch_directory() {
    [ -d "$1/FRAMEWORK" ] || any_exists "$1"/PROF_*/ || return
    case $(CDPATH='' cd -P -- "$1" 2>/dev/null && pwd) in
    *_ascend_pt) ;;
    *_ascend_ms) return 1 ;;
    *) [ -d "$1/FRAMEWORK" ] ;;
    esac
}

# Prints text or db, by "_export_type" in profiler_info.json. Of several such files the last counts, as for
# prof-decode. The value is a list such as ["text", "db"], or in older releases a string. It ends before the next
# key, which begins with "_".
recorded_export_type() {
    types=
    for info in "$capture"/profiler_info.json "$capture"/profiler_info_*[0-9].json; do
        [ ! -f "$info" ] || types=$(cat -- "$info" 2>/dev/null)
    done
    case $types in *'"_export_type"'*) types=${types#*\"_export_type\"} ;; *) types= ;; esac
    types=${types%%[]\}_]*}
    case $types in *'"text"'*) echo text ;; *'"db"'*) echo db ;; *) echo text ;; esac
}

torch_make() {
    torch_prepare && open_pipes 4 && torch_start_writers && feed_writers
}

torch_prepare() {
    torch_output=$capture/ASCEND_PROFILER_OUTPUT
    has_raw_data && has_at_most_one_capture && check_destination "$torch_output" &&
        with_torch_products may_replace "$torch_output" && open_staging
}

has_raw_data() {
    if [ ! -r "$capture" ] || [ ! -x "$capture" ]; then
        complain "$capture: cannot be read"
    elif is_torch_directory "$capture"; then
        return 0
    elif any_exists "$torch_output"/*; then
        complain "$capture: has results, which are kept, but its raw data is missing (FRAMEWORK/, PROF_* or both)"
    else
        complain "$capture: its raw data is missing (FRAMEWORK/, PROF_* or both)"
    fi
}

has_at_most_one_capture() {
    set --
    for candidate in "$capture"/PROF_*; do
        ! any_exists "$candidate"/host "$candidate"/device_* || set -- "$@" "$candidate"
    done
    [ $# -le 1 ] ||
        complain "$capture: holds several PROF_* directories; move out those that the profiler did not write there"
}

# Starts up to four writers.
torch_start_writers() {
    start_writer prof-db --torch -o "$staging"
    if [ "${torch_type:-$(recorded_export_type)}" = db ]; then
        start_writer prof-comm --by step --type db -o "$staging"
    else
        start_writer prof-comm --by step -o "$staging"
        start_writer prof-summary --torch -o "$staging"
        start_writer prof-timeline --torch -o "$staging"
    fi
}

# with_torch_products COMMAND...: runs it with the paths that an earlier run may have written as further arguments.
# Files of other names are the user's.
with_torch_products() {
    for name in trace_view.json communication.json communication_matrix.json analysis.db ascend_pytorch_profiler.db \
        kernel_details.csv operator_details.csv step_trace_time.csv operator_memory.csv memory_record.csv \
        task_time.csv npu_module_mem.csv op_statistic.csv api_statistic.csv data_preprocess.csv \
        l2_cache.csv soc_pmu.csv nic.csv roce.csv pcie.csv hccs.csv; do
        set -- "$@" "$torch_output/$name"
    done
    for product in "$torch_output"/ascend_pytorch_profiler_*.db; do
        # A number as long as a date is no rank.
        case ${product##*/ascend_pytorch_profiler_} in
        *[!0-9]*.db | .db | 0?*.db | ???????*.db) ;;
        *) set -- "$@" "$product" ;;
        esac
    done
    for product in "$torch_output"/device_*/communication.json "$torch_output"/device_*/communication_matrix.json \
        "$torch_output"/device_*/analysis.db; do
        [ -L "${product%/*}" ] || set -- "$@" "$product"
    done
    "$@"
}

# remove_outdated FILE...: an earlier run may have written files that this one does not.
remove_outdated() {
    for product; do
        if [ -f "$product" ] && [ ! -e "$staging/${product#"$torch_output"/}" ]; then rm -f -- "$product" || return; fi
    done
}

# analyse.done is removed first and put back last, so that while it exists all files are of one run.
torch_publish() {
    for staged in "$staging"/*; do
        [ -d "$staged" ] || [ ! -d "$torch_output/${staged##*/}" ] ||
            complain "$torch_output/${staged##*/}: is a directory; remove it" || return
    done
    true >"$staging/.done" && write_sources "$staging/.sources" &&
        with_torch_products back_up_unlisted "$torch_output" "$staging" &&
        rm -f -- "$torch_output/analyse.done" && with_torch_products remove_outdated &&
        publish "$torch_output" "$staging"/* "$staging/.sources" || return
    for staged in "$staging"/device_*/; do
        staged=${staged%/}
        publish "$torch_output/${staged##*/}" "$staged"/* || return
    done
    mv -f -- "$staging/.done" "$torch_output/analyse.done"
}

# torch_process PATH: returns the status of make_and_publish.
torch_process() {
    capture=$1 model='' iteration='' iteration_count=1
    make_and_publish torch_make torch_publish
    outcome=$?
    [ "$outcome" -eq 0 ] || [ "$outcome" -eq 3 ] || say "$capture: the analysis failed"
    return "$outcome"
}
