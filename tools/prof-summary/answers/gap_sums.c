/* gaps --by: the time of all gaps, by what the host did meanwhile or by the work that ended them. */
#include "common/analysis/running_calls.h"
#include "tools/prof-summary/analysis/breakdown.h"
#include "tools/prof-summary/analysis/ranking.h"
#include "tools/prof-summary/registry.h"

/* A group's first sums are those of enum use. */
enum { SUM_IN_CALL = USE_COUNT };

struct stored_gap {
    struct sort_key key; /* the device and the start */
    struct gap gap;
};

struct gap_sums {
    const struct report_context *context;
    struct device_time *analysis;
    bool by_operator;
    bool has_groups;             /* a ranking in which nothing has a name says nothing */
    struct running_calls *calls; /* this and the next are NULL but for --by call */
    struct sorter *gaps;
    struct ranking ranking;
    struct arena scratch;
};

static void count_gap(struct gap_sums *sums, const char *name, const struct gap *gap, int64_t in_call_ns)
{
    struct group_texts group = group_named(&sums->scratch, name);
    sums->has_groups |= *name != '\0';
    ranking_add(&sums->ranking, group, gap->end_ns - gap->start_ns);
    for (unsigned use = FIRST_IDLE_USE; use < USE_COUNT; use++)
        if (gap->use_ns[use])
            ranking_add_to_sum(&sums->ranking, group, use, gap->use_ns[use]);
    if (in_call_ns)
        ranking_add_to_sum(&sums->ranking, group, SUM_IN_CALL, in_call_ns);
}

static void add_gap(void *state, const struct gap *gap)
{
    struct gap_sums *sums = state;
    if (sums->gaps)
        ((struct stored_gap *)sorter_add(sums->gaps, gap->device, (uint64_t)gap->start_ns,
                                         sizeof(struct stored_gap)))
            ->gap = *gap;
    else
        count_gap(sums, sums->by_operator ? gap->next_operator : gap->next_kind, gap, 0);
}

static void begin(void *state, const struct report_context *context)
{
    struct gap_sums *sums = state;
    struct device_time_listener listener = {.gap = add_gap, .context = sums};
    *sums = (struct gap_sums){.context = context,
                              .analysis = device_time_new(context->prologue, listener),
                              .by_operator = strcmp(context->key, "operator") == 0};
    if (strcmp(context->key, "call") == 0) {
        sums->calls = running_calls_new();
        sums->gaps = sorter_new(sizeof(struct stored_gap));
    }
    report_column(context->output, sums->calls         ? "Host Call"
                                   : sums->by_operator ? "Next Operator"
                                                       : "Next Task");
    report_columns(context->output, RANKING_COLUMNS "," IDLE_CAUSE_COLUMNS);
    if (sums->calls)
        report_columns(context->output, "In Call(us),Doubt");
}

static void add(void *state, const struct record *record)
{
    struct gap_sums *sums = state;
    if (record->type == RECORD_TASK || record->type == RECORD_COMM_OP)
        device_time_add(sums->analysis, record);
    else if (sums->calls)
        running_calls_add(sums->calls, record);
}

static void write_group(const struct gap_sums *sums, const char *name, const struct ranked_group *group,
                        bool has_percentiles)
{
    struct table *table = report_row(sums->context->output);
    table_optional_string(table, name);
    if (has_percentiles) {
        ranking_cells(&sums->ranking, table, group);
    } else {
        ranking_total_cells(&sums->ranking, table, group);
        table_missing(table);
        table_missing(table);
    }
    struct breakdown causes = {0};
    for (unsigned use = FIRST_IDLE_USE; use < USE_COUNT; use++)
        causes.use_ns[use] = ranked_time(group, use);
    idle_cause_cells(sums->context, table, &causes);
    if (sums->calls) {
        double percent = percent_of(group->sums[SUM_IN_CALL], (double)group->entry.totals.total_ns);
        table_duration(table, ranked_time(group, SUM_IN_CALL));
        table_string(table, *name && percent < 50 ? "the host spent most of it outside the call" : "");
    }
    table_end_row(table);
}

static void write_groups(struct gap_sums *sums)
{
    struct ranked_group others = {0};
    struct totals *rest = &others.entry.totals;
    uint64_t rows = 0;
    for (const struct ranked_group *group; (group = ranking_next(&sums->ranking));) {
        if (rows++ < sums->context->row_limit) {
            write_group(sums, duration_entry_text(&group->entry, 0), group, true);
            continue;
        }
        rest->count += group->entry.totals.count;
        rest->total_ns += MIN(group->entry.totals.total_ns, TIME_LIMIT - rest->total_ns);
        for (unsigned sum = 0; sum <= SUM_IN_CALL; sum++)
            others.sums[sum] += group->sums[sum];
    }
    if (rest->count)
        write_group(sums, "(all others)", &others, false);
}

static void end(void *state)
{
    struct gap_sums *sums = state;
    device_time_finish(sums->analysis);
    if (sums->calls) {
        for (const struct stored_gap *stored; (stored = sorter_next(sums->gaps));) {
            struct running_call call =
                running_calls_in_gap(sums->calls, sums->context->prologue, &stored->gap);
            count_gap(sums, call.name, &stored->gap, call.overlap_ns);
        }
        sorter_free(sums->gaps);
        running_calls_free(sums->calls);
    }
    if (sums->has_groups)
        write_groups(sums);
    ranking_free(&sums->ranking);
    arena_free(&sums->scratch);
}

#define NEEDS_GAPS "a gap lies between two kernels; "

static const char *remedy_for_key(const char *key)
{
    if (strcmp(key, "operator") == 0)
        return NEEDS_GAPS "for their operators, " COLLECT_TORCH("ProfilerActivity.CPU and .NPU");
    return strcmp(key, "call") == 0 ? NEEDS_GAPS "for the calls meanwhile, " COLLECT_CALLS
                                    : NEEDS_GAPS "if there are none, " COLLECT_TASKS;
}

DEFINE_REPORT(gap_sums) = {
    .name = "gaps",
    .keys = "call,name,operator",
    .is_variant = true,
    .reads = READS(RECORD_TASK) | READS(RECORD_COMM_OP) | RUNNING_CALL_TYPES,
    .default_rows = DEFAULT_ROWS,
    .remedy_for_key = remedy_for_key,
    .state_size = sizeof(struct gap_sums),
    .begin = begin,
    .add = add,
    .end = end,
};
