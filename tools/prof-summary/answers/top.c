/* top: the time of compute operators, by what they are or by the PyTorch operator or module that ran them. */
#include "tools/prof-summary/analysis/ranking.h"
#include "tools/prof-summary/registry.h"

enum owner_key { NOT_BY_OWNER, BY_OPERATOR, BY_MODULE };

struct top {
    const struct report_context *context;
    enum grouping grouping;
    enum owner_key owner_key;
    bool has_groups; /* a ranking by owner in which nothing has one says nothing */
    struct ranking ranking;
};

static void begin(void *state, const struct report_context *context)
{
    const char *key = context->key ? context->key : "name";
    struct top *top = state;
    *top = (struct top){.context = context, .grouping = BY_NAME};
    if (strcmp(key, "operator") == 0) {
        top->owner_key = BY_OPERATOR;
        report_column(context->output, "Operator");
    } else if (strcmp(key, "module") == 0) {
        top->owner_key = BY_MODULE;
        report_column(context->output, "Module");
    } else {
        top->grouping = grouping_parse(key);
        report_columns(context->output, grouping_headings(top->grouping));
    }
    report_columns(context->output, RANKING_COLUMNS);
}

static void add(void *state, const struct record *record)
{
    struct top *top = state;
    const struct task *task = &record->task;
    if (!is_ranked_operator(task))
        return;
    struct group_texts group = grouping_texts(top->grouping, task);
    if (top->owner_key)
        group.first = top->owner_key == BY_OPERATOR ? task->owner.torch_op : task->owner.module;
    top->has_groups |= !top->owner_key || group.first->length;
    ranking_add(&top->ranking, group, task->duration_ns);
}

static void end(void *state)
{
    struct top *top = state;
    const struct ranked_group *group;
    for (uint64_t row = 0;
         top->has_groups && row < top->context->row_limit && (group = ranking_next(&top->ranking)); row++) {
        struct table *table = report_row(top->context->output);
        grouping_cells(top->grouping, table, &group->entry);
        ranking_cells(&top->ranking, table, group);
        table_end_row(table);
    }
    ranking_free(&top->ranking);
}

static const char *remedy_for_key(const char *key)
{
    if (strcmp(key, "operator") == 0)
        return COLLECT_TORCH("ProfilerActivity.CPU and .NPU");
    return strcmp(key, "module") == 0 ? COLLECT_TORCH("with_stack=True or with_modules=True") : COLLECT_TASKS;
}

DEFINE_REPORT(top) = {
    .name = "top",
    .about = "the operators, kernels, modules or calls that take most time",
    .reads = READS(RECORD_TASK),
    .default_rows = DEFAULT_ROWS,
    .keys = "name,type,shape,kernel,operator,module",
    .remedy = COLLECT_TASKS,
    .remedy_for_key = remedy_for_key,
    .state_size = sizeof(struct top),
    .begin = begin,
    .add = add,
    .end = end,
};
