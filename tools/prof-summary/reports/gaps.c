/* gaps: the longest times in which a device neither computed nor communicated. */
#include <stdlib.h>

#include "tools/prof-summary/reports/registry.h"

/* Of a device's work so far, the piece that ends last. */
struct latest_work {
    int64_t end_ns;
    ARRAY(char) name; /* empty before the device's first work */
};

struct gap {
    struct sort_key key;
    int64_t start_ns, end_ns;
    int64_t launch_ns; /* of the work that ends the gap */
    uint32_t device;
    char names[]; /* of the work before and after, each NUL-terminated */
};

struct gaps {
    const struct report_context *context;
    struct map latest_by_device;
    struct sorter *longest_first;
};

static void *begin(const struct report_context *context)
{
    struct gaps *gaps = xmalloc(sizeof *gaps);
    *gaps = (struct gaps){context, MAP_OF(struct latest_work), sorter_new(0)};
    return gaps;
}

static void add_work(struct gaps *gaps, const struct timed *work, const struct text *name, int64_t launch_ns)
{
    struct latest_work *latest = state_of_device(&gaps->latest_by_device, work->device);
    size_t name_size = name->length + 1;
    if (latest->name.count && work->start_ns > latest->end_ns) {
        uint64_t shortness = (uint64_t)(TIME_LIMIT - (work->start_ns - latest->end_ns));
        struct gap *gap =
            sorter_add(gaps->longest_first, shortness, 0, sizeof *gap + latest->name.count + name_size);
        *gap = (struct gap){{shortness, 0}, latest->end_ns, work->start_ns, launch_ns, work->device};
        memcpy(mempcpy(gap->names, latest->name.items, latest->name.count), name->bytes, name_size);
    }
    if (work->start_ns + work->duration_ns > latest->end_ns) {
        latest->end_ns = work->start_ns + work->duration_ns;
        ARRAY_RESERVE(latest->name, name_size);
        memcpy(latest->name.items, name->bytes, name_size);
        latest->name.count = name_size;
    }
}

static void add(void *state, const struct record *record)
{
    if (record->timed.duration_ns == 0)
        return;
    if (record->type == RECORD_COMM_OP)
        add_work(state, &record->timed, record->comm_op.name, record->comm_op.origin.launch_ns);
    else if (record->task.computing)
        add_work(state, &record->timed, record->task.name, record->task.origin.launch_ns);
}

static void write_gap(struct report_output *output, const struct gap *gap)
{
    struct table *table = report_row(output);
    table_device(table, gap->device);
    table_duration(table, gap->end_ns - gap->start_ns);
    table_time(table, gap->start_ns);
    table_optional_string(table, gap->names);
    table_optional_string(table, gap->names + strlen(gap->names) + 1);
    if (gap->launch_ns) {
        /* The two clocks may disagree by enough to put a launch after its task. */
        int64_t delay_ns = MIN(gap->launch_ns, gap->end_ns) - gap->start_ns;
        table_string(table, delay_ns > 0 ? "yes" : "no");
        table_duration(table, MAX(delay_ns, 0));
    }
    table_end_row(table);
}

static void end(void *state)
{
    struct gaps *gaps = state;
    for (uint64_t row = 0; row < gaps->context->row_limit && sorter_peek(gaps->longest_first); row++) {
        write_gap(gaps->context->output, sorter_peek(gaps->longest_first));
        sorter_drop(gaps->longest_first);
    }
    for (size_t i = 0; i < gaps->latest_by_device.count; i++)
        free(((struct latest_work *)map_value_at(&gaps->latest_by_device, i))->name.items);
    map_free(&gaps->latest_by_device);
    sorter_free(gaps->longest_first);
    free(gaps);
}

DEFINE_REPORT(gaps) = {
    .name = "gaps",
    .about = "the longest times in which a device was idle, and whether the host was late",
    .columns = "Device_id,Gap(us),Start(us),Previous Task,Next Task,Late Launch,Launch Delay(us)",
    .reads = READS(RECORD_TASK) | READS(RECORD_COMM_OP),
    .on_request = true,
    .takes_rows = true,
    .begin = begin,
    .add = add,
    .end = end,
};
