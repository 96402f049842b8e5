/* gaps: the longest times in which a device neither computed nor communicated, and why. */
#include "common/analysis/device_time.h"
#include "common/analysis/running_calls.h"
#include "tools/prof-summary/registry.h"

/* It is sorted three times: by length to choose the rows, by time to meet the host's calls, and back. */
struct gap_row {
    struct sort_key key;
    struct gap gap;
    uint64_t place;
    int64_t call_ns;
    size_t names_size;
    char names[]; /* of the work before and after, and at last of the call, each NUL-terminated */
};

struct gaps {
    const struct report_context *context;
    struct device_time *analysis;
    struct running_calls *calls;
    struct sorter *longest_first;
};

static void add_gap(void *state, const struct gap *gap)
{
    struct gaps *gaps = state;
    size_t names_size = strlen(gap->previous_name) + strlen(gap->next_name) + 2;
    uint64_t shortness = (uint64_t)(TIME_LIMIT - (gap->end_ns - gap->start_ns));
    struct gap_row *row =
        sorter_add(gaps->longest_first, shortness, (uint64_t)gap->end_ns, sizeof *row + names_size);
    *row = (struct gap_row){.key = row->key, .gap = *gap, .names_size = names_size};
    stpcpy(stpcpy(row->names, gap->previous_name) + 1, gap->next_name);
}

static void begin(void *state, const struct report_context *context)
{
    struct gaps *gaps = state;
    struct device_time_listener listener = {.gap = add_gap, .context = gaps};
    *gaps = (struct gaps){context, device_time_new(context->prologue, listener), running_calls_new(),
                          sorter_new(0)};
}

static void add(void *state, const struct record *record)
{
    struct gaps *gaps = state;
    if (record->type == RECORD_TASK || record->type == RECORD_COMM_OP)
        device_time_add(gaps->analysis, record);
    else
        running_calls_add(gaps->calls, record);
}

static enum use main_cause(const struct gap *gap)
{
    enum use cause = FIRST_IDLE_USE;
    for (enum use use = FIRST_IDLE_USE; use < USE_COUNT; use++)
        if (gap->use_ns[use] > gap->use_ns[cause])
            cause = use;
    return cause;
}

static struct gap_row *copy_row(struct sorter *to, struct sort_key key, const struct gap_row *row,
                                size_t extra)
{
    struct gap_row *copy = sorter_add(to, key.major, key.minor, sizeof *row + row->names_size + extra);
    memcpy(copy, row, sizeof *row + row->names_size);
    copy->key = key;
    return copy;
}

static struct sorter *choose_rows(const struct gaps *gaps)
{
    struct sorter *by_time = sorter_new(0);
    const struct gap_row *row;
    for (uint64_t place = 0; place < gaps->context->row_limit && (row = sorter_next(gaps->longest_first));
         place++) {
        struct sort_key key = {row->gap.device, (uint64_t)row->gap.start_ns};
        copy_row(by_time, key, row, 0)->place = place;
    }
    return by_time;
}

static struct sorter *add_host_calls(const struct gaps *gaps, struct sorter *by_time)
{
    struct sorter *by_place = sorter_new(0);
    for (const struct gap_row *row; (row = sorter_next(by_time));) {
        struct running_call call = running_calls_in_gap(gaps->calls, gaps->context->prologue, &row->gap);
        struct gap_row *copy =
            copy_row(by_place, (struct sort_key){row->place, 0}, row, strlen(call.name) + 1);
        copy->call_ns = call.overlap_ns;
        stpcpy(copy->names + copy->names_size, call.name);
    }
    return by_place;
}

static void write_gap(struct report_output *output, const struct gap_row *row)
{
    const struct gap *gap = &row->gap;
    struct table *table = report_row(output);
    table_device(table, gap->device);
    table_duration(table, gap->end_ns - gap->start_ns);
    table_time(table, gap->start_ns);
    table_optional_string(table, row->names);
    table_optional_string(table, row->names + strlen(row->names) + 1);
    if (gap->launch_ns) {
        table_string(table, is_late_launch(gap) ? "yes" : "no");
        table_duration(table, MAX(MIN(gap->launch_ns, gap->end_ns) - gap->start_ns, 0));
    } else {
        table_missing(table);
        table_missing(table);
    }
    enum use cause = main_cause(gap);
    table_optional_string(table, gap->launch_ns || cause == USE_COPIES ? use_names[cause] : "");
    table_optional_string(table, row->names + row->names_size);
    if (row->call_ns)
        table_duration(table, row->call_ns);
    table_end_row(table);
}

static void end(void *state)
{
    struct gaps *gaps = state;
    device_time_finish(gaps->analysis);
    struct sorter *by_time = choose_rows(gaps);
    sorter_free(gaps->longest_first);
    struct sorter *rows = add_host_calls(gaps, by_time);
    sorter_free(by_time);
    running_calls_free(gaps->calls);
    for (const struct gap_row *row; (row = sorter_next(rows));)
        write_gap(gaps->context->output, row);
    sorter_free(rows);
}

DEFINE_REPORT(gaps) = {
    .name = "gaps",
    .about = "when a device was idle, why, and what the host did meanwhile",
    .columns =
        "Device_id,Gap(us),Start(us),Previous Task,Next Task,Late Launch,Launch Delay(us),Cause,Host Call,"
        "In Call(us)",
    .reads = READS(RECORD_TASK) | READS(RECORD_COMM_OP) | RUNNING_CALL_TYPES,
    .default_rows = DEFAULT_ROWS,
    .remedy = "a gap lies between two kernels; if there are none, " COLLECT_TASKS,
    .state_size = sizeof(struct gaps),
    .begin = begin,
    .add = add,
    .end = end,
};
