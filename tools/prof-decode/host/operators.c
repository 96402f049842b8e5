#include "tools/prof-decode/host/operators.h"

#include "tools/prof-decode/host/captured_graphs.h"
#include "tools/prof-decode/host/engines.h"
#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/host/task_kinds.h"

enum { CONTEXT_LIMIT = 1 << 16 };

/*
 * Finds or adds the member of that name, and returns 1 + its index. The records of a member come
 * together, so the search starts at the end.
 */
static size_t member_named(struct frame *node, struct text *name)
{
    size_t number = node->members.count;
    while (number && node->members.items[number - 1].name != name)
        number--;
    if (number)
        return number;
    if (node->members.count == CONTEXT_LIMIT)
        node->members.count = node->contexts.count = node->latest_operator = node->latest_tensors =
            node->latest_contexts = 0;
    *ARRAY_PUSH(node->members) = (struct member){.name = name};
    return node->members.count;
}

static void take_tensors(struct host_reports *reports, struct frame *node, const struct tensor_detail *detail)
{
    node->latest_tensors = member_named(node, detail->name);
    struct member *member = &node->members.items[node->latest_tensors - 1];
    bool continues = member->tensor_time == detail->head.key.major;
    member->tensors_are_doubtful = detail->is_doubtful || (continues && member->tensors_are_doubtful);
    member->tensors = member->tensors_are_doubtful
                          ? 0
                          : tensors_join(reports->tensors, continues ? member->tensors : 0, detail->tensors);
    member->tensor_time = detail->head.key.major;
}

static void take_contexts(struct frame *node, const struct context_detail *detail)
{
    node->latest_contexts = member_named(node, detail->name);
    for (size_t i = 0; i < detail->count && node->contexts.count < CONTEXT_LIMIT; i++)
        if (detail->ids[i] != NONE)
            *ARRAY_PUSH(node->contexts) =
                (struct member_context){detail->ids[i], (uint32_t)node->latest_contexts};
}

void node_take_detail(struct host_reports *reports, struct frame *node, const struct call_detail *detail)
{
    if (detail->kind == DETAIL_OPERATOR) {
        const struct operator_detail *operator_detail = (const struct operator_detail *)detail;
        if (operator_detail->core == CORE_FFTS_PLUS) /* it only marks the launch of a whole graph */
            return;
        node->latest_operator = member_named(node, operator_detail->name);
        node->members.items[node->latest_operator - 1].detail = *operator_detail;
    } else if (detail->kind == DETAIL_TENSORS) {
        take_tensors(reports, node, (const struct tensor_detail *)detail);
    } else if (detail->kind == DETAIL_CONTEXTS) {
        take_contexts(node, (const struct context_detail *)detail);
    } else if (detail->kind == DETAIL_ATTRIBUTES) {
        node->attributes = ((const struct attribute_detail *)detail)->attributes;
    } else {
        node->collective = ((const struct collective_detail *)detail)->info;
        node->has_collective_info = true;
    }
}

/* Decides where an operator's kernel is shown. */
static void classify(struct host_reports *reports, struct launch_item *launch)
{
    struct operator_description *op = &launch->op;
    bool communicates = op->core == core_name(reports->task_kinds, CORE_COMMUNICATION);
    if (communicates && launch->kind->core == core_name(reports->task_kinds, CORE_AI_CPU)) {
        op->core = launch->kind->core;
        communicates = false;
    }
    bool vector_collective = text_ends_with(op->name, "AivKernel");
    launch->is_operator = true;
    launch->listed = communicates ? vector_collective
                                  : op->core != core_name(reports->task_kinds, CORE_WRITE_BACK) &&
                                        op->core != core_name(reports->task_kinds, CORE_INVALID);
    launch->schedules =
        text_ends_with(op->name, "AicpuKernel") || engine_on_stream(reports->engines, launch->stream);
    launch->computing = !launch->schedules && !vector_collective;
    graphs_add_operator(reports->graphs, launch->model);
}

static void set_description(struct pending_launch *pending, struct operator_description op)
{
    if (pending->has_blocks) {
        pending->launch.lacks_blocks = !pending->launch.op.blocks;
        op.blocks = pending->launch.op.blocks;
        op.mix_blocks = pending->launch.op.mix_blocks;
    }
    pending->launch.op = op;
}

/*
 * The operator library and the graph engine report the tensors of their operators. A program that launches
 * its own kernels need not, unless it did for the same name before. Only the end of the file is judged, since
 * a gap in it is reported anyway.
 */
static bool has_lost_tensors(struct host_reports *reports, const struct frame *node,
                             const struct operator_detail *detail, tensor_list tensors, uint32_t model)
{
    uint64_t *had_tensors = &text_cache(detail->name, &reports->names_with_tensors)->number;
    *had_tensors |= tensors != 0;
    return !tensors && reports->last_tensors_ns[detail->head.aging] <= node->begin_ns &&
           detail->core != CORE_COMMUNICATION &&
           (*had_tensors || model != NONE || text_starts_with(detail->name, "aclnn"));
}

/*
 * Gives the launch its operator, and returns false if the node has none. `number` is 1 + the index of the
 * member that the launch's context names, or 0.
 */
static bool describe(struct host_reports *reports, const struct frame *node, size_t number,
                     struct pending_launch *pending)
{
    const struct member *members = node->members.items;
    if (reports->files->level == 0 && !node->latest_operator) {
        struct text *name = number && members[number - 1].name ? members[number - 1].name : node->item;
        set_description(pending, (struct operator_description){.name = name});
        return name != NULL;
    }
    if (!number || !members[number - 1].detail.name)
        number = node->latest_operator;
    if (!number)
        return false;
    const struct member *member = &members[number - 1];
    const struct operator_detail *detail = &member->detail;
    /* A tensor record may give another name than the operator record of the same call. */
    tensor_list tensors = member->tensors;
    if (!tensors && node->latest_tensors && !node->members.items[node->latest_tensors - 1].detail.name)
        tensors = node->members.items[node->latest_tensors - 1].tensors;
    set_description(pending, (struct operator_description){
                                 detail->name, detail->type, core_name(reports->task_kinds, detail->core),
                                 tensors, detail->blocks, (uint32_t)detail->blocks * detail->ratio});
    pending->launch.lacks_tensors = has_lost_tensors(reports, node, detail, tensors, pending->launch.model);
    pending->launch.is_static = detail->head.aging ? ANSWER_NO : ANSWER_YES;
    pending->launch.hf32 = detail->hf32 ? ANSWER_YES : ANSWER_NO;
    pending->launch.attributes = node->attributes;
    return true;
}

static void add_kernel(struct host_reports *reports, const struct frame *node, const struct frame *outer,
                       size_t member, struct pending_launch *pending)
{
    struct launch_item *launch = &pending->launch;
    if (describe(reports, node, member, pending)) {
        classify(reports, launch);
        launch->has_flow = true;
        if (launch->schedules && outer)
            launch->collective = outer->connection;
    } else {
        launch->lacks_operator = launch->kind->core || launch->context != NONE;
    }
    launch_add(reports, launch);
}

/* Adds a comm task that is a kernel. It is named after its communication call, and typed by its node. */
static void add_comm_task_kernel(struct host_reports *reports, const struct frame *node,
                                 struct pending_launch *pending)
{
    struct launch_item *launch = &pending->launch;
    struct operator_description own = launch->op;
    if (own.name && describe(reports, node, 0, pending)) {
        own.type = launch->op.type;
        own.core = core_name(reports->task_kinds, CORE_COMMUNICATION);
        launch->op = own;
        launch->is_operator = true;
        launch->listed = text_ends_with(own.name, "AivKernel");
        launch->computing = !launch->listed && !text_ends_with(own.name, "AicpuKernel");
        launch->has_flow = true;
    } else {
        launch->lacks_operator = text_ends_with(own.name, "AivKernel");
        launch->op.name = NULL;
    }
    launch_add(reports, launch);
}

static void add_enclosing_task(struct host_reports *reports, const struct launch_item *launch)
{
    struct launch_item whole = *launch;
    whole.encloses = true;
    launch_add(reports, &whole);
}

/* A mixed kernel always runs as context 0, so that can be assumed if its context record was lost. */
static bool has_lost_context(const struct host_reports *reports, const struct frame *node,
                             const struct task_kind *kind)
{
    uint32_t core =
        node->latest_operator ? node->members.items[node->latest_operator - 1].detail.core : CORE_INVALID;
    return reports->contexts_lost && !node->contexts.count &&
           (kind->is_mix || core == CORE_MIX_AIC || core == CORE_MIX_AIV);
}

void node_add_launches(struct host_reports *reports, struct frame *node, const struct frame *outer)
{
    for (size_t i = 0; i < node->launches.count; i++) {
        struct pending_launch *pending = &node->launches.items[i];
        if (pending->launch.is_comm_task) {
            add_comm_task_kernel(reports, node, pending);
            continue;
        }
        if (has_lost_context(reports, node, pending->launch.kind))
            *ARRAY_PUSH(node->contexts) = (struct member_context){0};
        if (!node->contexts.count || !pending->launch.kind->takes_contexts ||
            !tasks_have_contexts(reports->files)) {
            add_kernel(reports, node, outer, 0, pending);
            continue;
        }
        add_enclosing_task(reports, &pending->launch);
        for (size_t k = 0; k < node->contexts.count; k++) {
            struct pending_launch context = *pending;
            context.launch.context = node->contexts.items[k].id;
            add_kernel(reports, node, outer, node->contexts.items[k].member, &context);
        }
    }
}

/*
 * A mixed kernel outside a node call is launched as context 0. The device also reports the whole task
 * around that context, so this adds a nameless launch for it.
 */
static void add_unreported_whole(struct host_reports *reports, const struct launch_item *launch)
{
    launch_add(reports, &(struct launch_item){.key = launch->key,
                                              .model = NONE,
                                              .batch = launch->batch,
                                              .context = NONE,
                                              .stream = launch->stream,
                                              .encloses = true,
                                              .replayed = launch->replayed});
}

static void describe_bare_kernel(struct host_reports *reports, struct pending_launch *pending,
                                 const struct captured_kernel *captured)
{
    struct launch_item *launch = &pending->launch;
    struct operator_description op = {
        .name = launch->kernel, .type = launch->kernel, .core = launch->kind->core};
    if (captured) {
        op = captured->op;
        launch->replayed = launch->captured = true;
        if (launch->model == NONE)
            launch->model = captured->model;
    }
    if (reports->files->level == 0 && !(captured && reports->collected_shapes)) {
        op = (struct operator_description){.name = op.name};
    } else if (captured) {
        launch->attributes = captured->attributes;
        launch->hf32 = captured->hf32 ? ANSWER_YES : ANSWER_NO;
        launch->is_static = ANSWER_YES;
    }
    set_description(pending, op);
    classify(reports, launch);
}

void add_lone_launch(struct host_reports *reports, struct pending_launch *pending)
{
    struct launch_item *launch = &pending->launch;
    struct task_address address = key_address(launch->key.major);
    address.stream = launch->stream;
    const struct captured_kernel *captured =
        launch->kind->core ? captured_kernel(reports->captured, address, (int64_t)launch->key.minor) : NULL;
    if (captured || (launch->kind->core && launch->kernel)) {
        describe_bare_kernel(reports, pending, captured);
        if (launch->kind->is_mix && tasks_have_contexts(reports->files)) {
            add_unreported_whole(reports, launch);
            launch->context = 0;
        }
    }
    launch_add(reports, launch);
}
