/*
 * Reads the operators and the owner lookups together, in order of time. An operator is open from its start to
 * its end. The open operators are in a list for each thread, innermost first, and in one heap by their end.
 * An operator is stored once it has ended and all its children are stored. That may be after its end, since a
 * child can outlast it.
 */
#include "common/torch/tree.h"

#include <stdlib.h>

#include "common/base/heap.h"
#include "common/torch/backward.h"
#include "common/torch/owner_lookups.h"

/* How many sequence numbers keep their forward operator's modules. */
enum { FORWARD_MODULE_COUNT = 1 << 16 };

/* What an operator's name says about the operator. TRAITS_KNOWN tells a cached result from none. */
enum trait {
    TRAITS_KNOWN = 1,
    IS_STEP = 2,
    IS_EVALUATION = 4,  /* autograd::engine::evaluate_function, which runs a backward node */
    IS_ALLOCATOR = 8,   /* an operator that only allocates memory for its parent */
    IS_ATEN = 16,       /* the name starts with "aten" or "npu" */
    IS_DISPATCHED = 32, /* any operator of the dispatcher, such as c10d::allreduce_ */
    IS_MSTX = 64,
    IS_ACLNN = 128
};

/* An operator that is open, or that waits for its children to end. */
struct node {
    struct nested_operator op;
    struct node *parent;
    /* The node's neighbours among the open operators of its thread. `outer` also links the spare nodes. */
    struct node *outer, *inner;
    size_t references; /* one while the operator is open, and one for each child not yet stored */
    unsigned traits;
    size_t step; /* the index of the step that the operator is in, or NO_STEP */
    bool in_backward;
    text_ref path; /* the `callers` of the operator's children; 0 until a child needs it */
    /*
     * From this operator outwards: the first name that is not IS_ALLOCATOR, the first that is IS_ATEN, the
     * first that is IS_DISPATCHED, and the first Python stack.
     */
    text_ref allocating, aten, dispatched, stack;
    struct module_path modules;
    ARRAY(int64_t) launches, marks;
};

struct thread_state {
    struct node *innermost;
    struct module_path modules;
};

struct forward_module {
    int64_t sequence;
    struct module_path modules;
};

struct sweep {
    struct text_store *texts;
    uint32_t pid;
    struct tree result;
    struct steps *steps;
    struct map threads; /* struct thread_state */
    ARRAY(struct node *) heap;
    struct node *spare;                     /* nodes to use again */
    struct forward_module *forward_modules; /* by sequence number; NULL if no modules were recorded */
    struct text_cache_owner traits_owner;
    uint32_t step_thread; /* the thread of the latest ProfilerStep */
    uint64_t last_id;
    size_t unfinished; /* how many operators are not yet stored */
};

static unsigned traits_of(struct sweep *sweep, text_ref ref)
{
    if (!ref) /* the decoder's threads share the empty text, so its cache must not be written */
        return 0;
    struct text *name = text_store_get(sweep->texts, ref);
    uint64_t *traits = &text_cache(name, &sweep->traits_owner)->number;
    if (!*traits) {
        bool is_aten = text_starts_with(name, "aten") || text_starts_with(name, "npu");
        bool is_autograd = strstr(name->bytes, "autograd::") != NULL;
        *traits = TRAITS_KNOWN | (strstr(name->bytes, "ProfilerStep#") ? IS_STEP : 0) |
                  (text_starts_with(name, "autograd::engine::evaluate_function") ? IS_EVALUATION : 0) |
                  (text_is(name, "empty_tensor") || text_is(name, "malloc_workspace") ? IS_ALLOCATOR : 0) |
                  (is_aten ? IS_ATEN : 0) |
                  (is_aten || (!is_autograd && strstr(name->bytes, "::")) ? IS_DISPATCHED : 0) |
                  (text_starts_with(name, "mstx_") ? IS_MSTX : 0) |
                  (text_starts_with(name, "aclnn") ? IS_ACLNN : 0);
    }
    return (unsigned)*traits;
}

static void add_time(int64_t *sum_ns, int64_t duration_ns)
{
    *sum_ns = MIN(*sum_ns + duration_ns, TIME_LIMIT - 1);
}

static void add_owned_time(struct owned_time *sum, struct owned_time time)
{
    add_time(&sum->all_ns, time.all_ns);
    add_time(&sum->ai_core_ns, time.ai_core_ns);
}

static void count_operator(struct operator_counts *counts, const struct node *node)
{
    counts->allocators += (node->traits & IS_ALLOCATOR) != 0;
    counts->owned_launches += node->launches.count;
    if (node->traits & IS_ACLNN)
        ++*(node->launches.count ? &counts->launching_aclnn : &counts->idle_aclnn);
}

static void store_operator(struct sweep *sweep, struct node *node)
{
    size_t launches_size = node->launches.count * sizeof(int64_t);
    size_t marks_size = node->marks.count * sizeof(int64_t);
    node->op.launch_count = (uint32_t)node->launches.count;
    node->op.mark_count = (uint32_t)node->marks.count;
    struct nested_operator *stored =
        sorter_add(sweep->result.operators, node->op.raw.key.major, node->op.raw.key.minor,
                   sizeof *stored + launches_size + marks_size);
    *stored = node->op;
    if (launches_size)
        memcpy(stored + 1, node->launches.items, launches_size);
    if (marks_size)
        memcpy((char *)(stored + 1) + launches_size, node->marks.items, marks_size);
    free(node->launches.items);
    free(node->marks.items);
}

/* Drops one reference to a node. The last one stores the operator and drops its reference to its parent. */
static void release(struct sweep *sweep, struct node *node)
{
    for (; node && !--node->references; node = node->parent) {
        add_owned_time(&node->op.total, node->op.self);
        if (node->parent)
            add_owned_time(&node->parent->op.total, node->op.total);
        count_operator(&sweep->result.counts, node);
        store_operator(sweep, node);
        node->outer = sweep->spare;
        sweep->spare = node;
        sweep->unfinished--;
    }
}

static int64_t end_of(const struct node *node)
{
    return node->op.raw.end_ns;
}

static bool ends_earlier(const void *a, const void *b)
{
    return end_of(*(struct node *const *)a) < end_of(*(struct node *const *)b);
}

static void forget_if_idle(struct sweep *sweep, const struct thread_state *state, uint32_t thread)
{
    if (!state->innermost && !state->modules.all)
        map_remove(&sweep->threads, thread, 0);
}

static void close_before(struct sweep *sweep, int64_t time_ns)
{
    while (sweep->heap.count && end_of(sweep->heap.items[0]) < time_ns) {
        struct node *node = sweep->heap.items[0];
        HEAP_DROP(sweep->heap, ends_earlier);
        if (node->outer)
            node->outer->inner = node->inner;
        if (node->inner) {
            node->inner->outer = node->outer;
        } else {
            struct thread_state *state = map_insert(&sweep->threads, node->op.raw.thread, 0, NULL);
            state->innermost = node->outer;
            forget_if_idle(sweep, state, node->op.raw.thread);
        }
        release(sweep, node);
    }
}

/* Returns the thread's innermost open operator that ends at or after `time_ns`, or NULL. */
static struct node *open_until(const struct sweep *sweep, uint32_t thread, int64_t time_ns)
{
    const struct thread_state *state = map_find(&sweep->threads, thread, 0);
    struct node *node = state ? state->innermost : NULL;
    while (node && end_of(node) < time_ns)
        node = node->outer;
    return node;
}

/*
 * Returns the innermost operator of the same thread that is open at the start of `op`, or NULL. An operator
 * from 10 to 20 is not the parent of one from 20 to 30.
 *
 * The autograd engine has threads of its own, and works for the thread that waits in backward(). So an
 * outermost evaluate_function looks for its parent on the main thread, and then on that of the latest step.
 */
static struct node *find_parent(const struct sweep *sweep, const struct raw_operator *op, unsigned traits)
{
    struct node *parent = open_until(sweep, op->thread, MIN(operator_start(op) + 1, op->end_ns));
    if (!parent && traits & IS_EVALUATION)
        parent = open_until(sweep, op->pid, op->end_ns);
    if (!parent && traits & IS_EVALUATION)
        parent = open_until(sweep, sweep->step_thread, op->end_ns);
    return parent;
}

static void inherit(struct sweep *sweep, struct node *node, struct node *parent)
{
    const struct raw_operator *op = &node->op.raw;
    if (!parent->path && !parent->op.is_step)
        parent->path = text_store_append(sweep->texts, parent->op.callers, parent->op.raw.texts[OP_NAME]);
    parent->references++;
    add_time(&parent->op.children_ns, op->end_ns - operator_start(op));
    node->parent = parent;
    node->op.parent = parent->op.raw.key.minor;
    node->op.callers = parent->path;
    node->op.step_number = parent->op.step_number;
    node->step = parent->step;
    node->in_backward = parent->in_backward;
    node->modules = parent->modules;
    node->allocating = parent->allocating;
    node->aten = parent->aten;
    node->stack = parent->stack;
    if (!(node->traits & IS_EVALUATION))
        node->dispatched = parent->dispatched;
}

/*
 * Sets the nn.Modules that an operator is inside: those `running` on its thread, or else its parent's. None
 * runs during the backward pass, so a backward node takes those of its forward operator: the AddmmBackward0
 * of an aten::addmm in Linear_0 is in Linear_0 too.
 */
static void find_modules(struct sweep *sweep, struct node *node, struct module_path running)
{
    const struct raw_operator *op = &node->op.raw;
    if (running.all)
        node->modules = running;
    if (op->sequence >= 0 && sweep->forward_modules) {
        struct forward_module *forward = &sweep->forward_modules[op->sequence % FORWARD_MODULE_COUNT];
        if (!op->forward_thread && !node->in_backward)
            *forward = (struct forward_module){op->sequence, node->modules};
        else if (op->forward_thread && !running.all && forward->sequence == op->sequence)
            node->modules = forward->modules;
    }
    node->op.modules = node->modules.all;
}

static void describe_node(struct sweep *sweep, struct node *node)
{
    const struct raw_operator *op = &node->op.raw;
    text_ref name = op->texts[OP_NAME];
    if (!node->parent && node->traits & IS_STEP) {
        node->op.is_step = true;
        node->step = steps_add(sweep->steps, op, text_store_get(sweep->texts, name), &node->op.step_number);
        sweep->step_thread = op->thread;
    }
    node->in_backward |= node->traits & IS_EVALUATION || op->forward_thread;
    if (!(node->traits & IS_ALLOCATOR))
        node->allocating = name;
    if (node->traits & IS_ATEN)
        node->aten = name;
    if (node->traits & IS_DISPATCHED)
        node->dispatched = name;
    if (op->texts[OP_STACK])
        node->stack = op->texts[OP_STACK];
}

static void open_operator(struct sweep *sweep, const struct raw_operator *op)
{
    struct node *node = sweep->spare ? sweep->spare : xcalloc(1, sizeof *node);
    sweep->spare = node->outer;
    *node = (struct node){.op = {.raw = *op, .step_number = NONE},
                          .references = 1,
                          .traits = traits_of(sweep, op->texts[OP_NAME]),
                          .step = NO_STEP};
    node->op.raw.key.minor = ++sweep->last_id;
    struct node *parent = find_parent(sweep, op, node->traits);
    if (parent)
        inherit(sweep, node, parent);
    describe_node(sweep, node);
    backward_note(sweep->result.sequences, op, sweep->last_id);
    if (++sweep->unfinished > OPEN_OPERATOR_LIMIT) {
        sweep->result.unnested++;
        release(sweep, node);
        return;
    }
    struct thread_state *state = map_insert(&sweep->threads, op->thread, 0, NULL);
    find_modules(sweep, node, state->modules);
    node->outer = state->innermost;
    if (node->outer)
        node->outer->inner = node;
    state->innermost = node;
    HEAP_PUSH(sweep->heap, &node, ends_earlier);
}

static void store_owner(struct sweep *sweep, struct node *node, const struct owner_lookup *lookup)
{
    const struct raw_operator *op = &node->op.raw;
    struct sorter *owners =
        lookup->kind == OWNER_OF_RUN ? sweep->result.run_owners : sweep->result.execution_owners;
    struct owner_item *owner = sorter_add(owners, lookup->number, 0, 0);
    *owner = (struct owner_item){.key = owner->key,
                                 .id = op->key.minor,
                                 .start_ns = operator_start(op),
                                 .asked_ns = (int64_t)lookup->key.major,
                                 .name = op->texts[OP_NAME],
                                 .torch_op = node->dispatched ? node->dispatched : op->texts[OP_NAME],
                                 .callers = node->op.callers,
                                 .stack = node->stack,
                                 .modules = node->modules,
                                 .pid = op->pid,
                                 .thread = op->thread,
                                 .step_number = node->op.step_number,
                                 .is_kernel = lookup->is_kernel,
                                 .in_backward = node->in_backward};
    if (!lookup->is_kernel)
        return;
    int64_t duration_ns = lookup->end_ns - lookup->start_ns;
    add_owned_time(&node->op.self, (struct owned_time){duration_ns, lookup->on_ai_core ? duration_ns : 0});
    steps_add_kernel(sweep->steps, node->step, lookup->start_ns, lookup->end_ns);
}

static void name_block(struct sweep *sweep, const struct node *node, const struct owner_lookup *lookup)
{
    struct block_name *name =
        sorter_add(sweep->result.block_names, (uint64_t)lookup->start_ns, lookup->number, 0);
    name->name = lookup->through_queue ? node->aten : node->allocating;
    name->step_number = node->op.step_number;
}

static void resolve_lookup(struct sweep *sweep, const struct owner_lookup *lookup)
{
    struct node *node = open_until(sweep, lookup->thread, 0);
    if (!node) {
        sweep->result.counts.side_launches += lookup->is_launch_call && lookup->thread != sweep->pid;
        return;
    }
    switch ((enum lookup_kind)lookup->kind) {
    case OWNER_OF_NODE_CALL:
        if (lookup->is_launch_call && node->launches.count < LAUNCH_LIST_LIMIT)
            *ARRAY_PUSH(node->launches) = (int64_t)lookup->number;
        else if (lookup->is_launch_call)
            sweep->result.unlisted++;
        break;
    case OWNER_OF_MARK:
        while (node && !(node->traits & IS_MSTX))
            node = node->outer;
        if (node && node->marks.count < LAUNCH_LIST_LIMIT)
            *ARRAY_PUSH(node->marks) = (int64_t)lookup->number;
        break;
    case OWNER_OF_BLOCK:
        name_block(sweep, node, lookup);
        break;
    case OWNER_OF_EXECUTION:
    case OWNER_OF_RUN:
        store_owner(sweep, node, lookup);
        break;
    }
}

static void apply_module_changes(struct sweep *sweep, struct sorter *changes, uint64_t time_ns)
{
    for (const struct module_change *change; (change = sorter_peek(changes)) && change->key.major <= time_ns;
         sorter_drop(changes)) {
        struct thread_state *state = map_insert(&sweep->threads, change->thread, 0, NULL);
        state->modules = change->path;
        forget_if_idle(sweep, state, change->thread);
    }
}

static void finish_sweep(struct sweep *sweep)
{
    close_before(sweep, TIME_LIMIT);
    for (struct node *node; (node = sweep->spare); free(node))
        sweep->spare = node->outer;
    free(sweep->heap.items);
    free(sweep->forward_modules);
    map_free(&sweep->threads);
}

struct tree tree_build(struct text_store *texts, uint32_t pid, struct sorter *operators,
                       struct sorter *module_changes, struct sorter *lookups, struct steps *steps)
{
    struct sweep sweep = {.texts = texts,
                          .pid = pid,
                          .result = {.operators = sorter_new(0),
                                     .sequences = backward_new(),
                                     .run_owners = sorter_new(sizeof(struct owner_item)),
                                     .execution_owners = sorter_new(sizeof(struct owner_item)),
                                     .block_names = sorter_new(sizeof(struct block_name))},
                          .steps = steps,
                          .threads = MAP_OF(struct thread_state)};
    if (sorter_count(module_changes))
        sweep.forward_modules = xcalloc(FORWARD_MODULE_COUNT, sizeof *sweep.forward_modules);
    const struct raw_operator *op = sorter_next(operators);
    const struct owner_lookup *lookup = sorter_next(lookups);
    sweep.result.first_operator_ns = op ? operator_start(op) : 0;
    while (op || lookup) {
        if (op && (!lookup || op->key.major <= lookup->key.major)) {
            close_before(&sweep, operator_start(op));
            if (sweep.forward_modules)
                apply_module_changes(&sweep, module_changes, op->key.major);
            open_operator(&sweep, op);
            text_store_free_copies(texts);
            op = sorter_next(operators);
        } else {
            close_before(&sweep, (int64_t)lookup->key.major);
            resolve_lookup(&sweep, lookup);
            lookup = sorter_next(lookups);
        }
    }
    finish_sweep(&sweep);
    return sweep.result;
}

void tree_free(struct tree *tree)
{
    sorter_free(tree->operators);
    sorter_free(tree->sequences);
    sorter_free(tree->run_owners);
    sorter_free(tree->execution_owners);
    sorter_free(tree->block_names);
}
