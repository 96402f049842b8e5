/* top --by call: for how long each host call keeps the device busy. */
#include "common/analysis/call_work.h"
#include "tools/prof-summary/analysis/ranking.h"
#include "tools/prof-summary/registry.h"

enum { SUM_OF_KERNELS, SUM_OF_EMPTY_CALLS };

struct calls {
    const struct report_context *context;
    struct call_gatherer *gatherer;
    struct ranking ranking;
};

static void begin(void *state, const struct report_context *context)
{
    struct calls *calls = state;
    *calls = (struct calls){.context = context, .gatherer = call_gatherer_new(context->prologue)};
}

static void add(void *state, const struct record *record)
{
    struct calls *calls = state;
    call_gatherer_add(calls->gatherer, record);
}

static void rank_call(void *ranking, const struct call_work *call)
{
    struct group_texts group = {call->name, &empty_text};
    ranking_add(ranking, group, call->busy_ns);
    ranking_add_to_sum(ranking, group, SUM_OF_KERNELS, call->kernels);
    ranking_add_to_sum(ranking, group, SUM_OF_EMPTY_CALLS, !call->kernels);
    if (call->call_ns)
        ranking_add_delay(ranking, group, MAX(call->first_ns - call->call_ns, 0));
}

/* A call that never launched a kernel is of interest only if it might have. */
static bool has_a_row(const struct ranked_group *group)
{
    const char *name = duration_entry_text(&group->entry, 0);
    return group->sums[SUM_OF_KERNELS] > 0 ||
           (strncmp(name, "aclnn", strlen("aclnn")) == 0 && !strstr(name, "WorkspaceSize"));
}

static void write_group(const struct calls *calls, const struct ranked_group *group)
{
    struct table *table = report_row(calls->context->output);
    table_optional_string(table, duration_entry_text(&group->entry, 0));
    ranking_cells(&calls->ranking, table, group);
    table_u64(table, (uint64_t)group->sums[SUM_OF_KERNELS]);
    const struct capture *capture = &calls->context->prologue->capture;
    if (capture->lacks_calls && !capture->has_host)
        table_missing(table);
    else
        table_u64(table, (uint64_t)group->sums[SUM_OF_EMPTY_CALLS]);
    if (group->median_delay_ns >= 0)
        table_duration(table, group->median_delay_ns);
    table_end_row(table);
}

static void end(void *state)
{
    struct calls *calls = state;
    call_gatherer_finish(calls->gatherer, rank_call, &calls->ranking);
    const struct ranked_group *group;
    for (uint64_t rows = 0; rows < calls->context->row_limit && (group = ranking_next(&calls->ranking));) {
        if (has_a_row(group)) {
            write_group(calls, group);
            rows++;
        }
    }
    ranking_free(&calls->ranking);
}

DEFINE_REPORT(top_calls) = {
    .name = "top",
    .keys = "call",
    .is_variant = true,
    .columns = "Call," RANKING_COLUMNS ",Kernels,Empty Calls,Launch Latency(us)",
    .reads = READS(RECORD_API) | READS(RECORD_TASK),
    .reads_early = true,
    .default_rows = DEFAULT_ROWS,
    .remedy = COLLECT_TASKS,
    .state_size = sizeof(struct calls),
    .begin = begin,
    .add = add,
    .end = end,
};
