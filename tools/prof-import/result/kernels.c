#include "tools/prof-import/result/kernels.h"

bool is_communication_core(const struct text *core)
{
    return text_is(core, "COMMUNICATION") || text_is(core, "HCCL");
}

bool serves_collective(const struct text *name)
{
    return text_ends_with(name, "AivKernel") || text_ends_with(name, "AicpuKernel");
}

void classify_operator(struct task *task)
{
    task->is_operator = task->launched = true;
    task->listed = is_communication_core(task->core)
                       ? text_ends_with(task->name, "AivKernel")
                       : !text_is(task->core, "WRITE_BACK") && !text_is(task->core, "INVALID") &&
                             !text_is(task->core, "HCCL_AI_CPU");
    task->schedules |= text_ends_with(task->name, "AicpuKernel");
    task->computing = !task->schedules && !serves_collective(task->name);
}

struct text *unquoted_shapes(struct arena *arena, struct text *shapes)
{
    bool is_quoted = shapes->length >= 2 && shapes->bytes[0] == '"' && text_ends_with(shapes, "\"");
    return is_quoted ? text_new(arena, shapes->bytes + 1, shapes->length - 2) : shapes;
}
