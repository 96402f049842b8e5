/* top --host: the host's calls and PyTorch's operators by their time. */
#include "common/analysis/call_stacks.h"
#include "tools/prof-summary/analysis/ranking.h"
#include "tools/prof-summary/registry.h"

enum { SUM_IN_INNER_CALLS };

struct host_top {
    const struct report_context *context;
    struct call_stacks *stacks;
    struct ranking ranking;
    struct arena scratch;
    double outermost_ns;
};

static void begin(void *state, const struct report_context *context)
{
    struct host_top *top = state;
    *top = (struct host_top){.context = context, .stacks = call_stacks_new()};
    report_late_columns(context->output, "Layer");
}

static void add(void *state, const struct record *record)
{
    if (record->type == RECORD_API || !record->torch_op.is_step)
        call_stacks_add_frame(((struct host_top *)state)->stacks, record);
}

/* PyTorch names an operator of its queue after the call that it makes, so the name alone is not enough. */
static struct group_texts group_of(struct host_top *top, const struct stack_frame *frame)
{
    struct group_texts group = group_named(&top->scratch, frame->name);
    const char *layer = frame->type == RECORD_API ? "CANN" : "PyTorch";
    group.second = text_new(&top->scratch, layer, strlen(layer));
    return group;
}

static void enter_call(void *state, struct stack stack)
{
    struct host_top *top = state;
    const struct stack_frame *call = &stack.frames[stack.depth - 1];
    ranking_add(&top->ranking, group_of(top, call), call->end_ns - call->start_ns);
    int64_t enclosed_ns = 0;
    if (stack.depth > 1) {
        const struct stack_frame *caller = call - 1;
        enclosed_ns = MIN(call->end_ns, caller->end_ns) - call->start_ns;
        ranking_add_to_sum(&top->ranking, group_of(top, caller), SUM_IN_INNER_CALLS, enclosed_ns);
    }
    top->outermost_ns += (double)(call->end_ns - call->start_ns - enclosed_ns);
}

static void end(void *state)
{
    struct host_top *top = state;
    call_stacks_finish(top->stacks, (struct call_stacks_listener){.enter = enter_call, .context = top});
    const struct ranked_group *group;
    for (uint64_t row = 0; row < top->context->row_limit && (group = ranking_next(&top->ranking)); row++) {
        top->ranking.whole_ns = top->outermost_ns;
        struct table *table = report_row(top->context->output);
        table_optional_string(table, duration_entry_text(&group->entry, 0));
        ranking_cells(&top->ranking, table, group);
        table_duration(table, MAX(group->entry.totals.total_ns - ranked_time(group, SUM_IN_INNER_CALLS), 0));
        table_string(table, duration_entry_text(&group->entry, 1));
        table_end_row(table);
    }
    ranking_free(&top->ranking);
    arena_free(&top->scratch);
}

DEFINE_REPORT(top_host) = {
    .name = "top",
    .keys = "host",
    .is_variant = true,
    .columns = "API Name," RANKING_COLUMNS ",Self Time(us)",
    .reads = READS(RECORD_API) | READS(RECORD_TORCH_OP),
    .default_rows = DEFAULT_ROWS,
    .remedy = COLLECT_CALLS,
    .state_size = sizeof(struct host_top),
    .begin = begin,
    .add = add,
    .end = end,
};
