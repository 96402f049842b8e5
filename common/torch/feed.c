#include "common/torch/feed.h"

#include <stdlib.h>

#include "common/sort/interleave.h"
#include "common/torch/backward.h"

struct torch_feed {
    struct torch_profile *profile;
    struct interleave by_start;
    uint64_t runs, executions; /* how many of each have been given their owner */
};

static struct text *text_of(struct torch_profile *profile, text_ref ref)
{
    return text_store_get(profile->texts, ref);
}

static void add_recorded_texts(struct torch_profile *profile, const struct raw_operator *raw,
                               struct torch_op *op)
{
    op->name = text_of(profile, raw->texts[OP_NAME]);
    op->input_types = text_of(profile, raw->texts[OP_TYPES]);
    op->input_shapes = text_of(profile, raw->texts[OP_SHAPES]);
    op->stack = text_of(profile, raw->texts[OP_STACK]);
    op->hierarchy = text_of(profile, raw->texts[OP_HIERARCHY]);
    op->flops = text_of(profile, raw->texts[OP_FLOPS]);
    op->has_input_types = raw->recorded >> OP_TYPES & 1;
    op->has_input_shapes = raw->recorded >> OP_SHAPES & 1;
    op->has_stack = raw->recorded >> OP_STACK & 1;
    op->has_hierarchy = raw->recorded >> OP_HIERARCHY & 1;
    op->has_flops = raw->recorded >> OP_FLOPS & 1;
}

static void make_operator(struct torch_profile *profile, const void *item, struct record *record)
{
    const struct nested_operator *nested = item;
    const struct raw_operator *raw = &nested->raw;
    record_init(record, RECORD_TORCH_OP);
    struct torch_op *op = &record->torch_op;
    op->start_ns = operator_start(raw);
    op->duration_ns = raw->end_ns - op->start_ns;
    op->pid = raw->pid;
    op->thread = raw->thread;
    op->id = raw->key.minor;
    op->parent = nested->parent;
    op->sequence = raw->sequence;
    op->forward_thread = raw->forward_thread;
    op->scope = raw->scope;
    op->is_async = raw->is_async;
    op->is_step = nested->is_step;
    op->self_ns = op->duration_ns - nested->children_ns;
    op->device_self_ns = nested->self.all_ns;
    op->device_total_ns = nested->total.all_ns;
    op->ai_core_self_ns = nested->self.ai_core_ns;
    op->ai_core_total_ns = nested->total.ai_core_ns;
    op->launches = (struct numbers){(const int64_t *)(nested + 1), nested->launch_count};
    op->marks = (struct numbers){op->launches.values + nested->launch_count, nested->mark_count};
    op->profiler_step = nested->step_number;
    op->callers = text_of(profile, nested->callers);
    op->modules = text_of(profile, nested->modules);
    add_recorded_texts(profile, raw, op);
    for (const struct sort_key *role; (role = sorter_peek(profile->backward_roles)) && role->major == op->id;
         sorter_drop(profile->backward_roles))
        *(role->minor == ROLE_FLOW ? &op->has_flow : &op->is_linked) = true;
}

static void make_queue_call(struct torch_profile *profile, const void *stored, struct record *record)
{
    const struct queue_item *item = stored;
    record_init(record, item->is_dequeue ? RECORD_DEQUEUE : RECORD_ENQUEUE);
    struct queue_call *call = item->is_dequeue ? &record->dequeue : &record->enqueue;
    call->start_ns = item->start_ns;
    call->duration_ns = item->end_ns - item->start_ns;
    call->name = text_of(profile, item->name);
    call->pid = item->pid;
    call->thread = item->thread;
    call->correlation = item->correlation;
    call->paired = item->paired;
    const struct step_span *span = step_span_at(&profile->host_steps, item->enqueue_ns, END_INCLUDED);
    call->profiler_step = span ? span->step->number : NONE;
}

static void make_python_call(struct torch_profile *profile, const void *item, struct record *record)
{
    const struct python_frame *frame = item;
    record_init(record, RECORD_PYTHON_CALL);
    struct python_call *call = &record->python_call;
    call->start_ns = (int64_t)frame->key.major;
    call->duration_ns = frame->end_ns - call->start_ns;
    call->name = text_of(profile, frame->name);
    call->pid = frame->pid;
    call->thread = frame->thread;
    call->id = frame->key.minor;
    call->parent = frame->parent;
    call->module = frame->module;
}

static void make_collection(struct torch_profile *profile, const void *item, struct record *record)
{
    (void)profile;
    const struct garbage_collection *collection = item;
    record_init(record, RECORD_PYTHON_GC);
    record->python_gc.start_ns = (int64_t)collection->key.major;
    record->python_gc.duration_ns = (int64_t)(collection->key.minor - collection->key.major);
    record->python_gc.pid = collection->pid;
}

static void make_memory_change(struct torch_profile *profile, const void *item, struct record *record)
{
    (void)profile;
    record->type = RECORD_TORCH_MEMORY;
    record->torch_memory = ((const struct memory_item *)item)->change;
}

static void make_block(struct torch_profile *profile, const void *stored, struct record *record)
{
    const struct block_item *item = stored;
    record->type = RECORD_TORCH_BLOCK;
    record->torch_block = item->block;
    const struct block_name *name = sorter_peek(profile->tree.block_names);
    if (name && name->key.minor == item->key.minor) {
        record->torch_block.name = text_of(profile, name->name);
        record->torch_block.profiler_step = name->step_number;
        sorter_drop(profile->tree.block_names);
    }
}

/* One for each input of `by_start`. */
static void (*const makers[])(struct torch_profile *profile, const void *item, struct record *record) = {
    make_python_call, make_operator, make_queue_call, make_collection, make_memory_change, make_block};

struct torch_feed *torch_feed_new(struct torch_profile *profile)
{
    struct torch_feed *feed = xmalloc(sizeof *feed);
    *feed = (struct torch_feed){.profile = profile,
                                .by_start.inputs = {profile->python.frames, profile->tree.operators,
                                                    profile->task_queue, profile->python.collections,
                                                    profile->memory.changes, profile->memory.blocks}};
    interleave_begin(&feed->by_start);
    return feed;
}

void torch_write_until(struct torch_feed *feed, int64_t time_ns, struct stream_writer *writer)
{
    for (struct interleave *all = &feed->by_start; all->item && (int64_t)all->item->major <= time_ns;
         interleave_advance(all)) {
        struct record record;
        text_store_free_copies(feed->profile->texts);
        makers[all->input](feed->profile, all->item, &record);
        stream_write(writer, &record);
    }
}

static void take_owner(struct torch_profile *profile, struct sorter *owners, uint64_t place,
                       struct owner *owner)
{
    const struct owner_item *item = sorter_peek(owners);
    if (!item || item->key.major != place)
        return;
    text_store_free_copies(profile->texts);
    *owner = (struct owner){.id = item->id,
                            .name = text_of(profile, item->name),
                            .start_ns = item->start_ns,
                            .pid = item->pid,
                            .thread = item->thread,
                            .asked_ns = item->asked_ns,
                            .is_kernel = item->is_kernel,
                            .in_backward = item->in_backward,
                            .profiler_step = item->step_number,
                            .torch_op = text_of(profile, item->torch_op),
                            .callers = text_of(profile, item->callers),
                            .module = text_of(profile, item->modules.last),
                            .modules = text_of(profile, item->modules.all),
                            .stack = text_of(profile, item->stack)};
    sorter_drop(owners);
}

void torch_own_run(struct torch_feed *feed, struct owner *owner)
{
    take_owner(feed->profile, feed->profile->tree.run_owners, feed->runs++, owner);
}

void torch_own_execution(struct torch_feed *feed, struct owner *owner)
{
    take_owner(feed->profile, feed->profile->tree.execution_owners, feed->executions++, owner);
}

void torch_feed_free(struct torch_feed *feed)
{
    free(feed);
}
