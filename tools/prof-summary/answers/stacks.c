/*
 * stacks: the time of compute operators under what launched them, as folded stacks. PyTorch's task queue
 * launches on a thread of its own, so a kernel's stack is put together from two threads, in two sweeps.
 */
#include <stdlib.h>

#include "common/analysis/call_stacks.h"
#include "common/base/terminal_text.h"
#include "tools/prof-summary/analysis/stack_sums.h"
#include "tools/prof-summary/registry.h"

/*
 * The parts of a stack, outermost first. In each, every frame is followed by a semicolon. Python's frames
 * come after the marks.
 */
enum part { PART_MARKS, PART_MODULES, PART_OPERATORS, PART_CALLS, PART_KERNEL, PART_COUNT };

struct kernel {
    int64_t duration_ns;
    int64_t asked_ns; /* when the PyTorch operator that owns the kernel asked for it; 0 if none owns it */
    uint64_t python;  /* the piece of stack_sums with the frames that the owner recorded, or 0 */
    uint32_t owner_thread;
    bool is_queued; /* another thread than the owner's launched it */
    char parts[];   /* each is NUL-terminated */
};

struct stacks {
    struct report_output *output;
    struct call_stacks *launchers, *owners;
    struct stack_sums *sums;
    struct text_cache_owner pieces;
    ARRAY(char) line;
};

static void begin(void *state, const struct report_context *context)
{
    struct stacks *stacks = state;
    *stacks = (struct stacks){.output = context->output,
                              .launchers = call_stacks_new(),
                              .owners = call_stacks_new(),
                              .sums = stack_sums_new()};
}

static void append(struct stacks *stacks, const char *bytes, size_t length)
{
    ARRAY_RESERVE(stacks->line, stacks->line.count + length + 1);
    memcpy(stacks->line.items + stacks->line.count, bytes, length);
    stacks->line.count += length;
}

/* The format has no escapes, so a semicolon becomes a comma, and a line end a space. */
static void append_frame(struct stacks *stacks, const char *name, size_t length)
{
    if (!length)
        return;
    size_t start = stacks->line.count;
    append(stacks, name, length);
    char *frame = stacks->line.items + start;
    for (size_t i = 0; i < length; i++)
        if (frame[i] == ';')
            frame[i] = ',';
    stacks->line.count = start + disarm_text(frame, length, true);
    append(stacks, ";", 1);
}

static void append_list(struct stacks *stacks, const char *prefix, const struct text *list)
{
    for (const char *item = list->bytes; *item;) {
        size_t length = strcspn(item, ";");
        append(stacks, prefix, length ? strlen(prefix) : 0);
        append_frame(stacks, item, length);
        item += length + (item[length] == ';');
    }
}

/* A recorded stack is innermost first. The line must be empty. */
static uint64_t keep_python_stack(struct stacks *stacks, struct text *list)
{
    if (!list->length)
        return 0;
    uint64_t *piece = &text_cache(list, &stacks->pieces)->number;
    if (*piece)
        return *piece;
    for (size_t end = list->length; end;) {
        const char *separator = memrchr(list->bytes, ';', end);
        size_t start = separator ? (size_t)(separator - list->bytes) + 1 : 0;
        append_frame(stacks, list->bytes + start, end - start);
        end = start ? start - 1 : 0;
    }
    if (stacks->line.count)
        *piece = stack_sums_keep_piece(stacks->sums, stacks->line.items, stacks->line.count);
    stacks->line.count = 0;
    return *piece;
}

static void end_part(struct stacks *stacks)
{
    append(stacks, "", 1);
}

static void split_parts(const struct kernel *kernel, const char *parts[PART_COUNT])
{
    parts[0] = kernel->parts;
    for (int part = 1; part < PART_COUNT; part++)
        parts[part] = parts[part - 1] + strlen(parts[part - 1]) + 1;
}

/*
 * Stores a kernel in the bytes of a lookup: `head`, and then the parts of its stack that `stacks->line` has
 * gathered, such as "aten::add;" for PART_OPERATORS. The line is empty afterwards.
 */
static void fill_kernel(struct stacks *stacks, struct kernel *lookup, const struct kernel *head)
{
    *lookup = *head;
    memcpy(lookup->parts, stacks->line.items, stacks->line.count);
    stacks->line.count = 0;
}

static void add_kernel(struct stacks *stacks, const struct task *task)
{
    const struct owner *owner = &task->owner;
    uint64_t python = keep_python_stack(stacks, owner->stack);
    end_part(stacks);
    append_list(stacks, "nn.Module: ", owner->modules);
    end_part(stacks);
    append_list(stacks, "", owner->callers);
    append_frame(stacks, owner->name->bytes, owner->name->length);
    end_part(stacks);
    end_part(stacks);
    const char *name = task->name->length ? task->name->bytes : "N/A";
    append_frame(stacks, name, strlen(name));
    end_part(stacks);
    struct kernel head = {task->duration_ns, owner->asked_ns, python, owner->thread,
                          owner->thread != task->origin.thread};
    fill_kernel(stacks, call_stacks_look_up_launch(stacks->launchers, task, sizeof head + stacks->line.count),
                &head);
}

static void add(void *state, const struct record *record)
{
    struct stacks *stacks = state;
    if (record->type == RECORD_TASK) {
        call_stacks_note_task(stacks->launchers, &record->task);
        if (is_ranked_operator(&record->task))
            add_kernel(stacks, &record->task);
        return;
    }
    if (record->type == RECORD_TORCH_OP && record->torch_op.scope != SCOPE_USER_RANGE)
        return;
    if (record->type == RECORD_API || record->type == RECORD_MARK)
        call_stacks_add_frame(stacks->launchers, record);
    if (record->type != RECORD_API)
        call_stacks_add_frame(stacks->owners, record);
}

/* PyTorch names an operator of its queue after the call that it makes, which is then shown once. */
static bool repeats_last_frame(const char *part, const char *name)
{
    size_t length = strlen(name), part_length = strlen(part);
    if (part_length <= length)
        return false;
    const char *last = part + part_length - length - 1;
    return (last == part || last[-1] == ';') && memcmp(last, name, length) == 0;
}

static void add_launching_frames(void *state, const void *lookup, struct stack stack)
{
    struct stacks *stacks = state;
    const struct kernel *kernel = lookup;
    const char *parts[PART_COUNT];
    split_parts(kernel, parts);
    for (int part = 0; part < PART_COUNT; part++) {
        append(stacks, parts[part], strlen(parts[part]));
        for (const struct stack_frame *frame = stack.frames;
             frame && frame < stack.frames + stack.depth && !frame->is_launch; frame++) {
            bool is_wanted =
                frame->type == RECORD_MARK
                    ? part == PART_MARKS
                    : part == PART_CALLS && !repeats_last_frame(parts[PART_OPERATORS], frame->name);
            if (is_wanted)
                append_frame(stacks, frame->name, strlen(frame->name));
        }
        end_part(stacks);
    }
    fill_kernel(stacks,
                call_stacks_look_up(stacks->owners, kernel->owner_thread, kernel->asked_ns,
                                    sizeof *kernel + stacks->line.count),
                kernel);
}

/* A record_function range is listed with the operators, but belongs among Python's calls, where it was
 * opened. */
static void move_range_up(struct stacks *stacks, const char *name, const char **operators)
{
    size_t start = stacks->line.count;
    append_frame(stacks, name, strlen(name));
    size_t length = stacks->line.count - start;
    if (strncmp(*operators, stacks->line.items + start, length) == 0)
        *operators += length;
    else
        stacks->line.count = start;
}

static uint64_t hash_of_stack(const struct kernel *kernel, const char *parts[PART_COUNT], struct stack stack)
{
    size_t size = (size_t)(parts[PART_KERNEL] - kernel->parts) + strlen(parts[PART_KERNEL]);
    uint64_t head[] = {hash_bytes(kernel->parts, size), kernel->python, kernel->is_queued};
    uint64_t hash = hash_bytes(head, sizeof head);
    for (size_t i = 0; i < stack.depth; i++) {
        const struct stack_frame *frame = &stack.frames[i];
        uint64_t link[] = {hash + 2 * (uint64_t)frame->type + frame->is_module, frame->name_hash};
        hash = hash_bytes(link, sizeof link);
    }
    return hash;
}

/* Python's traced calls are better than the stack and the modules that an operator recorded, so they replace
 * them. */
static void add_owning_frames(void *state, const void *lookup, struct stack stack)
{
    struct stacks *stacks = state;
    const struct kernel *kernel = lookup;
    const char *parts[PART_COUNT];
    split_parts(kernel, parts);
    if (!kernel->asked_ns)
        stack.depth = 0;
    if (!stack_sums_add(stacks->sums, hash_of_stack(kernel, parts, stack), kernel->duration_ns))
        return;
    uint64_t python = kernel->python;
    append(stacks, parts[PART_MARKS], strlen(parts[PART_MARKS]));
    for (const struct stack_frame *frame = stack.frames; frame && frame < stack.frames + stack.depth;
         frame++) {
        if (frame->type == RECORD_PYTHON_CALL)
            python = 0;
        if (frame->is_module)
            parts[PART_MODULES] = "";
        if (frame->type == RECORD_TORCH_OP)
            move_range_up(stacks, frame->name, &parts[PART_OPERATORS]);
        else if (frame->type == RECORD_PYTHON_CALL || kernel->is_queued)
            append_frame(stacks, frame->name, strlen(frame->name));
    }
    size_t python_at = stacks->line.count;
    for (int part = PART_MODULES; part < PART_COUNT; part++)
        append(stacks, parts[part], strlen(parts[part]));
    stack_sums_spell(stacks->sums, stacks->line.items, stacks->line.count - 1, python, python_at);
    stacks->line.count = 0;
}

static void write_stack(struct stacks *stacks, const char *folded, int64_t ns)
{
    struct table *table = report_row(stacks->output);
    if (report_is_lines(stacks->output)) {
        char weight[NUMBER_TEXT_LIMIT + 2] = " ";
        *put_i64(weight + 1, ns) = '\0';
        table_string(table, folded);
        table_string(table, weight);
    } else {
        table_duration(table, ns);
        table_string(table, folded);
    }
    table_end_row(table);
}

static void end(void *state)
{
    struct stacks *stacks = state;
    call_stacks_finish(stacks->launchers,
                       (struct call_stacks_listener){.answer = add_launching_frames, .context = stacks});
    call_stacks_finish(stacks->owners,
                       (struct call_stacks_listener){.answer = add_owning_frames, .context = stacks});
    struct duration_stats *sums = stack_sums_finish(stacks->sums);
    for (const struct duration_entry *entry; (entry = duration_stats_next(sums));)
        write_stack(stacks, duration_entry_text(entry, 0), entry->totals.total_ns);
    duration_stats_free(sums);
    free(stacks->line.items);
}

DEFINE_REPORT(stacks) = {
    .name = "stacks",
    .about = "operator time under the frames and calls that launched it, for flame graphs",
    .columns = "Total Time(us),Stack",
    .reads = READS(RECORD_TASK) | READS(RECORD_API) | READS(RECORD_MARK) | READS(RECORD_PYTHON_CALL) |
             READS(RECORD_TORCH_OP),
    .reads_early = true,
    .is_text = true,
    .remedy = COLLECT_TASKS,
    .state_size = sizeof(struct stacks),
    .begin = begin,
    .add = add,
    .end = end,
};
