#include "common/analysis/operator_groups.h"

static const struct {
    const char *name, *headings;
} groupings[] = {
    [BY_NAME] = {"name", "Op Name"},
    [BY_TYPE] = {"type", "OP Type"},
    [BY_SHAPE] = {"shape", "OP Type,Input Shapes"},
};

enum grouping grouping_parse(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(groupings); i++)
        if (strcmp(name, groupings[i].name) == 0)
            return (enum grouping)i;
    die_usage("--by takes name, type or shape, not '%s'", name);
}

const char *grouping_headings(enum grouping grouping)
{
    return groupings[grouping].headings;
}

void grouping_add(enum grouping grouping, struct duration_stats *stats, const struct task *task,
                  uint64_t number)
{
    if (task->is_operator && task->listed && !task->early)
        duration_stats_add(stats, grouping == BY_NAME ? task->name : task->op_type,
                           grouping == BY_SHAPE ? task->tensors[TENSOR_INPUTS].shapes : &empty_text, number,
                           task->duration_ns);
}

void grouping_cells(enum grouping grouping, struct table *table, const struct duration_entry *entry)
{
    for (int i = 0; i < (grouping == BY_SHAPE ? 2 : 1); i++)
        table_optional_string(table, duration_entry_text(entry, i));
}
