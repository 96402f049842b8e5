/* top: operators by total time, with exact percentiles. */
#include <stdlib.h>

#include "tools/prof-summary/reports/registry.h"

static const unsigned percentiles[] = {50, 99};

struct top {
    const struct report_context *context;
    enum grouping grouping;
    struct duration_stats *groups;
    struct duration_stats *durations; /* the same groups in the same order, each split by rising duration */
};

struct ranked_group {
    struct sort_key key;
    int64_t percentile_ns[COUNT_OF(percentiles)];
    struct duration_entry entry;
};

static void *begin(const struct report_context *context)
{
    enum grouping grouping = context->key ? grouping_parse(context->key) : BY_NAME;
    report_columns(context->output, grouping_headings(grouping));
    report_columns(context->output, "Total Time(us),Share(%),Count,p50(us),p99(us)");
    struct top *top = xmalloc(sizeof *top);
    *top = (struct top){context, grouping, duration_stats_new(), duration_stats_new()};
    return top;
}

static void add(void *state, const struct record *record)
{
    struct top *top = state;
    const struct task *task = &record->task;
    grouping_add(top->grouping, top->groups, task, 0);
    grouping_add(top->grouping, top->durations, task, (uint64_t)task->duration_ns);
}

/* By nearest rank: the least duration that at least so many percent of the runs do not exceed. */
static void find_percentiles(struct duration_stats *durations, uint64_t count, int64_t *percentile_ns)
{
    size_t found = 0;
    for (uint64_t seen = 0; seen < count;) {
        const struct duration_entry *duration = duration_stats_next(durations);
        seen += duration->totals.count;
        for (; found < COUNT_OF(percentiles) && seen * 100 >= count * percentiles[found]; found++)
            percentile_ns[found] = (int64_t)duration->number;
    }
}

static void write_group(const struct top *top, const struct ranked_group *group, double whole_ns)
{
    struct table *table = report_row(top->context->output);
    grouping_cells(top->grouping, table, &group->entry);
    table_duration(table, group->entry.totals.total_ns);
    table_share(table, percent_of((double)group->entry.totals.total_ns, whole_ns));
    table_u64(table, group->entry.totals.count);
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        table_duration(table, group->percentile_ns[i]);
    table_end_row(table);
}

static void end(void *state)
{
    struct top *top = state;
    struct sorter *ranking = sorter_new(0);
    double whole_ns = 0;
    for (const struct duration_entry *entry; (entry = duration_stats_next(top->groups));) {
        int64_t percentile_ns[COUNT_OF(percentiles)] = {0};
        find_percentiles(top->durations, entry->totals.count, percentile_ns);
        struct ranked_group *group =
            duration_entry_rank(ranking, (uint64_t)entry->totals.total_ns, sizeof *group, entry);
        memcpy(group->percentile_ns, percentile_ns, sizeof percentile_ns);
        whole_ns += (double)entry->totals.total_ns;
    }
    for (uint64_t row = 0; row < top->context->row_limit && sorter_peek(ranking); row++) {
        write_group(top, sorter_peek(ranking), whole_ns);
        sorter_drop(ranking);
    }
    sorter_free(ranking);
    duration_stats_free(top->groups);
    duration_stats_free(top->durations);
    free(top);
}

DEFINE_REPORT(top) = {
    .name = "top",
    .about = "the operators that take most time",
    .reads = READS(RECORD_TASK),
    .on_request = true,
    .default_rows = DEFAULT_ROWS,
    .keys = "name,type,shape,kernel",
    .begin = begin,
    .add = add,
    .end = end,
};
