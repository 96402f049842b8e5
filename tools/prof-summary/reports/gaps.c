/* gaps: the longest times in which a device neither computed nor communicated. */
#include <stdlib.h>

#include "tools/prof-summary/reports/registry.h"

/* The work that ends last so far. */
struct frontier {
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
    const struct assignment *assignment;
    struct map frontiers;
    struct sorter *longest_first;
};

static void *begin(const struct assignment *assignment)
{
    sheet_columns(assignment->sheet,
                  "Device_id,Gap(us),Start(us),Previous Task,Next Task,Late Launch,Launch Delay(us)");
    struct gaps *gaps = xmalloc(sizeof *gaps);
    *gaps = (struct gaps){assignment, MAP_OF(struct frontier), sorter_new(0)};
    return gaps;
}

static void add_work(struct gaps *gaps, const struct timed *work, const struct text *name, int64_t launch_ns)
{
    struct frontier *frontier = state_of_device(&gaps->frontiers, work->device);
    size_t name_size = name->length + 1;
    if (frontier->name.count && work->start_ns > frontier->end_ns) {
        uint64_t shortness = (uint64_t)(TIME_LIMIT - (work->start_ns - frontier->end_ns));
        struct gap *gap =
            sorter_add(gaps->longest_first, shortness, 0, sizeof *gap + frontier->name.count + name_size);
        *gap = (struct gap){{shortness, 0}, frontier->end_ns, work->start_ns, launch_ns, work->device};
        memcpy(mempcpy(gap->names, frontier->name.items, frontier->name.count), name->bytes, name_size);
    }
    if (work->start_ns + work->duration_ns > frontier->end_ns) {
        frontier->end_ns = work->start_ns + work->duration_ns;
        ARRAY_RESERVE(frontier->name, name_size);
        memcpy(frontier->name.items, name->bytes, name_size);
        frontier->name.count = name_size;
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

static void write_gap(struct sheet *sheet, const struct gap *gap)
{
    struct table *table = sheet_row(sheet);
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
    for (uint64_t row = 0; row < gaps->assignment->row_limit && sorter_peek(gaps->longest_first); row++) {
        write_gap(gaps->assignment->sheet, sorter_peek(gaps->longest_first));
        sorter_drop(gaps->longest_first);
    }
    for (size_t i = 0; i < gaps->frontiers.count; i++)
        free(((struct frontier *)map_value_at(&gaps->frontiers, i))->name.items);
    map_free(&gaps->frontiers);
    sorter_free(gaps->longest_first);
    free(gaps);
}

const struct report gaps_report = {
    .name = "gaps",
    .about = "the longest times in which a device was idle, and whether the host was late",
    .reads = READS(RECORD_TASK) | READS(RECORD_COMM_OP),
    .on_request = true,
    .takes_rows = true,
    .begin = begin,
    .add = add,
    .end = end,
};
