#include "common/analysis/operator_groups.h"

static const struct {
    const char *name, *headings;
} groupings[] = {
    [BY_NAME] = {"name", "Op Name"},
    [BY_TYPE] = {"type", "OP Type"},
    [BY_SHAPE] = {"shape", "OP Type,Input Shapes"},
    [BY_KERNEL] = {"kernel", "Kernel,OP Type"},
};

bool grouping_find(const char *name, enum grouping *grouping)
{
    for (size_t i = 0; i < COUNT_OF(groupings); i++) {
        if (strcmp(name, groupings[i].name) == 0) {
            *grouping = (enum grouping)i;
            return true;
        }
    }
    return false;
}

enum grouping grouping_parse(const char *name)
{
    enum grouping grouping;
    if (!grouping_find(name, &grouping))
        die_usage("--by takes name, type, shape or kernel, not '%s'", name);
    return grouping;
}

const char *grouping_headings(enum grouping grouping)
{
    return groupings[grouping].headings;
}

bool is_ranked_operator(const struct task *task)
{
    if (!task->is_operator || !task->listed || task->early)
        return false;
    if (task->computing)
        return true;
    if (task->schedules || task->comm_op || text_is(task->core, "COMMUNICATION"))
        return false;
    /* Level 0 records no cores, so only there does the name decide. */
    return task->core->length || !text_ends_with(task->name, "AivKernel");
}

struct text *operator_type(const struct task *task)
{
    static struct arena scratch;
    if (task->op_type->length)
        return task->op_type;
    const char *name = task->name->bytes, *end = name + task->name->length;
    const char *start = text_starts_with(task->name, "aclnn") ? strrchr(name, '_') : NULL;
    const char *number = strrchr(name, '-');
    if (!start && number && strncmp(number, "-op", 3) == 0 &&
        number + 3 + strspn(number + 3, "0123456789") == end) {
        start = memrchr(name, '/', (size_t)(number - name));
        end = number;
    }
    if (!start || start + 1 == end)
        return task->name;
    arena_clear(&scratch);
    return text_new(&scratch, start + 1, (size_t)(end - start - 1));
}

struct group_texts grouping_texts(enum grouping grouping, const struct task *task)
{
    switch (grouping) {
    case BY_NAME:
        return (struct group_texts){task->name, &empty_text};
    case BY_TYPE:
        return (struct group_texts){operator_type(task), &empty_text};
    case BY_SHAPE:
        return (struct group_texts){operator_type(task), task->tensors[TENSOR_INPUTS].shapes};
    default:
        return (struct group_texts){task->kernel, operator_type(task)};
    }
}

void grouping_add(enum grouping grouping, struct duration_stats *stats, const struct task *task,
                  uint64_t number)
{
    if (!is_ranked_operator(task))
        return;
    struct group_texts texts = grouping_texts(grouping, task);
    duration_stats_add(stats, texts.first, texts.second, number, task->duration_ns);
}

void grouping_cells(enum grouping grouping, struct table *table, const struct duration_entry *entry)
{
    table_optional_string(table, duration_entry_text(entry, 0));
    if (strchr(grouping_headings(grouping), ','))
        table_optional_string(table, duration_entry_text(entry, 1));
}
